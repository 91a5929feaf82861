"""A penalty's copy G of the stack Z, tied to it by the constraint P_m z = g."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from ...core.arrays import Array, to_host
from ...ops.schedule import Schedule
from ..penalties import Penalty
from .array_kernels import fold
from .stopping import Stopping

if TYPE_CHECKING:
    from ..state import State


class Copy:
    """G and its multiplier W, flat and in the order of the penalty's unfolding.

    Where memory is short, delete G once a pass no longer needs it; `shrink` makes a new one.

    Attributes
    ----------
    gaps : V x N NumPy array
        The squared length of each column of Z_v − G_v.
    """

    def __init__(self, state: "State", term: Penalty, rho: Schedule) -> None:
        self.term, self.rho, self.xp = term, rho, state.backend.xp
        self.Z, self.basis, self.kernels = state.coordinates, state.basis, state.backend.kernels
        self.W = state.backend.zeros(self.Z.size)
        self._gaps = state.backend.zeros(len(self.Z), self.Z.shape[2])
        self.gaps = to_host(self._gaps)

    def folded(self, flat: Array) -> Array:
        """Return G or W as a stack like Z, in the same memory."""
        return fold(flat, self.Z.shape, self.term.alignment)

    def shrink(self) -> None:
        """Set G to the proximal map at Z + W/ρ. That point takes W's place until `update`."""
        rho = self.rho.value
        self.kernels.unfold_shifted(self.Z, self.W, self.term.alignment, rho)
        if not hasattr(self, "G"):
            self.G = self.xp.empty_like(self.W)
        self.term.shrink(self.folded(self.W), self.term.weight / rho, self.folded(self.G))

    def update(self, M: Array, of_g: float, of_w: float, *, add: bool) -> None:
        """Add ρ(Z − G) to W, and store of_g·G − of_w·W in the next Z-step's target M, or add it."""
        mode, rho = self.term.alignment, self.rho.value
        self.kernels.fold_update(self.Z, self.W, self.G, M, self._gaps, mode, rho, add, of_g, of_w)
        self.gaps = to_host(self._gaps)

    def gap(self, v: int) -> Array:
        """Return the true entries of Z_v − G_v."""
        return self.kept_gap(v)()

    def kept_gap(self, v: int) -> Callable[[], Array]:
        """Return a function that gives this pass's `gap` at any later time."""
        return partial(self.basis.expand, self.Z[v] - self.folded(self.G)[v])

    def is_within(self, stopping: Stopping, views: list[int] | None = None) -> bool:
        """Tell whether the `gap` of all views, or of some, is small."""
        views = list(range(len(self.Z))) if views is None else views
        if (decided := stopping.decide(self.gaps[views], self.basis.length)) is not None:
            return decided
        return all(stopping.norm(self.gap(v)) <= stopping.tol for v in views)
