"""Cut a bipartite graph of samples and anchors into c components."""

from typing import NamedTuple

import numpy as np

from ...._ext.graph_rows import edge_products, project_rows
from ....core.arrays import Array, Matrix, is_sparse, to_dense
from ....core.scaling import squared_norms, unit_rows
from ....core.views import Views
from ....ops.anchors.rough_spectral import cluster_centres
from ....ops.graph.graphs import components
from ....ops.graph.neighbours import row_blocks
from ....ops.graph.spectral import degree_scales
from ....ops.kmeans import kmeans
from ....ops.linalg.eigen import top_eigenpairs
from .starts import closeness, kmeans_start

SEARCH_PASSES = 50  # the most values of λ that SFMC and TBGL try

_SPARSE_GRAM_FROM = 400  # anchors


class Coclustering(NamedTuple):
    """The graph P, the singular vectors of its normalised form, the passes made and the last λ."""

    P: Matrix
    U: Array
    R: Array
    n_iter: int
    lam: float


def cocluster(
    G: Matrix, c: int, max_iter: int, *, original: bool, local: bool = True
) -> Coclustering:
    """Minimise ‖P − G‖² + λ tr(FᵀLF), and tune λ until P has c components.

    L is the normalised Laplacian of P's bipartite graph and F = [U; R]. If `local`, P stays within
    the edges of the N x m graph G. A G with too many components is an error in the `original`,
    and is otherwise returned as it is.
    """
    from scipy.sparse import csr_array

    G = csr_array(G)
    a, b, e, U, R = _spectrum(G, c)
    if original and len(e) > c and e.sum() > (c + 1) * (1 - 1e-10):
        raise ValueError(
            f"The anchor graph has more than {c} components, which the released code refuses. "
            "Use more neighbours or fewer anchors, or the corrected variant."
        )
    P, lam, n_iter = G, 0.1, 0
    if e[:c].sum() > c * (1 - 1e-10):
        return Coclustering(P, U, R, n_iter, lam)

    edges = _BipartiteEdges(G, local)
    if original:
        a, b = np.ones_like(a), np.full_like(b, 10)
    else:  # the squared distances fall as 1/N, so this saves the first doublings
        lam *= max(G.shape[0] / 200, 1)
    while n_iter < max_iter:
        n_iter += 1
        P = edges.project(edges.G - lam / 2 * edges.squared_distances(a * U, b * R))
        previous, (a, b, e, U, R) = (a, b, U, R), _spectrum(P, c)
        if e[:c].sum() < c - 1e-7:
            lam *= 2
        elif e.sum() <= c + 1 - 1e-7:
            break
        elif original:
            lam /= 2
        elif np.count_nonzero(_are_large(bipartite_components(P)[0], c)) == c:
            break  # the others are small parts around anchors that lie between clusters
        else:  # c of more than c components are an arbitrary embedding, so it is not used
            lam, (a, b, U, R) = lam / 2, previous
    return Coclustering(P, U, R, n_iter, lam)


def bipartite_components(P: Matrix) -> tuple[Array, Array]:
    """Return the component of each sample and of each anchor, numbered from 0."""
    from scipy.sparse import csr_array

    n, m = P.shape
    starts = np.append(P.indptr, np.full(m, P.nnz))
    parts = components(csr_array((P.data, P.indices + n, starts), shape=(n + m, n + m)))[1]
    return parts[:n], parts[n:]


def keep_apart(G: Array, given: Matrix, c: int) -> None:
    """Delete G's edges between the `given` graph's components, if c or more are large."""
    samples, anchors = bipartite_components(given.tocsr())
    if np.count_nonzero(_are_large(samples, c)) >= c:
        G[samples[:, None] != anchors] = 0


def component_labels(
    found: Coclustering, views: Views, c: int, rng: np.random.Generator, original: bool
) -> Array:
    """Return the samples' components. The corrected variant makes exactly c clusters of them.

    Samples without an edge join the largest. Too few components are split by k-means on U. Too many
    are grouped by their mean features, and a small one then joins the nearest group.
    """
    parts, linked = bipartite_components(found.P)[0], np.diff(found.P.indptr) > 0
    if original:
        return parts
    parts[~linked] = np.bincount(parts, linked).argmax()
    parts = np.unique(parts, return_inverse=True)[1]
    if (count := parts.max() + 1) < c:
        return kmeans(unit_rows(found.U), c, rng)
    if count == c:
        return parts
    large, means = _are_large(parts, c), [cluster_centres(X, parts, count) for X in views]
    large |= large.sum() < c
    groups = kmeans_start([M[large] for M in means], c, rng, 20)
    labels = closeness(means, [cluster_centres(M[large], groups, c) for M in means]).argmax(axis=1)
    labels[large] = groups
    return labels[parts]


def leading_triplets(T: Matrix, count: int) -> tuple[Array, Array, Array]:
    """Return U, σ and R for a tall matrix's `count` largest singular values."""
    n, m = T.shape
    if is_sparse(T) and m >= _SPARSE_GRAM_FROM and T.nnz < 0.05 * n * m:
        gram = T.T @ T
    else:
        blocks = [T] if len(parts := row_blocks(n, 8 * m)) == 1 else (T[rows] for rows in parts)
        gram = sum(M.T @ M for M in map(to_dense, blocks))
    squares, R = top_eigenpairs(gram, count)
    squares[squares < 1e-14 * squares[0]] = 0
    return T @ (R * degree_scales(squares)), np.sqrt(squares), R


def _are_large(parts: Array, c: int) -> Array:
    """Mark the components that have a twentieth of an average cluster's samples, or more."""
    return 20 * c * np.bincount(parts) >= len(parts)


def _spectrum(P: Matrix, c: int) -> tuple[Array, Array, Array, Array, Array]:
    """Return the degrees' scales a and b, and c + 1 squared singular values, U and R of aPb."""
    a, b = degree_scales(P.sum(axis=1)), degree_scales(P.sum(axis=0))
    T = P.copy()
    T.data *= np.repeat(a, np.diff(P.indptr)) * b[P.indices]
    U, sigma, R = leading_triplets(T, c + 1)
    return a[:, None], b[:, None], sigma**2, U[:, :c] / np.sqrt(2), R[:, :c] / np.sqrt(2)


class _BipartiteEdges:
    """The edges of a graph G, or all pairs if not `local`, as vectors with one value per edge."""

    def __init__(self, G: Matrix, local: bool) -> None:
        from scipy.sparse import csr_array

        pattern = G if local else csr_array(np.ones(G.shape))
        self.shape, self.G = G.shape, G.data if local else G.toarray().ravel()
        self.starts, self.columns = pattern.indptr.astype(np.intp), pattern.indices.astype(np.intp)
        self.rows = np.repeat(np.arange(G.shape[0], dtype=np.intp), np.diff(self.starts))
        transposed = self._graph(np.arange(pattern.nnz)).tocsc()
        self.by_column, self.column_starts = transposed.data, transposed.indptr.astype(np.intp)

    def squared_distances(self, A: Array, B: Array) -> Array:
        """Return ‖A_i − B_j‖² for each edge (i, j)."""
        left = np.column_stack([-2 * A, squared_norms(A), np.ones(len(A))])
        right = np.column_stack([B, np.ones(len(B)), squared_norms(B)])
        return edge_products(self.rows, self.columns, *map(np.ascontiguousarray, (left, right)))

    def project(self, q: Array) -> Matrix:
        """Return the mean of q with each row and with each column projected on the simplex."""
        columns = q[self.by_column]
        project_rows(self.starts, q)
        project_rows(self.column_starts, columns)
        q[self.by_column] += columns
        P = self._graph(q / 2)
        P.eliminate_zeros()
        return P

    def _graph(self, values: Array) -> Matrix:
        from scipy.sparse import csr_array

        return csr_array((values, self.columns.copy(), self.starts.copy()), shape=self.shape)
