"""Anchors that all views share, and the N x m graphs that link samples to their nearest anchors."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ....core.arrays import Array, Matrix, is_sparse, to_dense
from ....core.validation import check_integer, check_matrix
from ....core.views import Views
from ....ops.anchors.anchor_map import anchor_graph, draw_samples, nearest_anchors, place_anchors
from ....ops.anchors.directions import Directions, fit_directions
from ....ops.graph.graphs import graph_from_rows, pkn_weights
from ....ops.graph.neighbours import nearest_neighbours
from ....ops.graph.partitions import per_view
from .starts import given_matrices

_SAMPLES_PER_ANCHOR = 100
_ANCHORS_PER_CLUSTER = 10

# Yields the samples' scores again and again. Each time, the best sample becomes an anchor.
ScoreRule = Callable[[Array], Iterator[Array]]


def given_anchors(anchors: Any, views: list[Matrix], name: str = "anchors") -> list[Array]:
    """Validate one m x d_v matrix per view."""
    m = check_matrix(per_view(anchors, name, len(views))[0], name).shape[0]
    return given_matrices(anchors, name, [(m, X.shape[1]) for X in views])


def centred_anchors(
    views: Views, c: int, n_anchors: int | None, anchors: Any, usual: int, rng: np.random.Generator
) -> tuple[list[Matrix], list[Matrix]]:
    """Return the views as directions from their means, and anchors among those directions.

    Unless given, the anchors are k-means centres of all views together: by default the `usual`
    number, or more for many clusters, but at most N/2.
    """
    maps, units = views.cached(_directions)
    if anchors is not None:
        anchors = [to.apply(H) for to, H in zip(maps, given_anchors(anchors, views))]
        check_integer(anchors[0].shape[0], "The number of anchors", c)
        return units, anchors
    n = views.n_samples
    if n_anchors is None:
        n_anchors = max(min(max(usual, _ANCHORS_PER_CLUSTER * c), n // 2), c)
    m = check_integer(n_anchors, "n_anchors", c, n)
    rows = draw_samples(n, _SAMPLES_PER_ANCHOR * m, rng)
    return units, place_anchors([U[rows] for U in units], np.ones(len(units)), m, rng)


def corrected_graphs(
    views: Views,
    c: int,
    n_anchors: int | None,
    anchors: Any,
    n_neighbours: int | None,
    usual: int,
    rng: np.random.Generator,
) -> tuple[list[Matrix], list[Matrix]]:
    """Return the `centred_anchors` and each view's graph. A blank sample has no edge in it."""
    units, found = centred_anchors(views, c, n_anchors, anchors, usual, rng)
    k = min(15, 3 * found[0].shape[0] // (2 * c))
    k = k if n_neighbours is None else check_integer(n_neighbours, "n_neighbours")
    graphs = [_corrected_graph(U, H, k) for U, H in zip(units, found)]
    if anchors is None and any(map(is_sparse, units)):
        # In text, many centres stay with a single document, and each would be cut off as a cluster.
        degrees = np.sum([B.sum(axis=0) for B in graphs], axis=0)
        used = np.flatnonzero(degrees >= degrees.mean() / 2)
        if max(c, k) < len(used) < len(degrees):
            found = [H[used] for H in found]
            graphs = [_corrected_graph(U, H, k) for U, H in zip(units, found)]
    return found, graphs


def released_graphs(views: list[Matrix], anchors: list[Matrix], k: int) -> list[Matrix]:
    """Return each view's graph as the released code builds it, with `k` anchors per sample."""
    m = anchors[0].shape[0]
    if m <= k:
        raise ValueError(
            f"The released code needs more anchors than neighbours, but there are {m} and {k}. "
            "Use more anchors or fewer neighbours."
        )
    nearest = (nearest_neighbours(H, k + 1, X) for X, H in zip(views, anchors))
    return [graph_from_rows(at, pkn_weights(squared, original=True), m) for at, squared in nearest]


def demo_graphs(
    views: Views, rule: ScoreRule, n_anchors: int | None, anchors: Any, n_neighbours: int | None
) -> tuple[list[Matrix], list[Matrix]]:
    """Return the anchors and graphs of the demos, which divide each view by its largest entry."""
    n, peaks = views.n_samples, [X.max() or 1.0 for X in views]
    scaled = [to_dense(X) / peak for X, peak in zip(views, peaks)]
    if anchors is None:
        m = check_integer(n // 2 if n_anchors is None else n_anchors, "n_anchors", 1, n)
        rows = best_scored(rule(np.hstack(scaled)), m)
        anchors = [X[rows] for X in scaled]
    else:
        anchors = [H / peak for H, peak in zip(given_anchors(anchors, views), peaks)]
    k = 10 if n_neighbours is None else check_integer(n_neighbours, "n_neighbours")
    return anchors, released_graphs(scaled, anchors, k)


def best_scored(scores: Iterator[Array], m: int) -> Array:
    """Return the positions of the best samples in the first `m` of a rule's scores, sorted."""
    return np.sort([next(scores).argmax() for _ in range(m)])


def _corrected_graph(units: Matrix, anchors: Matrix, k: int) -> Matrix:
    nearest, squared, present = nearest_anchors([units], [anchors], np.ones(1), k + 1)
    # A sample is part of its nearest centre. With many features that link would outweigh all its
    # others, so it counts only as much as the second nearest.
    if squared.shape[1] > 3:
        squared[:, 0] = squared[:, 1]
    return anchor_graph(nearest, squared, present, k, anchors.shape[0])


def _directions(views: Views) -> tuple[list[Directions], list[Matrix]]:
    maps = [fit_directions(X, standardised=False) for X in views]
    return maps, [to.apply(X) for to, X in zip(maps, views)]
