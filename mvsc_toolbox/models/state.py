"""The variables of a running problem, and the steps that change them."""

import operator
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import reduce
from typing import Any, TypeVar

from ..core.arrays import Array
from ..core.loop import Passes
from ..core.views import Views
from ..ops.linalg.accuracy import SINGLE_ERROR, negligible
from ..ops.schedule import Schedule
from ._engine.backend import Backend
from ._engine.basis import Basis
from ._engine.copies import Copy
from ._engine.coupling import Coupling
from ._engine.setup import make_constraint
from ._engine.stopping import Stopping
from .errors import Error
from .objective import Objective
from .penalties import Penalty
from .smooth import Smooth

T = TypeVar("T")

_ROUGH = 1e-5  # the relative error allowed in a step if landmarks approximate the problem anyway


class State:
    """A running problem, as terms and the `record` function of `solve` see it. They only read it.

    Attributes
    ----------
    views : list of (N, d_v) matrices
    shape : (N, m, V)
        The shape of Z. Without landmarks m is N.
    landmarks : array or None
        The samples that the columns of Z stand for, if those are not all samples.
    gain : float
        N/m. A sum over the columns of Z times this estimates the sum over all samples.
    mu : Schedule
        ``mu.value`` is the penalty of the constraint X_v = X_v Z_v + E_v in this pass.
    passes : Passes
    coordinates : V x R x m array
        The Z_v in the solver's basis, for terms that are rotation invariant.
    """

    def __init__(
        self,
        objective: Objective,
        views: Views,
        passes: Passes,
        mu: Schedule,
        rhos: Sequence[Schedule],
        *,
        dictionary: Any = None,
        landmarks: Array | None = None,
        keep_copies: bool = False,
    ) -> None:
        self.views, self.passes, self.mu, self.landmarks = views, passes, mu, landmarks
        self.backend = backend = Backend(views.device, views.dtype)
        self.basis, self.constraint = make_constraint(
            objective, views, dictionary, landmarks, backend
        )
        V, m = len(views), views.n_samples if landmarks is None else len(landmarks)
        self.shape, self.gain = (self.basis.length, m, V), views.n_samples / m
        self.coordinates = backend.zeros(V, self.basis.size, m)
        self.target = backend.zeros(V, self.basis.size, m)  # the mean of G − W/ρ over the copies
        self._of_view: list[dict[Hashable, Any]] = [{} for _ in range(V)]
        self._of_pass: dict[Hashable, Any] = {}
        self._couplings: dict[Hashable, Coupling] = {}
        self.loosest = max(negligible(self.target), 0 if landmarks is None else _ROUGH)

        self.error = self.constraint.error = objective.of_kind(Error)[0].start(self)
        self.smooth = [term.start(self) for term in objective.of_kind(Smooth) if term.weight]
        self.penalties: list[Any] = [term.start(self) for term in objective.of_kind(Penalty)]
        self.copies = [Copy(self, term, rho) for term, rho in zip(self.penalties, rhos)]
        self.keep_copies = keep_copies
        # Until some G or E leaves zero, the multipliers' steps cancel in the Z-step and Z rests.
        # Z + W/ρ is then `rest_scale` times the first Z.
        self.rest_scale, self._has_moved = 0.0 if self.smooth else 1.0, False

    def Z(self, v: int) -> Array:
        """Return Z_v (N x m)."""
        return self.basis.expand(self.coordinates[v])

    def tensor(self) -> Array:
        """Return Z (N x m x V)."""
        (n, m, V), stack = self.shape, self.coordinates
        if type(self.basis) is not Basis:
            stack = self.backend.zeros(V, n, m)
            for v in range(V):
                stack[v] = self.basis.expand(self.coordinates[v])
        return stack.transpose(1, 2, 0)

    def affinity(self, slices: Iterable[Array] | None = None) -> Array:
        """Return Σ |Z_v| + |Z_v|ᵀ (N x m) over some `slices` Z_v; by default over all."""
        if self.shape[0] != self.views.n_samples:
            raise ValueError("This term needs a square Z, so the views must be the dictionary.")
        slices = map(self.Z, range(self.shape[2])) if slices is None else slices
        S = reduce(operator.iadd, map(abs, slices))
        if self.landmarks is None:
            return S + S.T
        rows = self.backend.xp.asarray(self.landmarks)
        known = S[rows]  # only between landmarks is the transpose known
        S *= 2
        S[rows] = known + known.T
        return S

    def of_view(self, v: int, derive: Callable[["State", int], T]) -> T:
        """Return ``derive(self, v)``, computed once for each new Z_v."""
        if derive not in self._of_view[v]:
            self._of_view[v][derive] = derive(self, v)
        return self._of_view[v][derive]

    def of_pass(self, derive: Callable[..., T], *arguments: Hashable) -> T:
        """Return ``derive(self, *arguments)``, computed once between two rounds of Z-steps."""
        if (key := (derive, *arguments)) not in self._of_pass:
            self._of_pass[key] = derive(self, *arguments)
        return self._of_pass[key]

    @property
    def precision(self) -> float:
        """The relative error that a step may add to Z, with no visible effect on Z or a small E."""
        size = self.constraint.error_size
        return self.loosest * (min(1, 50 * size / self.constraint.reach) if size else 1)

    def tolerates_single(self, weight: float, size: float) -> bool:
        """Tell whether a smooth term's K, of about this `size`, may be computed in float32."""
        return weight * size / self.copies[0].rho.value * SINGLE_ERROR < self.precision / 20

    def is_negligible(self, force: float) -> bool:
        """Tell whether a gradient of this norm would have no effect, in all the passes to come."""
        left, rho = self.passes.max_iter - self.passes.n_iter + 1, self.copies[0].rho
        lasting = min(left, rho.growth / (rho.growth - 1)) if rho.growth > 1 else left
        size = self.of_pass(_size)
        return force * (lasting / rho.value + left / rho.cap) <= self.precision * size

    def rests(self) -> bool:
        """Tell whether the next Z-step would leave Z as it is."""
        if self.passes.n_iter > 1 and not self.constraint.is_idle:
            self.rest_scale = 0.0
        return self.rest_scale > 1

    def update_z(self, only: int | None = None) -> None:
        """Minimise over every Z_v in turn, or over one."""
        if self.rests():
            return
        for v in range(self.shape[2]) if only is None else [only]:
            rho, coupling = self._add_smooth_terms(v, sum(copy.rho.value for copy in self.copies))
            self._of_view[v].clear()
            step = v, self.target[v], self.coordinates[v], self.mu.value, rho
            if coupling is None:
                self.constraint.z_step(*step, self.precision)
            else:
                self.constraint.coupled_z_step(*step, coupling)
            del coupling
        if only in (None, self.shape[2] - 1):
            self._of_pass.clear()

    def _add_smooth_terms(self, v: int, rho: float) -> tuple[float, Coupling | None]:
        """Move view v's target for the linear parts; return the new ρ and the quadratic part."""
        M, curvature, matrices = self.target[v], 0.0, []
        for term in self.smooth:
            K, c, C = term.quadratic(v)
            curvature += term.weight * c
            if K is not None:
                matrices.append((term, K))
            if C is not None:
                M -= term.weight / rho * (C if term.rotation_invariant else self.basis.reduce(C))
        if curvature:
            M *= rho / (rho + curvature)
        if not matrices:
            return rho + curvature, None
        key = tuple(id(K) for _, K in matrices) if all(t.constant for t, _ in matrices) else None
        coupling = self._couplings.get(key)
        if coupling is None:
            coupling = Coupling(
                [(t.weight, K) for t, K in matrices], self.backend.dtype, constant=key is not None
            )
            if key is not None:
                self._couplings[key] = coupling
        coupling.precision = self.precision / 20  # the passes add their errors up
        return rho + curvature, coupling

    def update_error(self, only: int | None = None) -> None:
        """Minimise over E, and update every multiplier Y_v, or one."""
        self.constraint.e_step(self.mu.value, only)

    def update_copies(self, stopping: Stopping) -> bool:
        """Minimise over each G and update its W. Tell whether all match Z."""
        total, matched = sum(copy.rho.upcoming for copy in self.copies), True
        for k, copy in enumerate(self.copies):
            self.update_copy(copy, copy.rho.upcoming / total, 1 / total, add=k > 0)
            matched = matched and copy.is_within(stopping)
            if not self.keep_copies:
                del copy.G
        return matched

    def update_copy(self, copy: Copy, of_g: float, of_w: float, *, add: bool) -> None:
        """Take one copy's steps, and store of_g·G − of_w·W in the next target, or add it."""
        copy.shrink()
        copy.update(self.target, of_g, of_w, add=add)
        self._has_moved = self._has_moved or not self.rest_scale or bool(copy.G.any())

    def grow(self) -> None:
        """Raise all penalties for the next pass."""
        schedules = [self.mu, *(copy.rho for copy in self.copies)]
        if self.rest_scale:
            is_even = all(s.upcoming == s.value * self.mu.growth for s in schedules)
            rests = is_even and not self._has_moved
            self.rest_scale = (1 + self.rest_scale / self.mu.growth) * rests
        for schedule in schedules:
            schedule.grow()

    def release(self) -> None:
        """Free the memory of all that only the passes need."""
        self.copies, self._couplings = [], {}
        del self.target, self.constraint.R, self.constraint.Y
        for cache in self._of_view:
            cache.clear()


def _size(state: State) -> float:
    return float(state.backend.xp.linalg.norm(state.coordinates))
