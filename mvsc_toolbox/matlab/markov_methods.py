"""RMSC, ETLMSC and the spectral step on random walks, with MATLAB's arguments."""

from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.loop import Passes
from ..core.memory import check_memory
from ..core.registry import get_method
from ..core.scaling import unit_rows
from ..core.threads import one_pool
from ..core.validation import check_integer, check_number, check_views
from ..methods.subspace.rmsc.shared_walk import shared_walk, starting_errors
from ..ops.graph.kernels import eigenvector_count
from ..ops.graph.markov import walk_affinity
from ..ops.linalg.eigen import dominant_eigenpairs
from ..ops.proximal import project_simplex
from ..ops.schedule import Schedule
from .conventions import dense_matrix
from .kmeans_scores import SCORE_NAMES, KMeansScorer
from .original import FourScores, run_original, single_start_labels
from .structs import struct_fields

_RUNS = 10


def RMSC(T: Any, lam: float, opts: Any = None, *, E0: Any = None) -> Array:
    """Recover the low-rank random walk behind the views' walks, and return its affinity.

    Parameters
    ----------
    T : (N, N, V) array
        One transition matrix per view, with rows that sum to 1.
    lam : float
        Weight of the sparse errors.
    opts : struct or dict, optional
        ``eps`` (1e-6), ``mu`` (1e-3), ``rho`` (1.9) and ``max_iter`` (100). ``DEBUG`` is ignored.
    E0 : (N, N, V) array, optional
        The start of the errors. The original draws it at random, and the default is zero: the
        start has no effect unless `lam` is below about 1e-3.

    Returns
    -------
    S : (N, N) array
        The walk, symmetrised by its stationary distribution, for `baseline_spectral_onRW`.
    """
    if (
        np.ndim(T) not in (2, 3)
        or np.shape(T)[0] != np.shape(T)[1]
        or np.asarray(T).dtype == object
    ):
        raise ValueError(f"T has shape {np.shape(T)}. Pass an N x N x V array.")
    slices = check_views(list(np.atleast_3d(T).transpose(2, 0, 1)))
    lam, n = check_number(lam, "lam"), len(slices[0])
    options = {"eps": 1e-6, "mu": 1e-3, "rho": 1.9, "max_iter": 100} | struct_fields(opts, "opts")
    tol = check_number(options["eps"], "opts.eps")
    penalty = Schedule(options["mu"], check_number(options["rho"], "opts.rho", 1), 1e10)
    passes = Passes("RMSC", check_integer(options["max_iter"], "opts.max_iter"))
    check_memory(get_method("rmsc"), n, len(slices), 0)
    T = np.stack(slices)
    with one_pool(n):
        P = shared_walk(T, starting_errors(E0, T.shape), lam, tol, penalty, passes, strict=False)
        return walk_affinity(P, "original")[0]


def nonnegASC(B: Any) -> Array:
    """Project each row of `B` on the probability simplex."""
    return project_simplex(dense_matrix(B, "B"))


def etlmsc(X: Any, gt: Any, lam: float, mode: int = 3, *, random_state: Any = None) -> FourScores:
    """Run the ETLMSC script on any number of views, and average 10 runs of k-means.

    The result depends on the order of the samples, and a `SampleOrderWarning` says when that
    order gives the classes away.

    Parameters
    ----------
    X : cell or list of (N, d_v) matrices
        Samples in **rows**, as in the script. They are not scaled.
    gt : vector of N labels
        Gives the number of clusters and the scores.
    lam : float
        Weight of the errors; the authors use 0.04 on BBCSport and 0.004 on COIL-20.
    mode : {1, 2, 3}
        As in `wshrinkObj`.
    random_state : int or generator, optional
        Draw from a private stream, not from the shared one (see `rng`).

    Returns
    -------
    acc, nmi, f, ri : float
    """
    options: dict[str, Any] = {"sample_axis": 0, "assign": single_start_labels, "runs": _RUNS}
    return run_original("etlmsc", X, gt, random_state, **options, lam=lam, mode=mode)


def baseline_spectral_onRW_acc(
    S: Any, numClust: int, truth: Any, projev: float = 1.5, *, random_state: Any = None
) -> tuple[Array, ...]:
    """Score ten single k-means starts on the dominant eigenvectors of a symmetrised walk.

    Parameters
    ----------
    S : symmetric (N, N) matrix
        As `RMSC` returns it.
    numClust : int
    truth : vector of N labels
    projev : float
        ⌈projev·numClust⌉ eigenpairs are returned; k-means uses the first `numClust`.
    random_state : int or generator, optional
        Draw from a private stream, not from the shared one (see `rng`).

    Returns
    -------
    V, E : arrays
        The eigenvectors of largest modulus, and the diagonal matrix of their eigenvalues.
    F, P, R, nmi, avgent, AR, ACC : arrays
        Each is [mean, standard deviation].
    C : (10, N) array
        Each run's labels, from 1.
    """
    S = dense_matrix(S, "S")
    if S.shape[0] != S.shape[1] or abs(S - S.T).max() > 1e-8 * abs(S).max():
        raise ValueError(f"S, of shape {S.shape}, is not symmetric. Pass the output of RMSC.")
    scorer = KMeansScorer(truth, len(S), numClust, random_state)
    count = eigenvector_count(projev, scorer.n_clusters, len(S))
    with one_pool(len(S)):
        values, V = dominant_eigenpairs(S, count)
    points = unit_rows(V[:, : scorer.n_clusters])
    spreads, labels = scorer.spreads(points, _RUNS, (*SCORE_NAMES, "acc"))
    return V, np.diag(values), *spreads, labels


# The RMSC package's name for the same function.
baseline_spectral_onRW = baseline_spectral_onRW_acc
