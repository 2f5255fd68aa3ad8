"""Tabulate every scan's quality."""

from heatprint.gather import iter_scans
from heatprint.job import Job, run_job
from heatprint.results.tables import write_table


def main(job: Job) -> None:
    rows = [
        {"subject": scan.run.subject, "scan": scan.run.kind, "analysis": scan.analysis}
        | scan.quality
        | {"denoised": scan.run.denoised, "used": not scan.excluded}
        | {"regressors": " ".join(scan.regressors)}
        for scan in iter_scans(job.input.series, arrays=False)
    ]
    write_table(job.output.scans, sorted(rows, key=lambda row: row["subject"]), ["subject"])


if __name__ == "__main__":
    run_job(main)
