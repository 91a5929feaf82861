"""From an affinity to the points that k-means clusters."""

import numpy as np

from ..core.arrays import Array, Matrix, is_sparse
from ..core.scaling import unit_rows
from .eigen import top_eigenpairs


def normalized_affinity(S: Matrix) -> Matrix:
    """Return D^(−1/2) S D^(−1/2), symmetrised, with D = |column sums|; isolated samples get 0."""
    degrees = abs(S.sum(axis=0))
    scale = np.divide(1, np.sqrt(degrees), out=np.zeros(len(degrees)), where=degrees > 0)
    scaled = (
        S.multiply(scale).multiply(scale[:, None]).tocsr()
        if is_sparse(S)
        else S * scale * scale[:, None]
    )
    return (scaled + scaled.T) / 2


def spectral_embedding(S: Matrix, n_clusters: int) -> Array:
    """Return the leading eigenvectors of the normalised affinity, rows scaled to unit length."""
    return unit_rows(top_eigenpairs(normalized_affinity(S), n_clusters)[1])
