"""The constraint X_v = X_v Z_v + E_v with an ℓ2,1 error, shared by the tensor methods.

E and its multiplier Y never leave the column space of X = U diag(s) Qᵀ, so everything here is
held as rank x N coordinates in the basis U. Only stopping norms need the original features.
E is never stored: `array_kernels` says how it follows from R and Y.
"""

import math

import numpy as np

from ...core.arrays import Array, device_namespace, to_host
from ...core.views import Views
from ..linalg.accuracy import cheapest, negligible
from ..linalg.factor import Factor, factor_views
from ..linalg.norms import Norm
from .backend import kernels_for


class SelfRepresentation:
    """The errors E_v, multipliers Y_v and residuals R_v = X_v − X_v Z_v of all views.

    Parameters
    ----------
    views : Views
    compress : bool
        Hold each Z_v as coordinates in a basis of the views' joint row space, if that is small.
        This is exact where the other steps keep the columns of Z in that space.

    Attributes
    ----------
    shape : (V, R, N)
        The shape of the stack Z; R is N unless it is compressed.
    precision : float
        The relative error that a shortcut may add to Z in this pass, without Z or E feeling it.
    longest_gap : float
        The largest length of a column of any X_v − X_v Z_v − E_v.
    spare : array of `shape`
        Room that the solver's steps use in turn.
    """

    def __init__(self, views: Views, *, compress: bool = False) -> None:
        self.xp = xp = device_namespace(views.device)
        self.dtype = views.dtype
        self.kernels = kernels_for(xp)
        self.factors: list[Factor] = views.cached(factor_views)
        largest = max(factor.s.max(initial=0) for factor in self.factors)
        if largest > np.finfo(self.dtype).max ** 0.5:
            raise ValueError(
                f"The views' squares overflow {self.dtype}. Scale the views (normalize='unit')."
            )
        self.Qt = [self.array(factor.Q.T) for factor in self.factors]
        self.s = [self.array(factor.s) for factor in self.factors]
        V, N = len(views), views.n_samples
        self.basis, self._rotations = None, self.Qt
        if compress and 0 < sum(map(len, self.s)) < 0.9 * N:
            self.basis = xp.linalg.qr(xp.concatenate(self.Qt).T)[0]
            self._rotations = [Qt @ self.basis for Qt in self.Qt]
        self.shape = (V, N if self.basis is None else self.basis.shape[1], N)
        self._Y = [self.zeros(Qt.shape) for Qt in self.Qt]
        self._R = [s[:, None] * Qt for s, Qt in zip(self.s, self.Qt)]
        self._moments, self._mix = self.zeros((V, 3, N)), self.zeros((V, 4, N))
        self._moments[:, 0] = xp.stack([(R * R).sum(axis=0) for R in self._R])
        self._mix[:, 1:3] = 1
        self.longest_gap, self._error_size = 0.0, math.inf  # ‖E‖ when it was last not zero
        self.spare = self.zeros(self.shape)
        self.precision = self._loosest = negligible(self.spare)
        # ‖XZ‖ is at most about this, so an error in Z weighs on a smaller E in proportion.
        self._reach = largest * sum(map(len, self.s)) ** 0.5

    def array(self, values: Array) -> Array:
        """Return `values` contiguous, on this problem's device and in its precision."""
        return self.xp.ascontiguousarray(self.xp.asarray(values, dtype=self.dtype))

    def zeros(self, shape: tuple[int, ...]) -> Array:
        """Return zeros on this problem's device and in its precision."""
        return self.xp.zeros(shape, dtype=self.dtype)

    def z_step(self, v: int, M: Array, Z: Array, mu: float, rho: float) -> None:
        """Set Z to the minimiser of μ‖X_v − X_v Z − E_v + Y_v/μ‖² + ρ‖Z − M‖², and update R_v."""
        norm = self.xp.linalg.norm
        size = float(norm(Z))
        change = self.xp.subtract(M, Z, out=Z)
        change = cheapest(change, float(norm(change)) / size if size else 1, self.precision)
        rotation = self._rotations[v].astype(change.dtype, copy=False)
        D = self.correction(v, rotation @ change, mu, rho)
        self.xp.add(M, self.xp.matmul(rotation.T, D, out=change), out=Z)

    def correction(self, v: int, P: Array, mu: float, rho: float) -> Array:
        """Overwrite P = Qᵀ(M − Z) with Qᵀ(next Z − M) as in `z_step`, and update R_v."""
        self.kernels.z_correction(P, *self._state(v), self._mix[v], mu, rho)
        return P

    def move(self, v: int, D: Array) -> None:
        """Update R_v for a further move of Z_v by QD, between `correction` and the E-step."""
        self.kernels.move_residual(D, *self._state(v))

    def _state(self, v: int) -> tuple[Array, ...]:
        return self.s[v], self._R[v], self._Y[v], self._moments[v]

    def e_step(self, weight: float, mu: float, only: int | None = None) -> None:
        """Shrink the columns of the stacked R + Y/μ by weight/μ into E; update all Y_v or one."""
        updated = (0, self.shape[0]) if only is None else (only, only + 1)
        size, self.longest_gap = self.kernels.e_step(self._moments, self._mix, weight, mu, *updated)
        if size:
            self._error_size = size
            self.precision = self._loosest * min(1, 100 * size / self._reach)

    def interleaved_steps(self, M: Array, Z: Array, weight: float, mu: float, rho: float) -> None:
        """Take the Z-step, the stacked E-step and the Y update for each view in turn."""
        for v in range(self.shape[0]):
            self.z_step(v, M[v], Z[v], mu, rho)
            self.e_step(weight, mu, only=v)

    def tighten(self, factor: float) -> None:
        """Allow the shortcuts `factor` times less error, for a run that will magnify it."""
        self.precision /= factor
        self._loosest /= factor

    def target_error(self, Z: Array) -> float:
        """Return the error that a shortcut may add to M. It moves Z and E by about as much."""
        return self._loosest * min(float(self.xp.linalg.norm(Z)), 100 * self._error_size)

    def idle_residual(self) -> float:
        """Return the longest column of the stacked R, or infinity if E has left zero."""
        if self._error_size < math.inf:
            return math.inf
        return float(self._moments[:, 0].sum(axis=0).max()) ** 0.5

    def scale_multipliers(self, factor: float) -> None:
        """Multiply every Y_v by `factor`."""
        self._mix[:, :2] *= factor

    def _reduced_gap(self, v: int) -> Array:
        return self._mix[v, 2] * self._R[v] + self._mix[v, 3] * self._Y[v]

    def gap(self, v: int) -> Array:
        """Return X_v − X_v Z_v − E_v in the original features (d x N)."""
        return self.factors[v].expand(to_host(self._reduced_gap(v)))

    def is_within(self, tol: float, norm: Norm) -> bool:
        """Tell whether `norm` of every `gap` is at most `tol`, expanding as little as possible."""
        undecided = []
        for v, factor in enumerate(self.factors):
            gap = self._reduced_gap(v)
            lengths = self.xp.linalg.norm(gap, axis=0)
            if norm(lengths) <= tol:  # no entry exceeds the length of its column
                continue
            # One row bounds either norm from below: take the longest column's worst.
            worst = abs(factor.expand(to_host(gap[:, [int(lengths.argmax())]]))).argmax()
            if norm(self.array(factor.left_row(int(worst))) @ gap) > tol:
                return False
            undecided.append(v)
        del gap
        return all(
            norm(rows) <= tol
            for v in undecided
            for rows in self.factors[v].expand_in_parts(to_host(self._reduced_gap(v)))
        )

    def expand(self, stack: Array) -> Array:
        """Return a stack of `shape` as V x N x N."""
        return stack if self.basis is None else self.basis @ stack

    def stacked_error(self) -> Array:
        """Return [E_1; …; E_V] in the original features."""
        ends = np.cumsum([factor.view.shape[1] for factor in self.factors])
        E = np.zeros((ends[-1], self.shape[2]))
        for v, block in enumerate(np.split(E, ends[:-1])):
            error = self._R[v] - self._reduced_gap(v)
            if error.any():
                self.factors[v].expand(to_host(error), out=block)
        return E
