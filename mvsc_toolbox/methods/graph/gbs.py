"""GBS: Wang, Yang, Liu and Fujita, "A study of graph-based system for multi-view clustering"."""

from typing import Any

import numpy as np

from ...core.arrays import Matrix, to_dense
from ...core.loop import Passes
from ...core.memory import check_memory
from ...core.registry import get_method, register
from ...core.scaling import unit_rows
from ...core.solution import Solution
from ...core.validation import check_choice, check_number, check_per_item
from ...core.views import Views
from ...ops.graph.distinct import on_distinct_samples
from ...ops.graph.edges import Edges
from ...ops.graph.graphs import graph_from_rows
from ...ops.graph.neighbours import nearest_neighbours, row_blocks
from ...ops.graph.view_graphs import directed_graphs, neighbour_count, released_pkn, standardized_if
from ...ops.linalg.distances import gaussian_kernel, squared_distances
from ._fusion import fuse_graphs

GRAPHS = ("complete", "knn")
METRICS = ("binary", "cosine", "gaussian", "pkn")


@register("gbs", "GBS", sparse=True, precomputed=True)
@on_distinct_samples()
def gbs(
    views: Views,
    n_clusters: int,
    *,
    lam: float = 1.0,
    n_neighbours: int | None = None,
    graph: str = "knn",
    metric: str = "pkn",
    norm_data: bool | None = None,
    max_iter: int = 200,
    spectra: bool = False,
    sigma: Any = None,
    variant: str = "corrected",
) -> Solution:
    """Fuse fixed view graphs, with learned weights, into a graph whose components are the clusters.

    Parameters
    ----------
    lam : float
        The first weight of the rank penalty, which then adapts.
    n_neighbours : int, optional
        By default 15 for "pkn" and 5 for the other metrics, or fewer if the clusters are small.
    graph : {"knn", "complete"}
        Link nearest neighbours, or all pairs ("cosine" and "gaussian" only).
    metric : {"pkn", "binary", "cosine", "gaussian"}
        The weight of a link. "pkn" is that of probabilistic neighbours.
    norm_data : bool, optional
        Standardise each sample over its features. By default only the original variant does.
    max_iter : int
        The cap on passes.
    spectra : bool
        Also return `evs`, the Laplacian's whole spectrum in each pass, at a cost of O(N³) each.
    sigma : float or one per view, optional
        The width of the "gaussian" metric. By default the mean distance between samples.
    """
    original, n = variant == "original", views.n_samples
    check_choice(metric, "metric", METRICS)
    if check_choice(graph, "graph", GRAPHS) == "complete":
        if metric not in ("cosine", "gaussian"):
            raise ValueError(f"A complete graph cannot use {metric!r}. Use 'cosine' or 'gaussian'.")
        check_memory(get_method("gbs"), n, len(views), 8 * n**2 * (8 * len(views) + 14))
    if views.precomputed and metric != "pkn":
        raise ValueError(f"metric={metric!r} is for features. Omit it for affinities.")
    count = neighbour_count(n_neighbours, 15 if metric == "pkn" else 5, n, n_clusters, original)
    passes = Passes("gbs", max_iter)
    views = standardized_if(views, original if norm_data is None else norm_data)
    if metric == "pkn" and original and not views.precomputed:
        graphs = views.cached(_released_graphs, count)
    elif metric == "pkn":
        graphs = views.cached(directed_graphs, count, original)
    else:
        widths: tuple[float | None, ...] = (None,) * len(views)
        if sigma is not None:
            given = check_per_item(sigma, "sigma", len(views))
            widths = tuple(check_number(width, "sigma", above=True) for width in given)
        graphs = views.cached(_similarity_graphs, metric, count if graph == "knn" else None, widths)
    edges = Edges(graphs)
    S = np.array([edges.vector(S_v) for S_v in graphs])
    if not original and metric != "pkn":  # put the views on the scale of U, whose rows sum to 1
        S = np.maximum(S, 0)
        S /= np.array([np.bincount(edges.rows, row, n) for row in S]).clip(1e-300)[:, edges.rows]
    return fuse_graphs(
        edges,
        S,
        n_clusters,
        passes,
        lam=lam,
        n_neighbours=count,
        original=original,
        spectra=spectra,
    )


def _released_graphs(views: Views, count: int) -> list[Matrix]:
    return [released_pkn(X, count, zero_diagonal=True) for X in views]


def _similarity_graphs(
    views: Views, metric: str, count: int | None, widths: tuple[float | None, ...]
) -> list[Matrix]:
    return [_similarity_graph(X, metric, count, width) for X, width in zip(views, widths)]


def _similarity_graph(X: Matrix, metric: str, count: int | None, width: float | None) -> Matrix:
    """Weigh the links to the `count` nearest samples, or to all, and keep the larger direction."""
    n = X.shape[0]
    if count is None:
        indices = np.broadcast_to(np.arange(n), (n, n))
    else:
        indices = nearest_neighbours(X, count + 1, X)[0]
    weights, total = np.ones(indices.shape), 0.0
    if metric != "binary":
        X = unit_rows(X) if metric == "cosine" else X
        for rows in row_blocks(n, n):
            if metric == "cosine":
                block = to_dense(X[rows] @ X.T)
            else:
                block = squared_distances(X[rows], X)
                total += np.sqrt(block).sum()
            weights[rows] = np.take_along_axis(block, indices[rows], axis=1)
    if metric == "gaussian":
        weights = gaussian_kernel(weights, width or total / n**2 or 1.0)
    S = graph_from_rows(indices, weights * (indices != np.arange(n)[:, None]))
    return S.maximum(S.T).tocsr()
