"""The criterion that chooses a grid's point without true labels."""

import numpy as np

from ...core.absence import absent_rows, padded, present_part
from ...core.arrays import Array, Matrix
from ...core.scaling import unit_rows
from .graphs import graph_from_rows
from .neighbours import nearest_neighbours

NEIGHBOURS = 10


def reference_graph(views: list[Matrix], precomputed: bool) -> Matrix:
    """Sum the views' cosine neighbour graphs, or the given affinities, each with total weight 1."""
    from scipy.sparse import csr_array

    graphs = []
    for X in views:
        present = ~absent_rows(X)
        part = present_part(X, present, precomputed)
        if precomputed:
            graph = abs(csr_array(part))
        else:
            indices = nearest_neighbours(unit_rows(part), NEIGHBOURS)[0]
            graph = graph_from_rows(indices, np.ones(indices.shape))
        graphs.append(padded(graph, present, precomputed=True))
    total: Matrix = sum(graph / (graph.sum() or 1) for graph in graphs)
    return ((total + total.T) / (2 * len(graphs))).tocoo()


def modularity(graph: Matrix, labels: Array) -> float:
    """Return the share of a `reference_graph` within clusters, less that expected by chance."""
    first, second = labels[graph.row], labels[graph.col]
    both = (first >= 0) & (second >= 0)  # a run on a subsample leaves the others out
    weights = graph.data[both] / (graph.data[both].sum() or 1)
    volumes = np.bincount(first[both], weights)
    return float(weights[(first == second)[both]].sum() - (volumes**2).sum())
