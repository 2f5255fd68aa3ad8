"""Save the runs that the study uses."""

from pathlib import Path

from heatprint.job import Job, run_job
from heatprint.results.files import write_json
from heatprint.results.tsv import write_rows


def main(job: Job) -> None:
    rows, meanings = job.params.runs, job.params.columns
    header = [name for name in meanings if name == "subject" or any(name in row for row in rows)]
    sidecar = {name: {"Description": meanings[name]} for name in header}
    write_json(Path(job.output.runs).with_suffix(".json"), sidecar)
    write_rows(job.output.runs, header, ([row.get(name) for name in header] for row in rows))


if __name__ == "__main__":
    run_job(main)
