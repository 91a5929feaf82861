"""The solver of t-SVD-MSC and WTNNM, which differ only in the singular values' weights."""

from typing import Any

from ...core.arrays import Array
from ...core.loop import Passes
from ...core.solution import Solution
from ...core.validation import check_number
from ...core.views import Views
from ..fourier import released_norm, shrink_fourier_slices, tubal_norm
from ..linalg.norms import max_row_sum
from ..schedule import Penalty
from .idle_start import skip_idle_passes
from .self_representation import SelfRepresentation
from .tensor_copy import TensorCopy
from .tensor_solution import TENSOR_TRAITS, stopping_tolerance, tensor_solution

TUBAL_TRAITS: dict[str, Any] = {
    **TENSOR_TRAITS,
    "order_sensitive": True,
    "original_normalize": "unit",
}


def solve_tubal_model(
    views: Views,
    lam: float | None,
    weights: Array,
    passes: Passes,
    tol: float | None,
    *,
    original: bool,
    rho_cap: float,
    affinity_scale: float,
) -> Solution:
    """Minimise a weighted tensor nuclear norm of Z + λ‖E‖₂,₁ subject to X_v = X_v Z_v + E_v.

    `weights` has one entry per view, for each Fourier slice's largest singular value first.
    The `original` repeats the E-step after every view and, for odd N, shrinks one slice twice.
    """
    lam = 0.7 / views.n_samples**0.5 if lam is None else check_number(lam, "lam")
    tol = stopping_tolerance(tol, views.dtype)
    data = SelfRepresentation(views)
    Z, M = data.zeros(data.shape), data.zeros(data.shape)  # M is G − W/ρ
    copy = TensorCopy(data, 0)
    mu, rho = Penalty(1e-4, 2, 1e11), Penalty(1e-4, 2, rho_cap)
    weights = data.array(weights[: views.n_samples])
    least = float(weights.min()) / views.n_samples**0.5  # the DFT multiplies the norm by √N
    norm = released_norm if original else tubal_norm

    def rule(s: Array) -> Array:
        return data.xp.maximum(s - weights / rho.value, 0)

    def shrinker(T: Array, out: Array) -> Array:
        return shrink_fourier_slices(T, rule, repeat_last=original, out=out)[1]

    for _ in passes:
        if original:
            data.interleaved_steps(M, Z, lam, mu.value, rho.value)
        else:
            for v in range(len(Z)):
                data.z_step(v, M[v], Z[v], mu.value, rho.value)
            data.e_step(lam, mu.value)
        values = copy.shrink(Z, rho.value, shrinker)
        copy.update(Z, rho.value, M, (1, 1 / rho.upcoming))
        passes.record(
            copy.is_within(Z, tol, max_row_sum) and data.is_within(tol, max_row_sum),
            RE=data.longest_gap,
            ME=copy.largest_gap,
            objval=norm(values, views.n_samples),
        )
        skip_idle_passes(data, Z, M, [copy], [mu, rho], passes, error_weight=lam, copy_weight=least)
        mu.grow()
        rho.grow()
    del M, copy
    return tensor_solution(data, Z, passes, affinity_scale, lam=lam)
