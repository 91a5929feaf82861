"""The functions of the DiMSC package. Samples are columns."""

from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.threads import one_pool
from ..core.validation import (
    check_integer,
    check_labels,
    check_matrix,
    check_number,
    check_views,
)
from ..methods.subspace.dimsc.smooth_representation import gram_laplacian, solve_smooth
from ..metrics import evaluate
from ..ops.linalg.factor import factor_view
from ..pipeline import prepare
from .conventions import dense_matrix, optional
from .original import embedding_of, spectral_labels
from .stream import stream_for


def smooth_rep(X: Any, lambda_s: float) -> Array:
    """Return the least-norm Z with XᵀX Z + lambda_s·Z L = XᵀX, L being the Laplacian of XᵀX.

    Parameters
    ----------
    X : (d, N) matrix
    lambda_s : float

    Returns
    -------
    Z : (N, N) array
    """
    return SMR_mtv(X, None, lambda_s, 0)


def SMR_mtv(X: Any, K: Any, lambda_s: float, lambda_v: float) -> Array:
    """Return the least-norm Z with XᵀX Z + Z(lambda_s·L + lambda_v·K) = XᵀX.

    Parameters
    ----------
    X : (d, N) matrix
    K : symmetric (N, N) matrix
        In DiMSC, the sum of H Z_uᵀZ_u H over the other views.
    lambda_s, lambda_v : float

    Returns
    -------
    Z : (N, N) array
    """
    view = check_matrix(X, "X").T
    lambda_s, lambda_v = check_number(lambda_s, "lambda_s"), check_number(lambda_v, "lambda_v")
    n = view.shape[0]
    K = np.zeros((n, n)) if optional(K) is None else dense_matrix(K, "K")
    rounding = 1e-10 * abs(K).max()
    if K.shape != (n, n) or abs(K - K.T).max() > rounding:
        raise ValueError(f"K, of shape {K.shape}, is not a symmetric {n} x {n} matrix. Pass one.")
    with one_pool(n):
        factor = factor_view(view)
        B = lambda_s * gram_laplacian(factor, signed=True) + lambda_v * K
        return factor.Q @ solve_smooth(factor, B, centred=abs(K.sum(axis=0)).max() <= rounding)


def diverse_rep(X: Any, num_views: int, lambda_s: float, lambda_v: float) -> list[Array]:
    """Return DiMSC's representations of the first `num_views` views, after ten sweeps.

    Where the original's equation is singular, and rounding picks its answer, these are the
    solutions of least norm.

    Parameters
    ----------
    X : cell or list of (d_v, N) matrices
    num_views : int
    lambda_s, lambda_v : float
        Weights of smoothness and diversity.

    Returns
    -------
    Z : list of (N, N) arrays
    """
    views = check_views(X, sample_axis=1)
    views = views[: check_integer(num_views, "num_views", 1, len(views))]
    problem = prepare(views, 1, "dimsc", variant="original")
    Z = problem.solve({"lambda_s": lambda_s, "lambda_v": lambda_v}).variables["Z"]
    return list(Z.transpose(2, 0, 1))


def diverse_msc(
    X: Any, gt: Any, lambda_s: float, lambda_v: float, *, random_state: Any = None
) -> tuple[float, ...]:
    """Run DiMSC on the first three views, as the original does, and score the clustering.

    Parameters
    ----------
    X : cell or list of (d_v, N) matrices
        Not scaled. Views after the third are ignored.
    gt : vector of N labels
        Gives the number of clusters and the scores.
    lambda_s, lambda_v : float
        Weights of smoothness and diversity; the authors use 1 and 100 on ORL.
    random_state : int or generator, optional
        Draw from a private stream, not from the shared one (see `rng`).

    Returns
    -------
    NMI, ACC, AR, F, P, R : float
    """
    views = check_views(X, sample_axis=1)[:3]
    gt = check_labels(gt, "gt", views[0].shape[0])
    k, stream = len(np.unique(gt)), stream_for(random_state)
    problem = prepare(views, k, "dimsc", variant="original")
    embedding = embedding_of(problem.solve({"lambda_s": lambda_s, "lambda_v": lambda_v}))
    scores = evaluate(gt, spectral_labels(embedding, k, stream, replicates=10))
    return tuple(scores[name] for name in ("nmi", "acc", "ari", "f", "precision", "recall"))
