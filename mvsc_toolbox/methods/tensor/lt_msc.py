"""LT-MSC: low-rank tensor constrained multi-view subspace clustering (Zhang et al., ICCV 2015)."""

import math
from collections.abc import Sequence
from functools import partial

from ...core.arrays import Array
from ...core.loop import Passes
from ...core.registry import register
from ...core.solution import Solution
from ...core.validation import check_number, check_per_item
from ...core.views import Views
from ...ops.linalg.norms import max_entry, max_row_sum
from ...ops.lowrank.idle_start import skip_idle_passes
from ...ops.lowrank.self_representation import SelfRepresentation
from ...ops.lowrank.tensor_copy import TensorCopy
from ...ops.lowrank.tensor_solution import TENSOR_TRAITS, stopping_tolerance, tensor_solution
from ...ops.lowrank.warm_svt import WarmSvt
from ...ops.proximal import svt_into
from ...ops.schedule import Penalty


@register("lt_msc", "LT-MSC", **TENSOR_TRAITS)
def lt_msc(
    views: Views,
    n_clusters: int,
    *,
    gamma: float | Sequence[float] = 1.0,
    mu: float = 1e-4,
    growth: float = 2.0,
    max_iter: int | None = None,
    tol: float | None = None,
    variant: str = "corrected",
) -> Solution:
    """Minimise ‖E‖₂,₁ + Σ_m γ_m ‖Z_(m)‖_* subject to X_v = X_v Z_v + E_v.

    The original variant runs the released code, which is a different algorithm.

    Parameters
    ----------
    gamma : float or three floats
        The weight of the unfoldings' nuclear norms; in the original, the code's one lambda.
    mu, growth : float
        The first penalty, and its factor per pass. The default stops 1 to 2 % above the optimum;
        mu=0.1 with growth=1.1 comes closer, in several times as many passes. The original can be
        unstable with a growth below 2, and rounding errors then change its result.
    max_iter : int, optional
        200 by default, and 52 in the original, which always uses them all.
    tol : float, optional
        The largest residual at which to stop: 1e-7, or 1e-4 in float32.
    """
    corrected = variant == "corrected"
    tol = stopping_tolerance(tol, views.dtype)
    cap = (200 if corrected else 52) if max_iter is None else max_iter
    passes = Passes("LT-MSC", cap, warn=corrected)
    data = SelfRepresentation(views, compress=corrected)
    if corrected:
        gammas = check_per_item(gamma, "gamma", 3).tolist()
        Z = _published(data, gammas, Penalty(mu, growth, 1e10), passes, tol)
    else:
        penalties = Penalty(mu, growth, 1e11), Penalty(mu, growth, 1e13)
        Z = _released(data, check_number(gamma, "gamma"), *penalties, passes, tol)
    return tensor_solution(data, Z, passes, 1 / len(views) if corrected else 1)


def _published(
    data: SelfRepresentation, gammas: list[float], mu: Penalty, passes: Passes, tol: float
) -> Array:
    Z, M = data.zeros(data.shape), data.zeros(data.shape)  # M is the mean of G_m − α_m/μ
    copies = [TensorCopy(data, mode) for mode in (1, 2, 3)]
    for _ in passes:
        for v in range(len(Z)):
            data.z_step(v, M[v], Z[v], mu.value, 3 * mu.value)
        data.e_step(1.0, mu.value)
        matched = True
        for copy, gamma in zip(copies, gammas):
            copy.shrink(Z, mu.value, partial(svt_into, tau=gamma / mu.value))
            copy.update(Z, mu.value, M, (1 / 3, 1 / (3 * mu.upcoming)), add=copy.mode > 1)
            matched = matched and copy.is_within(Z, tol, max_entry)
        passes.record(
            matched and data.is_within(tol, max_entry),
            RE=data.longest_gap,
            ME=max(copy.largest_gap for copy in copies),
        )
        skip_idle_passes(data, Z, M, copies, [mu], passes, error_weight=1, copy_weight=min(gammas))
        mu.grow()
    return Z


def _released(
    data: SelfRepresentation, lam: float, mu: Penalty, rho: Penalty, passes: Passes, tol: float
) -> Array:
    Z, M = data.zeros(data.shape), data.zeros(data.shape)  # M is mode 3's G − mode 1's W/ρ
    first, third = TensorCopy(data, 1), TensorCopy(data, 3)
    warm_svt, settled = WarmSvt(), False
    errors_fade = mu.growth >= 2  # if they halve with the threshold, they add up to twice the first
    if math.log(mu.value / mu.cap) + (passes.max_iter - 1) * math.log(mu.growth) > 1:
        data.tighten(rho.cap / mu.cap)  # ρ will outgrow the capped μ, which magnifies errors

    for _ in passes:
        tau = lam / mu.value
        shrinker = partial(svt_into, tau=tau)
        data.interleaved_steps(M, Z, lam, mu.value, rho.value)
        if settled:  # the growing penalty has left W_1 with nothing more to give
            first.hold(M, -1 / rho.upcoming)
        else:
            shortcut = partial(warm_svt, tau=tau, allowed=data.target_error(Z) / 2)
            kept = first.shrink(Z, mu.value, shortcut if errors_fade else shrinker)
            first.update(Z, mu.value, M, (0, 1 / rho.upcoming))
            settled = errors_fade and first.has_settled(Z, tau, kept)
        third.shrink(Z, mu.value, shrinker)
        data.kernels.transpose_slices(data.spare)  # the code's unfolding, which it never undoes
        third.update(Z, mu.value, M, (1, 0), add=True)
        passes.record(
            third.is_within(Z, tol, max_row_sum) and data.is_within(tol, max_row_sum),
            RE=data.longest_gap,
            ME=third.largest_gap,
        )
        skip_idle_passes(
            data, Z, M, [first, third], [mu, rho], passes, error_weight=lam, copy_weight=lam
        )
        mu.grow()
        rho.grow()
    return Z
