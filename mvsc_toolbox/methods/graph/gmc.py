"""GMC: Wang, Yang and Liu, "GMC: Graph-based multi-view clustering"."""

import numpy as np

from ...core.arrays import Array
from ...core.loop import Passes
from ...core.registry import register
from ...core.solution import Solution
from ...core.views import Views
from ...ops.graph.distinct import on_distinct_samples
from ...ops.graph.edges import Edges
from ...ops.graph.graphs import graph_from_rows, pkn_weights
from ...ops.graph.neighbours import ranked_neighbours
from ...ops.graph.view_graphs import (
    directed_graphs,
    neighbour_count,
    standardized_if,
)
from ._fusion import Relearn, fuse_graphs


@register("gmc", "GMC", sparse=True, precomputed=True)
@on_distinct_samples()
def gmc(
    views: Views,
    n_clusters: int,
    *,
    lam: float = 1.0,
    n_neighbours: int | None = None,
    norm_data: bool | None = None,
    max_iter: int | None = None,
    spectra: bool = False,
    variant: str = "corrected",
) -> Solution:
    """Learn the view graphs together with a unified graph whose components are the clusters.

    Parameters
    ----------
    lam : float
        The first weight of the rank penalty, which then adapts.
    n_neighbours : int, optional
        By default 15, or fewer if the clusters are small.
    norm_data : bool, optional
        Standardise each sample over its features. By default only the original variant does.
    max_iter : int, optional
        The cap on passes: 200, or 20 in the original variant.
    spectra : bool
        Also return `evs`, the Laplacian's whole spectrum in each pass, at a cost of O(N³) each.
    """
    original = variant == "original"
    count = neighbour_count(n_neighbours, 15, views.n_samples, n_clusters, original)
    passes = Passes("gmc", (20 if original else 200) if max_iter is None else max_iter)
    views = standardized_if(views, original if norm_data is None else norm_data)
    steps = _released_steps if original and not views.precomputed else _corrected_steps
    edges, S, relearn = views.cached(steps, count)
    solution = fuse_graphs(
        edges,
        S,
        n_clusters,
        passes,
        lam=lam,
        n_neighbours=count,
        original=original,
        spectra=spectra,
        relearn=relearn,
    )
    solution.variables["S_initial"] = [edges.graph(row) for row in S]
    solution.sample_axes["S_initial"] = (0, 1)
    return solution


def _corrected_steps(views: Views, count: int) -> tuple[Edges, Array, Relearn]:
    """Return the first view graphs, and the step that draws them towards U.

    With each row's distances in units of its ridge weight, the exact step is a projection that
    does not depend on the scale of the features.
    """
    graphs = views.cached(directed_graphs, count, False)
    edges = Edges(graphs)
    S = np.array([edges.vector(graph) for graph in graphs])

    def relearn(U: Array, w: Array) -> Array:
        shares = w / (2 * w.sum())  # below 1, so that S and U cannot sharpen each other forever
        return np.array([edges.project(S_v + w_v * U, S_v > 0) for S_v, w_v in zip(S, shares)])

    return edges, S, relearn


def _released_steps(views: Views, count: int) -> tuple[Edges, Array, Relearn]:
    """The same as released: the closed form is clipped, and its rows are not rescaled."""
    found = [ranked_neighbours(X, count + 1, zero_diagonal=True) for X in views]
    edges = Edges([graph_from_rows(indices, np.ones(indices.shape)) for indices, _ in found])
    slots = [edges.positions(np.arange(edges.n)[:, None], indices) for indices, _ in found]

    def relearn(U: Array, w: Array) -> Array:
        S = np.zeros((len(views), len(U)))
        for S_v, w_v, at, (_, squared) in zip(S, w, slots, found):
            S_v[at] = pkn_weights(squared - 2 * w_v * U[at], original=True)
        return S

    return edges, relearn(np.zeros(len(edges.rows)), np.zeros(len(views))), relearn
