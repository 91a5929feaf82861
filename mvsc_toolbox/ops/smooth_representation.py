"""The Sylvester step of smooth representation and DiMSC."""

import numpy as np

from ..core.arrays import Array
from .factor import Factor
from .graphs import laplacian


def gram_laplacian(factor: Factor, *, signed: bool) -> Array:
    """Return the Laplacian of the graph XᵀX, or of |XᵀX|; a `signed` one may be indefinite."""
    coordinates = factor.coordinates
    weights = coordinates.T @ coordinates
    return laplacian(weights if signed else np.abs(weights, out=weights))


def solve_smooth(factor: Factor, B: Array, *, centred: bool = True) -> Array:
    """Return QᵀZ for the least-norm Z with XᵀX Z + Z B = XᵀX, where B is symmetric.

    If `centred`, B1 = 0. That eigenvalue is then used exactly: its rounding error could
    swamp the small eigenvalues of XᵀX.
    """
    Qt, a = factor.Q.T, factor.s[:, None] ** 2
    mean = Qt.mean(axis=1, keepdims=True) if centred else 0
    b, R = np.linalg.eigh(B + abs(B).max() / len(B) if centred else B)
    sums = a + b
    return np.divide(a, sums, out=sums, where=sums != 0) * ((Qt - mean) @ R) @ R.T + mean
