"""Sample orders that depend on the samples' contents alone."""

from typing import Any

import numpy as np

from ..core.arrays import Array, Matrix, is_sparse
from ..core.scaling import unit_rows
from ..core.views import Views
from .anchors.anchor_map import anchor_graph, nearest_anchors, place_anchors
from .anchors.rough_spectral import closeness, cluster_centres
from .graph.graphs import graph_from_rows
from .graph.neighbours import nearest_neighbours, strongest_links
from .graph.node_order import node_order
from .graph.spectral import degree_scales, spectral_embedding
from .kmeans import kmeans
from .linalg.distances import inner_products
from .linalg.eigen import top_eigenpairs

_NEIGHBOURS = 10
_EXACT_UP_TO = 3000  # samples that are all compared with each other
_LANDMARKS, _LANDMARKS_PER_CLUSTER = 1000, 10
_ANCHORS, _ANCHOR_LINKS, _SAMPLES_PER_ANCHOR = 500, 8, 60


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
    mean cosine neighbour graph. Many samples are embedded through anchors instead. Only some of
    them enter the tree, and the others follow the nearest, so that time and memory are linear in N.
    """
    n = views.n_samples
    if n < 3:
        return np.arange(n)
    if n <= _EXACT_UP_TO:
        return _leaves(_embedding(views, n_clusters))
    count = int(np.clip(_LANDMARKS_PER_CLUSTER * n_clusters, _LANDMARKS, _EXACT_UP_TO))
    landmarks = np.linspace(0, n - 1, count).astype(np.intp)
    embedding = (_embedding if views.precomputed else _anchor_embedding)(views, n_clusters)
    points = embedding[landmarks]
    places = nearest_neighbours(points[_leaves(points)], 1, embedding)[0][:, 0]
    # A tree of few noisy points can scatter a cluster, so k-means' groups stay in one piece.
    sample = embedding[:: max(n // (_SAMPLES_PER_ANCHOR * _ANCHORS), 1)]
    labels = kmeans(sample, n_clusters, np.random.default_rng(0), n_init=5)
    groups = closeness(embedding, cluster_centres(sample, labels)).argmax(axis=1)
    middles = np.bincount(groups, places) / np.maximum(np.bincount(groups), 1)
    return np.lexsort((places, groups, middles[groups]))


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


def _anchor_embedding(views: Views, n_clusters: int) -> Array:
    """Embed the samples by their nearest anchors, in each view and in all views together."""
    n, V, rng = views.n_samples, len(views), np.random.default_rng(0)
    m = int(np.clip(_LANDMARKS_PER_CLUSTER * n_clusters, _ANCHORS, _EXACT_UP_TO))
    count, equal = int(np.clip(m // (2 * n_clusters), 2, _ANCHOR_LINKS)), np.full(V, 1 / V)
    units = [unit_rows(X).astype(np.float32) for X in views]
    sample = np.linspace(0, n - 1, min(n, _SAMPLES_PER_ANCHOR * m)).astype(np.intp)
    anchors = place_anchors([U[sample] for U in units], equal, m, rng)
    mixes = [(equal, 2.0), *((mix, 1 / V) for mix in np.eye(V))]
    links: Matrix = sum(
        share * anchor_graph(*nearest_anchors(units, anchors, mix, count + 1), count, m)
        for mix, share in mixes
    )
    links = links.multiply(degree_scales(links.sum(axis=0))).tocsr()
    squares, vectors = top_eigenpairs((links.T @ links).toarray(), n_clusters)
    return unit_rows(links @ (vectors * degree_scales(squares * (squares > 1e-9))))


def _leaves(points: Array) -> Array:
    from scipy.cluster.hierarchy import leaves_list, ward

    # A component may embed as one point. Its samples must tie exactly, or rounding orders them.
    return leaves_list(ward(points.round(9)))
