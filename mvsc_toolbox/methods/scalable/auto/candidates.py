"""Sparse neighbour graphs that combine the views in different ways."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from ....core.arrays import Array, Matrix
from ....core.scaling import squared_norms, unit_rows
from ....ops.anchors.components import principal_scores
from ....ops.anchors.similarity import DENSE_UP_TO, Similarity, neighbour_counts, view_weights
from ....ops.graph.graphs import graph_from_rows, pkn_weights
from ....ops.graph.neighbours import nearest_neighbours, row_blocks, strongest_links

_BRIDGE = 0.02  # the share of the wide graph that keeps a narrow one connected
_FEWEST_COMPONENTS = 10
_MOST_LINKS = 16  # times the neighbours of one view, as eight views with none in common would give


def leading_components(similarities: list[Similarity], n_clusters: int) -> list[Array]:
    """Return each view's principal scores: twice as many as the views may share."""
    return [s.components(2 * _shared_width(n_clusters)) for s in similarities]


def candidate_graphs(
    similarities: list[Similarity], components: list[Array], n_clusters: int, *, ridge: bool
) -> tuple[dict[str, Matrix], Array]:
    """Return symmetric graphs by name, and the weights of the views' similarities."""
    n, n_views = len(similarities[0].present), len(similarities)
    near, wide = neighbour_counts(n, n_clusters)
    equal = np.full(n_views, 1 / n_views)
    fisher, mutual = view_weights(similarities, wide)

    # The links of each view, and then of the two mixtures.
    shape = (n_views + 2, n, min(wide + 1, n - 1))
    indices, strengths = np.empty(shape, np.intp), np.empty(shape)
    for rows in row_blocks(n, n):
        for v, block in enumerate(_blocks(similarities, rows, [equal, fisher])):
            indices[v, rows], strengths[v, rows] = strongest_links(
                block, wide + 1, np.arange(n)[rows]
            )
    *each, joint, weighted = zip(indices, strengths)

    def mean_graph(count: int, weights: Array) -> Matrix:
        graphs = (_graph(links, count, s.lengths) for links, s in zip(each, similarities))
        return _strongest(_mix(graphs, weights), _MOST_LINKS * (count + 1))

    anywhere = np.any([similarity.present for similarity in similarities], axis=0)
    graphs = {
        "joint wide": _graph(joint, wide, anywhere),
        "weighted joint wide": _graph(weighted, wide, anywhere),
        "per-view wide": mean_graph(wide, equal),
    }
    narrow = {
        "joint near": _graph(joint, near, anywhere),
        "weighted per-view near": mean_graph(near, mutual),
    }
    shared = _shared_links(components, n_clusters, wide + 1)
    graphs["shared wide"] = _graph(shared, wide, anywhere)
    if ridge and n <= DENSE_UP_TO:
        links = strongest_links(_ridge_coefficients(similarities), near + 1)
        narrow["ridge near"] = _graph(links, near, anywhere)
        narrow["ridge nearest"] = _graph(links, max(near // 2, 2), anywhere)
    bridge = _BRIDGE * graphs["weighted joint wide"]
    return {name: graph + bridge for name, graph in narrow.items()} | graphs, fisher


def _blocks(similarities: list[Similarity], rows: slice, mixes: list[Array]) -> Iterator[Array]:
    """Yield some rows of each view's similarities, one at a time, and then of their mixtures."""
    totals: list[Any] = [0] * len(mixes)
    for v, similarity in enumerate(similarities):
        yield (block := similarity.rows(rows))
        for i, weights in enumerate(mixes):
            totals[i] += block * float(weights[v])
    yield from totals


def _mix(terms: Iterable[Matrix], weights: Array) -> Matrix:
    total: Matrix = 0
    for term, weight in zip(terms, weights):
        total += term * float(weight)
    return total


def _strongest(graph: Matrix, count: int) -> Matrix:
    """Keep `count` links per sample of a graph that has more: many views would fill it."""
    if graph.nnz <= count * graph.shape[0]:
        return graph
    kept = graph_from_rows(*strongest_links(graph, count))
    return kept.maximum(kept.T)


def _graph(links: Sequence[Array], count: int, lengths: Array) -> Matrix:
    indices, similarities = (part[:, : count + 1] for part in links)
    weights = pkn_weights(-similarities) * lengths[:, None] * lengths[indices]
    graph = graph_from_rows(indices, weights)
    return graph + graph.T


def _shared_width(n_clusters: int) -> int:
    return max(2 * n_clusters, _FEWEST_COMPONENTS)


def _shared_links(components: list[Array], n_clusters: int, count: int) -> Sequence[Array]:
    """Find neighbours in the directions that the views share, by regularised CCA.

    Each view's components are whitened down to the k-th, so that those which recur in other views
    come first, and not those that are large in one.
    """
    whitened = []
    for scores in components:
        variances = squared_norms(scores.T)
        penalty = variances[:n_clusters].min(initial=np.inf) + 0.02 * variances.max(initial=0)
        whitened.append(scores / np.sqrt(variances + penalty))
    points = unit_rows(principal_scores(np.hstack(whitened), _shared_width(n_clusters)))
    indices, squared = nearest_neighbours(points, count)
    return indices, -squared


def _ridge_coefficients(similarities: list[Similarity]) -> Array:
    """Regress each sample on all the others, with their mean square as the penalty."""
    from scipy.linalg import get_lapack_funcs

    gram = _mix((s.rows(slice(None)) for s in similarities), np.ones(len(similarities)))
    penalty = max(float(gram.diagonal().mean()), 0.01 * len(similarities))
    # With the means put back, the matrix is a Gram matrix again and has a Cholesky factor.
    present = np.column_stack([s.present for s in similarities]).astype(np.float32)
    gram += present * np.array([s.level for s in similarities], np.float32) @ present.T
    gram[np.diag_indices_from(gram)] += penalty
    factorise, invert = get_lapack_funcs(("potrf", "potri"), (gram,))
    upper = invert(factorise(gram.T, overwrite_a=True)[0], overwrite_c=True)[0]
    return (upper + upper.T) / -upper.diagonal()[:, None]
