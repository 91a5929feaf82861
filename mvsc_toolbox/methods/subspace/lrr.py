"""Low-rank representation (Liu and others, TPAMI 2013), one view at a time."""

from ...core.registry import register
from ...core.solution import Solution
from ...core.views import Views
from ...ops.linalg.factor import factor_views
from ._lrr_solvers import represent_views


@register("lrr", "LRR", dense_arrays=(4, 11), dense_data=2, sparse=True, threaded_from=300)
def lrr(
    views: Views,
    n_clusters: int,
    *,
    lam: float | None = None,
    tol: float | None = None,
    max_iter: int = 1000,
    variant: str = "corrected",
) -> Solution:
    """Low-rank representation of each view, with the affinities summed (naive multi-view LRR).

    Each view minimises ‖Z‖_* + lam·‖E‖_2,1 subject to X = XZ + E. One view is plain LRR. The
    model is convex: the variants differ only in their path to the optimum.

    Parameters
    ----------
    lam : float, optional
        Weight of the error term. By default each view's Z keeps about three directions per cluster.
    tol : float, optional
        Bound on the residuals: 1e-3, relative; in the original variant 1e-8, on each entry.
    max_iter : int
        Cap on the passes for each view.
    """
    return represent_views(views.cached(factor_views), n_clusters, lam, tol, max_iter, variant)
