"""The Gaussian likelihood of a precision matrix, and its ridge-penalised optimum."""

import numpy as np

from heatprint.arrays import Array


def negative_log_likelihood(precision: Array, covariance: Array) -> float:
    """-logdet T + tr(S T), infinite where T is not positive definite."""
    try:
        factor = np.linalg.cholesky(precision)
    except np.linalg.LinAlgError:
        return np.inf
    return float(np.vdot(covariance, precision) - 2 * np.log(np.diagonal(factor)).sum())


def ridge_spectrum(matrix: Array, penalty: float) -> tuple[Array, Array]:
    """The eigenvalues and eigenvectors of `ridge_precision`."""
    values, vectors = np.linalg.eigh(matrix)
    root = np.sqrt(values**2 + 8 * penalty) + np.abs(values)
    # Two forms of one root of a quadratic, each free of cancellation on its side of zero.
    return np.where(values > 0, 2 / root, root / (4 * penalty)), vectors


def from_spectrum(values: Array, vectors: Array) -> Array:
    """The positive definite matrix with these eigenvalues and eigenvectors."""
    half = vectors * np.sqrt(values)
    return half @ half.T


def ridge_precision(matrix: Array, penalty: float) -> Array:
    """The T that minimises -logdet T + tr(matrix T) + penalty |T|^2, for any symmetric matrix."""
    return from_spectrum(*ridge_spectrum(matrix, penalty))
