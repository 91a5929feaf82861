"""Where a solver starts: from k-means, or from matrices that the user gives."""

from typing import Any

import numpy as np

from ....core.arrays import Array, Matrix, to_dense
from ....core.scaling import squared_norms
from ....core.validation import check_matrix, view_name
from ....core.views import Views
from ....ops.anchors.anchor_map import draw_samples
from ....ops.graph.graphs import graph_from_rows
from ....ops.graph.partitions import covering_argmax, per_view
from ....ops.kmeans import kmeans
from ....ops.linalg.stacking import stacked

_SAMPLES, _SAMPLES_PER_CLUSTER = 5000, 50


def kmeans_start(views: list[Matrix], count: int, rng: np.random.Generator, n_init: int) -> Array:
    """Label the samples by the best of `n_init` runs of k-means on the concatenated views.

    Of many samples, only some take part, and the others join the nearest centre.
    """
    n = views[0].shape[0]
    rows = draw_samples(n, max(_SAMPLES, _SAMPLES_PER_CLUSTER * count), rng)
    sample = Views(views if len(rows) == n else [X[rows] for X in views])
    labels = kmeans(stacked(sample), count, rng, n_init)
    if len(rows) == n:
        return labels
    return covering_argmax(closeness(views, [cluster_means(X, labels, count) for X in sample]))


def closeness(views: list[Matrix], centres: list[Array]) -> Array:
    """Return minus the squared distances from samples to centres, up to a constant per sample."""
    total = -np.sum([squared_norms(M) for M in centres], axis=0)
    for X, M in zip(views, centres):
        total = total + X @ (2 * M.T)
    return total


def cluster_means(X: Matrix, labels: Array, count: int) -> Array:
    """Return the mean row of each cluster, and zeros for an empty one."""
    shares = 1 / np.bincount(labels)[labels, None]
    return to_dense(graph_from_rows(labels[:, None], shares, count).T @ X)


def given_matrices(given: Any, name: str, shapes: list[tuple[int, int]]) -> list[Array]:
    """Validate one dense matrix of each shape, one for each view."""
    checked = [to_dense(check_matrix(M, name)) for M in per_view(given, name, len(shapes))]
    for v, (M, shape) in enumerate(zip(checked, shapes)):
        if M.shape != shape:
            raise ValueError(f"{name} has shape {M.shape} for {view_name(v)}. Pass {shape}.")
    return checked
