"""FIMVC-VIA: Liu et al., "Fast incomplete multi-view clustering with view-independent anchors"."""

from typing import Any

import numpy as np

from ...core.loop import Passes
from ...core.registry import register
from ...core.solution import Solution
from ...core.validation import check_number
from ...core.views import Views
from ...ops.graph.partitions import check_start, per_view
from ...ops.linalg.eigen import polar
from ._shared.anchor_fit import AnchorFit, anchor_count, record_objective


@register(
    "fimvc_via", "FIMVC-VIA", incomplete=True, sparse=True, data_copies=2, original_normalize="unit"
)
def fimvc_via(
    views: Views,
    n_clusters: int,
    *,
    lam: float = 1.0,
    n_anchors: int | None = None,
    A1: Any = None,
    max_iter: int = 51,
    tol: float = 1e-3,
    rng: np.random.Generator,
    variant: str = "corrected",
) -> Solution:
    """Fit Σ_v α_v²‖X_v − A_v Z D_v‖² + λ‖Z‖², with one graph Z on each view's own anchors A_v.

    D_v keeps the samples that view v has. A_v (d_v x m) is orthonormal, and α and the columns of
    Z (m x N) lie on the simplex. Time and memory are linear in N.

    Parameters
    ----------
    lam : float
        The ridge weight; a larger one mixes more anchors.
    n_anchors : int, optional
        m, at least the number of clusters, which is the default.
    A1 : list of d_v x m arrays, optional
        The anchors of the first pass.
    max_iter : int
        The last pass, which is part of the published stopping rule.
    tol : float
        Stop once the objective changes by less than this share.
    """
    lam, tol = check_number(lam, "lam"), check_number(tol, "tol")
    m = anchor_count(n_anchors, n_clusters, views.n_samples)
    fit = AnchorFit(views, m, n_clusters, rng, variant == "original")
    alpha, passes = np.full(len(views), 1 / len(views)), Passes("fimvc_via", max_iter)

    for t in passes:
        if t == 1 and A1 is not None:
            given = zip(per_view(A1, "A1", len(views)), views)
            A = [check_start(A_v, "A1", (X.shape[1], m)) for A_v, X in given]
        else:
            A = [polar(XZ) for XZ in fit.XZ]
        r = fit.update(A, alpha**2, lam)
        alpha = 1 / r / (1 / r).sum()
        record_objective(passes, alpha**2 @ r + lam * np.vdot(fit.Z, fit.Z), tol)
    return fit.solution(passes, A=A, alpha=alpha)
