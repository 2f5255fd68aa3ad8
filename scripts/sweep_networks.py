"""Describe one subject's windows under each setting of the sweep."""

from heatprint.features.samples import sweep_features
from heatprint.gather import usable_scans
from heatprint.job import Job, run_job
from heatprint.networks.windows import Window
from heatprint.results.bundles import load_bundle, save_bundle


def main(job: Job) -> None:
    about = load_bundle(job.input.features, "subject", "regions", "windows", "places")
    windows, scans = [Window(**place) for place in about["places"]], usable_scans(job.input.series)
    found = sweep_features(
        scans, windows, job.params.model["network"], job.params.sweep, job.params.times
    )
    save_bundle(job.output.features, about | found)


if __name__ == "__main__":
    run_job(main)
