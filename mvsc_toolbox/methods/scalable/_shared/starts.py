"""Where a solver starts: from k-means, or from matrices that the user gives."""

from typing import Any

import numpy as np

from ....core.arrays import Array, Matrix, to_dense
from ....core.scaling import squared_norms, unit_rows
from ....core.validation import check_matrix, view_name
from ....core.view_kinds import is_mostly_zero
from ....core.views import Views
from ....ops.anchors.anchor_map import draw_samples
from ....ops.anchors.rough_spectral import cluster_centres
from ....ops.graph.partitions import covering_argmax, per_view
from ....ops.kmeans import kmeans
from ....ops.linalg.block_krylov import leading_eigenpairs
from ....ops.linalg.stacking import stacked

_SAMPLES, _SAMPLES_PER_CLUSTER = 5000, 50
_WIDE_FROM = 1000  # features


def kmeans_start(views: list[Matrix], count: int, rng: np.random.Generator, n_init: int) -> Array:
    """Label the samples by the best of `n_init` runs of k-means on the concatenated views.

    Of many samples, only some take part, and the others join the nearest centre. Of many features,
    only the leading principal components do, which is faster and removes noise.
    """
    n = views[0].shape[0]
    rows = draw_samples(n, max(_SAMPLES, _SAMPLES_PER_CLUSTER * count), rng)
    sample = Views(views if len(rows) == n else [X[rows] for X in views])
    labels = kmeans(_shortened(stacked(sample), 2 * count), count, rng, n_init)
    if len(rows) == n:
        return labels
    return covering_argmax(closeness(views, [cluster_centres(X, labels, count) for X in sample]))


def _shortened(X: Matrix, count: int) -> Matrix:
    """Return the `count` leading principal components of wide data, and other data as they are."""
    n, d = X.shape
    if d < max(_WIDE_FROM, 4 * count) or n <= count:
        return X

    def gram_times(M: Array) -> Array:
        product = X @ (X.T @ (M - M.mean(axis=0)))
        return product - product.mean(axis=0)

    values, vectors = leading_eigenpairs(gram_times, n, count, tolerance=1e-2)
    scores = vectors * np.sqrt(values.clip(0))
    return unit_rows(scores) if is_mostly_zero(X) else scores  # as in latent semantic analysis


def closeness(views: list[Matrix], centres: list[Array]) -> Array:
    """Return minus the squared distances from samples to centres, up to a constant per sample."""
    total = -np.sum([squared_norms(M) for M in centres], axis=0)
    for X, M in zip(views, centres):
        total = total + X @ (2 * M.T)
    return total


def given_matrices(given: Any, name: str, shapes: list[tuple[int, int]]) -> list[Array]:
    """Validate one dense matrix of each shape, one for each view."""
    checked = [to_dense(check_matrix(M, name)) for M in per_view(given, name, len(shapes))]
    for v, (M, shape) in enumerate(zip(checked, shapes)):
        if M.shape != shape:
            raise ValueError(f"{name} has shape {M.shape} for {view_name(v)}. Pass {shape}.")
    return checked
