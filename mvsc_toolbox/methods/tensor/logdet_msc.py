"""LogDet-MSC: t-SVD-MSC with a log-determinant (Yang et al., SIAM J. Imaging Sciences 2020)."""

from ...core.registry import register
from ...core.solution import Solution
from ...core.views import Views
from ...models import L21, Objective, TubalNorm, log_square, solve
from ._shared import TUBAL_TRAITS, error_weight, first_penalties, scaled, tensor_term


def objective(lam: float) -> Objective:
    """Return the paper's model."""
    return TubalNorm(log_square) + lam * L21()


@register("logdet_msc", "LogDet-MSC", **TUBAL_TRAITS)
def logdet_msc(
    views: Views,
    n_clusters: int,
    *,
    lam: float | None = None,
    mu: float | None = None,
    rho: float | None = None,
    growth: float = 2.0,
    max_iter: int = 202,
    tol: float | None = None,
    n_landmarks: int | None = None,
    exact_history: bool = False,
    variant: str = "corrected",
) -> Solution:
    """Minimise Σ log(1 + σ²)/N over Z's Fourier slices + λ‖E‖₂,₁ subject to X_v = X_v Z_v + E_v.

    Parameters
    ----------
    lam : float, optional
        The weight of the error: by default 1.5/√N, and 0.2 in the original.
    mu, rho : float, optional
        The first penalties: by default 1e-5 and 10μ. The original has 1e-5 and μ.
    growth, max_iter, tol, n_landmarks, exact_history
        As in `models.solve`.
    """
    lam = error_weight(lam, views, variant, corrected=1.5, original=0.2)
    solution = solve(
        objective(lam),
        views,
        n_clusters,
        **first_penalties(mu, rho, variant, released=1e-5),
        growth=growth,
        max_iter=max_iter,
        tol=tol,
        n_landmarks=n_landmarks,
        exact_history=exact_history,
        record=tensor_term,
        name="LogDet-MSC",
    )
    return scaled(solution, 1, lam=lam)
