"""IMSC-AGL's starting graphs, and the embeddings of the views and of all of them."""

import numpy as np

from ....core.absence import padded
from ....core.arrays import Array, Matrix
from ....ops.graph.graphs import graph_from_rows, laplacian, symmetrized
from ....ops.graph.neighbours import nearest_neighbours
from ....ops.linalg.eigen import bottom_eigenpairs, fix_signs, top_eigenpairs
from ....ops.linalg.svd import svd

_NULL = 1e-6  # the released code skips eigenvalues up to this
_ERROR = 1e-12


def neighbour_graph(X: Matrix, k: int) -> Array:
    """Link each sample to its k nearest, in both directions, as `constructW` does."""
    indices = nearest_neighbours(X, k + 1, X)[0]
    Z = graph_from_rows(indices, np.ones(indices.shape)).toarray()
    np.fill_diagonal(Z, 0)
    return np.maximum(Z, Z.T)


def first_embedding(Z: Array, present: Array, c: int, original: bool) -> Array:
    """Return the c smoothest vectors on a graph of the `present` samples, padded with zeros.

    The `original` skips the null space, and with it the components, which are the clusters.
    """
    from scipy.sparse import csr_array

    L = laplacian(symmetrized(abs(Z)))
    if not original:
        F = padded(bottom_eigenpairs(csr_array(L), c)[1], present)
        return np.pad(F, ((0, 0), (0, c - F.shape[1])))
    values, vectors = np.linalg.eigh(padded(L, present, True))
    return (vectors[:, values > _NULL] if np.sum(values > _NULL) > c else vectors)[:, :c]


def consensus(F: list[Array], c: int) -> Array:
    """Return the c leading eigenvectors of Σ_v F_v F_vᵀ."""
    return fix_signs(svd(np.hstack(F))[0][:, :c])


def view_embedding(U: Array, weight: float, L: Array, present: Array) -> Array:
    """Return a basis of the c leading eigenvectors of weight·UUᵀ − L, for a padded Laplacian L.

    All other eigenvalues lie in [−‖L‖, 0]. If these c are well above 0, a Chebyshev polynomial
    that is small on that interval filters them out of U, far faster than an eigensolver.
    """
    width = 2 * L.diagonal().max() + 1e-9 * weight  # at least ‖L‖
    lowest = weight - np.linalg.eigvalsh(U[present].T @ L @ U[present])[-1]
    if lowest <= max(0.6 * weight, 0.1 * width):
        return top_eigenpairs(weight * U @ U.T - padded(L, present, True), U.shape[1])[1]

    # 2I + M + UP is twice the matrix, shifted and scaled so that the interval becomes [−1, 1].
    # The present samples go first, as a slice is faster than a list of rows.
    order, n = np.argsort(~present, kind="stable"), len(L)
    before, M = U[order], L * (-4 / width)
    U, P = before, before.T * (4 * weight / width)

    def doubled(Y: Array) -> Array:
        product = U @ (P @ Y) + 2 * Y
        product[:n] += M @ Y[:n]
        return product

    Y = doubled(U) / 2
    for _ in range(int(np.log(2 / _ERROR) / np.arccosh(1 + 2 * lowest / width))):
        before, Y = Y, doubled(Y) - before
    return np.linalg.qr(Y)[0][np.argsort(order)]
