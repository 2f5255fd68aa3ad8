"""Average one subject's images over the regions."""

from heatprint.job import Job, run_job
from heatprint.results.bundles import save_bundle
from heatprint.signals.parcels import measure
from heatprint.study.runs import Run


def main(job: Job) -> None:
    options, means = job.params.options, {}
    for row, tissue in zip(options["runs"], options["tissue"], strict=True):
        run = Run(**row)
        means[run.name] = measure(run, options["atlas"], tissue, options["whole_brain"])
    save_bundle(job.output.means, means)


if __name__ == "__main__":
    run_job(main)
