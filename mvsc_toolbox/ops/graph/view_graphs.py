"""The neighbour graph of each view, as the graph methods start from it."""

import numpy as np

from ...core.arrays import Array, Matrix, to_dense
from ...core.scaling import row_norms
from ...core.validation import check_choice, check_integer
from ...core.views import Views
from ..linalg.distances import near_origin
from ..linalg.eigen import top_eigenpairs
from ..ordering import first_copies
from .graphs import EPS, components, graph_from_rows, pkn_graph, pkn_weights, symmetrized
from .neighbours import matlab_squares, nearest_neighbours, ranked_neighbours, strongest_links
from .spectral import normalized_affinity


def neighbour_count(
    given: int | None, released: int, n_samples: int, n_clusters: int, original: bool
) -> int:
    """Validate `n_neighbours`. The corrected default stays within 2/3 of the mean cluster size."""
    if given is not None:
        return check_integer(given, "n_neighbours")
    return released if original else min(released, max(2, 2 * n_samples // (3 * n_clusters)))


def released_pkn(X: Matrix, n_neighbours: int, zero_diagonal: bool = False) -> Matrix:
    """Return the one-directional graph of the released `constructW_PKN`, or of GBS's copy."""
    indices, squared = ranked_neighbours(X, n_neighbours + 1, zero_diagonal)
    return graph_from_rows(indices, pkn_weights(squared, original=True))


def directed_graphs(views: Views, n_neighbours: int, original: bool) -> list[Matrix]:
    """Return a one-directional graph per view; call it through ``views.cached``.

    Of a precomputed affinity each row keeps its strongest links, unless `original`.
    """
    from scipy.sparse import csr_array

    if original:
        return [csr_array(X) if views.precomputed else released_pkn(X, n_neighbours) for X in views]
    build = _graph_of_affinity if views.precomputed else _graph_of_features
    return [build(X, n_neighbours) for X in views]


def normalized_graphs(views: Views, n_neighbours: int, original: bool) -> list[Matrix]:
    """Return each view's symmetric graph, normalised by its degrees; call it through `cached`."""
    graphs = views.cached(directed_graphs, n_neighbours, original)
    return [normalized_affinity(symmetrized(S)) for S in graphs]


def view_embeddings(
    views: Views, n_clusters: int, n_neighbours: int, original: bool
) -> list[Array]:
    """Return the leading eigenvectors of the `normalized_graphs`; call it through `cached`."""
    graphs = views.cached(normalized_graphs, n_neighbours, original)
    return [cluster_eigenvectors(graph, n_clusters, original) for graph in graphs]


def cluster_eigenvectors(A: Matrix, n_clusters: int, original: bool) -> Array:
    """Return a graph's leading eigenvectors, ignoring components far too small to be clusters.

    Each of those would take an eigenvector, and sparse views such as citations have hundreds.
    The `original` methods keep them.
    """
    parts = components(A)[1]
    if not (original or A.nnz):  # any vectors would do, and each would single out a sample
        return np.zeros((len(parts), n_clusters))
    kept = np.flatnonzero(10 * n_clusters * np.bincount(parts)[parts] >= len(parts))
    if original or not n_clusters <= len(kept) < len(parts):
        return top_eigenpairs(A, n_clusters)[1]
    vectors = np.zeros((len(parts), n_clusters))
    vectors[kept] = top_eigenpairs(A[kept][:, kept], n_clusters)[1]
    return vectors


def blank_samples(X: Matrix) -> Array:
    """Mark the zero rows of a view whose other rows have one length.

    Such a row is equally near to all, so it says nothing and would be everyone's neighbour.
    Where lengths differ, the origin is a point like any other.
    """
    lengths = row_norms(X)
    return (lengths == 0) & _one_length(lengths)


def _one_length(lengths: Array) -> bool:
    return bool(((lengths == 0) | (lengths > (1 - 1e-9) * lengths.max())).all())


def _graph_of_features(X: Matrix, n_neighbours: int) -> Matrix:
    """Return the directed graph of `pkn_weights`.

    Samples that are blank or orthogonal to all get no links, and nor do those of a constant view.
    """
    from scipy.sparse import csr_array

    n, lengths = X.shape[0], row_norms(X)
    if not _one_length(lengths):
        return pkn_graph(near_origin(X), n_neighbours, symmetric=False)
    present = np.flatnonzero(lengths)
    X = X[present] if len(present) < n else X
    if len(present) == 0 or not first_copies([X]).any():
        return csr_array((n, n))
    found, squared = nearest_neighbours(near_origin(X), n_neighbours + 1)
    related = (abs(squared / lengths.max() ** 2 - 2) > 1e-12).any(axis=1, keepdims=True)
    indices, weights = np.zeros((n, found.shape[1]), np.intp), np.zeros((n, found.shape[1]))
    indices[present], weights[present] = present[found], pkn_weights(squared) * related
    return graph_from_rows(indices, weights)


def standardized_if(views: Views, norm_data: bool) -> Views:
    """If `norm_data`, centre each sample's features and divide them by their deviation."""
    wanted = check_choice(norm_data, "norm_data", (False, True)) and not views.precomputed
    return views.cached(_standardized) if wanted else views


def _standardized(views: Views) -> Views:
    scaled = []
    for X in map(to_dense, views):
        centred = X - X.mean(axis=1, keepdims=True)
        deviation = np.sqrt(matlab_squares(centred) / max(X.shape[1] - 1, 1))
        scaled.append(centred / np.where(deviation > 0, deviation, EPS)[:, None])
    return Views(scaled)


def _graph_of_affinity(affinity: Matrix, n_neighbours: int) -> Matrix:
    indices, strengths = strongest_links(affinity, n_neighbours + 1)
    strengths = np.maximum(strengths, 0)
    return graph_from_rows(indices, pkn_weights(-strengths) * (strengths > 0))
