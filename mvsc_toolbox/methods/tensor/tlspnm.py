"""TLSpNM-MSC: a logarithmic tensor penalty and an error per view (Guo et al., TPAMI 2023)."""

from functools import partial

from ...core.registry import register
from ...core.solution import Solution
from ...core.views import Views
from ...models import L21, Objective, Rule, TubalNorm, log_det, solve
from ...models.rules import log_root
from ._shared import TUBAL_TRAITS, error_weight, first_penalties, scaled


def objective(lam: float, variant: str) -> Objective:
    """Return the paper's model. The released rule can return negative singular values."""
    rule = log_det(global_minimum=True)
    if variant == "original":
        rule = Rule(partial(log_root, gamma=1.0, global_minimum=True), rule.penalty, rule.symbol)
    return TubalNorm(rule) + lam * L21(per_view=True)


@register("tlspnm", "TLSpNM", **TUBAL_TRAITS)
def tlspnm(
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
    """Minimise Σ log(1 + σ)/N over Z's Fourier slices + λ Σ_v ‖E_v‖₂,₁, X_v = X_v Z_v + E_v.

    The paper's title names a Schatten-p norm, but its code has no exponent p.

    Parameters
    ----------
    lam : float, optional
        The weight of the error: by default 1/√N, and 0.2 in the original.
    mu, rho : float, optional
        The first penalties: by default 1e-5 and 10μ. The original has 1e-5 and μ.
    growth, max_iter, tol, n_landmarks, exact_history
        As in `models.solve`.
    """
    lam = error_weight(lam, views, variant, corrected=1.0, original=0.2)
    solution = solve(
        objective(lam, variant),
        views,
        n_clusters,
        **first_penalties(mu, rho, variant, released=1e-5),
        growth=growth,
        max_iter=max_iter,
        tol=tol,
        n_landmarks=n_landmarks,
        exact_history=exact_history,
        name="TLSpNM",
    )
    return scaled(solution, 1, lam=lam)
