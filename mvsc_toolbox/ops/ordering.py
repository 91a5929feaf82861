"""Sample orders that depend on the samples' contents alone."""

from typing import Any

import numpy as np

from ..core.arrays import Array, Matrix, is_sparse, to_dense
from ..core.scaling import unit_rows
from ..core.views import Views
from .graph.graphs import graph_from_rows
from .graph.spectral import spectral_embedding
from .linalg.distances import inner_products

_NEIGHBOURS = 10


def take_samples(
    value: Any, positions: Array, axes: tuple[int, ...], name: str = "An array"
) -> Any:
    """Reorder the samples along `axes` of an array, or of each array in a list."""
    if isinstance(value, list | tuple) and all(getattr(item, "ndim", 0) for item in value):
        return [take_samples(item, positions, axes, name) for item in value]
    value = value.tocsr() if is_sparse(value) else np.asarray(value)
    for axis in axes:
        if value.shape[axis : axis + 1] != positions.shape:
            raise ValueError(
                f"{name} has shape {value.shape}. Its axis {axis} must run over the "
                f"{len(positions)} samples."
            )
        if is_sparse(value) or not value.flags.c_contiguous:
            value = value[(slice(None),) * axis + (positions,)]
        else:
            value = value.take(positions, axis)  # faster, but it would copy other layouts first
    return value


def content_order(views: list[Matrix], precomputed: bool = False) -> Array:
    """Sort samples by a fixed projection of their values, which puts duplicates side by side."""
    key = np.zeros(views[0].shape[0])
    for v, X in enumerate(views):
        peak = max(X.max(), -X.min()) or 1.0
        if precomputed:  # columns move with the rows, so describe a node by its neighbourhood
            for _ in range(3):
                key += (X @ np.cos(v + 1e3 * key / (abs(key).max() or 1.0))) / peak
        else:
            key += (X @ np.random.default_rng(v).standard_normal(X.shape[1])) / peak
    return np.argsort(key, kind="stable")


def first_copies(views: list[Matrix]) -> Array:
    """For samples in `content_order`, return the position of each one's first exact copy."""
    positions = np.arange(views[0].shape[0])
    repeats = np.ones(len(positions) - 1, dtype=bool)
    for X in views:
        differs = X[1:] != X[:-1]
        repeats &= differs.sum(axis=1) == 0 if is_sparse(X) else ~differs.any(axis=1)
    positions[1:][repeats] = 0
    return np.maximum.accumulate(positions)


def neighbour_order(views: Views, n_clusters: int) -> Array:
    """Put similar samples next to each other, for methods that take a DFT along them.

    The order is that of the leaves of a Ward tree on the spectral embedding of the views'
    mean cosine neighbour graph.
    """
    from scipy.cluster.hierarchy import leaves_list, ward

    n = views.n_samples
    if n < 3:
        return np.arange(n)
    count = min(_NEIGHBOURS, n - 1)
    graphs = []
    for X in views:
        similarity = np.array(to_dense(X)) if views.precomputed else inner_products(unit_rows(X))
        np.fill_diagonal(similarity, -np.inf)
        nearest = np.argpartition(-similarity, count - 1, axis=1)[:, :count]
        graphs.append(graph_from_rows(nearest, np.ones(nearest.shape)))
    graph: Matrix = sum(graphs[1:], graphs[0])
    # A component may embed as one point. Its samples must tie exactly, or rounding orders them.
    return leaves_list(ward(spectral_embedding(graph + graph.T, n_clusters).round(9)))
