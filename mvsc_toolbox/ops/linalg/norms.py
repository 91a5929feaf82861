"""The matrix norms of the stopping tests."""

from collections.abc import Callable

from ...core.arrays import Array

Norm = Callable[[Array], float]


def max_entry(A: Array) -> float:
    """Return the largest absolute entry."""
    return max(float(A.max()), -float(A.min()))


def max_row_sum(A: Array) -> float:
    """Return the largest absolute row sum, MATLAB's ``norm(A, inf)``."""
    return float(abs(A).sum(axis=-1).max())
