"""Gather every scan's quality, and every reason for leaving one out."""

from heatprint.job import Job, run_job
from heatprint.results.bundles import load_bundle
from heatprint.results.tables import write_table
from heatprint.signals.scan import Scan


def main(job: Job) -> None:
    rows, exclusions = [], list(job.params.exclusions)
    for path in job.input.series:
        for scan in (Scan(**fields) for fields in load_bundle(path, arrays=False)["scans"]):
            about = {"subject": scan.run.subject, "scan": scan.run.kind, "analysis": scan.analysis}
            verdict = {"denoised": scan.run.denoised, "used": not scan.excluded}
            verdict |= {"regressors": " ".join(scan.regressors)}
            rows.append(about | scan.quality | verdict)
            exclusions += [scan.run.exclusion(scan.analysis, scan.excluded)] * bool(scan.excluded)
    for path in job.input.others:
        exclusions += load_bundle(path, "exclusions")["exclusions"]
    exclusions.sort(key=lambda row: (row["subject"], row["analysis"], row["scan"]))
    write_table(job.output.scans, sorted(rows, key=lambda row: row["subject"]), ["subject"])
    write_table(
        job.output.exclusions, exclusions, ["subject", "task", "run", "reason", "analysis", "scan"]
    )


if __name__ == "__main__":
    run_job(main)
