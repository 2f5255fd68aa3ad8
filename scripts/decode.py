"""Classify at each time from block onset, and average the heat features there."""

from heatprint.analyses.averages import trajectory_rows
from heatprint.analyses.decoding import decode_lag
from heatprint.analyses.uncertainty import flag_confounded
from heatprint.gather import Cohort
from heatprint.job import Job, run_job
from heatprint.results.tables import write_table


def main(job: Job) -> None:
    options, cohort = job.params.validation, Cohort(job.input.subjects)
    labels = {bundle["subject"]: bundle["labels"] for bundle in cohort.each("labels")}
    times, rows, notes = next(cohort.each("times"))["times"], [], []
    means: list[dict[str, object]] = []
    for lag in sorted({lag for own in labels.values() for lag in own}, key=float):
        samples = [
            (label, subject) for subject, own in labels.items() for label in own.get(lag, [])
        ]
        for name in job.params.features:
            values, control = (
                cohort.stack(f"{name}/{lag}"),
                cohort.stack(f"{name}/{lag}/control", 1),
            )
            if score := decode_lag(name, values, control, samples, options):
                rows.append({"features": name, "lag_seconds": float(lag)} | score)
            else:
                notes.append(f"Too few subjects have every class at {lag} s from onset.")
        heat = {name: cohort.stack(f"{name}/{lag}") for name in ("hks", "avg")}
        means += trajectory_rows(
            heat, [label for label, _ in samples], float(lag), cohort.names, times
        )
    flag_confounded(rows)
    write_table(job.output.decoding, rows, ["features", "lag_seconds"], list(dict.fromkeys(notes)))
    write_table(job.output.trajectories, means, ["class"])


if __name__ == "__main__":
    run_job(main)
