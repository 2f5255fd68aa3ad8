"""Weighted graphs from precision matrices."""

import numpy as np
from numpy.typing import ArrayLike

from heatprint.arrays import Array
from heatprint.networks.connectomes import partial_correlations


def graph_weights(precision: Array, kind: str = "partial", self_loops: bool = False) -> Array:
    """Absolute partial correlations, or with kind 'precision' the absolute precision."""
    if kind not in ("partial", "precision"):
        raise ValueError(f"weights must be 'partial' or 'precision', not {kind!r}")
    weights = np.abs(partial_correlations(precision) if kind == "partial" else precision)
    if not self_loops or kind == "partial":
        np.fill_diagonal(weights, float(self_loops))
    return weights


def as_graph(weights: ArrayLike) -> Array:
    """Check that `weights` describes an undirected graph."""
    matrix = np.asarray(weights, dtype=float)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or len(matrix) < 2:
        raise ValueError(f"weights must be a square matrix, not of shape {matrix.shape}")
    if not (matrix.min() >= 0 and np.isfinite(matrix.max())):
        raise ValueError("weights must be finite and not negative: take absolute values")
    if np.abs(matrix - matrix.T).max() > 1e-6 * matrix.max():
        raise ValueError("weights must be symmetric")
    return matrix
