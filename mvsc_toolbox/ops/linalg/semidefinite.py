"""Eigenpairs, linear systems and roots of positive semidefinite matrices."""

import numpy as np
from scipy.linalg import lapack

from ...core.arrays import Array, namespace
from .tridiagonal import Tridiagonal, is_staged

_PIVOTED_FROM = 64


def eigenpairs_above(A: Array, floor: float, all_above: float = np.inf) -> tuple[Array, Array]:
    """Return the eigenvalues above `floor`, ascending, and their vectors.

    If even the least eigenvalue exceeds `all_above`, all of them are returned.
    """
    if is_staged(A):
        reduced = Tridiagonal(A)
        is_all = all_above < floor and reduced.count_up_to(all_above) == 0
        return reduced.eigenpairs(0 if is_all else reduced.count_up_to(floor), len(A))
    values, vectors = namespace(A).linalg.eigh(A)
    kept = (values > floor) | (values[:1] > all_above)
    return values[kept], vectors[:, kept]


def solve_damped(A: Array, weights: Array, B: Array) -> Array:
    """Solve X + weights·(X A) = B, for a column of positive weights."""
    if is_staged(A):
        return Tridiagonal(A).solve_damped(weights, B)
    xp = namespace(A)
    values, vectors = xp.linalg.eigh(A)
    X, divisors = B @ vectors, weights * values
    divisors += 1
    X /= divisors
    return xp.matmul(X, vectors.T, out=divisors)


def thin_root(A: Array) -> Array | None:
    """Return L with LLᵀ = A and at most half as many columns as rows, if pivoting finds one.

    LLᵀ is off by some tens of times the rounding error of A.
    """
    if namespace(A) is not np or len(A) < _PIVOTED_FROM:
        return None
    cholesky, half = lapack.get_lapack_funcs("pstrf", [A]), len(A) // 2 + 1
    noise = 16 * np.finfo(A.dtype).eps * A.diagonal().max()
    if cholesky(A[:half, :half].T, noise, lower=True)[2] == half:  # an eighth of the work
        return None
    packed, order, rank, _ = cholesky(A.T, noise, lower=True)
    return np.triu(packed.T[:rank]).T[np.argsort(order)] if 0 < rank < half else None
