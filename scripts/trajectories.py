"""Follow one subject's networks through time."""

from heatprint.features.trajectories import subject_dynamics
from heatprint.gather import iter_scans
from heatprint.job import Job, run_job
from heatprint.results.bundles import save_bundle


def main(job: Job) -> None:
    model, everything = job.params.model, list(iter_scans([job.input.series]))
    scans = [scan for scan in everything if not scan.excluded]
    found = subject_dynamics(scans, model["classes"], model["network"], job.params.options)
    about = {"subject": job.wildcards.subject, "regions": everything[0].regions}
    save_bundle(job.output.features, about | found)


if __name__ == "__main__":
    run_job(main)
