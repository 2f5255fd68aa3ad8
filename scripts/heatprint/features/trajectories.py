"""Networks through time: heat features at every frame, and features locked to block onsets."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from heatprint.arrays import Array
from heatprint.errors import listed
from heatprint.features.graphs import graph_weights
from heatprint.features.heat import TIMES, heat_features, spaced_times
from heatprint.features.samples import control_features
from heatprint.features.sets import HEAT, frame_features
from heatprint.networks.kernel import KernelCovariance
from heatprint.networks.single import iter_precisions
from heatprint.networks.windows import Window, class_scans, kept_share
from heatprint.signals.peaks import blocks
from heatprint.signals.scan import Scan


def heat_trajectories(
    series: ArrayLike,
    times: ArrayLike,
    *,
    bandwidth: float,
    lambda1: float,
    lambda2: float,
    step: int = 1,
    penalty: str = "l2",
    scale: str | None = None,
) -> tuple[Array, Array]:
    """HKS and AVG of the SINGLE network at every `step`-th frame, without keeping the networks.

    The other parameters are those of `single_precision` and `heat_features`.

    Returns
    -------
    hks, avg : arrays of shape (frames, V, len(times))
    """
    local = KernelCovariance(series, bandwidth, scale)
    precisions = iter_precisions(local, np.arange(0, local.frames, step), lambda1, lambda2, penalty)
    heat = np.array([heat_features(graph_weights(precision), times) for precision in precisions])
    return heat[:, 0], heat[:, 1]


def locked_windows(
    scans: Sequence[Scan], classes: Sequence[Mapping[str, Any]], options: Mapping[str, Any]
) -> list[tuple[float, Window]]:
    """A window at each lag from each block's onset. Blocks of a class that adjoin count as one."""
    spacing, step = options["lag_seconds"], options["step"]
    first, last = (
        -int(options["before_seconds"] // spacing),
        int(options["after_seconds"] // spacing),
    )
    found = []
    for entry, position in class_scans(scans, classes):
        scan = scans[position]
        for block in blocks(scan.events_named(entry["events"]), across_names=True):
            for lag in (number * spacing for number in range(first, last + 1)):
                frame = step * round(scan.frame_at(block[0].onset + lag) / step)
                if 0 <= frame < len(scan.series):
                    found.append(
                        (lag, Window(entry["name"], position, frame, entry["bandwidth_seconds"]))
                    )
    return found


def _without_censored(
    locked: Sequence[tuple[float, Window]], scans: Sequence[Scan], least_kept: float
) -> tuple[list[tuple[float, Window]], list[dict[str, str]]]:
    """The windows that keep enough weight, and a reason for each scan and class that loses some."""
    kept, lost = [], defaultdict(list)
    for lag, window in locked:
        if kept_share(window, scans[window.scan]) >= least_kept:
            kept.append((lag, window))
        else:
            lost[window.scan, window.label].append(f"{lag:g}")
    return kept, [
        scans[position].run.exclusion(
            "dynamics", f"censored window: class {label} at {listed(lags)} s from onset"
        )
        for (position, label), lags in lost.items()
    ]


def subject_dynamics(
    scans: Sequence[Scan],
    classes: Sequence[Mapping[str, Any]],
    network: Mapping[str, Any],
    options: Mapping[str, Any],
) -> dict[str, Any]:
    """Heat through each scan under `runs`, and each lag's features as NAME/LAG[/control]."""
    placed, times = locked_windows(scans, classes, options), TIMES[spaced_times(options["times"])]
    locked, exclusions = _without_censored(placed, scans, options["min_window_kept"])
    windows, names = [window for _, window in locked], sorted({*options["features"], *HEAT})
    runs, values = [], {}
    for position, seconds in sorted({(w.scan, w.bandwidth_seconds) for _, w in placed}):
        scan, own = scans[position], {**network, "bandwidth_seconds": seconds}
        frames, heat = range(0, len(scan.series), options["step"]), defaultdict(list)
        wanted = {replace(window, label="") for window in windows}
        for frame, features in zip(
            frames, frame_features(scan, frames, own, names, times), strict=True
        ):
            for name in HEAT:
                heat[name].append(features[name])
            if (place := Window("", position, frame, seconds)) in wanted:
                values[place] = features
        about = {"scan": scan.run.name, "bandwidth_seconds": seconds, "frames": np.array(frames)}
        runs.append(about | {name: np.array(heat[name]) for name in HEAT})
    control = control_features(scans, windows, network, options)
    found: dict[str, Any] = {"runs": runs, "times": times, "labels": {}, "exclusions": exclusions}
    for lag in sorted({lag for lag, _ in locked}):
        rows = [row for row, (own_lag, _) in enumerate(locked) if own_lag == lag]
        found["labels"][f"{lag:g}"] = [windows[row].label for row in rows]
        for name in names:
            found[f"{name}/{lag:g}"] = np.array(
                [values[replace(windows[row], label="")][name] for row in rows]
            )
        found |= {f"{name}/{lag:g}/control": draws[:, rows] for name, draws in control.items()}
    return found
