"""Sparse neighbour graphs, Laplacians and connected components."""

import numpy as np

from ...core.arrays import Array, Matrix, is_sparse, namespace
from .neighbours import nearest_neighbours

EPS = float(np.finfo(float).eps)


def graph_from_rows(indices: Array, weights: Array, n_columns: int | None = None) -> Matrix:
    """Return the CSR array whose row i holds `weights[i]` at `indices[i]`; square by default."""
    from scipy.sparse import csr_array

    n, count = indices.shape
    graph = csr_array(
        (np.array(weights, dtype=float).ravel(), indices.flatten(), np.arange(n + 1) * count),
        shape=(n, n if n_columns is None else n_columns),
    )
    graph.eliminate_zeros()
    graph.sum_duplicates()
    return graph


def pkn_weights(squared: Array, *, original: bool = False) -> Array:
    """Weigh k + 1 neighbours by how much nearer each is than the last, which gets 0.

    These are Nie's probabilistic neighbours: each row sums to 1. Neighbours that are all equally
    far share the weight, unless `original` asks for the released formula, which gives them none.
    """
    margins = squared[:, -1:] - squared
    if original:
        return np.maximum(margins / (margins.sum(axis=1, keepdims=True) + EPS), 0)
    margins = np.maximum(margins, 0)
    margins[margins.sum(axis=1) <= 1e-12 * abs(squared[:, -1:]).sum(axis=1)] = 1
    return margins / margins.sum(axis=1, keepdims=True)


def pkn_graph(X: Matrix, n_neighbours: int, *, symmetric: bool = True) -> Matrix:
    """Return the sparse graph of the rows of `X` with `pkn_weights`, without self-loops."""
    indices, squared = nearest_neighbours(X, n_neighbours + 1)
    graph = graph_from_rows(indices, pkn_weights(squared))
    return symmetrized(graph) if symmetric else graph


def symmetrized(S: Matrix) -> Matrix:
    """Return (S + Sᵀ)/2."""
    total = S + S.T
    total *= 0.5
    return total


def laplacian(S: Matrix) -> Matrix:
    """Return diag(column sums) − S, sparse if `S` is."""
    if is_sparse(S):
        from scipy.sparse import diags_array

        return (diags_array(S.sum(axis=0)) - S).tocsr()
    L = -S
    diagonal = namespace(L).arange(len(L))
    L[diagonal, diagonal] += S.sum(axis=0)
    return L


def components(S: Matrix) -> tuple[int, Array]:
    """Count the components of the pattern S ≠ 0, and number them from 0 by their first sample."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import connected_components

    count, labels = connected_components(csr_array(S != 0), directed=False)
    return count, labels.astype(np.int64)
