"""LT-MSC: low-rank tensor constrained multi-view subspace clustering (Zhang et al., ICCV 2015)."""

from collections.abc import Sequence

from ....core.registry import register
from ....core.solution import Solution
from ....core.validation import check_number, check_per_item
from ....core.views import Views
from ....models import L21, UnfoldingNorm, solve
from .._shared import TRAITS, scaled
from .released import released_lt_msc


@register("lt_msc", "LT-MSC", **TRAITS)
def lt_msc(
    views: Views,
    n_clusters: int,
    *,
    gamma: float | Sequence[float] = 1.0,
    mu: float = 1e-4,
    growth: float = 2.0,
    max_iter: int | None = None,
    tol: float | None = None,
    n_landmarks: int | None = None,
    exact_history: bool = False,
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
    n_landmarks, exact_history
        As in `models.solve`.
    """
    if variant == "original":
        if n_landmarks is not None:
            raise ValueError("The released LT-MSC needs a square Z. Omit variant or n_landmarks.")
        return released_lt_msc(
            views, check_number(gamma, "gamma"), mu, growth, max_iter, tol, exact_history
        )

    gammas = check_per_item(gamma, "gamma", 3)
    objective = L21() + sum(gammas[mode - 1] * UnfoldingNorm(mode) for mode in (1, 2, 3))
    solution = solve(
        objective,
        views,
        n_clusters,
        mu=mu,
        rho=mu,
        growth=growth,
        max_iter=200 if max_iter is None else max_iter,
        tol=tol,
        norm="max",
        n_landmarks=n_landmarks,
        exact_history=exact_history,
        name="LT-MSC",
    )
    return scaled(solution, 1 / len(views))
