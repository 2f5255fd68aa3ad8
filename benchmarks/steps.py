"""Each numerical step through the Python API, imports aside."""

from functools import partial

import numpy as np

import heatprint
from benchmarks import inputs, plain
from benchmarks.measure import Cost, cost, show
from heatprint.features.heat import TIMES

SINGLE = {"bandwidth": 15, "lambda1": 1, "lambda2": 1, "scale": "window"}
SPARSE = SINGLE | {"lambda1": 0.1, "lambda2": 0.5, "penalty": "l1"}
PROBABILITIES = [0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.33, 0.5]


def scaled(spent, factor):
    """The cost of a loop, from a part of its equal turns."""
    return Cost(spent.seconds * factor, spent.megabytes, spent.result)


def plain_single(series):
    return plain.single_admm(plain.covariances(series, 15, "window"), 1, 1)


def plain_sparse(series):
    return plain.single_regain(plain.covariances(series, 15, "window"), 0.1, 0.5)


def graph(regions):
    return plain.partial_weights(
        heatprint.single_precision(inputs.series(284, regions), [140], **SINGLE)[0]
    )


def single():
    for frames, regions in ((284, 84), (150, 84), (4800, 84), (284, 360), (1200, 1000)):
        series = inputs.series(frames, regions)
        peak = cost(
            partial(heatprint.single_precision, **SINGLE),
            series,
            [frames // 2],
            repeats=5 if regions < 1000 else 1,
        )
        peer = cost(plain_single, series) if frames * regions < 30_000 else None
        show(
            f"SINGLE at the peak, {regions} x {frames}", peak, peer, 200 if frames == 284 else None
        )
        if peer:
            every = cost(
                partial(heatprint.single_precision, **SINGLE), series, range(frames), repeats=2
            )
            np.testing.assert_allclose(every.result, peer.result, atol=1e-5)
            np.testing.assert_allclose(peak.result[0], peer.result[frames // 2], atol=1e-5)
            show(f"SINGLE at every frame, {regions} x {frames}", every, peer, 5)
    trajectories = partial(heatprint.heat_trajectories, **SINGLE)
    show(
        "SINGLE and heat at every frame, 360 x 1200",
        cost(trajectories, inputs.series(1200, 360), TIMES[::40]),
    )


def sparse():
    series = inputs.series(284, 84)
    found, peer = (
        cost(partial(heatprint.single_precision, **SPARSE), series, range(284)),
        cost(plain_sparse, series),
    )
    local = plain.covariances(series, 15, "window")
    ours, theirs = (plain.l1_objective(side.result, local, 0.1, 0.5) for side in (found, peer))
    assert ours <= theirs
    show(f"l1 SINGLE, 84 x 284: objective {ours:.1f}, regain {theirs:.1f}", found, peer, 3)


def features():
    for regions, target in ((84, 3), (360, 5), (1000, None)):
        weights, skip = graph(regions), 1 if regions == 84 else 20
        found = cost(heatprint.heat_features, weights, TIMES, repeats=5)
        peer = scaled(cost(plain.heat, weights, TIMES[::skip], repeats=1 + (skip == 1)), skip)
        np.testing.assert_allclose(np.array(found.result)[..., ::skip], peer.result, rtol=1e-7)
        show(f"heat features, {regions} nodes", found, peer, 100)
        found = cost(heatprint.centralities, weights, repeats=2)
        peer = cost(plain.centralities, weights, repeats=1 + (skip == 1)) if target else None
        for name, values in peer.result.items() if peer else []:
            np.testing.assert_allclose(found.result[name], values, atol=1e-4)
        show(f"four centralities, {regions} nodes", found, peer, target)


def draws():
    for subjects, edges in ((100, 64_620), (20, 3486), (1000, 3486)):
        scans = inputs.connectomes(subjects, edges)
        found = cost(partial(heatprint.sampled_idiff, draws=1000, seed=0), *scans, PROBABILITIES)
        peer = scaled(cost(plain.sampled_idiff, *scans, PROBABILITIES, 25, 0), 40)
        np.testing.assert_allclose(found.result[:, :25], peer.result, atol=1e-5)
        show(
            f"9 x 1000 draws, {edges} edges, {subjects} subjects",
            found,
            peer,
            25 if subjects == 100 else None,
        )


def run(_):
    for step in (single, sparse, features, draws):
        step()
