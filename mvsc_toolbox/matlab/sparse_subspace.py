"""The functions of Elhamifar's SSC package (ADMM version 1.1). Samples are columns."""

from typing import Any

import numpy as np

from ..core.arrays import Array, to_dense
from ..core.validation import check_integer, check_labels, check_matrix, check_number
from ..methods.subspace.ssc.sparse_representation import adjacency, keep_largest, project
from ..metrics import evaluate
from ..pipeline import prepare
from .conventions import dense_matrix
from .original import embedding_of, spectral_labels
from .stream import stream_for


def SSC(
    X: Any,
    r: int = 0,
    affine: bool = False,
    alpha: Any = 20,
    outlier: bool = False,
    rho: float = 1,
    s: Any = None,
    *,
    random_state: Any = None,
) -> tuple[float, Array]:
    """Run sparse subspace clustering and return its error rate.

    Parameters
    ----------
    X : (d, N) matrix
    r : int
        Project on this many singular vectors first; 0 keeps the data.
    affine : bool
        Whether each sample's coefficients must sum to 1.
    alpha : float or up to three floats
        See `admmLasso_mat_func` and `admmOutlier_mat_func`.
    outlier : bool
        Model the error as sparse entries instead of dense noise.
    rho : float
        See `thrC`.
    s : vector of N labels
        Required: it gives the number of clusters and the error rate.
    random_state : int or generator, optional
        Draw from a private stream, not from the shared one (see `rng`).

    Returns
    -------
    missrate : float
    CMat : (N, N) array
        With `outlier`, the rows of the errors follow.
    """
    if s is None:
        raise ValueError("s is missing. Pass the true labels, or call cluster(..., method='ssc').")
    view, stream = check_matrix(X, "X").T, stream_for(random_state)
    s = check_labels(s, "s", view.shape[0])
    c = len(np.unique(s))
    problem = prepare([view], c, "ssc", variant="original")
    solution = problem.solve(
        {"r": r, "affine": affine, "alpha": alpha, "outlier": outlier, "rho": rho}
    )
    missrate = 1 - evaluate(s, spectral_labels(embedding_of(solution), c, stream))["acc"]
    return missrate, np.vstack(list(solution.variables.values()))


def admmLasso_mat_func(
    Y: Any, affine: bool = False, alpha: Any = 800, thr: Any = 2e-4, maxIter: int = 200
) -> Array:
    """Work towards the minimum of ‖C‖_1 + (μ/2)‖Y − YC‖² over C with a zero diagonal.

    Parameters
    ----------
    Y : (d, N) matrix
    affine : bool
        Whether each column of C must sum to 1.
    alpha : float or two floats
        μ over the least value at which every sample gets a neighbour, and the ADMM penalty.
    thr : float
        Bound on the residuals.
    maxIter : int
        One more than the cap on the passes, as in the original.

    Returns
    -------
    C : (N, N) array
    """
    return _coefficients(Y, maxIter, affine=affine, outlier=False, alpha=alpha, thr=thr)


def admmOutlier_mat_func(
    Y: Any, affine: bool = False, alpha: Any = 20, thr: Any = 2e-4, maxIter: int = 150
) -> Array:
    """Work towards the minimum of ‖C‖_1 subject to Y = [Y, I/γ] C and a zero diagonal.

    Parameters
    ----------
    Y : (d, N) matrix
    affine : bool
        Whether the first N entries of each column of C must sum to 1.
    alpha : float or up to three floats
        The two ADMM penalties, and γ times the largest absolute column sum of Y.
    thr : float or two floats
        Bounds on the constraints' residuals and on the relative fit.
    maxIter : int
        One more than the cap on the passes, as in the original.

    Returns
    -------
    C : (N + d, N) array
    """
    return _coefficients(Y, maxIter, affine=affine, outlier=True, alpha=alpha, thr=thr)


def DataProjection(X: Any, r: int = 0) -> Array:
    """Return the (d, N) matrix X on its `r` leading left singular vectors, or X if `r` is 0.

    The data are not centred, and the sign of each row is arbitrary.
    """
    return np.array(to_dense(project(check_matrix(X, "X"), check_integer(r, "r", 0))))


def thrC(C: Any, rho: float = 1) -> Array:
    """Keep in each column of C the fewest entries whose magnitudes make up `rho` of its total."""
    return np.array(keep_largest(dense_matrix(C, "C"), check_number(rho, "rho")))


def BuildAdjacency(CMat: Any) -> Array:
    """Return B + Bᵀ, where B is the magnitude of `CMat` with each column scaled to a peak of 1."""
    C = dense_matrix(CMat, "CMat")
    if C.shape[0] != C.shape[1]:
        raise ValueError(f"CMat has shape {C.shape}. Pass a square matrix: its first N rows.")
    return adjacency(C)


def _coefficients(Y: Any, maxIter: int, **params: Any) -> Array:
    params["max_iter"] = check_integer(maxIter, "maxIter", 2) - 1
    problem = prepare([check_matrix(Y, "Y").T], 1, "ssc", variant="original")
    return np.vstack(list(problem.solve(params).variables.values()))
