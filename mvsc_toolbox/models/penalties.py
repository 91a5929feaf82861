"""The penalties on the tensor Z. Each gets a copy G of Z, which its proximal map sets."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar

from ..core.arrays import Array, namespace
from ..core.validation import check_choice, check_integer
from ..ops.fourier import multiplicities, shrink_fourier_slices, shrink_transformed
from ..ops.linalg.gram import Shrink, shrink_singular_values
from ._engine.array_kernels import fold
from ._engine.basis import Basis, FourierBasis
from .objective import Term
from .proximal_maps import Prox, checked, value_from_prox
from .rules import as_rule, soft_threshold


class Penalty(Term):
    """Any penalty on the tensor, given by its proximal map.

    Pass the functions, or derive a class that defines them as methods.

    Parameters
    ----------
    prox : callable
        ``prox(A, tau)`` returns the minimiser of tau·f(G) + ½‖G − A‖². A is N x N x V, like Z,
        and may be overwritten; tau is weight/ρ.
    value : callable, optional
        f(Z), for the history. By default it is estimated from `prox`.
    """

    name = "penalty"
    alignment = 2  # the unfolding in whose order the solver stores G
    takes_fourier = False  # whether `shrink` is fastest in the Fourier basis

    def __init__(
        self, prox: Prox | None = None, value: Callable[[Array], float] | None = None
    ) -> None:
        self._take_functions(prox=prox, value=value)

    def prox(self, A: Array, tau: float) -> Array:
        """Return the minimiser of tau·f(G) + ½‖G − A‖²."""
        raise TypeError("A Penalty needs its proximal map. Pass a function prox(A, tau).")

    def value(self, Z: Array) -> float:
        """Return f(Z)."""
        return value_from_prox(self.prox, Z)

    def shrink(self, A: Array, tau: float, out: Array) -> None:
        """Write `prox` into `out`. Both are V x R x N, in the solver's basis."""
        point, name = A.transpose(1, 2, 0).copy(order="K"), f"The proximal map of {self.symbol}"
        out[...] = checked(self.prox, point, tau, name).transpose(2, 0, 1)

    _plain: ClassVar[dict[str, Any]] = {**Term._plain, "takes_fourier": False, "shrink": shrink}


class SpectralPenalty(Penalty):
    """A penalty on the singular values of matrices that are made of Z."""

    _plain = Penalty._plain
    _first: Array | None = None  # the singular values of the first pass
    values: Array  # those of G, after a pass

    def __init__(self, rule: Prox) -> None:
        self.rule = as_rule(rule)

    def shrink(self, A: Array, tau: float, out: Array) -> None:
        rule = partial(self._new_values, tau=tau, count=self._count(self.state.shape))
        # While the solver rests, A is a multiple of the first one and needs no decomposition.
        if self.state.rest_scale and self._first is not None:
            self.values = known = rule(self.state.rest_scale * self._first)
            if known.any():
                self._apply(A, self.state.basis, lambda s: known, out, 0)
            else:
                out[...] = 0
            return

        def remembering(s: Array) -> Array:
            if self.state.rest_scale == 1 and not self.rule.threshold:
                self._first = s.copy()
            return rule(s)

        floor = self.rule.threshold * tau / self._gain
        self.values = self._apply(A, self.state.basis, remembering, out, floor)

    def prox(self, A: Array, tau: float) -> Array:
        return self._applied(A, partial(self._new_values, tau=tau, count=self._count(A.shape)))

    def value(self, Z: Array) -> float:
        found: list[Array] = []
        self._applied(Z, lambda s: found.append(s) or 0 * s)  # type: ignore[func-returns-value]
        s, shares = self._gain * found[0].astype(float), self._shares(Z)
        if self.rule.penalty is None:
            return value_from_prox(self.rule, s, shares)
        return float((shares * self.rule.penalty(s)).sum())

    def _new_values(self, s: Array, tau: float, count: int) -> Array:
        """Call the rule on the `count` values that the whole, true tensor has."""
        true = self._gain * _resized(s, count).astype(float)
        shrunk = checked(self.rule, true, tau, f"The rule of {self.symbol}") / self._gain
        return _resized(shrunk, s.shape[-1]).astype(s.dtype)

    def _applied(self, A: Array, rule: Shrink) -> Array:
        xp, (n, m, V) = namespace(A), A.shape
        dtype = A.dtype if A.dtype.kind == "f" else float
        point, out = (fold(xp.empty(A.size, dtype), (V, n, m), self.alignment) for _ in range(2))
        point[...] = A.transpose(2, 0, 1)
        self._apply(point, Basis(n), rule, out, 0)
        return out.transpose(1, 2, 0)

    @property
    def _gain(self) -> float:
        """How much larger the singular values would be with all columns, not only landmarks."""
        return self.state.gain**0.5 if hasattr(self, "state") else 1.0

    def _shares(self, Z: Array) -> Array | float:
        return 1.0

    def _count(self, shape: tuple[int, ...]) -> int:
        raise NotImplementedError

    def _apply(self, A: Array, basis: Basis, rule: Shrink, out: Array, floor: float) -> Array:
        raise NotImplementedError


class UnfoldingNorm(SpectralPenalty):
    """A penalty on the singular values of one unfolding of Z, as in LT-MSC.

    Parameters
    ----------
    mode : {1, 2, 3}
        1 is [Z_1 … Z_V], 2 is [Z_1; …; Z_V], and 3 has one flattened Z_v in each row.
    rule : callable
        ``rule(s, tau)`` returns the new singular values. The default gives the nuclear norm.
    """

    rotation_invariant, order_sensitive = True, False

    def __init__(self, mode: int, rule: Prox = soft_threshold) -> None:
        super().__init__(rule)
        self.mode = self.alignment = check_integer(mode, "mode", 1, 3)
        self.name, matrix = f"unfolding{self.mode}", f"Z_({self.mode})"
        is_nuclear = self.rule.symbol == "s"
        self.symbol = f"||{matrix}||_*" if is_nuclear else f"sum[{self.rule.symbol}]({matrix})"

    def _count(self, shape: tuple[int, ...]) -> int:
        size = shape[self.mode - 1]
        return min(size, shape[0] * shape[1] * shape[2] // size)

    def _apply(self, A: Array, basis: Basis, rule: Shrink, out: Array, floor: float) -> Array:
        return shrink_singular_values(self._unfolded(A), rule, self._unfolded(out), floor)

    def _unfolded(self, T: Array) -> Array:
        if self.mode == 1:
            return T.transpose(1, 0, 2).reshape(T.shape[1], -1)
        return T.reshape(-1, T.shape[2]) if self.mode == 2 else T.reshape(len(T), -1)


class TubalNorm(SpectralPenalty):
    """A penalty on the singular values of Z's Fourier slices, as in t-SVD-MSC.

    Its value is the mean over all slices of the unnormalised DFT of Σ φ(σ).

    Parameters
    ----------
    rule : callable
        ``rule(s, tau)`` returns the new singular values. `s` has a row for each distinct slice.
        The default gives the tensor nuclear norm.
    along : {"rows", "views", "columns"}
        The axis of the DFT. "rows" is the row index of the Z_v, the papers' rotated tensor.
    """

    name = "tubal"
    _AXES: ClassVar = {"rows": 0, "columns": 1, "views": 2}

    def __init__(self, rule: Prox = soft_threshold, *, along: str = "rows") -> None:
        super().__init__(rule)
        self.along = check_choice(along, "along", self._AXES)
        self.alignment = 1 if along == "rows" else 2
        phi = "" if self.rule.symbol == "s" else f"[{self.rule.symbol}]"
        self.symbol = f"TNN{phi}(Z{'' if along == 'rows' else ' along ' + along})"

    @property
    def takes_fourier(self) -> bool:  # type: ignore[override]
        return self.along == "rows"

    @property
    def rotation_invariant(self) -> bool:  # type: ignore[override]
        return self.along != "rows"

    @property
    def order_sensitive(self) -> bool:  # type: ignore[override]
        return self.along != "views"

    @property
    def _gain(self) -> float:
        return super()._gain ** (2 if self.along == "columns" else 1)

    def _shares(self, Z: Array) -> Array:
        n = Z.shape[self._AXES[self.along]]
        return namespace(Z).asarray(multiplicities(n)[:, None] / n)

    def _count(self, shape: tuple[int, ...]) -> int:
        return min(size for axis, size in enumerate(shape) if axis != self._AXES[self.along])

    def _apply(self, A: Array, basis: Basis, rule: Shrink, out: Array, floor: float) -> Array:
        axes = {"rows": (1, 0, 2), "columns": (2, 0, 1), "views": (0, 1, 2)}[self.along]
        A, out = A.transpose(axes), out.transpose(axes)
        if self.along == "rows" and isinstance(basis, FourierBasis):
            return shrink_transformed(A, basis.length, rule, out)
        out[...], values = shrink_fourier_slices(A, rule)
        return values


def _resized(values: Array, count: int) -> Array:
    """Cut the last axis to `count` entries, or fill it up with zeros."""
    missing = count - values.shape[-1]
    if missing <= 0:
        return values[..., :count]
    return namespace(values).pad(values, [(0, 0)] * (values.ndim - 1) + [(0, missing)])
