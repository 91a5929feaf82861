"""The constrained Laplacian rank solver of SwMC, under its MATLAB name."""

import warnings
from typing import Any

import numpy as np

from ..core.arrays import Array, Matrix
from ..core.threads import one_pool
from ..core.validation import check_integer, check_matrix, check_number, check_views
from ..ops.graph.edges import Edges
from ..ops.graph.graphs import components, laplacian, symmetrized
from ..ops.graph.rank_search import RankSearch
from ..ops.linalg.eigen import bottom_eigenpairs
from .conventions import dense_matrix, optional
from .copies import check_copy

_MAX_PASSES = {"SwMC": 50, "LTBPL": 30}


def CLR(
    alpha: Any, A: Any, c: Any, lam: Any, S0: Any = None, *, copy: str | None = None
) -> tuple[Array, Array]:
    """Learn the graph with `c` components that is nearest to a weighted mean of graphs.

    It minimises Σ α_v‖S − A_v‖² + 2λ·tr(FᵀL_S F), with the rows of S on the simplex. This is not
    the single-graph ``CLR(A0, c, ...)``.

    Parameters
    ----------
    alpha : V weights
    A : cell of V graphs, N x N
    c : int
    lam : float
        The first λ. It is doubled or halved until there are `c` components.
    S0 : N x N graph, optional
        Gives the first F. By default Σ α_v A_v.
    copy : {"SwMC", "LTBPL"}
        LTBPL's copy, whose second argument is called ``A00``, makes 30 passes at most instead of
        50, and starts from eigenvectors 2 to c + 1. If you leave this out, "SwMC" is taken with
        a warning.

    Returns
    -------
    y : N labels from 1
        The components. A warning tells if there are not `c` of them.
    S : N x N array
        Not symmetrised.
    """
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    copy = check_copy("CLR", copy, usual="SwMC")
    M, total = _weighted_graph(alpha, A)
    start = M if optional(S0) is None else check_matrix(S0, "S0")
    if start.shape != M.shape:
        raise ValueError(f"S0 has shape {start.shape}. Pass a graph of shape {M.shape}.")
    c, lam = check_integer(c, "c", 1, M.shape[0] - 1), check_number(lam, "lam")
    M, start = csr_array(M), symmetrized(csr_array(start))
    edges = Edges([M])
    target = edges.vector(M)
    with one_pool(edges.n):
        search = RankSearch(start, c, lam, tolerance=1e-10, n_neighbours=0)
        if copy == "LTBPL":
            search.F = bottom_eigenpairs(laplacian(start), c + 1)[1][:, 1:]
        for _ in range(_MAX_PASSES[copy]):
            penalty = search.strength / 2 * edges.squared_distances(search.F)
            S = edges.graph(edges.project((target - penalty) / total, target > 0))
            if lam == 0 or search.update(symmetrized(S)):
                break
    if lam == 0 and copy == "LTBPL":
        parts = connected_components(S, connection="strong")[1]
        firsts = np.unique(parts, return_index=True)[1]
        return firsts.argsort().argsort()[parts] + 1, S.toarray()
    count, parts = components(S)
    if count != c:
        warnings.warn(f"CLR found {count} components, not {c}. Try other graphs.", stacklevel=2)
    return parts + 1, S.toarray()


def _weighted_graph(alpha: Any, A: Any) -> tuple[Matrix, float]:
    graphs, weights = check_views(A), dense_matrix(alpha, "alpha").ravel()
    if any(graph.shape[0] != graph.shape[1] for graph in graphs):
        raise ValueError("A has graphs that are not square. Pass a cell of N x N graphs.")
    if len(weights) != len(graphs) or weights.sum() <= 0:
        raise ValueError(f"Pass alpha as {len(graphs)} weights, one per graph, with a sum above 0.")
    return sum(weight * graph for weight, graph in zip(weights, graphs)), weights.sum()
