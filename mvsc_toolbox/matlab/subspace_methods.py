"""LRR, CSMSC, LMSC, RC-MSC and RTC with MATLAB's arguments. Samples are columns."""

from functools import partial
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.loop import Passes
from ..core.threads import one_pool
from ..core.validation import (
    check_integer,
    check_labels,
    check_number,
    check_views,
)
from ..methods.subspace._lrr_solvers import inexact_alm
from ..metrics import evaluate
from ..ops.linalg.factor import factor_view
from ..pipeline import prepare
from .conventions import dense_matrix, optional, switch
from .original import FourScores, embedding_of, run_original, spectral_labels
from .stream import stream_for


def solve_lrr(
    X: Any, A: Any, lam: float, reg: int = 0, alm_type: int = 1, display: int = 1
) -> tuple[Array, Array]:
    """Minimise ‖Z‖_* + lam·‖E‖ subject to X = AZ + E.

    Parameters
    ----------
    X : (d, N) matrix
    A : (d, m) matrix
        The dictionary, usually X itself.
    lam : float
    reg : {0, 1}
        E is measured by the ℓ2,1 norm (0) or the ℓ1 norm (1).
    alm_type : {0, 1}
        Both run the inexact ALM: the exact one (0) solves the same convex problem.
    display : int
        Ignored; nothing is printed.

    Returns
    -------
    Z : (m, N) array
    E : (d, N) array
    """
    X, A, lam = dense_matrix(X, "X"), dense_matrix(A, "A"), check_number(lam, "lam")
    entrywise = switch(reg, "reg")
    switch(alm_type, "alm_type")
    if len(A) != len(X):
        raise ValueError(
            f"X has {len(X)} rows but A has {len(A)}. Pass both with features in rows and "
            "samples in columns."
        )
    passes = Passes("LRR", 10**6 if entrywise else 1000)
    with one_pool(X.shape[1]):
        factor = factor_view(A.T)
        Z, E = inexact_alm(
            factor, lam, 1e-8, passes, None if np.array_equal(X, A) else X, entrywise
        )
        return factor.Q @ Z, E


def pca_lrr(
    X: Any, gt: Any, lam: float, n_components: int = 300, *, random_state: Any = None
) -> FourScores:
    """Run LRR on the principal components of the stacked views, and score the clustering.

    The baseline has no released code, so this signature is the toolbox's own.

    Parameters
    ----------
    X : cell or list of (d_v, N) matrices
        Each sample of each view is scaled to unit length.
    gt : vector of N labels
        Gives the number of clusters and the scores.
    lam : float
        Weight of the error.
    n_components : int
    random_state : int or generator, optional
        Draw from a private stream, not from the shared one (see `rng`).

    Returns
    -------
    acc, nmi, f, ri : float
    """
    return run_original("pca_lrr", X, gt, random_state, lam=lam, n_components=n_components)


def csmsc(
    X: Any, gt: Any, lambda_c: float, lambda_d: float, *, random_state: Any = None
) -> FourScores:
    """Run the CSMSC script and score the clustering.

    Parameters
    ----------
    X : cell or list of (d_v, N) matrices
        Samples are scaled to unit length, as in the script.
    gt : vector of N labels
        Gives the number of clusters and the scores.
    lambda_c, lambda_d : float
        Weights of the shared and the specific parts; the authors use 0.1 and 1 on BBCSport.
    random_state : int or generator, optional
        Draw from a private stream, not from the shared one (see `rng`).

    Returns
    -------
    acc, nmi, f, ri : float
    """
    weights: dict[str, Any] = {"lambda_c": lambda_c, "lambda_d": lambda_d}
    assign = partial(spectral_labels, start="sample")
    return run_original("csmsc", X, gt, random_state, assign=assign, **weights)


def LRMSC(
    X: Any, gt: Any, cls_num: int, lam: float, K: int, *, H0: Any = None, random_state: Any = None
) -> tuple[float, float, float, float, Array]:
    """Run LMSC as released, with the sign error in its H-step, and score the clustering.

    Parameters
    ----------
    X : cell or list of (d_v, N) matrices
        Samples are scaled to unit length.
    gt : vector of N labels
    cls_num : int
        The number of clusters.
    lam : float
        Weight of the nuclear norm; the demo uses 0.1.
    K : int
        The latent dimension, lowered to the number of features or samples if it is larger.
    H0 : (K, N) matrix, optional
        The start, otherwise ``rand(K, N)``. The result depends on it strongly.
    random_state : int or generator, optional
        Draw from a private stream, not from the shared one (see `rng`).

    Returns
    -------
    nmi, ACC, f, RI : float
    H : (K, N) array
        The latent representation.
    """
    views = check_views(X, sample_axis=1)
    n, d = views[0].shape[0], sum(view.shape[1] for view in views)
    gt, stream = check_labels(gt, "gt", n), stream_for(random_state)
    problem = prepare(views, cls_num, "lmsc", variant="original")
    if H0 is None:
        H0 = stream.uniform(min(check_integer(K, "K"), n, d), n)
    solution = problem.solve({"lam": lam, "K": K, "H0": H0})
    scores = evaluate(gt, spectral_labels(embedding_of(solution), cls_num, stream))
    return scores["nmi"], scores["acc"], scores["f"], scores["ri"], solution.variables["H"]


def rc_msc(
    X: Any, gt: Any, lam: float | None = None, r: int | None = None, *, random_state: Any = None
) -> FourScores:
    """Run our reconstruction of RC-MSC, whose code we have not seen, and score the clustering.

    Parameters
    ----------
    X : cell or list of (d_v, N) matrices
        Samples are scaled to unit length.
    gt : vector of N labels
        Gives the number of clusters and the scores.
    lam : float, optional
        Weight of the shared core's nuclear norm; derived from the data by default.
    r : int, optional
        Size of the core; derived from the data by default.
    random_state : int or generator, optional
        Draw from a private stream, not from the shared one (see `rng`).

    Returns
    -------
    acc, nmi, f, ri : float
    """
    return run_original("rc_msc", X, gt, random_state, lam=optional(lam), r=optional(r))


def rtc(
    X: Any, gt: Any, rank: Any = None, image_shape: Any = None, *, random_state: Any = None
) -> FourScores:
    """Run our reconstruction of RTC, whose code we have not seen, and score the clustering.

    Parameters
    ----------
    X : (height, width, N) array, (d, N) matrix, or cell or list of such matrices
        A stack of images, or images flattened column by column.
    gt : vector of N labels
        Gives the number of clusters and the scores.
    rank : int or (int, int), optional
        Size of the projected images; about four values per cluster by default.
    image_shape : (int, int), optional
        Height and width of the flattened images; inferred by default.
    random_state : int or generator, optional
        Draw from a private stream, not from the shared one (see `rng`).

    Returns
    -------
    acc, nmi, f, ri : float
    """
    if isinstance(X, np.ndarray) and X.ndim == 3:
        X, image_shape = X.reshape(-1, X.shape[2], order="F"), X.shape[:2]
    options = {"rank": optional(rank), "image_shape": optional(image_shape)}
    return run_original("rtc", X, gt, random_state, **options)
