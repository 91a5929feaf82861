"""The constraint X_v = A_v Z_v + E_v: the Z-step, the E-step and the multipliers Y_v."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ...core.arrays import Array, to_host
from ...ops.linalg.accuracy import SINGLE_ERROR
from ..errors import Error
from .coupling import Coupling
from .frames import Frame
from .stopping import Stopping


class Constraint:
    """The residuals R_v = X_v − A_v Z_v, the errors and the multipliers, in the views' frames.

    This class's E-step is for errors that only scale columns, which then never leave the frames.

    Attributes
    ----------
    gaps : V x N NumPy array
        The squared length of each column of R_v − E_v, after a pass.
    error_size : float
        The Frobenius norm of E.
    is_idle : bool
        Whether E has been zero so far.
    reach : float
        The Frobenius norm of the dictionaries. An error in Z weighs on a smaller E in proportion.
    """

    def __init__(self, frames: list[Frame], error: Error) -> None:
        self.frames, self.error, self.backend = frames, error, frames[0].backend
        self.kernels, zeros = self.backend.kernels, self.backend.zeros
        self.R = [frame.s[:, None] * frame.C for frame in frames]
        self.E, self.Y = ([zeros(*R.shape) for R in self.R] for _ in range(2))
        self._squares, self._gaps = (zeros(len(frames), self.R[0].shape[1]) for _ in range(2))
        self.gaps, self.error_size = to_host(self._gaps), 0.0
        self._is_measured = [False] * len(frames)  # whether `_squares` are those of R + Y/μ
        self.is_idle = True
        self.reach = sum(float((frame.s**2).sum()) for frame in frames) ** 0.5

    def z_step(self, v: int, M: Array, Z: Array, mu: float, rho: float, precision: float) -> None:
        """Set Z to the minimiser of μ‖X − AZ − E + Y/μ‖² + ρ‖Z − M‖² for view v.

        Only changes are multiplied. Late in a run they are so small that float32 keeps the
        relative error within `precision`.
        """
        frame, xp = self.frames[v], self.backend.xp
        rough_below = precision * float(np.linalg.norm(Z)) / SINGLE_ERROR if xp is np else 0
        D = frame.project(xp.subtract(M, Z, out=Z), rough_below)
        self.kernels.z_correction(
            D, frame.s, self.R[v], self.E[v], self.Y[v], mu, rho, self._squares[v]
        )
        self._is_measured[v] = True
        xp.add(frame.lift(D, Z, rough_below), M, out=Z)

    def coupled_z_step(
        self, v: int, M: Array, Z: Array, mu: float, rho: float, coupling: Coupling
    ) -> None:
        """Do as `z_step` with the further term tr(Z K Zᵀ). M is overwritten.

        On the left, ρI + μAᵀA is diagonal within the span of Q, and ρI outside it.
        """
        frame, xp, R = self.frames[v], self.backend.xp, self.R[v]
        s, inside, others = frame.s[:, None], frame.project(M), frame.complement
        D = Z[: len(inside)]
        D[...] = inside
        xp.multiply(frame.C, s, out=R)  # the residual of Z = 0
        self.kernels.z_correction(D, frame.s, R, self.E[v], self.Y[v], mu, rho, self._squares[v])
        self._is_measured[v] = False
        D += inside
        inside = coupling.solve(inside, 1 / rho) if others is None else inside[:0].copy()
        D = coupling.solve(D, 1 / (rho + mu * s * s))
        xp.multiply(xp.subtract(frame.C, D, out=R), s, out=R)
        if others is None:  # treat all of M as outside, and then replace its part inside
            coupling.solve(M, 1 / rho, out=Z)
            Z += frame.lift(xp.subtract(D, inside, out=D), M)
        else:
            frame.lift(D, Z)
            if len(others):
                Z += xp.matmul(others.T, coupling.solve(others @ M, 1 / rho), out=M)

    def e_step(self, mu: float, only: int | None = None) -> None:
        """Set E to the error's proximal map at R + Y/μ, and update every Y_v.

        For a pass that goes view by view, call it after each Z-step with `only` that view's Y_v.
        """
        V = len(self.frames)
        is_last = only is None or only == V - 1
        for v in range(V):
            if not self._is_measured[v]:
                self.kernels.shifted_squares(self.R[v], self.Y[v], mu, self._squares[v])
            self._is_measured[v] = not is_last and v != only  # Y_v and μ are about to change
        squares = self._squares if self.error.per_view else self._squares.sum(axis=0)[None]
        lengths = self.backend.xp.sqrt(squares)
        scales = self.backend.array(self.error.scales(lengths, self.error.weight / mu))
        for v in range(V) if is_last or only is None else (only, only + 1):  # the others can wait
            step = mu if only in (None, v) else 0
            self.kernels.scale_columns(
                self.R[v], self.E[v], self.Y[v], scales[v % len(scales)], mu, step, self._gaps[v]
            )
        if is_last:
            self.gaps = to_host(self._gaps)
        if is_last or self.is_idle:
            self.error_size = float(self.backend.xp.linalg.norm(lengths * scales))
            self.is_idle = self.is_idle and not self.error_size

    def gap(self, v: int) -> Array:
        """Return X_v − A_v Z_v − E_v in the original features."""
        return self.kept_gap(v)()

    def kept_gap(self, v: int) -> Callable[[], Array]:
        """Return a function that gives this pass's `gap` at any later time."""
        return partial(self.frames[v].to_features, self.R[v] - self.E[v])

    def is_within(self, stopping: Stopping, views: list[int] | None = None) -> bool:
        """Tell whether the `gap` of all views, or of some, is small."""
        views = list(range(len(self.frames))) if views is None else views
        longest = max(frame.n_features for frame in self.frames)
        if (decided := stopping.decide(self.gaps[views], longest)) is not None:
            return decided
        return self._is_within(views, stopping)

    def _is_within(self, views: list[int], stopping: Stopping) -> bool:
        return all(
            getattr(self.frames[v], test)(self.R[v] - self.E[v], stopping.norm, stopping.tol)
            for test in ("may_be_within", "is_within")
            for v in views
        )

    def errors(self) -> list[Array]:
        """Return each E_v in the form that the error term takes."""
        return self.E

    def stacked_error(self) -> Callable[[], Array]:
        """Return a function that forms [E_1; …; E_V] in the original features."""
        return partial(_stacked, self.frames, self.E)


def _stacked(frames: list[Frame], errors: list[Array]) -> Array:
    ends = np.cumsum([frame.n_features for frame in frames])
    stacked = np.zeros((ends[-1], errors[0].shape[1]))
    for frame, E, block in zip(frames, errors, np.split(stacked, ends[:-1])):
        if E.any():
            frame.export(E, block)
    return stacked
