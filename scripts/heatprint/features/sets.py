"""The feature sets that describe a scan at one frame."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from heatprint.arrays import Array, to_edges
from heatprint.features.centrality import centralities
from heatprint.features.graphs import graph_weights
from heatprint.features.heat import heat_features
from heatprint.networks.connectomes import correlation, ledoit_wolf, partial_correlations
from heatprint.networks.kernel import KernelCovariance, kernel_weights
from heatprint.networks.single import iter_precisions
from heatprint.signals.scan import Scan

HEAT = ("hks", "avg")
CENTRALITIES = ("eigenvector", "hits", "pagerank", "betweenness")


def frame_features(
    scan: Scan,
    frames: Sequence[int],
    network: Mapping[str, Any],
    names: Sequence[str],
    times: Array,
) -> Iterator[dict[str, Array]]:
    """The named feature sets at each of the increasing `frames`, in single precision.

    Heat features are regions x times, centralities one value a region, and edges an upper
    triangle. `precision` and `tangent`, which is still a covariance here, keep their diagonals.
    """
    bandwidth, wanted = network["bandwidth_seconds"] / scan.tr, set(names)
    local = KernelCovariance(scan.series, bandwidth, network["scale"])
    penalties = network["lambda1"], network["lambda2"], network["penalty"]
    for frame, precision in zip(
        frames, iter_precisions(local, np.array(frames), *penalties), strict=True
    ):
        weights = graph_weights(precision, network["weights"], network["self_loops"])
        found = {"strength": weights.sum(axis=1), "precision": to_edges(precision, diagonal=True)}
        if wanted & set(HEAT):
            found |= zip(
                HEAT, heat_features(weights, times, normalise=network["normalise"]), strict=True
            )
        if wanted & set(CENTRALITIES):
            found |= centralities(weights)
        if "edges" in wanted:
            found["edges"] = to_edges(partial_correlations(precision))
        if "pearson" in wanted:
            found["pearson"] = to_edges(correlation(local.at(frame)))
        if "tangent" in wanted:
            centred, share = local.window(frame)
            shrunk = ledoit_wolf(centred / np.sqrt(share @ centred**2), share)
            found["tangent"] = to_edges(shrunk, diagonal=True)
        if "motion" in wanted and scan.motion_steps is not None:
            found["motion"] = _motion(
                scan.motion_steps, kernel_weights(frame, local.kept, bandwidth)
            )
        yield {name: found[name].astype(np.float32) for name in names if name in found}


def _motion(steps: Array, weights: Array) -> Array:
    """The window's mean and root-mean-square step, in each parameter and in their sum (FD)."""
    sizes = np.column_stack([np.abs(steps), np.abs(steps).sum(axis=1)])
    return np.r_[weights @ sizes, np.sqrt(weights @ sizes**2)]
