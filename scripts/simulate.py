"""Simulate one subject of the example."""

from pathlib import Path

from heatprint.example.writer import write_subject
from heatprint.job import Job, run_job


def main(job: Job) -> None:
    folder = Path(job.output.segmentation).parents[2]
    write_subject(folder, job.params.effect, job.params.seed)


if __name__ == "__main__":
    run_job(main)
