"""The matrix norms of the stopping tests."""

from collections.abc import Callable

from ...core.arrays import Array, namespace

Norm = Callable[[Array], float]


def max_entry(A: Array) -> float:
    """Return the largest absolute entry."""
    return float(namespace(A).maximum(A.max(), -A.min()))


def max_row_sum(A: Array) -> float:
    """Return the largest absolute row sum, MATLAB's ``norm(A, inf)``."""
    return float(abs(A).sum(axis=-1).max())


def longest_column(A: Array) -> float:
    """Return the largest Euclidean length of a column."""
    return float(column_squares(A).max()) ** 0.5


def frobenius(A: Array) -> float:
    """Return the root of the sum of all squares."""
    return float(namespace(A).linalg.norm(A))


def column_squares(A: Array) -> Array:
    """Return each column's sum of squares."""
    return namespace(A).einsum("ij,ij->j", A, A)
