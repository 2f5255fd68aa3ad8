"""One subject's features for classification: real, and from surrogate series."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from heatprint.arrays import Array
from heatprint.features.heat import TIMES, spaced_times
from heatprint.features.sets import HEAT, frame_features
from heatprint.networks.windows import Window
from heatprint.signals.scan import Scan
from heatprint.signals.surrogates import surrogate_scans


def window_features(
    scans: Sequence[Scan],
    windows: Sequence[Window],
    network: Mapping[str, Any],
    names: Sequence[str],
    times: Array,
) -> dict[str, Array]:
    """Each feature set that all `windows` have, stacked in their order."""
    frames = defaultdict(set)
    for window in windows:
        frames[window.scan, window.bandwidth_seconds].add(window.frame)
    found: dict[tuple[int, float, int], dict[str, Array]] = {}
    for (position, seconds), wanted in frames.items():
        own = {**network, "bandwidth_seconds": seconds}
        values = frame_features(scans[position], sorted(wanted), own, names, times)
        found |= zip(((position, seconds, frame) for frame in sorted(wanted)), values, strict=True)
    rows = [found[window.scan, window.bandwidth_seconds, window.frame] for window in windows]
    shared = [name for name in names if rows and all(name in row for row in rows)]
    return {name: np.array([row[name] for row in rows]) for name in shared}


def control_features(
    scans: Sequence[Scan],
    windows: Sequence[Window],
    network: Mapping[str, Any],
    options: Mapping[str, Any],
) -> dict[str, Array]:
    """`window_features` on each draw of surrogate scans, as draws x windows x ...."""
    times = TIMES[spaced_times(options["times"])]
    draws = [
        window_features(
            surrogate_scans(scans, options["seed"], n), windows, network, options["features"], times
        )
        for n in range(options["surrogates"] if windows else 0)
    ]
    return {name: np.array([draw[name] for draw in draws]) for name in (draws[0] if draws else [])}


def subject_features(
    scans: Sequence[Scan],
    windows: Sequence[Window],
    network: Mapping[str, Any],
    options: Mapping[str, Any],
) -> dict[str, Array]:
    """Each set by name, its surrogates as NAME/control, and heat at every time as NAME/all."""
    names = list(dict.fromkeys([*options["features"], *HEAT, "precision"]))
    found = window_features(scans, windows, network, names, TIMES)
    for name in found.keys() & set(HEAT):
        found[f"{name}/all"] = found[name][[window.sample for window in windows]]
        found[name] = found[name][..., spaced_times(options["times"])]
    control = control_features(scans, [w for w in windows if w.sample], network, options)
    return found | {f"{name}/control": values for name, values in control.items()}


def sweep_features(
    scans: Sequence[Scan],
    windows: Sequence[Window],
    network: Mapping[str, Any],
    sweep: Mapping[str, Any],
    times: int | str,
) -> dict[str, Any]:
    """The sweep's `settings`, and each set under each as NAME/NUMBER. Windows keep their frames."""
    grids = {
        key: sweep[key] or [network[key]] for key in ("bandwidth_seconds", "lambda1", "lambda2")
    }
    found: dict[str, Any] = {
        "settings": [dict(zip(grids, v, strict=True)) for v in product(*grids.values())]
    }
    for number, setting in enumerate(found["settings"]):
        widened = [replace(w, bandwidth_seconds=setting["bandwidth_seconds"]) for w in windows]
        own = {**network, **setting}
        features = window_features(
            scans, widened, own, sweep["features"], TIMES[spaced_times(times)]
        )
        found |= {f"{name}/{number}": values for name, values in features.items()}
    return found
