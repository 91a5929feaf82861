"""Essential tensor learning for multi-view spectral clustering (Wu, Lin and Zha, TIP 2019)."""

from collections.abc import Sequence

import numpy as np

from ...core.arrays import Array
from ...core.registry import register
from ...core.solution import Solution
from ...core.validation import check_integer, check_number
from ...core.views import Views
from ...models import L21, TubalNorm, soft_threshold, solve
from ...ops.fourier import fourier_singular_values
from ...ops.graph.markov import transition_matrices, walk_solution
from ._shared import TUBAL_TRAITS, as_released

_AXES = {1: "columns", 2: "views", 3: "rows"}


@register("etlmsc", "ETLMSC", dense_arrays=(10, 5), precomputed=True, **TUBAL_TRAITS)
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
    exact_history : bool
        As in `models.solve`.
    """
    along = _AXES[check_integer(mode, "mode", 1, 3)]
    T = transition_matrices(views, sigma)
    lam = _default_weight(T, n_clusters) if lam is None else check_number(lam, "lam", above=True)
    length = len(T) if along == "views" else views.n_samples
    rule = as_released(soft_threshold, length) if variant == "original" else soft_threshold

    objective = TubalNorm(rule, along=along) + lam * L21()
    walks = Views(T.transpose(0, 2, 1), device=views.device, dtype=views.dtype)
    solution = solve(
        objective,
        walks,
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
    walk = Z.sum(axis=2, dtype=float)
    return walk_solution(walk, n_clusters, variant, solution.passes, Z=Z, E=E, lam=lam)


def _default_weight(T: Array, n_clusters: int) -> float:
    """Return the weight at which Z keeps about one frequency per cluster.

    While Z holds only the columns' means, the multiplier is lam times the unit columns of the
    remainder. A Fourier slice enters Z once its norm in that multiplier exceeds 1. A smaller
    weight leaves too few frequencies to tell the clusters apart.
    """
    V, n, _ = T.shape
    remainder = T - T.mean(axis=1, keepdims=True)
    lengths = np.sqrt(np.einsum("vij,vij->j", remainder, remainder))
    remainder /= np.where(lengths > 0, lengths, 1)
    norms = np.sort(fourier_singular_values(remainder.transpose(1, 0, 2))[:, 0])[::-1]
    return 1 / max(float(norms[min(n_clusters, len(norms) - 1)]), (n / V) ** 0.5)
