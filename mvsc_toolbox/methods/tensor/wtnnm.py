"""WTNNM: t-SVD-MSC with a weighted tensor nuclear norm (Gao et al., AAAI 2020)."""

from collections.abc import Sequence

from ...core.registry import register
from ...core.solution import Solution
from ...core.validation import check_per_item
from ...core.views import Views
from ...models import L21, TubalNorm, solve, weighted
from ._shared import TUBAL_TRAITS, as_released, error_weight, scaled, tensor_term


@register("wtnnm", "WTNNM", original_normalize="unit", **TUBAL_TRAITS)
def wtnnm(
    views: Views,
    n_clusters: int,
    *,
    lam: float | None = None,
    beta: float | Sequence[float] | None = None,
    max_iter: int = 202,
    tol: float | None = None,
    n_landmarks: int | None = None,
    exact_history: bool = False,
    variant: str = "corrected",
) -> Solution:
    """Minimise a weighted tensor nuclear norm of Z + λ‖E‖₂,₁ subject to X_v = X_v Z_v + E_v.

    Parameters
    ----------
    lam : float, optional
        The weight of the error: by default 0.7/√N as in t_svd_msc, and 1 in the original.
    beta : one float per view, optional
        The weights of each Fourier slice's singular values, largest value first. By default
        1, 10, and 100 for the rest.
    max_iter, tol
        As in t_svd_msc.
    n_landmarks, exact_history
        As in `models.solve`.
    """
    original, n, V = variant == "original", views.n_samples, len(views)
    lam = error_weight(lam, views, variant, corrected=0.7, original=1.0)
    rule = weighted([1, 10, 100] if beta is None else check_per_item(beta, "beta", V))

    objective = TubalNorm(as_released(rule, n) if original else rule) + lam * L21()
    solution = solve(
        objective,
        views,
        n_clusters,
        mu=1e-4,
        rho=1e-4,
        max_mu=1e11,
        max_rho=1e11,
        max_iter=max_iter,
        tol=tol,
        interleaved=original,
        n_landmarks=n_landmarks,
        exact_history=exact_history,
        record=tensor_term,
        name="WTNNM",
    )
    return scaled(solution, 1 / V, lam=lam)
