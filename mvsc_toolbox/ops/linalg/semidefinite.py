"""Eigenpairs and linear systems of positive semidefinite matrices."""

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from ...core.arrays import Array, namespace
from .tridiagonal import Tridiagonal, is_staged


class Eigenproblem:
    """A symmetric matrix's eigenvalues `values`, descending, with vectors only on demand.

    Set `whole` if the decomposition will be used many times.
    """

    def __init__(self, A: Array, *, whole: bool = False) -> None:
        self._size = len(A)
        self._reduced = Tridiagonal(A) if is_staged(A) and not whole else None
        if self._reduced is None:
            self._ascending, self._vectors = namespace(A).linalg.eigh(A)

    @property
    def values(self) -> Array:
        """The eigenvalues, descending."""
        return (self._ascending if self._reduced is None else self._reduced.eigenvalues())[::-1]

    def vectors(self, count: int) -> Array:
        """Return the vectors of the first `count` of `values`."""
        size, count = self._size, min(count, self._size)
        if self._reduced is None:
            vectors = self._vectors[:, size - count :]
        else:
            vectors = self._reduced.eigenpairs(size - count, size)[1]
        return vectors[:, ::-1].copy()

    def solve_damped(self, weights: Array, B: Array) -> Array:
        """Solve X + weights·(X A) = B, for a column of positive weights."""
        if self._reduced is not None:
            return self._reduced.solve_damped(weights, B)
        xp = namespace(B)
        X, divisors = B @ self._vectors, weights * xp.maximum(self._ascending, 0)
        divisors += 1
        X /= divisors
        return xp.matmul(X, self._vectors.T, out=divisors)


def solve_shifted(A: Array, B: Array) -> Array:
    """Solve X + X A = B. `A` is overwritten."""
    xp = namespace(A)
    if xp.linalg.norm(A) < np.finfo(A.dtype).eps ** 0.4:  # the next term is near rounding
        return B - B @ A
    A += xp.eye(len(A), dtype=A.dtype)
    if xp is not np:
        return xp.linalg.solve(A, B.T).T
    return cho_solve(
        cho_factor(A.T, overwrite_a=True, check_finite=False), B.T, check_finite=False
    ).T
