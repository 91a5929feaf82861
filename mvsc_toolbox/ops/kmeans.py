"""k-means for every purpose: the final labels, anchors, and MATLAB's functions.

The seeding and the iteration are in ext/kmeans.pyx. A geometry tells them what the points are.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from .._ext.kmeans import DenseGeometry, Geometry, iterate, seed_rows
from ..core.arrays import Array, Matrix, is_sparse, to_dense
from ..core.scaling import squared_norms, unit_rows
from ..core.threads import single_thread
from .graph.neighbours import fastest_storage

_BLOCK_ENTRIES = 2**18  # products of this size stay in the cache
_DENSE_ENTRIES = 2**24  # sparse centres up to this size are multiplied as dense ones


class Clustering(NamedTuple):
    """One run of `lloyd`. Labels count from 0, and the inertia is that of the last assignment."""

    labels: Array
    centres: Any
    inertia: float
    n_iter: int


def kmeans(points: Matrix, n_clusters: int, rng: np.random.Generator, n_init: int = 20) -> Array:
    """Return labels from 0 of the best of `n_init` k-means++ starts; no cluster is empty."""
    centred = points if is_sparse(points) else points - points.mean(axis=0)
    return _best_start(centred, n_clusters, rng, n_init, 1000).labels


def kmeans_centres(points: Matrix, count: int, rng: np.random.Generator, max_iter: int) -> Array:
    """Return the dense centres that one k-means++ start finds for dense or sparse points."""
    if is_sparse(points):
        return to_dense(_best_start(points, count, rng, 1, max_iter).centres)
    mean = points.mean(axis=0)
    return _best_start(points - mean, count, rng, 1, max_iter).centres + mean


def lloyd(
    geometry: Geometry, start: Any, max_iter: int, *, tol: float = -1.0, refill: bool = True
) -> Clustering:
    """Run Lloyd's iteration from the centres `start`, until the labels repeat.

    Parameters
    ----------
    geometry : `euclidean` or `Spherical`
        The points. One geometry serves any number of runs.
    start : k x d matrix, or one per view for `Spherical`
    max_iter : int
    tol : float
        Also stop when the squared shifts of the centres add up to no more than this.
    refill : bool
        Whether an empty cluster takes the point farthest from its centre, or stays empty.
    """
    geometry.place(start)
    labels, inertia, n_iter = iterate(geometry, max_iter, tol, refill)
    return Clustering(labels, geometry.centres, inertia, n_iter)


def euclidean(points: Matrix) -> Geometry:
    """Return the geometry of plain k-means. Sparse points get sparse centres."""
    if is_sparse(points):
        return _SparseGeometry(points)
    return DenseGeometry(np.ascontiguousarray(points, dtype=np.float64))


class _ArrayGeometry(Geometry):
    """Views of any type and storage, whose products NumPy and SciPy compute."""

    def __init__(self, views: Sequence[Matrix], weights: Sequence[float] | Array) -> None:
        self.views = [X.tocsr() if is_sparse(X) else X for X in views]
        self.weights = weights

    def products(self, start: int, stop: int) -> Array:
        first, *others = (
            to_dense(fastest_storage(X[start:stop]) @ columns) for X, columns in self.terms
        )
        for other in others:
            first += other
        return np.ascontiguousarray(first, dtype=np.float64)

    def prepare(self, centres: Sequence[Matrix]) -> None:
        """Store each view's centres in the form that multiplies fastest."""
        self.block = max(64, _BLOCK_ENTRIES // centres[0].shape[0])
        self.terms = []
        for X, C, weight in zip(self.views, centres, self.weights):
            if weight:
                columns = C.T * (-2 * float(weight))
                large = is_sparse(C) and C.shape[0] * C.shape[1] > _DENSE_ENTRIES
                self.terms.append(
                    (X, columns.tocsr() if large else np.ascontiguousarray(to_dense(columns)))
                )

    def means(self, labels: Array, sizes: Array) -> list[Matrix]:
        """Return the clusters' means in each view."""
        from scipy.sparse import csc_array

        shares, n, means = 1 / np.asarray(sizes)[labels], len(labels), []
        for X in self.views:
            parts = shares.astype(np.result_type(X.dtype, np.float32)), labels, np.arange(n + 1)
            members = csc_array(parts, shape=(len(sizes), n))
            means.append((members.tocsr() if is_sparse(X) else members) @ X)
        return means


class Spherical(_ArrayGeometry):
    """Centres of length 1 in each view; a point joins that of the largest inner product.

    Parameters
    ----------
    views : list of N x d_v matrices
        Dense or sparse, in any precision, which the centres keep.
    weights : V numbers
        Of the views' inner products. At least one is not 0.
    """

    def place(self, centres: Sequence[Matrix]) -> None:
        """Start from one k x d_v matrix per view."""
        self.centres = list(centres)
        self.squares, self.offsets = np.zeros(self.views[0].shape[0]), np.zeros(centres[0].shape[0])
        self.prepare(centres)

    def move(self, labels: Array, sizes: Array) -> float:
        """Move the centres. Their shift is not measured, so `tol` has no effect."""
        self.place([unit_rows(means) for means in self.means(labels, sizes)])
        return np.inf


class _SparseGeometry(_ArrayGeometry):
    def __init__(self, points: Matrix) -> None:
        super().__init__([points.astype(np.float64, copy=False)], [1.0])
        self.squares = squared_norms(self.views[0])

    @cached_property
    def by_feature(self) -> Matrix:
        return (-2 * self.views[0].T).tocsr()

    def point_products(self, rows: Array) -> Array:
        return (self.views[0][np.asarray(rows)] @ self.by_feature).toarray()

    def place(self, centres: Matrix) -> None:
        self.centres, self.offsets = centres, squared_norms(centres).astype(np.float64)
        self.prepare([centres])

    def move(self, labels: Array, sizes: Array) -> float:
        (means,) = self.means(labels, sizes)
        shift = squared_norms(means - self.centres).sum()
        self.place(means)
        return float(shift)


def _best_start(
    points: Matrix, count: int, rng: np.random.Generator, n_init: int, max_iter: int
) -> Clustering:
    """Seed greedily and stop on a tolerance, both by scikit-learn's rules."""
    geometry = euclidean(points)
    tol = 1e-4 * np.sum(geometry.squares) / (points.shape[0] * points.shape[1])
    draws = rng.random((n_init, count, 2 + int(np.log(count))))
    with single_thread():
        starts = (points[seed_rows(geometry, uniforms)] for uniforms in draws)
        runs = (lloyd(geometry, start, max_iter, tol=tol) for start in starts)
        return min(runs, key=lambda run: run.inertia)
