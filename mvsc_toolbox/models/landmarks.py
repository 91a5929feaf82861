"""Solve for the columns of a few samples only, and label all samples from them.

The steps treat the columns of Z alike, and tie them together only through sums over columns. So m
columns, with those sums scaled by N/m, evolve much as they would among all N.
"""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np

from ..core.arrays import Array, Matrix, namespace, to_dense, to_host
from ..core.scaling import unit_rows
from ..core.views import Views
from ..ops.anchors.anchor_map import AnchorMap
from ..ops.anchors.directions import fit_directions
from ..ops.graph.graphs import graph_from_rows
from ..ops.graph.neighbours import nearest_neighbours, row_blocks
from ..ops.graph.partitions import one_hot
from ..ops.graph.spectral import degree_scales
from ..ops.linalg.eigen import top_eigenpairs
from ..ops.linalg.factor import Factor, factor_view, factor_within
from ..ops.linalg.stacking import stacked
from ..ops.ordering import neighbour_order

LARGEST_RETURNED = 2**27  # entries; with landmarks, a larger Z or E is not formed for clustering
_UNKNOWN_CLUSTERS, _CANDIDATES, _FEWEST_LINKS = 10, 500, 4
_VOTERS, _VOTES = 10_000, 5  # samples that `predict` keeps, and those that it asks


def choose_landmarks(views: Views, count: int, n_clusters: int | None) -> Array:
    """Return the ascending positions of `count` typical samples, spread as the data is.

    Similar samples are put side by side, and that row is cut into equal parts. Each part gives the
    sample that is nearest to its mean direction.
    """
    n, chain = views.n_samples, neighbour_order(views, n_clusters or _UNKNOWN_CLUSTERS)
    starts = np.linspace(0, n, count + 1).astype(np.intp)
    landmarks = []
    for start, stop in pairwise(starts):
        part = chain[start : stop : 1 + (stop - start) // _CANDIDATES]
        units = (unit_rows(X[part]) for X in views)
        landmarks.append(part[np.round(sum(U @ U.sum(axis=0) for U in units), 9).argmax()])
    return np.sort(landmarks)


def kept_rank(n_features: int, n_landmarks: int) -> int:
    """Return how many directions of a view are kept."""
    return n_features if n_features <= 2 * n_landmarks else n_landmarks


def leading_factors(views: Views, landmarks: tuple[int, ...]) -> list[Factor]:
    """Factor the views. Of a wide one, keep what its inner products with the landmarks show."""
    return [
        factor_view(X, views.device)
        if kept_rank(X.shape[1], len(landmarks)) == X.shape[1]
        else factor_within(X, to_dense(X @ X[list(landmarks)].T), views.device)
        for X in views
    ]


def coarsened(laplacians: list[Matrix], views: Views, landmarks: Array) -> list[Matrix]:
    """Return the Laplacians between the landmarks, if each sample has its nearest one's column."""
    joined = stacked(views)
    nearest = nearest_neighbours(joined[landmarks], 1, joined)[0]
    nearest[landmarks, 0] = np.arange(len(landmarks))
    members = graph_from_rows(nearest, np.ones(nearest.shape), len(landmarks))
    return [members.T @ (L @ members) * (len(landmarks) / len(nearest)) for L in laplacians]


def landmark_embedding(slices: Iterable[Array], landmarks: Array, n_clusters: int) -> Array:
    """Embed all samples by the singular vectors of their links to the landmarks.

    With few columns, the many small entries of Σ|Z_v| are noise that does not average out. So a
    link counts more where the views agree on a positive coefficient, and each sample keeps only as
    many links as a cluster has landmarks.
    """
    links = total = None
    for Z in slices:
        Z, xp = Z.astype("float32"), namespace(Z)
        total = Z.copy() if total is None else xp.add(total, Z, out=total)
        links = abs(Z) if links is None else xp.add(links, xp.abs(Z, out=Z), out=links)
    assert links is not None and total is not None
    total *= 2
    links += xp.maximum(total, 0, out=total)
    del total, Z

    rows, m = xp.asarray(landmarks), len(landmarks)
    links[rows] = (links[rows] + links[rows].T) / 2
    links[rows, xp.arange(m)] *= 0 if m >= 2 * n_clusters else 1  # a landmark's link to itself
    weakest = m - min(max(m // n_clusters, _FEWEST_LINKS), m)
    for block in (links[part] for part in row_blocks(len(links), m)):
        block *= block >= xp.partition(block, weakest, axis=1)[:, weakest, None]

    links *= degree_scales(links.sum(axis=0, dtype=float)).astype(links.dtype)
    links *= degree_scales(links.sum(axis=1)).astype(links.dtype)[:, None]
    squares, vectors = top_eigenpairs((links.T @ links).astype(float), n_clusters)
    vectors = (vectors * degree_scales(squares * (squares > 1e-6))).astype(links.dtype)
    return unit_rows(to_host(links @ vectors).astype(float))


def neighbour_model(views: Views, labels: Array) -> dict[str, Any]:
    """Return what `predict` needs: a new sample gets the votes of its nearest fitted ones."""
    voters = np.linspace(0, views.n_samples - 1, min(views.n_samples, _VOTERS)).astype(np.intp)
    samples, k, V = [X[voters] for X in views], int(labels.max()) + 1, len(views)
    directions = [fit_directions(X, standardised=False) for X in samples]
    units = [scaling.apply(X) for scaling, X in zip(directions, samples)]
    votes, weights = [one_hot(labels[voters], k)], np.full((1, V), 1 / V)
    fitted = AnchorMap(directions, units, weights, _VOTES, votes, np.eye(k))
    return fitted.to_model() | {"reader": "anchor_tensor"}
