"""Sample orders that depend on the samples' contents alone."""

from typing import Any

import numpy as np

from ..core.arrays import Array, Matrix, is_sparse, to_dense
from ..core.scaling import unit_rows
from ..core.views import Views
from .graph.graphs import graph_from_rows
from .graph.neighbours import nearest_neighbours, row_blocks, strongest_links
from .graph.node_order import node_order
from .graph.spectral import spectral_embedding
from .linalg.distances import inner_products

_NEIGHBOURS = 10
_EXACT_UP_TO = 3000  # samples that are all compared with each other
_LANDMARKS, _LANDMARKS_PER_CLUSTER, _VOTES = 1000, 10, 3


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
    if precomputed:
        return node_order(views)
    key = np.zeros(views[0].shape[0])
    for v, X in enumerate(views):
        peak = max(X.max(), -X.min()) or 1.0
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
    mean cosine neighbour graph. Of many samples only evenly spaced landmarks enter the tree, and
    the others follow the nearest of them, so that time and memory are linear in N.
    """
    n = views.n_samples
    if n < 3:
        return np.arange(n)
    if n <= _EXACT_UP_TO:
        return _leaves(_embedding(views, n_clusters))
    count = int(np.clip(_LANDMARKS_PER_CLUSTER * n_clusters, _LANDMARKS, _EXACT_UP_TO))
    landmarks = np.linspace(0, n - 1, count).astype(np.intp)
    if views.precomputed:  # the landmarks alone would lose most edges of a sparse graph
        embedding = _embedding(views, n_clusters)
    else:
        known = _embedding(Views([X[landmarks] for X in views]), n_clusters)
        embedding = unit_rows(sum(_votes(X, landmarks) @ known for X in views))
    points = embedding[landmarks]
    places = nearest_neighbours(points[_leaves(points)], 1, embedding)[0][:, 0]
    return np.argsort(places, kind="stable")


def _embedding(views: Views, n_clusters: int) -> Array:
    graphs = [_neighbour_graph(X, views.precomputed) for X in views]
    graph: Matrix = sum(graphs[1:], graphs[0])
    return spectral_embedding(graph + graph.T, n_clusters)


def _neighbour_graph(X: Matrix, precomputed: bool) -> Matrix:
    if precomputed and is_sparse(X) and X.shape[0] > _EXACT_UP_TO:
        return (X > 0).astype(float)
    similarity = X if precomputed else inner_products(unit_rows(X))
    nearest, strengths = strongest_links(similarity, _NEIGHBOURS)
    return graph_from_rows(nearest, strengths != 0)  # a graph may have fewer edges than that


def _votes(X: Matrix, landmarks: Array) -> Matrix:
    """Link each sample to the landmarks at the smallest angles from it."""
    columns = unit_rows(X[landmarks]).T.astype(np.float32)
    found = []
    for rows in row_blocks(X.shape[0], len(landmarks)):
        cosines = to_dense(unit_rows(X[rows]).astype(np.float32) @ columns)
        found.append(strongest_links(cosines, _VOTES, np.full(len(cosines), -1, np.intp)))
    nearest, strengths = map(np.vstack, zip(*found))
    return graph_from_rows(nearest, strengths != 0, len(landmarks))


def _leaves(points: Array) -> Array:
    from scipy.cluster.hierarchy import leaves_list, ward

    # A component may embed as one point. Its samples must tie exactly, or rounding orders them.
    return leaves_list(ward(points.round(9)))
