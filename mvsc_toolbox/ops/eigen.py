"""Extreme eigenpairs of symmetric matrices, and polar factors."""

import numpy as np

from ..core.arrays import Array, Matrix, namespace, to_dense


def top_eigenpairs(A: Matrix, count: int) -> tuple[Array, Array]:
    """Return the `count` largest eigenvalues, descending, and their vectors (see `fix_signs`)."""
    values, vectors = bottom_eigenpairs(-A, count)
    return -values, vectors


def bottom_eigenpairs(A: Matrix, count: int) -> tuple[Array, Array]:
    """Return the `count` smallest eigenvalues, ascending, and their vectors (see `fix_signs`)."""
    from scipy.linalg import eigh

    A = to_dense(A)
    xp, count = namespace(A), min(count, len(A))
    if xp is np:
        values, vectors = eigh(A, subset_by_index=(0, count - 1), check_finite=False)
    else:
        values, vectors = xp.linalg.eigh(A)
    return values[:count], fix_signs(vectors[:, :count])


def fix_signs(vectors: Array) -> Array:
    """Flip each column so that its entry of largest magnitude is positive."""
    xp = namespace(vectors)
    peaks = vectors[abs(vectors).argmax(axis=0), xp.arange(vectors.shape[1])]
    return xp.where(peaks < 0, -vectors, vectors)


def polar(M: Array) -> Array:
    """Return UVᵀ of the thin SVD: the orthonormal matrix nearest to `M`."""
    U, _, Vt = namespace(M).linalg.svd(M, full_matrices=False)
    return U @ Vt
