"""PSIMVC-PG (Li, Wang, Liu and Liu, IEEE TNNLS 2022).

"Parameter-free and scalable incomplete multiview clustering with prototype graph".
"""

import numpy as np

from ...core.loop import Passes
from ...core.registry import register
from ...core.solution import Solution
from ...core.validation import check_integer, check_number
from ...core.views import Views
from ...ops.linalg.eigen import polar
from ...ops.linalg.svd import svd
from ._shared.anchor_fit import AnchorFit, anchor_count, record_objective


@register(
    "psimvc_pg", "PSIMVC-PG", incomplete=True, sparse=True, data_copies=2, original_normalize="unit"
)
def psimvc_pg(
    views: Views,
    n_clusters: int,
    *,
    n_anchors: int | None = None,
    d: int | None = None,
    max_iter: int = 51,
    tol: float = 1e-3,
    rng: np.random.Generator,
    variant: str = "corrected",
) -> Solution:
    """Fit Σ_v α_v²‖X_v − W_v A Z D_v‖², with anchors A and a graph Z that all views share.

    D_v keeps the samples that view v has. W_v (d_v x d) and A (d x m) are orthonormal, and α and
    the columns of Z (m x N) lie on the simplex. Time and memory are linear in N. The corrected
    variant centres the views and starts from k-means.

    Parameters
    ----------
    n_anchors : int, optional
        m, at least the number of clusters, which is the default.
    d : int, optional
        The dimension of the anchors, by default m.
    max_iter : int
        The last pass, which is part of the published stopping rule.
    tol : float
        Stop once the objective changes by less than this share.
    """
    original, tol = variant == "original", check_number(tol, "tol")
    m = anchor_count(n_anchors, n_clusters, views.n_samples)
    d = m if d is None else check_integer(d, "d")
    # Uncentred, the mean of the data takes one anchor, and that anchor most of Z.
    fit = AnchorFit(views, m, n_clusters, rng, original, centred=not original)
    passes = Passes("psimvc_pg", max_iter)
    A, alpha, embeddings = np.eye(d, m), np.full(len(views), 1 / len(views)), []

    for t in passes:
        if original and t == 1:  # the polar factor that LAPACK gives for a zero matrix
            W = [np.eye(X.shape[1], d) for X in views]
        else:
            W = [polar(XZ @ A.T) for XZ in fit.XZ]
        A = polar(np.tensordot(alpha**2, [W_v.T @ XZ for W_v, XZ in zip(W, fit.XZ)], 1))
        r = fit.update([W_v @ A for W_v in W], alpha**2)
        alpha = r ** (-0.5 if original else -1)  # the released weights are not the minimiser
        alpha /= alpha.sum()
        record_objective(passes, float(alpha**2 @ r), tol)
        if original:
            embeddings.append(svd(fit.Z.T)[0][:, :n_clusters])

    solution = fit.solution(passes, A=A, W=W, alpha=alpha)
    if original:
        solution.variables["U_passes"], solution.sample_axes["U_passes"] = embeddings, (0,)
    return solution
