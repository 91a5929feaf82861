"""Diversity-induced multi-view subspace clustering (Cao and others, CVPR 2015)."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ....core.arrays import Array
from ....core.loop import Passes
from ....core.registry import register
from ....core.solution import Solution
from ....core.validation import check_number, check_per_item
from ....core.views import Views
from ....ops.graph.spectral import summed_affinity
from ....ops.linalg.factor import factor_views
from .._cutoff import spectrum_cutoff
from .smooth_representation import gram_laplacian, solve_smooth


@register("dimsc", "DiMSC", dense_arrays=(4, 6), sparse=True)
def dimsc(
    views: Views,
    n_clusters: int,
    *,
    lambda_s: float | Sequence[float] | None = None,
    lambda_v: float | Sequence[float] | None = None,
    tol: float | None = None,
    max_iter: int = 10,
    variant: str = "corrected",
) -> Solution:
    """Smooth self-representations, one per view, that an HSIC term pushes apart.

    Sweeps over the views, minimising Σ_v (‖X_v − X_v Z_v‖² + lambda_s·tr(Z_v L_v Z_vᵀ)) +
    lambda_v·Σ_{v<u} HSIC(Z_v, Z_u) in one Z_v at a time. L_v is the Laplacian of |X_vᵀX_v|; the
    original variant omits the magnitude, and its objective may then be unbounded below. Where
    Z_v is not unique, both variants take the one of least norm.

    Parameters
    ----------
    lambda_s : float or one per view, optional
        Weight of smoothness. By default, each Z_v keeps about three singular directions of its
        view for each cluster.
    lambda_v : float or one per view, optional
        Weight of diversity. By default this term is at most half as strong as the smoothness.
    tol : float, optional
        Stop once no Z_v changes by this share in a sweep: 0.01, or 0 in the original variant.
    max_iter : int
        Cap on the sweeps. With a `tol` of 0 all are made, as the authors do, with no warning.
    """
    V, original = len(views), variant == "original"
    factors = views.cached(factor_views)
    laplacians = [gram_laplacian(factor, signed=original) for factor in factors]
    ridges = np.array([spectrum_cutoff(factor, n_clusters) ** 2 for factor in factors])
    if lambda_s is None:
        degrees = np.array([abs(L.diagonal()).mean() for L in laplacians])
        smooth = ridges / np.maximum(degrees, ridges)
    else:
        smooth = check_per_item(lambda_s, "lambda_s", V)
    if lambda_v is None:
        diverse = ridges / (2 * max(V - 1, 1))
    else:
        diverse = check_per_item(lambda_v, "lambda_v", V)
    tol = (0.0 if original else 1e-2) if tol is None else check_number(tol, "tol")
    passes = Passes("DiMSC", max_iter, warn=tol > 0)

    for L, weight in zip(laplacians, smooth):
        L *= weight
    solve = partial(solve_smooth, definite=not original)
    reduced = [solve(factor, L) for factor, L in zip(factors, laplacians)]
    total = sum(_centred_gram(Z) for Z in reduced)
    for _ in passes:
        change = 0.0
        for v, (factor, previous) in enumerate(zip(factors, reduced)):
            total -= _centred_gram(previous)
            reduced[v] = Z = solve(factor, laplacians[v] + diverse[v] * total)
            total += _centred_gram(Z)
            change = max(change, float(np.linalg.norm(Z - previous) / (np.linalg.norm(Z) or 1.0)))
        passes.record(change < tol, change=change)
    del laplacians, total
    Z = np.stack([factor.Q @ Z for factor, Z in zip(factors, reduced)])
    return Solution(
        affinity=summed_affinity(Z),
        passes=passes,
        variables={"Z": Z.transpose(1, 2, 0), "lambda_s": smooth, "lambda_v": diverse},
        sample_axes={"Z": (0, 1)},
    )


def _centred_gram(Z: Array) -> Array:
    """Return H ZᵀZ H, where H is the centring matrix."""
    centred = Z - Z.mean(axis=1, keepdims=True)
    return centred.T @ centred
