"""UOMvSC: Tang et al., "Unified one-step multi-view spectral clustering"."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..._ext.graph_rows import ascend_labels
from ...core.arrays import Array, Matrix, is_sparse, to_dense
from ...core.loop import Passes
from ...core.registry import register
from ...core.scaling import unit_rows
from ...core.solution import Solution
from ...core.validation import check_number
from ...core.views import Views
from ...ops.graph.distinct import on_distinct_samples
from ...ops.graph.graphs import EPS, symmetrized
from ...ops.graph.partitions import (
    check_start,
    check_start_labels,
    covering_argmax,
    one_hot,
    scaled_indicator,
)
from ...ops.graph.spectral import normalized_affinity
from ...ops.graph.view_graphs import cluster_eigenvectors, directed_graphs, neighbour_count
from ...ops.kmeans import kmeans
from ...ops.linalg.eigen import polar
from ...ops.linalg.stacking import stacked


@register(
    "uomvsc",
    "UOMvSC",
    sparse=True,
    precomputed=True,
    data_copies=2,
    sample_params={"H0": (0,), "y0": (0,)},
)
@on_distinct_samples("H0", "y0")
def uomvsc(
    views: Views,
    n_clusters: int,
    *,
    lam: float = 0.5,
    n_neighbours: int | None = None,
    H0: Any = None,
    y0: Any = None,
    max_iter: int | None = None,
    tol: float = 1e-6,
    rng: np.random.Generator,
    variant: str = "corrected",
) -> Solution:
    """Weigh the graphs of the views and of their embeddings while finding discrete labels.

    Parameters
    ----------
    lam : float
        From 0 to 1: the share of the embeddings' graphs.
    n_neighbours : int, optional
        By default 15, or fewer if the clusters are small.
    H0 : N x c array, optional
        The starting embedding; by default a spectral one.
    y0 : N labels, optional
        The starting partition; by default k-means on `H0`.
    max_iter : int, optional
        The cap on passes: 200, or 30 in the original variant.
    tol : float
        Stop when the objective changes by less than this share.
    """
    original = variant == "original"
    count = neighbour_count(n_neighbours, 15, views.n_samples, n_clusters, original)
    A_x, A_h = views.cached(graph_pairs, n_clusters, count, original)
    first_labels = partial(kmeans, n_clusters=n_clusters, rng=rng)
    return unify(A_x, A_h, n_clusters, lam, H0, y0, first_labels, original, max_iter, tol)


def graph_pairs(
    views: Views, n_clusters: int, count: int, original: bool
) -> tuple[list[Matrix], list[Matrix]]:
    """Return the normalised graphs of each view and of all together, then of their embeddings."""
    if views.precomputed:
        graphs = views.cached(directed_graphs, count, original)
        graphs = [*graphs, sum(graphs)]
    else:
        scaled = [_unit_range(X) for X in views] if original else list(views)
        joined = stacked(Views(scaled[::-1]))
        graphs = directed_graphs(Views([*scaled, joined]), count, original)
    A_x = [_normalized(graph, original) for graph in graphs]
    embeddings = Views(unit_rows(cluster_eigenvectors(A, n_clusters, original)) for A in A_x)
    return A_x, [_normalized(S, original) for S in directed_graphs(embeddings, count, original)]


def unify(
    A_x: list[Matrix],
    A_h: list[Matrix],
    n_clusters: int,
    lam: float,
    H0: Any,
    y0: Any,
    first_labels: Callable[[Array], Array],
    original: bool,
    max_iter: int | None = None,
    tol: float = 1e-6,
) -> Solution:
    """Maximise tr(HᵀAF) over the graphs' weights, orthonormal H and the scaled indicator F.

    Without `y0`, the k-means `first_labels` makes the start.
    """
    lam, tol = check_number(lam, "lam", high=1), check_number(tol, "tol")
    passes = Passes("uomvsc", (30 if original else 200) if max_iter is None else max_iter)
    n, c, graphs = A_x[0].shape[0], n_clusters, A_x + A_h
    shares = np.repeat([1 - lam, lam], len(A_x))
    if H0 is not None:
        H = check_start(H0, "H0", (n, c))
    else:
        H = cluster_eigenvectors(symmetrized((1 - lam) * A_x[-1] + lam * A_h[-1]), c, original)
    labels = check_start_labels(first_labels(unit_rows(H)) if y0 is None else y0, "y0", n, c)
    labels = covering_argmax(one_hot(labels, c))
    F = scaled_indicator(labels, c)
    if not original:  # pair the eigenvectors with the clusters, whatever their signs and order
        H = H @ polar(H.T @ F)

    previous = np.inf
    for t in passes:
        products = np.array([A @ F for A in graphs])
        weights = np.tensordot(products, H, 2).reshape(2, -1)
        weights = (weights if original else np.maximum(weights, 0)) + EPS
        weights /= np.linalg.norm(weights, axis=1, keepdims=True)
        mix = shares * weights.ravel()
        H = polar(np.tensordot(mix, products, 1))
        G = np.tensordot(mix, [A @ H for A in graphs], 1)
        if original:
            labels = _move_at_once(G, one_hot(labels, c))
        else:
            ascend_labels(np.ascontiguousarray(G), labels)
        F = scaled_indicator(labels, c)
        objective = float(np.vdot(G, F))
        settled = abs(objective - previous) < tol * abs(previous) or objective == previous
        passes.record(t >= 3 and settled, objective=objective)
        previous = objective

    A = sum(weight * graph for weight, graph in zip(mix, graphs))
    variables = {"F": F, "alpha": weights[0], "beta": weights[1]}
    return Solution(A, H, labels, passes, variables, {"F": (0,)})


def _move_at_once(G: Array, Y: Array) -> Array:
    """Give every sample its best cluster as if no other moved, which need not be an ascent."""
    sums, sizes = (G * Y).sum(axis=0), Y.sum(axis=0) + EPS
    joined = (sums + G * (1 - Y)) / np.sqrt(sizes + 1 - Y)
    return (joined - (sums - G * Y) / np.sqrt(sizes - Y)).argmax(axis=1)


def _unit_range(X: Matrix) -> Matrix:
    """Scale each feature to a range of 1. A sparse view keeps its offsets, as distances allow."""
    low = to_dense(X.min(axis=0))
    span = to_dense(X.max(axis=0)) - low
    span[span == 0] = 1
    return X.multiply(1 / span).tocsr() if is_sparse(X) else (X - low) / span


def _normalized(graph: Matrix, original: bool) -> Matrix:
    """Return I − L for the normalised Laplacian. As released, an isolated sample has a loop."""
    from scipy.sparse import diags_array

    A = normalized_affinity(symmetrized(graph))
    return A + diags_array(1.0 * (A.sum(axis=0) == 0)) if original else A
