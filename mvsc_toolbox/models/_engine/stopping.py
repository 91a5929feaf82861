"""The stopping test, which bounds a residual by its columns' lengths before it converts it."""

from dataclasses import dataclass

from ...core.arrays import Array
from ...ops.linalg.norms import Norm, frobenius, longest_column, max_entry, max_row_sum

NORMS: dict[str, Norm] = {
    "row_sum": max_row_sum,
    "max": max_entry,
    "column": longest_column,
    "frobenius": frobenius,
}


@dataclass(frozen=True)
class Stopping:
    """A residual is small if its `norm` is at most `tol`. With a `tol` of 0, none is."""

    norm: Norm
    tol: float

    def decide(self, squares: Array, n_rows: int) -> bool | None:
        """Test V residuals by their columns' squared lengths; None if that is not enough."""
        lengths = squares**0.5
        if not self.tol or not lengths.max() <= self.tol * n_rows**0.5:
            return False
        # No entry exceeds the length of its column, and two of the norms see only those lengths.
        if all(self.norm(row[None]) <= self.tol for row in lengths):
            return True
        return False if self.norm in (longest_column, frobenius) else None
