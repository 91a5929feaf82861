"""t-SVD-MSC: multi-view self-representation with a low tubal rank (Xie et al., IJCV 2018)."""

from ...core.registry import register
from ...core.solution import Solution
from ...core.views import Views
from ...models import L21, TubalNorm, soft_threshold, solve
from ._shared import T_SVD_SCHEDULE, TUBAL_TRAITS, as_released, error_weight, scaled, tensor_term


@register("t_svd_msc", "t-SVD-MSC", original_normalize="unit", **TUBAL_TRAITS)
def t_svd_msc(
    views: Views,
    n_clusters: int,
    *,
    lam: float | None = None,
    max_iter: int = 202,
    tol: float | None = None,
    n_landmarks: int | None = None,
    exact_history: bool = False,
    variant: str = "corrected",
) -> Solution:
    """Minimise the rotated Z's tensor nuclear norm + λ‖E‖₂,₁ subject to X_v = X_v Z_v + E_v.

    Parameters
    ----------
    lam : float, optional
        The weight of the error. By default 0.7/√N: from 1/√N on, wide views of unit-length samples
        can give Z = I, which shows no clusters. The original's default is its demo's 0.2.
    max_iter : int
    tol : float, optional
        The largest absolute row sum of a residual at which to stop: 1e-7, or 1e-4 in float32.
    n_landmarks, exact_history
        As in `models.solve`.
    """
    original, n = variant == "original", views.n_samples
    lam = error_weight(lam, views, variant, corrected=0.7, original=0.2)
    rule = as_released(soft_threshold, n) if original else soft_threshold

    objective = TubalNorm(rule) + lam * L21()
    solution = solve(
        objective,
        views,
        n_clusters,
        **T_SVD_SCHEDULE,
        max_iter=max_iter,
        tol=tol,
        interleaved=original,
        n_landmarks=n_landmarks,
        exact_history=exact_history,
        record=tensor_term,
        name="t-SVD-MSC",
    )
    return scaled(solution, 1, lam=lam)
