"""MCGC: Zhan, Nie, Wang and Yang, "Multiview consensus graph clustering"."""

from collections.abc import Callable

import numpy as np

from ..._ext.graph_rows import project_rows
from ...core.arrays import Array, Matrix, is_sparse
from ...core.loop import Passes
from ...core.registry import register
from ...core.solution import Solution
from ...core.validation import check_choice, check_number
from ...core.views import Views
from ...ops.graph.distinct import on_distinct_samples
from ...ops.graph.edges import Edges
from ...ops.graph.graphs import graph_from_rows, pkn_weights, symmetrized
from ...ops.graph.neighbours import ranked_neighbours, row_blocks
from ...ops.graph.rank_search import RankSearch
from ...ops.graph.spectral import normalized_affinity
from ...ops.graph.view_graphs import (
    cluster_eigenvectors,
    directed_graphs,
    neighbour_count,
)
from ...ops.linalg.block_krylov import leading_eigenpairs

_VIEW_STEPS, _CONSENSUS_STEPS = 30, 50


@register("mcgc", "MCGC", dense_arrays=(0, 13), sparse=True, precomputed=True)
@on_distinct_samples()
def mcgc(
    views: Views,
    n_clusters: int,
    *,
    beta: float = 0.6,
    n_neighbours: int | None = None,
    islocal: bool = True,
    numiter: int = 5,
    variant: str = "corrected",
) -> Solution:
    """Learn a consensus graph with c components that agrees with every view's embedding.

    Parameters
    ----------
    beta : float
        The weight of the agreement between the embeddings and the consensus graph.
    n_neighbours : int, optional
        By default 15, or fewer if the clusters are small.
    islocal : bool
        Whether the graph learned for each view links neighbours only.
    numiter : int
        The number of rounds.
    """
    from scipy.sparse import csr_array

    original, n, c = variant == "original", views.n_samples, n_clusters
    beta = check_number(beta, "beta", above=True)
    islocal = bool(check_choice(islocal, "islocal", (False, True)))
    count = neighbour_count(n_neighbours, 15, n, c, original)
    passes = Passes("mcgc", numiter, warn=False)
    if original and views.precomputed:
        W = [symmetrized(csr_array(graph)) for graph in views]
    else:
        W = views.cached(_view_graphs, c, count, islocal, original)

    U = [_first_embedding(W_v, c, original) for W_v in W]
    stacked = np.sqrt(beta) * np.hstack(U)
    # The sum of the U_vU_vᵀ has negative entries, so the corrected start projects it first.
    S = stacked @ stacked.T if original else symmetrized(_project_all(stacked[:, :0], 0, stacked))
    search = RankSearch(S, c, 1.0, tolerance=1e-10 if original else None, n_neighbours=count)
    start, inner = _objective(S, U, beta), []
    for _ in passes:
        U = _embeddings(W, beta * S, U, 1e-11 if original else 1e-6)
        stacked = np.sqrt(beta) * np.hstack(U)
        S, steps, found = _split(search, _CONSENSUS_STEPS, _project_all, stacked)
        inner.append(steps)
        passes.record(objective=_objective(S, U, beta), gamma=search.strength)
    passes.converged = found
    return Solution(
        affinity=S,
        embedding=search.F[:, :c],
        labels=search.labels(S, sum(W)),
        passes=passes,
        variables={"W": W, "U": U, "inner_passes": np.array(inner), "first_objective": start},
        sample_axes={"W": (0, 1), "U": (0,)},
    )


def released_view_graph(X: Matrix, n_clusters: int, count: int, islocal: bool) -> Matrix:
    """Return the graph with c components that the released code learns for one view."""
    indices, squared = ranked_neighbours(X, count + 1)
    start = graph_from_rows(indices, pkn_weights(squared, original=True))
    allowed = graph_from_rows(indices[:, :count], np.ones(indices[:, :count].shape))
    return _learn_graph(start, allowed, n_clusters, count, islocal, 1e-11)


def _view_graphs(views: Views, c: int, count: int, islocal: bool, original: bool) -> list[Matrix]:
    if original:
        return [released_view_graph(X, c, count, islocal) for X in views]
    graphs = views.cached(directed_graphs, count, False)
    return [_learn_graph(graph, graph, c, count, islocal, None) for graph in graphs]


def _learn_graph(
    start: Matrix, allowed: Matrix, c: int, count: int, islocal: bool, tolerance: float | None
) -> Matrix:
    search = RankSearch(symmetrized(start), c, 1.0, tolerance=tolerance, n_neighbours=count)
    if not islocal:
        return _split(search, _VIEW_STEPS, _project_all, np.empty((start.shape[0], 0)))[0]
    edges, steps = Edges([allowed]), _VIEW_STEPS if search.reachable else 1
    return _split(search, steps, _project_local, edges, edges.vector(allowed) > 0)[0]


def _first_embedding(W: Matrix, c: int, original: bool) -> Array:
    """Return W's leading eigenvectors, or if they miss many samples, its normalised form's.

    A long, thin component can hold several of W's own, each on a short stretch.
    """
    U = cluster_eigenvectors(W, c, original)
    missed = ~U.any(axis=1)
    if original or 2 * c * missed.sum() < len(U):
        return U
    return cluster_eigenvectors(normalized_affinity(W), c, original)


def _embeddings(
    W: list[Matrix], consensus: Matrix, U: list[Array], tolerance: float
) -> list[Array]:
    """Return the leading eigenvectors of each W_v + `consensus`, starting from the last ones."""
    n, c = U[0].shape
    consensus = (
        consensus.toarray() if is_sparse(consensus) and consensus.nnz > 0.25 * n**2 else consensus
    )

    def update(W_v: Matrix, U_v: Array) -> Array:
        return leading_eigenpairs(
            lambda X: W_v @ X + consensus @ X, n, c, U_v, tolerance=tolerance
        )[1]

    return list(map(update, W, U))


def _split(
    search: RankSearch, max_steps: int, project: Callable[..., Matrix], *arguments: object
) -> tuple[Matrix, int, bool]:
    """Project until the graph has c components: (the graph, the steps, whether they sufficed)."""
    for step in range(1, max_steps + 1):
        graph = symmetrized(project(search.F, search.strength, *arguments))
        if search.update(graph):
            return graph, step, True
    return graph, max_steps, False


def _project_local(F: Array, gamma: float, edges: Edges, allowed: Array) -> Matrix:
    """Project each row of −(γ/2)·d²(F) on the simplex over the sample's neighbours."""
    return edges.graph(edges.project(-gamma / 2 * edges.squared_distances(F), allowed))


def _project_all(F: Array, gamma: float, U: Array) -> Matrix:
    """Project each row of UUᵀ − (γ/2)·d²(F) on the simplex, which ignores a row's constant."""
    from scipy.sparse import csr_array, vstack

    n = len(F)
    left = np.column_stack([U, gamma * F, np.full(n, -gamma / 2)])
    right = np.column_stack([U, F, (F**2).sum(axis=1)])
    blocks = []
    for rows in row_blocks(n, n):
        block = left[rows] @ right.T
        project_rows(np.arange(len(block) + 1, dtype=np.intp) * n, block.ravel())
        blocks.append(csr_array(block))
    return vstack(blocks, format="csr")


def _objective(S: Matrix, U: list[Array], beta: float) -> float:
    """Return Σ tr(U_vᵀ L U_v) + ‖S − βU_vU_vᵀ‖, which the released code monitors."""
    degrees, square, total = S.sum(axis=0), (S * S).sum(), 0.0
    for U_v in U:
        inner = np.vdot(U_v, S @ U_v)
        gap = square - 2 * beta * inner + beta**2 * U_v.shape[1]
        total += degrees @ (U_v**2).sum(axis=1) - inner + np.sqrt(max(gap, 0))
    return total
