"""Draw one analysis's figures."""

from pathlib import Path

from heatprint.job import Job, run_job
from heatprint.report.figures import draw_figures
from heatprint.results.bundles import load_bundle
from heatprint.results.tables import read_result


def main(job: Job) -> None:
    tables = {Path(path).stem: read_result(path) for path in job.input.tables}
    matrices = {Path(path).stem: load_bundle(path, "matrix")["matrix"] for path in job.input.fits}
    draw_figures(
        job.wildcards.analysis,
        tables | {"matrices": matrices},
        Path(job.output.figures),
        job.params.simulated,
    )


if __name__ == "__main__":
    run_job(main)
