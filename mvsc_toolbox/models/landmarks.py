"""Solve for the columns of a few samples only, and label all samples from them.

The steps treat the columns of Z alike, and tie them together only through sums over columns. So m
columns, with those sums scaled by N/m, evolve much as they would among all N.
"""

from typing import Any

import numpy as np

from ..core.arrays import Array, Matrix, to_dense, to_host
from ..core.scaling import unit_rows
from ..core.views import Views
from ..ops.anchors.anchor_map import AnchorMap
from ..ops.anchors.directions import fit_directions
from ..ops.graph.graphs import graph_from_rows
from ..ops.graph.neighbours import nearest_neighbours
from ..ops.graph.partitions import one_hot
from ..ops.graph.spectral import degree_scales
from ..ops.linalg.eigen import top_eigenpairs
from ..ops.linalg.factor import Factor, factor_view, factor_within
from ..ops.linalg.stacking import stacked

LARGEST_RETURNED = 2**27  # entries; with landmarks, a larger Z or E is not formed for clustering
_VOTERS, _VOTES = 10_000, 5  # samples that `predict` keeps, and those that it asks


def choose_landmarks(views: Views, count: int) -> Array:
    """Return the ascending positions of `count` samples that represent all."""
    return np.linspace(0, views.n_samples - 1, count).astype(np.intp)


def kept_rank(n_features: int, n_landmarks: int) -> int:
    """Return how many directions of a view are kept."""
    return n_features if n_features <= 2 * n_landmarks else n_landmarks


def leading_factors(views: Views, n_landmarks: int) -> list[Factor]:
    """Factor the views. Of a wide one, keep what its inner products with the landmarks show."""
    landmarks = views.cached(choose_landmarks, n_landmarks)
    return [
        factor_view(X, views.device)
        if kept_rank(X.shape[1], n_landmarks) == X.shape[1]
        else factor_within(X, to_dense(X @ X[landmarks].T), views.device)
        for X in views
    ]


def coarsened(laplacians: list[Matrix], views: Views, landmarks: Array) -> list[Matrix]:
    """Return the Laplacians between the landmarks, if each sample has its nearest one's column."""
    joined = stacked(views)
    nearest = nearest_neighbours(joined[landmarks], 1, joined)[0]
    nearest[landmarks, 0] = np.arange(len(landmarks))
    members = graph_from_rows(nearest, np.ones(nearest.shape), len(landmarks))
    return [members.T @ (L @ members) * (len(landmarks) / len(nearest)) for L in laplacians]


def landmark_embedding(links: Array, n_clusters: int) -> Array:
    """Embed all samples from their N x m links to the landmarks. `links` is overwritten."""
    links *= degree_scales(links.sum(axis=0)).astype(links.dtype)
    links *= degree_scales(links.sum(axis=1)).astype(links.dtype)[:, None]
    squares, vectors = top_eigenpairs((links.T @ links).astype(float), n_clusters)
    vectors = (vectors * degree_scales(squares)).astype(links.dtype)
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
