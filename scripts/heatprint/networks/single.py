"""SINGLE: precision matrices that vary smoothly through a run.

With l2 penalties, a frame's optimum given its neighbours has a closed form, and a frame's
influence on another falls geometrically with distance. So only a window round the wanted frames
is solved, and each frame in it only as exactly as its influence demands.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from heatprint.arrays import Array
from heatprint.networks.kernel import KernelCovariance
from heatprint.networks.likelihood import ridge_precision
from heatprint.networks.sparse import sparse_precisions

TOLERANCE = 1e-6
STRETCH_BYTES = 2**27
MOST_SWEEPS = 20_000


def single_precision(
    series: ArrayLike,
    frames: ArrayLike,
    *,
    bandwidth: float,
    lambda1: float,
    lambda2: float,
    penalty: str = "l2",
    scale: str | None = None,
) -> Array:
    """Estimate the SINGLE precision matrix at some frames of a run.

    Parameters
    ----------
    series : array of shape (T, V)
        Frames by regions. A frame that is all NaN is censored: it keeps its place in time.
    frames : sequence of int
        The wanted frames, counted from 0.
    bandwidth : float
        Standard deviation of the Gaussian kernel, in frames.
    lambda1, lambda2 : float
        Penalties on each matrix and on the change between neighbouring frames.
    penalty : {"l2", "l1"}
        Squared Frobenius norms (dense networks) or entrywise l1 norms (sparse ones).
    scale : {None, "window", "run"}
        Leave the series as it is, turn each local covariance into a correlation matrix, or give
        each region unit variance over the run.

    Returns
    -------
    array of shape (len(frames), V, V)
        With l2, the whole-run optimum to 1e-6 in relative Frobenius norm.
    """
    local = KernelCovariance(series, bandwidth, scale)
    distinct, order = np.unique(frames, return_inverse=True)
    solved = list(iter_precisions(local, distinct, lambda1, lambda2, penalty))
    return np.array([solved[i] for i in order.ravel()]).reshape(-1, local.regions, local.regions)


def iter_precisions(
    local: KernelCovariance, frames: Array, lambda1: float, lambda2: float, penalty: str = "l2"
) -> Iterator[Array]:
    """Yield the precision at each of the increasing `frames`; with l2, in bounded memory."""
    if not (lambda1 > 0 and lambda2 >= 0):
        raise ValueError(f"need lambda1 > 0 and lambda2 >= 0, not {lambda1} and {lambda2}")
    if penalty not in ("l1", "l2"):
        raise ValueError(f"penalty must be 'l1' or 'l2', not {penalty!r}")
    if not len(frames):
        return
    if frames.dtype.kind not in "iu" or frames[0] < 0 or frames[-1] >= local.frames:
        raise ValueError(f"frames must be whole numbers from 0 to {local.frames - 1}")
    if penalty == "l1":
        yield from sparse_precisions(local, frames, lambda1, lambda2)
        return
    margin = _margin(lambda1, lambda2, TOLERANCE)
    span = max(4 * margin, min(512, STRETCH_BYTES // (8 * local.regions**2)))
    first = 0
    for last, (frame, following) in enumerate(zip(frames, [*frames[1:], np.inf], strict=True)):
        if following - frame > 2 * margin or following - frames[first] >= span:
            yield from _solve_stretch(local, frames[first : last + 1], lambda1, lambda2)
            first = last + 1


def _coupling(lambda1: float, lambda2: float, neighbours: Array | int = 2) -> Array:
    """The most that a frame's optimum moves when one neighbour moves by 1.

    No eigenvalue of the optimum exceeds 1 / sqrt(2 lambda1), so -logdet adds as much curvature
    as the ridge does.
    """
    return np.asarray(lambda2 / (2 * lambda1 + lambda2 * neighbours))


def _margin(lambda1: float, lambda2: float, fall: float) -> int:
    """The distance over which a disturbance at the end of a window shrinks to `fall`."""
    if lambda2 == 0:
        return 0
    coupling = float(_coupling(lambda1, lambda2))
    decay = 2 * coupling / (1 + np.sqrt(1 - 4 * coupling**2))
    return max(0, int(np.ceil(np.log(fall * (1 - decay) / 2) / np.log(decay))) - 1)


def _solve_stretch(
    local: KernelCovariance, wanted: Array, lambda1: float, lambda2: float
) -> list[Array]:
    """Solve the window round some nearby frames, starting from the optima at lambda2 = 0."""
    covariances = {frame: local.at(frame) for frame in wanted}
    start = {frame: ridge_precision(covariances[frame], lambda1) for frame in wanted}
    if lambda2 == 0:
        return list(start.values())
    # Half of the error may come from cutting the window, and half from stopping early.
    allowed = TOLERANCE / 2 * min(float(np.linalg.norm(matrix)) for matrix in start.values())
    margin = _margin(lambda1, lambda2, allowed / np.sqrt(local.regions / (2 * lambda1)))
    window = range(max(wanted[0] - margin, 0), min(wanted[-1] + margin + 1, local.frames))
    for frame in set(window) - set(start):
        covariances[frame] = local.at(frame)
        start[frame] = ridge_precision(covariances[frame], lambda1)
    precisions = [start[frame] for frame in window]
    inside = wanted - window.start
    _relax([covariances[frame] for frame in window], precisions, inside, lambda1, lambda2, allowed)
    return [precisions[i] for i in inside]


def _relax(
    covariances: list[Array],
    precisions: list[Array],
    wanted: Array,
    lambda1: float,
    lambda2: float,
    allowed: float,
) -> None:
    """Over-relax `precisions` in place until the wanted ones are within `allowed` of optimal."""
    count = len(precisions)
    adjacent = np.eye(count, k=1) + np.eye(count, k=-1)
    neighbours = [np.flatnonzero(row) for row in adjacent]
    coupling = _coupling(lambda1, lambda2, adjacent.sum(axis=1))
    influence = np.abs(np.linalg.inv(np.eye(count) - coupling[:, None] * adjacent)[wanted])
    greatest = influence.max(axis=0) + 1e-300
    tolerated = allowed / (influence / greatest).sum(axis=1).max() / greatest
    step = 2 / (1 + np.sqrt(1 - 4 * _coupling(lambda1, lambda2) ** 2))
    # An upper bound on each frame's distance from its optimum given its neighbours.
    slack = coupling * [
        np.linalg.norm(sum(precisions[j] - precisions[i] for j in neighbours[i]))
        for i in range(count)
    ]
    for _ in range(MOST_SWEEPS):
        if (influence @ slack).max() <= allowed:
            return
        for i in [*range(0, count, 2), *range(1, count, 2)]:
            if slack[i] <= tolerated[i]:
                continue
            near = neighbours[i]
            pulled = covariances[i] - 2 * lambda2 * sum(precisions[j] for j in near)
            change = ridge_precision(pulled, lambda1 + lambda2 * len(near)) - precisions[i]
            precisions[i] += step * change
            distance = np.linalg.norm(change)
            slack[i] = (step - 1) * distance
            slack[near] += coupling[near] * step * distance
    raise ValueError("SINGLE did not converge: scale the series, or lower lambda2 / lambda1")
