"""TMSCDSE: tensor multi-view subspace clustering with diversity and spectral embedding.

Zhang and Wang, Journal of Jilin University (Science Edition), 2025, no. 2.
"""

from ...core.registry import register
from ...core.solution import Solution
from ...core.validation import check_choice, check_number
from ...core.views import Views
from ...models import L21, Diversity, SpectralEmbedding, TubalNorm, log_det, solve
from ...ops.graph.graphs import laplacian
from ...ops.linalg.eigen import bottom_eigenpairs
from ._shared import TUBAL_TRAITS, scaled


@register("tmscdse", "TMSCDSE", **TUBAL_TRAITS)
def tmscdse(
    views: Views,
    n_clusters: int,
    *,
    lam: float | None = None,
    beta: float = 1e-3,
    alpha: float = 1e-8,
    gamma: float = 1.0,
    mu: float = 1e-5,
    rho: float = 1e-4,
    growth: float = 2.0,
    max_iter: int = 200,
    tol: float | None = None,
    labels_from: str = "affinity",
    n_landmarks: int | None = None,
    exact_history: bool = False,
) -> Solution:
    """Minimise TALR(Z) + λ‖E‖₂,₁ + (β/2) Σ HSIC(Z_v, Z_u) + 2α tr(FᵀLF), X_v = X_v Z_v + E_v.

    Parameters
    ----------
    lam : float, optional
        The weight of the error. By default 2/√N, which scales with N as the tensor term does.
    beta : float
        The weight of the diversity term; 0 gives the ablation TMSCDSE-S.
    alpha : float
        The weight of the spectral embedding term; 0 gives the ablation TMSCDSE-D. The paper's
        values, 1e-9 to 1e-5, have no visible effect on the clustering. From about 0.01 the term
        overshoots and inflates Z.
    gamma : float
        The curvature of TALR's log(1 + γσ).
    mu, rho, growth : float
        The first penalties of the two constraints, and their factor per pass. The model is not
        convex, so they change the result.
    max_iter : int
    tol : float, optional
        The largest entry of a residual at which to stop: 1e-7, or 1e-4 in float32.
    labels_from : {"affinity", "F"}
        Normalised spectral clustering of the affinity, or k-means on F. The paper's text says the
        second, which fails on COIL-20 where the paper reports good results.
    n_landmarks, exact_history
        As in `models.solve`.
    """
    lam = 2 / views.n_samples**0.5 if lam is None else check_number(lam, "lam")
    beta, alpha = check_number(beta, "beta"), check_number(alpha, "alpha")
    on_f = check_choice(labels_from, "labels_from", ("affinity", "F")) == "F"
    if on_f and n_landmarks is not None:
        raise ValueError("labels_from='F' needs the whole affinity. Omit it, or n_landmarks.")

    objective = (
        TubalNorm(log_det(gamma))
        + lam * L21()
        + beta * Diversity()
        + alpha * SpectralEmbedding(n_clusters)
    )
    solution = solve(
        objective,
        views,
        n_clusters,
        mu=mu,
        rho=rho,
        growth=growth,
        max_iter=max_iter,
        tol=tol,
        norm="max",
        n_landmarks=n_landmarks,
        exact_history=exact_history,
        name="TMSCDSE",
    )

    if (S := solution.affinity) is not None:
        solution.variables["F"] = lambda: bottom_eigenpairs(laplacian(S), n_clusters)[1]
        solution.sample_axes["F"] = (0,)
    if on_f:
        solution.embedding = solution.variables["F"]
    return scaled(solution, 1 / (2 * len(views)), lam=lam)
