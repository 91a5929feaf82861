"""Deng Cai's `litekmeans`, whose rules for empty clusters and replicates are its own."""

from typing import Any

import numpy as np

from ..core.arrays import Array, Matrix, to_dense
from ..core.scaling import squared_norms, unit_rows
from ..core.validation import check_choice, check_integer, check_matrix
from ..ops.linalg.distances import squared_distances
from ..pipeline import draw_seed
from .conventions import dense_matrix

_DEFAULTS = {
    "distance": "sqeuclidean",
    "start": "sample",
    "maxiter": 100,
    "replicates": 1,
    "clustermaxiter": 10,
    "onlinephase": "off",
}


def litekmeans(
    X: Any, k: Any, *pairs: Any, random_state: Any = 0, **named: Any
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
    random_state : int, generator or None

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
    options = _options(pairs, named)
    cosine = check_choice(options["distance"], "Distance", ("sqeuclidean", "cosine")) == "cosine"
    max_iter = check_integer(options["maxiter"], "MaxIter")
    replicates = check_integer(options["replicates"], "Replicates")
    first_iter = check_integer(options["clustermaxiter"], "ClusterMaxIter")
    rng = np.random.default_rng(draw_seed(random_state))

    def random_start() -> Array:
        if options["start"] == "sample" or n // 10 < 5 * k:
            return to_dense(X[rng.choice(n, k, replace=False)])
        subset = X[rng.choice(n, n // 10, replace=False)]
        return _lloyd(subset, to_dense(subset[:k]), cosine, first_iter)[1]

    if isinstance(options["start"], str):
        check_choice(options["start"], "Start", ("sample", "cluster"))
        starts = [random_start() for _ in range(replicates)]
    else:
        starts = [_given_start(X, k, options["start"])]

    best, converged = None, False
    for start in starts:
        labels, centres, n_iter = _lloyd(X, start, cosine, max_iter)
        converged |= n_iter < max_iter
        D = 1 - X @ centres.T if cosine else np.sqrt(squared_distances(X, centres))
        sums = np.bincount(labels, D[np.arange(n), labels], k)
        if best is None or sums.sum() < best[2].sum():
            best = labels, centres, sums, D
    assert best is not None
    return best[0] + 1, best[1], converged, best[2], best[3]


def _options(pairs: tuple[Any, ...], named: dict[str, Any]) -> dict[str, Any]:
    if len(pairs) % 2:
        raise ValueError("Options come in pairs, such as litekmeans(X, k, 'MaxIter', 50).")
    options: dict[str, Any] = dict(_DEFAULTS)
    for name, value in [*zip(pairs[::2], pairs[1::2]), *named.items()]:
        name = check_choice(str(np.squeeze(name)).lower(), "option", _DEFAULTS)
        is_text = np.asarray(value).dtype.kind == "U"
        options[name] = str(np.squeeze(value)).lower() if is_text else value
    return options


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


def _lloyd(X: Matrix, centres: Array, cosine: bool, max_iter: int) -> tuple[Array, Array, int]:
    """Return labels from 0, centres and the number of iterations."""
    from scipy.sparse import csc_array

    n, k = X.shape[0], len(centres)
    labels, n_iter = np.zeros(n, dtype=np.int64), 0
    ones, one_each = np.ones(n), np.arange(n + 1)
    while n_iter < max_iter:
        n_iter += 1
        costs = X @ (-2 * centres.T)
        if not cosine:
            costs += np.einsum("ij,ij->i", centres, centres)
        previous, labels = labels, costs.argmin(axis=1)
        if not np.bincount(labels, minlength=k).all():
            _refill(labels, costs.min(axis=1) + (0 if cosine else squared_norms(X)), k)
        sums = to_dense(csc_array((ones, labels, one_each), shape=(k, n)) @ X)
        centres = unit_rows(sums) if cosine else sums / np.bincount(labels)[:, None]
        if np.array_equal(labels, previous):
            break
    return labels, centres, n_iter


def _refill(labels: Array, distances: Array, k: int) -> None:
    """Move the farthest samples to the empty clusters, but leave every cluster its nearest."""
    empty = np.setdiff1d(np.arange(k), labels)
    farthest = np.argsort(-distances, kind="stable")
    nearest = len(labels) - 1 - np.unique(labels[farthest[::-1]], return_index=True)[1]
    labels[np.delete(farthest, nearest)[: len(empty)]] = empty
