"""The final k-means step."""

from collections.abc import Iterator

import numpy as np

from .._ext.kmeans import lloyd, seed_centres
from ..core.arrays import Array
from ..core.threads import single_thread


def kmeans(points: Array, n_clusters: int, rng: np.random.Generator, n_init: int = 20) -> Array:
    """Return labels from 0 of the best of `n_init` k-means++ starts; no cluster is empty."""
    with single_thread():
        return min(kmeans_starts(points, n_clusters, rng, n_init), key=lambda run: run[1])[0]


def kmeans_starts(
    points: Array, n_clusters: int, rng: np.random.Generator, n_init: int, max_iter: int = 1000
) -> Iterator[tuple[Array, float]]:
    """Yield the labels and the inertia of each of `n_init` k-means++ starts."""
    points = np.ascontiguousarray(points - points.mean(axis=0), dtype=np.float64)
    squares = np.einsum("ij,ij->i", points, points)
    tol = 1e-4 * squares.sum() / points.size  # scikit-learn's rule
    for _ in range(n_init):
        draws = rng.random((n_clusters, 2 + int(np.log(n_clusters))))
        yield lloyd(points, squares, seed_centres(points, squares, draws), max_iter, tol)
