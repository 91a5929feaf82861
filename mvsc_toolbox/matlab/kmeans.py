"""MATLAB's `kmeans`."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .._ext.kmeans import Geometry, seed_rows
from ..core.arrays import Array, Matrix, is_sparse, to_dense
from ..core.scaling import row_norms, unit_rows
from ..core.threads import single_thread
from ..core.validation import check_integer, check_matrix
from ..ops.kmeans import Spherical, euclidean, lloyd
from ..ops.linalg.distances import near_origin, squared_distances
from .conventions import dense_matrix, optional
from .kmeans_options import completed, read_options
from .stream import Stream, stream_for
from .structs import struct_fields

_DEFAULTS = {
    "distance": "sqeuclidean",
    "start": "plus",
    "maxiter": 100,
    "replicates": 1,
    "emptyaction": "singleton",
    "onlinephase": "off",
    "display": "off",
    "options": None,
}


def kmeans(
    X: Any, k: Any, *pairs: Any, random_state: Any = None, **named: Any
) -> tuple[Array, Array, Array, Array]:
    """Cluster the rows of `X` as MATLAB's `kmeans` does, with the same random starts.

    Parameters
    ----------
    X : N x d matrix
        A vector is N points with one feature.
    k : int
        May be ``[]`` if ``Start`` gives the centres.
    *pairs, **named
        Options in any letter case, as ``"MaxIter", 50`` or as ``MaxIter=50``:

        - ``MaxIter`` (100) and ``Replicates`` (1). The least total of `sumd` wins.
        - ``Start``: "plus" (k-means++), "sample" (random rows), "uniform" (random points in the
          range of `X`), "cluster" (a first run on a tenth of the rows), k x d centres, or
          k x d x r centres for r replicates.
        - ``Distance``: "sqeuclidean", "cosine" or "correlation".
        - ``EmptyAction``: "singleton" (take the farthest point), "drop" or "error".
        - ``OnlinePhase`` must be "off". ``Display`` is ignored, and of ``Options`` all but its
          field ``MaxIter``.
    random_state : int or generator, optional
        Draw from a private stream, not from the shared one (see `rng`).

    Returns
    -------
    idx : ndarray of shape (N,)
        Labels from 1.
    C : ndarray of shape (k, d)
        The means; NaN for a cluster that was dropped.
    sumd : ndarray of shape (k,)
        Each cluster's sum of `D`.
    D : ndarray of shape (N, k)
        **Squared** distances to the centres, or 1 − the cosine.

    Examples
    --------
    >>> idx, C, sumd, D = kmeans([[0], [1], [10]], 2, "Start", [[0], [9]])
    >>> idx.tolist(), sumd.tolist()
    ([1, 1, 2], [0.5, 0.0])
    """
    is_vector = np.ndim(X) == 1 or (np.ndim(X) == 2 and np.shape(X)[0] == 1)
    X = check_matrix(np.reshape(to_dense(X), (-1, 1)) if is_vector else X, "X")
    options = read_options(pairs, named, _DEFAULTS)
    if limit := struct_fields(options["options"], "Options").get("MaxIter"):
        options = read_options(pairs, named, _DEFAULTS | {"maxiter": limit})
    completed(options["onlinephase"], "OnlinePhase", ["off"])
    distance = completed(options["distance"], "Distance", ["sqeuclidean", "cosine", "correlation"])
    empty = completed(options["emptyaction"], "EmptyAction", ["singleton", "drop", "error"])
    max_iter = check_integer(options["maxiter"], "MaxIter")
    replicates = check_integer(options["replicates"], "Replicates")
    start, stream = options["start"], stream_for(random_state)
    if optional(k) is None and not isinstance(start, str):
        k = len(start)
    k = check_integer(k, "k", 1, X.shape[0])

    points = _Points(X, distance)
    starts: Iterator[Matrix]
    if isinstance(start, str):
        start = completed(start, "Start", ["plus", "sample", "uniform", "cluster"])
        starts = (points.random_start(start, k, stream) for _ in range(replicates))
    else:
        starts = map(points.placed, _given_starts(start, (k, X.shape[1]), replicates))
    with single_thread():
        runs = (points.run(centres, max_iter, empty) for centres in starts)
        labels, C, own, D = min(runs, key=lambda run: run[2].sum())
    sumd, dropped = np.bincount(labels, own, k), np.bincount(labels, minlength=k) == 0
    C[dropped], sumd[dropped], D[:, dropped] = np.nan, np.nan, np.nan
    return labels + 1, C + points.origin, sumd, D


def single_starts(X: Array, k: int, stream: Stream, runs: int) -> list[Array]:
    """Return the labels of `runs` calls of ``kmeans(X, k, 'EmptyAction', 'drop')``, and no more."""
    points = _Points(X, "sqeuclidean")
    with single_thread():
        starts = (points.random_start("plus", k, stream) for _ in range(runs))
        return [lloyd(points.geometry, start, 100, refill=False).labels + 1 for start in starts]


class _Points:
    """The rows of X as the chosen distance sees them."""

    def __init__(self, X: Matrix, distance: str) -> None:
        self.distance, self.angular = distance, distance != "sqeuclidean"
        # As in `near_origin`: a large offset would cancel the digits of the distances.
        self.origin = 0.0 if self.angular or near_origin(X) is X else X[0]
        self.X = self.placed(X)
        self.geometry: Geometry = euclidean(self.X)

    def placed(self, rows: Matrix) -> Matrix:
        """Shift or scale rows in the way that the points were."""
        if not self.angular:
            return rows if is_sparse(rows) else rows - self.origin
        if self.distance == "correlation":
            rows = to_dense(rows) - to_dense(rows).mean(axis=1, keepdims=True)
        if not (lengths := row_norms(rows)).all():
            raise ValueError(
                f"Row {lengths.argmin() + 1} has no direction, so it has no {self.distance} "
                "distance. Remove it, or use 'sqeuclidean'."
            )
        return unit_rows(rows)

    def random_start(self, kind: str, k: int, stream: Stream) -> Matrix:
        n, d = self.X.shape
        if kind == "plus":
            return self.X[seed_rows(self.geometry, stream.uniform(k)[:, None])]
        if kind == "uniform":
            low, high = to_dense(self.X.min(axis=0)), to_dense(self.X.max(axis=0))
            return low + (high - low) * stream.uniform(k, d)
        if kind == "cluster" and n // 10 >= k:
            tenth = self.X[stream.sample(n, n // 10)]
            return kmeans(tenth, k, Start="sample", Distance=self.distance, random_state=stream)[1]
        return self.X[stream.sample(n, k)]

    def run(self, start: Matrix, max_iter: int, empty: str) -> tuple[Array, Array, Array, Array]:
        """Return labels from 0, centres, and each point's distance to its own centre and to all."""
        refill = empty == "singleton"
        if self.angular:
            spherical, start = Spherical([self.X], [1.0]), [unit_rows(start)]
            labels = lloyd(spherical, start, max_iter, refill=refill).labels
            sizes = np.bincount(labels, minlength=start[0].shape[0])
            C = to_dense(spherical.means(labels, sizes)[0])
            D = np.maximum(1 - self.X @ unit_rows(C).T, 0)
        else:
            labels, C, *_ = lloyd(self.geometry, start, max_iter, refill=refill)
            D = squared_distances(self.X, C := to_dense(C))
        if empty == "error" and len(np.unique(labels)) < len(C):
            raise ValueError("A cluster became empty. Lower k, or use EmptyAction='singleton'.")
        return labels, C, D[np.arange(len(D)), labels], D


def _given_starts(start: Any, shape: tuple[int, int], replicates: int) -> Iterator[Array]:
    pages = np.moveaxis(start, 2, 0) if np.ndim(start) == 3 else [start]
    if replicates not in (1, len(pages)):
        raise ValueError(f"Start has centres for {len(pages)} replicate(s). Omit Replicates.")
    for page in pages:
        centres = dense_matrix(np.c_[page] if np.ndim(page) == shape[1] == 1 else page, "Start")
        if centres.shape != shape:
            raise ValueError(f"Start has shape {centres.shape}. Pass {shape[0]} x {shape[1]}.")
        yield centres
