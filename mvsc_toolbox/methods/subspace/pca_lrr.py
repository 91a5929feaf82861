"""PCA+LRR, a baseline of the LT-MSC paper (Zhang and others, ICCV 2015)."""

from ...core.registry import register
from ...core.result import Solution
from ...core.validation import check_integer
from ...core.views import Views
from ...ops.factor import factor_view
from ...ops.low_rank_representation import represent_views
from ...ops.pca import concatenated_pca


@register("pca_lrr", "PCA+LRR", dense_arrays=(0, 12), sparse=True, original_normalize="unit")
def pca_lrr(
    views: Views,
    n_clusters: int,
    *,
    lam: float | None = None,
    n_components: int = 300,
    tol: float | None = None,
    max_iter: int = 1000,
    variant: str = "corrected",
) -> Solution:
    """Low-rank representation of the principal components of the concatenated views.

    Parameters
    ----------
    lam : float, optional
        Weight of the error term. The default lets Z keep about three directions per cluster.
    n_components : int
        Principal components kept, if the data have that many.
    tol : float, optional
        Bound on the residuals: 1e-3, relative; in the original variant 1e-8, on each entry.
    max_iter : int
        Cap on the passes.
    """
    scores = views.cached(concatenated_pca, check_integer(n_components, "n_components"))
    return represent_views([factor_view(scores)], n_clusters, lam, tol, max_iter, variant)
