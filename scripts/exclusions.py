"""List every scan that is left out, and why."""

from heatprint.gather import iter_scans
from heatprint.job import Job, run_job
from heatprint.results.bundles import load_bundle
from heatprint.results.tables import write_table


def main(job: Job) -> None:
    scans = iter_scans(job.input.series, arrays=False)
    rows = [scan.run.exclusion(scan.analysis, scan.excluded) for scan in scans if scan.excluded]
    for path in job.input.others:
        rows += load_bundle(path, "exclusions")["exclusions"]
    rows = sorted(rows + job.params.exclusions, key=lambda row: (row["subject"], row["scan"]))
    write_table(
        job.output.exclusions, rows, ["subject", "task", "run", "reason", "analysis", "scan"]
    )


if __name__ == "__main__":
    run_job(main)
