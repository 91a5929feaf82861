"""Fuse view graphs into one with c components: the loop that GBS and GMC share."""

from collections.abc import Callable

import numpy as np

from ...core.arrays import Array, Matrix
from ...core.loop import Passes
from ...core.solution import Solution
from ...core.validation import check_choice, check_number
from ...ops.graph.edges import Edges
from ...ops.graph.graphs import EPS, laplacian, symmetrized
from ...ops.graph.rank_search import RankSearch

# Maps the unified graph U and the view weights to new view graphs, as vectors on the edges.
Relearn = Callable[[Array, Array], Array]


def fuse_graphs(
    edges: Edges,
    S: Array,
    n_clusters: int,
    passes: Passes,
    *,
    lam: float,
    n_neighbours: int,
    original: bool,
    spectra: bool,
    relearn: Relearn | None = None,
) -> Solution:
    """Minimise Σ w_v‖U − S_v‖² + λ·tr(FᵀL_U F) over graphs U with rows on the simplex.

    `S` holds one row of values on the `edges` per view. Without `relearn` they stay fixed.
    """
    lam = check_number(lam, "lam", above=True)
    check_choice(spectra, "spectra", (False, True))
    n, n_views = edges.n, len(S)
    U = S.mean(axis=0)
    totals = np.bincount(edges.rows, U, n)
    U /= np.where(totals != 0, totals, EPS)[edges.rows]
    graph = links = symmetrized(edges.graph(U))
    if relearn is None and original:
        U = edges.vector(graph)
    tolerance = 1e-10 if original else None
    search = RankSearch(graph, n_clusters, lam, tolerance=tolerance, n_neighbours=n_neighbours)
    # A sample without neighbours in a view is left out of that view's mean and weight.
    linked: Array = np.array([np.bincount(edges.rows, row, n) > 0 for row in S]) | original
    coverage = linked.mean(axis=1).clip(1 / n)
    present = linked[:, edges.rows] | (linked.sum(axis=1, keepdims=True) == 0)
    w = np.full(n_views, 1 / n_views)
    evs = [_spectrum(graph)] if spectra else []

    for _ in passes:
        if relearn is not None:
            S = relearn(U, w)
        gaps = np.linalg.norm((U - S) * present, axis=1) / np.sqrt(coverage)
        w = 0.5 / np.where(gaps > 0, gaps, np.sqrt(EPS))
        if original:  # the weights only rescale λ
            target, scale = S.mean(axis=0), (1 / w).sum() / (2 * n_views**2)
        else:  # d²(F) is about 2c/N across clusters, and a link weighs about 1/n_neighbours
            w /= w.sum()
            target = w @ S / np.maximum(w @ present, EPS)
            scale = n / (4 * n_clusters * n_neighbours)
        lam = search.strength if search.reachable else 0.0
        penalty = lam * scale * edges.squared_distances(search.F)
        U = edges.project(target - penalty, S.max(axis=0) > 0)
        graph = symmetrized(edges.graph(U))
        if spectra:
            evs.append(_spectrum(graph))
        passes.record(
            search.update(graph) or not search.reachable, lam=lam, disagreement=gaps.sum()
        )

    variables = {"U": edges.graph(U), "S": [edges.graph(row) for row in S], "w": w}
    return Solution(
        affinity=graph,
        embedding=search.F[:, :n_clusters],
        labels=search.labels(graph, links),
        passes=passes,
        variables=variables | {"lam": search.strength} | ({"evs": np.array(evs).T} if evs else {}),
        sample_axes={"U": (0, 1), "S": (0, 1)},
    )


def _spectrum(graph: Matrix) -> Array:
    return np.linalg.eigvalsh(laplacian(graph).toarray())
