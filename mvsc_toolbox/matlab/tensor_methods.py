"""LT-MSC, TMSCDSE, t-SVD-MSC and WTNNM with MATLAB's arguments and numbers."""

from typing import Any

from ..core.validation import check_number
from .original import FourScores, run_original


def lt_msc(X: Any, gt: Any, lam: float, *, random_state: Any = None) -> FourScores:
    """Run LT-MSC as its authors released it, and score the clustering.

    The released code is not the paper's algorithm; ``cluster(..., "lt_msc")`` is.

    Parameters
    ----------
    X : cell or list of (d_v, N) matrices
        Samples in columns, already scaled (see `NormalizeData`).
    gt : vector of N labels
        Gives the number of clusters and the scores.
    lam : float
        MATLAB's ``lambda``, which weighs both the error and the nuclear norms.
    random_state : int or generator, optional
        Draw from a private stream, not from the shared one (see `rng`).

    Returns
    -------
    acc, nmi, f, ri : float
        `ri` is the plain Rand index, not the adjusted one.
    """
    return run_original("lt_msc", X, gt, random_state, gamma=check_number(lam, "lam"))


def tmscdse(
    X: Any,
    gt: Any,
    lam: float,
    beta: float,
    alpha: float,
    gamma: float = 1.0,
    *,
    random_state: Any = None,
) -> FourScores:
    """Run TMSCDSE as published, and score the spectral clustering of its affinity.

    No code is public, so this signature is the toolbox's own. The result depends on the order
    of the samples, and a `SampleOrderWarning` says when that order gives the classes away.

    Parameters
    ----------
    X, gt, random_state
        As in `lt_msc`.
    lam : float
        Weight of the error.
    beta : float
        Weight of the HSIC diversity term; 0 gives TMSCDSE-S.
    alpha : float
        Weight of the spectral embedding term; 0 gives TMSCDSE-D.
    gamma : float
        Curvature of the log-determinant penalty.

    Returns
    -------
    acc, nmi, f, ri : float
        `ri` is the plain Rand index.
    """
    params: dict[str, Any] = {"lam": lam, "beta": beta, "alpha": alpha, "gamma": gamma}
    return run_original("tmscdse", X, gt, random_state, sample_axis=1, **params)


def t_svd_msc(X: Any, gt: Any, lam: float, *, random_state: Any = None) -> FourScores:
    """Run the t-SVD-MSC script on any number of views, and score the clustering.

    The result depends on the order of the views and of the samples, and a `SampleOrderWarning`
    says when the samples' order gives the classes away.

    Parameters
    ----------
    X : cell or list of (d_v, N) matrices
        Samples in columns. They are scaled to unit length, as in the script.
    gt, random_state
        As in `lt_msc`.
    lam : float
        Weight of the error. The authors use 0.2 on ORL and 1.1 on Yale.

    Returns
    -------
    acc, nmi, f, ri : float
        `ri` is the plain Rand index.
    """
    return run_original("t_svd_msc", X, gt, random_state, lam=lam)


def wtnnm(X: Any, gt: Any, lam: float, beta: Any, *, random_state: Any = None) -> FourScores:
    """Run the WTNNM script, t-SVD-MSC with weighted singular values, and score the clustering.

    Parameters
    ----------
    X, gt, lam, random_state
        As in `t_svd_msc`. The authors use ``lam=1`` on Yale.
    beta : vector of V weights
        One for each singular value of a Fourier slice, largest value first; (1, 10, 100) on Yale.

    Returns
    -------
    acc, nmi, f, ri : float
        `ri` is the plain Rand index.
    """
    return run_original("wtnnm", X, gt, random_state, lam=lam, beta=beta)
