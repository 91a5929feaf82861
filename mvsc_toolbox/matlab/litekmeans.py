"""Deng Cai's `litekmeans`, whose rules for starts and replicates are its own."""

from typing import Any

import numpy as np

from ..core.arrays import Array, Matrix, to_dense
from ..core.threads import single_thread
from ..core.validation import check_integer, check_matrix
from ..ops.kmeans import Spherical, euclidean, lloyd
from ..ops.linalg.distances import squared_distances
from .conventions import dense_matrix
from .kmeans_options import completed, read_options
from .stream import stream_for

_DEFAULTS = {
    "distance": "sqeuclidean",
    "start": "sample",
    "maxiter": 100,
    "replicates": 1,
    "clustermaxiter": 10,
    "onlinephase": "off",
}


def litekmeans(
    X: Any, k: Any, *pairs: Any, random_state: Any = None, **named: Any
) -> tuple[Array, Array, bool, Array, Array]:
    """Cluster the rows of `X` by Lloyd's k-means.

    Parameters
    ----------
    X : N x d matrix
    k : int
    *pairs, **named
        Options in any letter case, as ``"MaxIter", 50`` or as ``MaxIter=50``:

        - ``Distance``: "sqeuclidean" or "cosine" (which does not normalise `X`).
        - ``Start``: "sample" (random rows), "cluster" (a first run on a tenth of the rows), a
          k x d matrix of centres, or k row numbers from 1. A numeric start means one replicate.
        - ``MaxIter`` (100), ``Replicates`` (1), ``ClusterMaxIter`` (10, for that first run).
        - ``OnlinePhase``: accepted and ignored, as in the original.
    random_state : int or generator, optional
        Draw from a private stream, not from the shared one (see `rng`).

    Returns
    -------
    label : ndarray of shape (N,)
        From 1.
    center : ndarray of shape (k, d)
    bCon : bool
        Whether any replicate took fewer than ``MaxIter`` iterations.
    sumD : ndarray of shape (k,)
        Each cluster's sum of `D`. The replicate with the smallest total wins.
    D : ndarray of shape (N, k)
        Distances to the centres, not squared; for "cosine", 1 − the inner product.
    """
    X = check_matrix(X, "X")
    n = X.shape[0]
    k = check_integer(k, "k", 1, n)
    options = read_options(pairs, named, _DEFAULTS)
    cosine = completed(options["distance"], "Distance", ("sqeuclidean", "cosine")) == "cosine"
    max_iter = check_integer(options["maxiter"], "MaxIter")
    replicates = check_integer(options["replicates"], "Replicates")
    first_iter = check_integer(options["clustermaxiter"], "ClusterMaxIter")
    stream = stream_for(random_state)

    def random_start(kind: str) -> Matrix:
        if kind == "sample" or n // 10 < 5 * k:
            return X[stream.sample(n, k)]
        tenth, distance = X[stream.sample(n, n // 10)], options["distance"]
        return litekmeans(tenth, k, MaxIter=first_iter, Distance=distance, random_state=stream)[1]

    if isinstance(options["start"], str):
        kind = completed(options["start"], "Start", ("sample", "cluster"))
        starts = [random_start(kind) for _ in range(replicates)]
    else:
        starts = [_given_start(X, k, options["start"])]

    geometry = Spherical([X], [1.0]) if cosine else euclidean(X)
    best, converged, rows = None, False, np.arange(n)
    with single_thread():
        for start in starts:
            run = lloyd(geometry, [start] if cosine else start, max_iter)
            converged |= run.n_iter < max_iter
            centres = to_dense(run.centres[0] if cosine else run.centres)
            D = 1 - X @ centres.T if cosine else np.sqrt(squared_distances(X, centres))
            own = D[rows, run.labels]
            if best is None or own.sum() < best[2].sum():
                best = run.labels, centres, own, D
    assert best is not None
    labels, centres, own, D = best
    return labels + 1, centres, converged, np.bincount(labels, own, k), D


def _given_start(X: Matrix, k: int, start: Any) -> Array:
    start = dense_matrix(start, "Start")
    if start.shape == (k, X.shape[1]):
        return start
    if start.size == k and k in start.shape:
        rows = [check_integer(row, "Start row", 1, X.shape[0]) - 1 for row in start.flat]
        return to_dense(X[rows])
    raise ValueError(
        f"Start has shape {start.shape}. Pass {k} x {X.shape[1]} centres, or {k} row numbers."
    )
