"""The Sylvester step of smooth representation and DiMSC."""

import numpy as np

from ....core.arrays import Array
from ....ops.graph.graphs import laplacian
from ....ops.linalg.factor import Factor

_ACCURACY = 1e-10
_USUAL_STEPS = 16


def gram_laplacian(factor: Factor, *, signed: bool) -> Array:
    """Return the Laplacian of the graph XᵀX, or of |XᵀX|; a `signed` one may be indefinite."""
    coordinates = factor.coordinates
    weights = coordinates.T @ coordinates
    return laplacian(weights if signed else np.abs(weights, out=weights))


def solve_smooth(
    factor: Factor, B: Array, *, centred: bool = True, definite: bool = False
) -> Array:
    """Return QᵀZ for the least-norm Z with XᵀX Z + Z B = XᵀX, where B is symmetric.

    If `centred`, B1 = 0. That eigenvalue is then used exactly: its rounding error could
    swamp the small eigenvalues of XᵀX. A B that is `definite` (⪰ 0) need not be diagonalised.
    """
    Qt, a = factor.Q.T, factor.s[:, None] ** 2
    mean = Qt.mean(axis=1, keepdims=True) if centred else 0
    if centred:
        B = B + abs(B.diagonal()).mean() / len(B)
    # Diagonalising costs about as much as this many products of rank x N by N x N.
    budget = 4 * len(B) // max(len(a), 1)
    if definite and budget >= _USUAL_STEPS:
        Z = _conjugate_gradients(a, B, a * (Qt - mean), budget)
        if Z is not None:
            return Z + mean
    b, R = np.linalg.eigh(B)
    sums = a + b
    return np.divide(a, sums, out=sums, where=sums != 0) * ((Qt - mean) @ R) @ R.T + mean


def _conjugate_gradients(a: Array, B: Array, right: Array, budget: int) -> Array | None:
    """Solve a·Z + ZB = right, all rows at once, or return None after `budget` steps."""
    inverse = 1 / (a + B.diagonal())
    Z, residual, direction = np.zeros_like(right), right.copy(), inverse * right
    size = np.vecdot(residual, direction)[:, None]
    wanted = _ACCURACY**2 * size
    for _ in range(budget):
        active = size > wanted
        if not active.any():
            return Z
        image = direction @ B + a * direction
        step = active * size / np.where(active, np.vecdot(direction, image)[:, None], 1)
        Z += step * direction
        residual -= step * image
        scaled = inverse * residual
        previous, size = size, np.vecdot(residual, scaled)[:, None]
        direction = scaled + size / np.where(active, previous, np.inf) * direction
    return None
