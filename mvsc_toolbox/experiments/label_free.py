"""The criterion that chooses a grid's point without true labels."""

import numpy as np

from ..core.arrays import Array, Matrix
from ..core.scaling import unit_rows
from ..ops.graph.graphs import graph_from_rows
from ..ops.graph.neighbours import nearest_neighbours

NEIGHBOURS = 10


def reference_graph(views: list[Matrix], precomputed: bool) -> Matrix:
    """Sum the views' cosine neighbour graphs, or the given affinities, each with total weight 1."""
    from scipy.sparse import csr_array

    if precomputed:
        graphs = [abs(csr_array(S)) for S in views]
    else:
        count = min(NEIGHBOURS, views[0].shape[0] - 1)
        nearest = [nearest_neighbours(unit_rows(X), count)[0] for X in views]
        graphs = [graph_from_rows(indices, np.ones(indices.shape)) for indices in nearest]
    total: Matrix = sum(graph / (graph.sum() or 1) for graph in graphs)
    return ((total + total.T) / (2 * len(graphs))).tocoo()


def modularity(graph: Matrix, labels: Array) -> float:
    """Return the share of a `reference_graph` within clusters, less that expected by chance."""
    first, second = labels[graph.row], labels[graph.col]
    volumes = np.bincount(first, graph.data)
    return float(graph.data[first == second].sum() - (volumes**2).sum())
