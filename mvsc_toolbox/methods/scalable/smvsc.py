"""SMVSC: Sun et al., "Scalable multi-view subspace clustering with unified anchors", MM 2021."""

from typing import Any

import numpy as np

from ...core.loop import Passes
from ...core.registry import register
from ...core.solution import Solution
from ...core.validation import check_integer
from ...core.views import Views
from ._shared.unified_anchors import TRAITS, learn_unified_anchors


@register("smvsc", "SMVSC", **TRAITS)
def smvsc(
    views: Views,
    n_clusters: int,
    *,
    lam: float = 1.0,
    n_anchors: int | None = None,
    d: int | None = None,
    W0: Any = None,
    max_iter: int = 21,
    tol: float = 1e-3,
    rng: np.random.Generator,
    variant: str = "corrected",
) -> Solution:
    """Fit Σ_v α_v²‖X_v − W_v A Z‖² + λ‖Z‖², with anchors A and a graph Z that all views share.

    The embedding is the SVD of Z (m x N). Time and memory are linear in N. The corrected variant
    centres the features and starts from k-means. The original standardises them, and starts from
    the first d features of the first m samples.

    Parameters
    ----------
    lam : float
        The ridge weight; a larger one mixes more anchors.
    n_anchors : int, optional
        m. By default two for each cluster.
    d : int, optional
        The dimension of the anchors. By default the number of clusters, but at most m.
    W0 : list of d_v x d arrays, optional
        Start as the original does, but with these projections.
    max_iter : int
        The last pass, which is part of the published stopping rule.
    tol : float
        From the tenth pass on, stop once the objective changes by less than this share.
    """
    n = views.n_samples
    m = min(2 * n_clusters, n) if n_anchors is None else check_integer(n_anchors, "n_anchors", 1, n)
    return learn_unified_anchors(
        views,
        n_clusters,
        Passes("smvsc", max_iter),
        lam=lam,
        m=m,
        d=min(n_clusters, m) if d is None else check_integer(d, "d"),
        tol=tol,
        rng=rng,
        original=variant == "original",
        W0=W0,
    )
