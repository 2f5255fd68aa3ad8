"""Find the length of the shortest scan that is fingerprinted."""

from heatprint.gather import usable_scans
from heatprint.job import Job, run_job
from heatprint.results.files import write_json


def main(job: Job) -> None:
    lengths = []
    for path in job.input.series:
        scans = [s for s in usable_scans(path) if any(map(s.run.matches, job.params.pair.values()))]
        lengths += [int(scan.kept.sum()) for scan in scans if len(scans) == 2]
    write_json(job.output.chosen, {"frames": min(lengths, default="all")})


if __name__ == "__main__":
    run_job(main)
