"""Essential tensor learning for multi-view spectral clustering (Wu, Lin and Zha, TIP 2019)."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from ...core.arrays import Array, to_dense
from ...core.registry import register
from ...core.solution import Solution
from ...core.validation import check_integer, check_number, check_per_item
from ...core.views import Views
from ...models import L21, TubalNorm, soft_threshold, solve
from ...models._engine.footprint import check_footprint
from ...models.landmarks import choose_landmarks, landmark_embedding, neighbour_model
from ...ops.fourier import fourier_singular_values
from ...ops.graph.markov import transition_matrices, walk_solution
from ...ops.linalg.distances import gaussian_kernel, near_origin, squared_distances
from ._shared import TUBAL_TRAITS, as_released

_AXES = {1: "columns", 2: "views", 3: "rows"}


@register("etlmsc", "ETLMSC", precomputed=True, **TUBAL_TRAITS)
def etlmsc(
    views: Views,
    n_clusters: int,
    *,
    lam: float | None = None,
    mode: int = 3,
    sigma: float | Sequence[float] | None = None,
    mu: float = 1e-2,
    growth: float = 2.0,
    tol: float = 1e-6,
    max_iter: int = 200,
    n_landmarks: int | None = None,
    exact_history: bool = False,
    variant: str = "corrected",
) -> Solution:
    """Split the stack of the views' random walks into a low-rank tensor and column errors.

    Minimises tnn(Z) + lam·‖[E_1; …; E_V]‖_2,1 subject to T = Z + E, where T_v is view v's
    Gaussian kernel with rows scaled to sum 1, and clusters the Markov chain Σ_v Z_v.

    Parameters
    ----------
    lam : float, optional
        Weight of the errors. From about √(V/N) upwards nothing counts as error. The default
        lets Z keep about one frequency per cluster.
    mode : {1, 2, 3}
        The tensor norm's DFT runs along the columns (1), the views (2) or the rows (3).
    sigma : float or one per view, optional
        Kernel width; by default each view's median distance.
    mu, growth : float
        The first penalty, and its growth in each pass.
    tol : float
        Bound on each entry of the residual and of the changes in Z and E.
    max_iter : int
        Cap on the passes.
    n_landmarks, exact_history
        As in `models.solve`.
    """
    along = _AXES[check_integer(mode, "mode", 1, 3)]
    n, V = views.n_samples, len(views)
    m = n if n_landmarks is None else min(check_integer(n_landmarks, "n_landmarks", n_clusters), n)
    rule = soft_threshold
    if variant == "original":
        rule = as_released(rule, {"rows": n, "columns": m, "views": V}[along])
    blank = Views([np.broadcast_to(0.0, (n, n))] * V, device=views.device, dtype=views.dtype)
    check_footprint("ETLMSC", TubalNorm(rule) + L21(), blank, "identity", m, keep_copies=True)

    landmarks = views.cached(choose_landmarks, m, n_clusters) if m < n else None
    T = (
        transition_matrices(views, sigma)
        if landmarks is None
        else _columns(views, sigma, landmarks)
    )
    lam = _default_weight(T, n_clusters) if lam is None else check_number(lam, "lam", above=True)
    share = (m / n) ** (1 if along == "columns" else 0.5)  # of the whole tensor's singular values

    objective = share * TubalNorm(rule, along=along) + lam * L21()
    solution = solve(
        objective,
        Views(T.transpose(0, 2, 1), device=views.device, dtype=views.dtype),
        dictionary="identity",
        mu=mu,
        growth=growth,
        max_mu=1e11,
        max_iter=max_iter,
        tol=tol,
        norm="max",
        exact_history=exact_history,
        name="ETLMSC",
    )

    Z, E = solution.variables["Z"], solution.variables["E"].reshape(T.shape).transpose(1, 2, 0)
    assert solution.passes is not None
    if landmarks is None:
        walk = Z.sum(axis=2, dtype=float)
        solution = walk_solution(walk, n_clusters, variant, solution.passes, Z=Z, E=E, lam=lam)
    else:
        solution = Solution(
            embedding=landmark_embedding(Z.transpose(2, 0, 1), landmarks, n_clusters),
            passes=solution.passes,
            variables={"Z": Z, "E": E, "lam": lam, "landmarks": landmarks},
            sample_axes={"Z": (0,), "E": (0,)},
            positions=("landmarks",),
        )
    if n_landmarks is not None and not views.precomputed:
        solution.model = partial(neighbour_model, views)
    return solution


def _columns(views: Views, sigma: Any, landmarks: Array) -> Array:
    """Return the landmarks' columns of the walks (V x N x m), with estimated row sums."""
    widths = [None] * len(views) if sigma is None else check_per_item(sigma, "sigma", len(views))
    T = np.empty((len(views), views.n_samples, len(landmarks)))
    for K, X, width in zip(T, views, widths):
        if views.precomputed:
            K[...] = to_dense(X[:, landmarks]).clip(0)
        else:
            X = near_origin(X)
            gaussian_kernel(squared_distances(X, X[landmarks]), width or None, out=K)
        K *= len(landmarks) / len(K) / np.maximum(K.sum(axis=1, keepdims=True), 1e-300)
    return T


def _default_weight(T: Array, n_clusters: int) -> float:
    """Return the weight at which Z keeps about one frequency per cluster.

    While Z holds only the columns' means, the multiplier is lam times the unit columns of the
    remainder. A Fourier slice enters Z once its norm in that multiplier exceeds 1. A smaller
    weight leaves too few frequencies to tell the clusters apart.
    """
    V, n, m = T.shape
    remainder = T - T.mean(axis=1, keepdims=True)
    lengths = np.sqrt(np.einsum("vij,vij->j", remainder, remainder))
    remainder /= np.where(lengths > 0, lengths, 1)
    norms = np.sort(fourier_singular_values(remainder.transpose(1, 0, 2))[:, 0])[::-1]
    return 1 / max((n / m) ** 0.5 * float(norms[min(n_clusters, len(norms) - 1)]), (n / V) ** 0.5)
