"""Denoise one subject's series, and judge their quality."""

from pathlib import Path

from heatprint.job import Job, run_job
from heatprint.results.bundles import load_bundle, save_bundle
from heatprint.results.paths import series_files, series_table
from heatprint.results.tsv import write_series
from heatprint.signals.cleaning import aligned, clean, ready_means
from heatprint.study.runs import Run


def main(job: Job) -> None:
    options, analysis = job.params.options, job.wildcards.analysis
    for outdated in series_files(job.output.series, analysis):
        outdated.unlink()
    means = load_bundle(job.input.means[0]) if job.input.means else {}
    runs, scans = [Run(**row) for row in options["runs"]], []
    for run, events in zip(runs, options["events"], strict=True):
        measured = ready_means(run, options["atlas"]) if run.is_series else means[run.name]
        scans.append(clean(run, measured, options["denoise"], options["quality"], events))
    for scan in scans:
        table = Path(series_table(job.output.series, scan.run.name, analysis))
        write_series(table, scan.series, scan.names, scan.sidecar)
    save_bundle(job.output.series, {"scans": [vars(scan) for scan in aligned(scans, runs)]})


if __name__ == "__main__":
    run_job(main)
