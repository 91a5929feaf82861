"""Orthonormal bases in which the columns of every Z_v can be held.

The Z-step and the E-step are the same in any of them. So the solver takes the one in which the
other terms are cheapest, and converts only for a term that needs the true entries.
"""

from ...core.arrays import Array
from ...ops.fourier import from_fourier, to_fourier


class Basis:
    """The true entries. Columns of `length` entries have `size` coordinates."""

    def __init__(self, length: int) -> None:
        self.length = self.size = length

    def reduce(self, A: Array) -> Array:
        """Return the coordinates of the columns of `A`."""
        return A

    def expand(self, A: Array) -> Array:
        """Return the columns that have the coordinates `A`."""
        return A


class FourierBasis(Basis):
    """The DFT of each column, so that a tubal penalty needs no transform in a pass."""

    def __init__(self, length: int) -> None:
        self.length, self.size = length, 2 * (length // 2 + 1)

    def reduce(self, A: Array) -> Array:
        return to_fourier(A)

    def expand(self, A: Array) -> Array:
        return from_fourier(A, self.length)


class Subspace(Basis):
    """The span of the orthonormal `columns`, for a model whose Z never leaves it."""

    def __init__(self, columns: Array) -> None:
        self.columns, (self.length, self.size) = columns, columns.shape

    def reduce(self, A: Array) -> Array:
        return self.columns.T @ A

    def expand(self, A: Array) -> Array:
        return self.columns @ A
