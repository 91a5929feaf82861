"""WTSNM: a weighted tensor Schatten-p norm (Xia et al., IEEE Trans. Cybernetics 2021)."""

from collections.abc import Sequence
from functools import partial

from ...core.arrays import Array
from ...core.registry import register
from ...core.solution import Solution
from ...core.validation import check_number, check_per_item
from ...core.views import Views
from ...models import (
    L21,
    Objective,
    Quadratic,
    SpectralEmbedding,
    State,
    TubalNorm,
    schatten,
    solve,
    weighted,
)
from ...models.rules import released_schatten
from ...ops.graph.spectral import spectral_embedding
from ...ops.linalg.distances import squared_distances
from ._shared import (
    T_SVD_SCHEDULE,
    TUBAL_TRAITS,
    as_released,
    error_weight,
    first_penalties,
    scaled,
    tensor_term,
)


def objective(
    views: Views,
    n_clusters: int,
    lam: float,
    alpha: float,
    beta: Sequence[float] | Array,
    p: float,
    variant: str,
) -> Objective:
    """Return the paper's model, or the one that its code solves."""
    if variant == "original":
        rule = as_released(weighted(beta, released_schatten(p)), views.n_samples)
        return TubalNorm(rule) + lam * L21() + alpha * ReleasedEmbedding(n_clusters)
    rule = weighted(beta, schatten(p))
    return TubalNorm(rule) + lam * L21() + alpha * SpectralEmbedding(n_clusters)


@register("wtsnm", "WTSNM", **TUBAL_TRAITS)
def wtsnm(
    views: Views,
    n_clusters: int,
    *,
    lam: float | None = None,
    alpha: float = 1e-7,
    beta: float | Sequence[float] | None = None,
    p: float = 0.5,
    mu: float | None = None,
    rho: float | None = None,
    max_iter: int = 202,
    tol: float | None = None,
    n_landmarks: int | None = None,
    exact_history: bool = False,
    variant: str = "corrected",
) -> Solution:
    """Minimise Σ β_j σ_j^p/N over Z's Fourier slices + λ‖E‖₂,₁ + 2α tr(FᵀLF), X_v = X_v Z_v + E_v.

    Parameters
    ----------
    lam : float, optional
        The weight of the error: by default 1/√N, and 0.1 in the original.
    alpha : float
        The weight of the spectral embedding term.
    beta : one float per view, optional
        The weights of each Fourier slice's singular values, largest value first. By default 0.5,
        5, and 100 for the rest.
    p : float
        The exponent, above 0 and at most 1.
    mu, rho : float, optional
        The first penalties: by default 1e-5 and 10μ. The original has 1e-4 and μ.
    max_iter, tol, n_landmarks, exact_history
        As in `models.solve`.
    """
    lam = error_weight(lam, views, variant, corrected=1.0, original=0.1)
    weights = [0.5, 5, 100] if beta is None else check_per_item(beta, "beta", len(views))
    model = objective(views, n_clusters, lam, check_number(alpha, "alpha"), weights, p, variant)
    solution = solve(
        model,
        views,
        n_clusters,
        **T_SVD_SCHEDULE | first_penalties(mu, rho, variant, released=1e-4),
        max_iter=max_iter,
        tol=tol,
        n_landmarks=n_landmarks,
        exact_history=exact_history,
        record=_released_value if variant == "original" else None,
        name="WTSNM",
    )
    if (S := solution.affinity) is not None:
        solution.variables["F"] = partial(spectral_embedding, S, n_clusters)
        solution.sample_axes["F"] = (0,)
    return scaled(solution, 1 / (2 * len(views)), lam=lam)


class ReleasedEmbedding(SpectralEmbedding):
    """The embedding term as released: its gradient lacks the signs of Z and is divided by μ.

    F is the normalised spectral embedding, with rows of length 1.
    """

    def quadratic(self, v: int) -> Quadratic:
        """Return the gradient of the term, for the embedding of the previous pass."""
        if self.state.landmarks is not None:
            raise ValueError("The released WTSNM needs a square Z. Omit variant or n_landmarks.")
        return Quadratic(C=self.state.of_pass(_distances, self.n_clusters)[1] / self.state.mu.value)

    def value(self) -> float:
        """Return Σ S∘P."""
        S, P = self.state.of_pass(_distances, self.n_clusters)
        return float((S * P).sum())


def _distances(state: State, n_clusters: int) -> tuple[Array, Array]:
    """Return S, and the embedding's squared distances P wherever S is not zero."""
    S = state.affinity() / (2 * state.shape[2])
    return S, squared_distances(spectral_embedding(S, n_clusters)) * (S != 0)


def _released_value(state: State) -> dict[str, float]:
    embedding = sum(term.weight * term.value() for term in state.smooth)
    return {"objval": tensor_term(state)["objval"] + embedding}
