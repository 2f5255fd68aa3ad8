"""Estimate one subject's networks, and describe them by every feature set."""

from heatprint.features.samples import subject_features
from heatprint.gather import iter_scans
from heatprint.job import Job, run_job
from heatprint.networks.windows import describe_window, place_windows
from heatprint.results.bundles import save_bundle


def main(job: Job) -> None:
    model, everything = job.params.model, list(iter_scans([job.input.series]))
    scans = [scan for scan in everything if not scan.excluded]
    windows, exclusions = place_windows(
        scans, model["classes"], job.params.per_block, job.params.least_kept
    )
    events = {entry["name"]: entry.get("events", []) for entry in model["classes"]}
    about = {
        "subject": job.wildcards.subject,
        "regions": everything[0].regions,
        "exclusions": exclusions,
        "places": [vars(window) for window in windows if window.sample],
        "windows": [describe_window(w, scans[w.scan], events[w.label]) for w in windows],
    }
    features = subject_features(scans, windows, model["network"], job.params.options)
    save_bundle(job.output.features, about | features)


if __name__ == "__main__":
    run_job(main)
