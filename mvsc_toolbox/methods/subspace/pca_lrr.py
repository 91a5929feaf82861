"""PCA+LRR, a baseline of the LT-MSC paper (Zhang and others, ICCV 2015)."""

import numpy as np

from ...core.registry import register
from ...core.solution import Solution
from ...core.validation import check_integer
from ...core.views import Views
from ...ops.linalg.factor import factor_view
from ...ops.linalg.pca import concatenated_pca
from ._cutoff import error_weight
from ._lrr_solvers import represent_views


@register(
    "pca_lrr",
    "PCA+LRR",
    dense_arrays=(0, 7),
    sparse=True,
    original_normalize="unit",
    threaded_from=300,
)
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

    Centring puts two clusters on one line through the origin, where LRR cannot tell them apart.
    So the corrected variant adds the length of the mean as a constant coordinate.

    Parameters
    ----------
    lam : float, optional
        Weight of the error term. The default lets Z keep about three directions per cluster, or
        in the corrected variant fewer if the clusters are tight.
    n_components : int
        Principal components kept, if the data have that many.
    tol : float, optional
        Bound on the residuals: 1e-3, relative; in the original variant 1e-8, on each entry.
    max_iter : int
        Cap on the passes.
    """
    n_components = check_integer(n_components, "n_components")
    scores = views.cached(concatenated_pca, n_components)
    # Components without variance stay as zeros, so that the default sees where the rank ends.
    width = min(n_components, sum(X.shape[1] for X in views))
    scores = np.pad(scores, ((0, 0), (0, width - scores.shape[1])))
    if variant == "corrected":
        offset = np.linalg.norm(np.concatenate([X.mean(axis=0) for X in views]))
        scores = np.pad(scores, ((0, 0), (0, 1)), constant_values=offset)
    factor = factor_view(scores)
    if lam is None and variant == "corrected":
        lam = error_weight(factor, n_clusters, fewest=n_clusters)
    return represent_views([factor], n_clusters, lam, tol, max_iter, variant)
