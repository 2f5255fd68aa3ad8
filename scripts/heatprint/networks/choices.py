"""Network settings that are derived from a few subjects and then used for all."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from heatprint.errors import InputError
from heatprint.networks import tuning
from heatprint.networks.windows import class_scans
from heatprint.signals.peaks import measured_peak, response
from heatprint.signals.scan import Scan

AIC_SCANS = 4
Rows = list[dict[str, float]]


def tune_network(
    scans: Sequence[Scan], network: Mapping[str, Any]
) -> tuple[dict[str, float], Rows, list[str]]:
    """Values for the settings that are 'cv' or 'aic', with every score tried and any warnings."""
    chosen: dict[str, float] = {}
    rows: Rows = []
    grids: dict[str, Sequence[float]] = {}
    if not scans and {"cv", "aic"} & set(network.values()):
        raise InputError("network", "no tuning subject has a usable scan", "Give numbers instead.")
    if network["bandwidth_seconds"] == "cv":
        grids["bandwidth_seconds"] = tuning.BANDWIDTH_GRID_SECONDS
        rows += _likelihoods(scans, network["lambda1"] if network["penalty"] == "l2" else 1.0)
        chosen["bandwidth_seconds"] = max(rows, key=lambda row: row["log_likelihood"])[
            "bandwidth_seconds"
        ]
    searched = {"lambda1": tuning.LAMBDA1_GRID, "lambda2": tuning.LAMBDA2_GRID}
    if lambdas := {key: grid for key, grid in searched.items() if network[key] == "aic"}:
        scores = tuning.select_lambdas(
            [scan.series for scan in scans[:AIC_SCANS]],
            bandwidth=[
                {**network, **chosen}["bandwidth_seconds"] / s.tr for s in scans[:AIC_SCANS]
            ],
            lambda1=lambdas.get("lambda1", [network["lambda1"]]),
            lambda2=lambdas.get("lambda2", [network["lambda2"]]),
            scale=network["scale"],
        )
        rows += [{"lambda1": a, "lambda2": b, "aic": aic} for (a, b), aic in scores.items()]
        chosen |= zip(searched, next(iter(scores)), strict=True)
        grids |= lambdas
    notes = [
        f"The best {key}, {chosen[key]:g}, is at the edge of the grid, so a better one may lie "
        "beyond."
        for key, grid in grids.items()
        if chosen[key] in (grid[0], grid[-1])
    ]
    return chosen, rows, notes


def _likelihoods(scans: Sequence[Scan], lambda1: float) -> Rows:
    def score(scan: Scan, seconds: float) -> float:
        gap = tuning.GAP_SECONDS / scan.tr
        return tuning.held_out_likelihood(
            scan.series.astype(float), seconds / scan.tr, gap, lambda1
        )

    return [
        {"bandwidth_seconds": h, "log_likelihood": float(np.mean([score(s, h) for s in scans]))}
        for h in tuning.BANDWIDTH_GRID_SECONDS
    ]


def representative_peak(scans: Sequence[Scan], entry: Mapping[str, Any], subject: str) -> float:
    """The time, in seconds, of one subject's largest measured response to a class."""
    for _, position in class_scans(scans, [entry]):
        scan = scans[position]
        if events := scan.events_named(entry["events"]):
            return float(scan.times[measured_peak(scan.series, response(events, scan.times))])
    cause = f"the representative has no usable scan of class {entry['name']}"
    raise InputError(f"sub-{subject}", cause, "Name another under classification.representative.")
