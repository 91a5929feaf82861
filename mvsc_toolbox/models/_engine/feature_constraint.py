"""The E-step for any error, in the original features."""

from collections.abc import Callable

import numpy as np

from ...core.arrays import Array, to_host
from ..errors import Error
from .array_kernels import step_multiplier
from .constraint import Constraint
from .frames import Frame
from .stopping import Stopping


class FeatureConstraint(Constraint):
    """Keeps R, E and Y in the features too. The Z-step still sees only their coordinates."""

    def __init__(self, frames: list[Frame], error: Error) -> None:
        super().__init__(frames, error)
        ends = np.cumsum([frame.n_features for frame in frames]).tolist()
        self._blocks = [slice(start, end) for start, end in zip([0, *ends], ends)]
        self._R, self._E, self._Y = (
            self.backend.zeros(ends[-1], self.R[0].shape[1]) for _ in range(3)
        )
        # A view is quiet while its error has always been zero, so that Y_v is within its frame.
        self._quiet = [error.shrinks_entries and frame.outside is None for frame in frames]

    def e_step(self, mu: float, only: int | None = None) -> None:
        tau, views = self.error.weight / mu, range(len(self.frames))
        for v in views:
            self._quiet[v] = self._quiet[v] and self._stays_quiet(v, mu, tau)
        for v, frame in enumerate(self.frames):
            if not self._quiet[v] and (not only or only == v or self.error.shrinks_entries):
                R = frame.to_features(self.R[v], out=self._R[self._blocks[v]])
                if frame.outside is not None:
                    R += frame.outside
        if not self.error.shrinks_entries:
            for rows in self._blocks if self.error.per_view else [slice(None)]:
                self._E[rows] = self.error.checked_prox(self._R[rows] + self._Y[rows] / mu, tau)

        squares = 0.0
        for v, rows in enumerate(self._blocks):
            step = mu if only in (None, v) else 0
            if self._quiet[v]:
                step_multiplier(self.R[v], self.E[v], self.Y[v], step, self._gaps[v])
                continue
            R, E, Y = self._R[rows], self._E[rows], self._Y[rows]
            if self.error.shrinks_entries:
                self.kernels.shrink_entries(R, E, Y, tau, mu, step, self._gaps[v])
            else:
                step_multiplier(R, E, Y, step, self._gaps[v])
            size = float(self.backend.xp.linalg.norm(E))
            self.E[v][...] = self.frames[v].from_features(E) if size else 0
            self.Y[v] += step * (self.R[v] - self.E[v])
            squares += size**2
        self.gaps, self.error_size = to_host(self._gaps), squares**0.5
        self.is_idle = self.is_idle and not squares

    def _stays_quiet(self, v: int, mu: float, tau: float) -> bool:
        self.kernels.shifted_squares(self.R[v], self.Y[v], mu, self._squares[v])
        if float(self._squares[v].max()) ** 0.5 * self.frames[v].largest_share <= tau:
            return True
        self.frames[v].to_features(self.Y[v], out=self._Y[self._blocks[v]])
        return False

    def kept_gap(self, v: int) -> Callable[[], Array]:
        if self._quiet[v]:
            return super().kept_gap(v)
        gap = self._R[self._blocks[v]] - self._E[self._blocks[v]]
        return lambda: gap

    def _is_within(self, views: list[int], stopping: Stopping) -> bool:
        return all(stopping.norm(self.gap(v)) <= stopping.tol for v in views)

    def errors(self) -> list[Array]:
        return [self._E[rows] for rows in self._blocks]

    def stacked_error(self) -> Callable[[], Array]:
        E = self._E
        return lambda: to_host(E).astype(float, copy=False)
