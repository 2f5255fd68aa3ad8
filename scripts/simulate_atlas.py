"""Write the example's label file."""

from heatprint.example.anatomy import glasser_labels
from heatprint.job import Job, run_job


def main(job: Job) -> None:
    glasser_labels().to_filename(job.output.labels)


if __name__ == "__main__":
    run_job(main)
