"""The terms on the error E = [E_1; …; E_V]."""

from collections.abc import Callable
from typing import Any, ClassVar

from ..core.arrays import Array, namespace
from ..ops.linalg.norms import column_squares
from ..ops.proximal import column_scales, soft
from .objective import Term
from .proximal_maps import Prox, checked, value_from_prox


class Error(Term):
    """Any term on the error, given by its proximal map.

    Pass the functions, or derive a class that defines them as methods.

    Parameters
    ----------
    prox : callable
        ``prox(A, tau)`` returns the minimiser of tau·f(E) + ½‖E − A‖². A is the views' blocks
        above each other, with features in rows and samples in columns; tau is weight/μ.
    value : callable, optional
        f(E), for the history. By default it is estimated from `prox`.
    per_view : bool
        Apply the term to each view's block alone, and add up.
    """

    name, symbol, per_view = "error", "f(E)", False
    order_sensitive = False
    # Promises that let the solver do without `prox`: it is `scales`, or the soft threshold.
    scales_columns = shrinks_entries = False
    _plain: ClassVar[dict[str, Any]] = {"scales_columns": False, "shrinks_entries": False}

    def __init__(
        self,
        prox: Prox | None = None,
        value: Callable[[Array], float] | None = None,
        *,
        per_view: bool = False,
    ) -> None:
        self.per_view = per_view
        self._take_functions(prox=prox, value=value)
        if per_view:
            self.symbol = "sum_v " + self.symbol.replace("E", "E_v")

    def prox(self, A: Array, tau: float) -> Array:
        """Return the minimiser of tau·f(E) + ½‖E − A‖²."""
        raise TypeError("An Error needs its proximal map. Pass a function prox(A, tau).")

    def value(self, E: Array) -> float:
        """Return f(E)."""
        return value_from_prox(self.prox, E)

    def scales(self, lengths: Array, tau: float) -> Array:
        """Return the factor of each column from its length, if the term only `scales_columns`."""
        raise NotImplementedError

    def checked_prox(self, A: Array, tau: float) -> Array:
        """Return `prox`, or say what is wrong with it."""
        return checked(self.prox, A, tau, f"The proximal map of {self.symbol}")


class L21(Error):
    """The sum of the lengths of E's columns, for samples that are corrupted as a whole.

    Parameters
    ----------
    per_view : bool
        Take the columns of each E_v alone. By default the views are stacked.
    """

    name, symbol, scales_columns = "l21", "||E||_2,1", True

    def __init__(self, *, per_view: bool = False) -> None:
        super().__init__(per_view=per_view)

    def scales(self, lengths: Array, tau: float) -> Array:
        return column_scales(lengths, tau)

    def prox(self, A: Array, tau: float) -> Array:
        return A * self.scales(column_squares(A) ** 0.5, tau)

    def value(self, E: Array) -> float:
        return float((column_squares(E) ** 0.5).sum())


class Frobenius(Error):
    """The sum of the squares of E's entries, without a factor ½, for Gaussian noise."""

    name, symbol, scales_columns = "frobenius", "||E||_F^2", True

    def __init__(self) -> None:
        super().__init__()

    def scales(self, lengths: Array, tau: float) -> Array:
        return namespace(lengths).full_like(lengths, 1 / (1 + 2 * tau))

    def prox(self, A: Array, tau: float) -> Array:
        return A / (1 + 2 * tau)

    def value(self, E: Array) -> float:
        return float(column_squares(E).sum())


class L1(Error):
    """The sum of the absolute entries of E, for single corrupted features."""

    name, symbol, shrinks_entries = "l1", "||E||_1", True

    def __init__(self) -> None:
        super().__init__()

    def prox(self, A: Array, tau: float) -> Array:
        return soft(A, tau)

    def value(self, E: Array) -> float:
        return float(abs(E).sum())
