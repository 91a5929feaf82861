"""Robust multi-view spectral clustering (Xia and others, AAAI 2014)."""

from collections.abc import Sequence

import numpy as np

from ....core.arrays import Array
from ....core.loop import Passes
from ....core.registry import register
from ....core.solution import Solution
from ....core.validation import check_number
from ....core.views import Views
from ....ops.graph.markov import transition_matrices, walk_solution
from ....ops.schedule import Schedule
from .shared_walk import shared_walk, starting_errors


@register(
    "rmsc",
    "RMSC",
    dense_arrays=(4, 10),
    sparse=True,
    precomputed=True,
    sample_params={"E0": (0, 1)},
)
def rmsc(
    views: Views,
    n_clusters: int,
    *,
    lam: float | None = None,
    sigma: float | Sequence[float] | None = None,
    mu: float | None = None,
    rho: float = 1.9,
    tol: float | None = None,
    max_iter: int = 300,
    E0: Array | None = None,
    variant: str = "corrected",
) -> Solution:
    """Recover one low-rank random walk P from the views' walks, and cluster that Markov chain.

    Minimises ‖P‖_* + lam·Σ_v ‖E_v‖_1 subject to T_v = P + E_v, P ≥ 0 and P1 = 1, where T_v is
    view v's Gaussian kernel with rows scaled to sum 1.

    Parameters
    ----------
    lam : float, optional
        Weight of the sparse errors; by default 1/√(NV), robust PCA's rule for V copies.
    sigma : float or one per view, optional
        Kernel width; by default each view's median distance.
    mu : float, optional
        The first penalty: 1, or 1e-3 in the original variant.
    rho : float
        The penalty's growth in each pass.
    tol : float, optional
        Bound on the residuals' absolute row sums: 1e-4, or 1e-6 in the original variant.
    max_iter : int
        Cap on the passes.
    E0 : array of shape (N, N, V), optional
        The start of the errors; zero by default.
    """
    original = variant == "original"
    if lam is None:
        lam = (views.n_samples * len(views)) ** -0.5
    lam = check_number(lam, "lam", above=True)
    tol = check_number((1e-6 if original else 1e-4) if tol is None else tol, "tol")
    mu = (1e-3 if original else 1.0) if mu is None else mu
    penalty, passes = Schedule(mu, check_number(rho, "rho", 1), 1e10), Passes("RMSC", max_iter)
    T = transition_matrices(views, sigma)
    E = starting_errors(E0, T.shape)
    P = shared_walk(T, E, lam, tol, penalty, passes, strict=not original)
    del T
    return walk_solution(P, n_clusters, variant, passes, P=P, E=np.moveaxis(E, 0, 2), lam=lam)
