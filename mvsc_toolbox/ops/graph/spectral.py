"""From an affinity to the points that k-means clusters."""

import numpy as np

from ...core.arrays import Array, Matrix, is_sparse, namespace
from ...core.scaling import unit_rows
from ..linalg.eigen import top_eigenpairs


def summed_affinity(Z: Array) -> Array:
    """Return Σ_v |Z_v| + |Z_v|ᵀ for a V x N x N stack."""
    total = namespace(Z).zeros_like(Z[0])
    for Z_v in Z:
        total += abs(Z_v)
    return total + total.T


def degree_scales(degrees: Array) -> Array:
    """Return |degrees|^(−1/2), and 0 for isolated samples."""
    xp = namespace(degrees)
    return 1 / xp.sqrt(xp.where(degrees != 0, abs(degrees), np.inf).astype(float))


def normalized_affinity(S: Matrix, degrees: Array | None = None) -> Matrix:
    """Return D^(−1/2) S D^(−1/2), symmetrised; the `degrees` default to the column sums."""
    scale = degree_scales(S.sum(axis=0) if degrees is None else degrees)
    scaled = (
        S.multiply(scale).multiply(scale[:, None]).tocsr()
        if is_sparse(S)
        else S * scale * scale[:, None]
    )
    return (scaled + scaled.T) / 2


def spectral_embedding(S: Matrix, n_clusters: int) -> Array:
    """Return the leading eigenvectors of the normalised affinity, rows scaled to unit length."""
    return unit_rows(top_eigenpairs(normalized_affinity(S), n_clusters)[1])
