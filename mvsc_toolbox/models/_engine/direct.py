"""The constraint X = Z + E with a single penalty, which needs no copy: G is Z itself."""

from typing import Any

from ...core.arrays import Array, to_host
from ..state import State
from .copies import Copy
from .stopping import Stopping


class DirectState(State):
    """The Z-step is the penalty's proximal map at weight/μ.

    In place of Z − G, the stopping test takes the last changes of Z and of E.
    """

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._copy = self.copies[0]
        self.copies, self.rest_scale = [], 0.0
        self.changes = [_Change(self, self.target), _Change(self, self._copy.folded(self._copy.W))]

    def update_z(self, only: int | None = None) -> None:
        constraint, copy, mu, xp = self.constraint, self._copy, self.mu.value, self.backend.xp
        point = copy.folded(copy.W)
        shrunk = copy.folded(xp.empty_like(copy.W))
        for v, frame in enumerate(constraint.frames):
            xp.multiply(constraint.Y[v], 1 / mu, out=point[v])
            point[v] += frame.C
            point[v] -= constraint.E[v]
        copy.term.shrink(point, copy.term.weight / mu, shrunk)
        xp.subtract(shrunk, self.coordinates, out=self.changes[0].stack)
        self.coordinates[...] = shrunk
        for v, frame in enumerate(constraint.frames):
            xp.subtract(frame.C, shrunk[v], out=constraint.R[v])
            self.changes[1].stack[v] = constraint.E[v]
            self._of_view[v].clear()
        self._of_pass.clear()

    def update_copies(self, stopping: Stopping) -> bool:
        for previous, E in zip(self.changes[1].stack, self.constraint.E):
            previous -= E
        for change in self.changes:
            change.gaps = to_host(self.backend.xp.einsum("vij,vij->vj", change.stack, change.stack))
        return all(change.is_within(stopping) for change in self.changes)

    def release(self) -> None:
        super().release()
        del self._copy, self.changes


class _Change(Copy):
    """A stack that is tested as a copy's gap is."""

    def __init__(self, state: State, stack: Array) -> None:
        self.stack, self.Z, self.basis = stack, stack, state.basis

    def gap(self, v: int) -> Array:
        return self.basis.expand(self.stack[v])
