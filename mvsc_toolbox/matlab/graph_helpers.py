"""Neighbour graphs, the simplex projection and eigenvectors, under their MATLAB names."""

from typing import Any

import numpy as np

from ..core.arrays import Array, Matrix
from ..core.validation import check_integer, check_number, check_views
from ..ops.graph.graphs import symmetrized
from ..ops.graph.view_graphs import released_pkn
from ..ops.linalg.eigen import fix_signs
from .conventions import dense_matrix, optional, switch
from .features import L2_distance_1


def constructW_PKN(X: Any, k: int = 5, issymmetric: int = 1) -> Array:
    """Return the dense N x N graph of probabilistic neighbours.

    Parameters
    ----------
    X : d x N matrix
        Samples in columns. The nearest sample is taken to be the sample itself, so duplicates
        can give self-loops.
    k : int
        Neighbours per sample, at most N − 2. A row whose k + 1 nearest are equally far is 0.
    issymmetric : int
        1 averages the graph with its transpose.
    """
    return _dense_graph(released_pkn(*columns_and_count(X, k)), issymmetric)


def InitializeSIGs(X: Any, k: int = 5, issymmetric: int = 1) -> tuple[Array, Array]:
    """Return `constructW_PKN`'s graph and the squared distances, as GMC's helper does."""
    graph = released_pkn(*columns_and_count(X, k), zero_diagonal=True)
    return _dense_graph(graph, issymmetric), L2_distance_1(X, X, zero_diagonal=True)


def constructS_PNG(X: Any, k: int = 5, issymmetric: int = 1) -> tuple[Array, Array]:
    """Return what `InitializeSIGs` does, under the name that GBS gives it."""
    return InitializeSIGs(X, k, issymmetric)


def EProjSimplex_new(v: Any, k: float = 1) -> tuple[Array, int]:
    """Project a vector on {x ≥ 0, Σx = k} by Newton's method.

    Returns
    -------
    x : array shaped like `v`
    ft : int
        One more than the number of Newton steps.
    """
    k, values = check_number(k, "k", above=True), dense_matrix(v, "v")
    if min(values.shape) > 1:
        raise ValueError(f"v has shape {values.shape}. Pass one row or one column.")
    x = u = values - values.mean() + k / values.size
    ft, theta, excess = 1, 0.0, np.inf if u.min() < 0 else 0
    while abs(excess) > 1e-10 and ft <= 100:
        x = np.maximum(u - theta, 0)
        excess = x.sum() - k
        theta += excess / max(np.count_nonzero(x), 1)
        ft += 1
    return x.reshape(np.shape(v)), ft


def eig1(
    A: Any, c: int | None = None, isMax: int = 1, isSym: int = 1
) -> tuple[Array, Array, Array]:
    """Return the first `c` eigenvectors and eigenvalues, and all the eigenvalues.

    Parameters
    ----------
    A : n x n matrix
    c : int, optional
        By default n.
    isMax : int
        0 sorts the eigenvalues ascending instead of descending.
    isSym : int
        1 replaces `A` by max(A, Aᵀ), entry by entry, which is not the average.

    Returns
    -------
    eigvec, eigval, eigval_full
        The entry of largest magnitude in each real vector is positive; MATLAB's signs may differ.
    """
    A = dense_matrix(A, "A")
    if A.shape[0] != A.shape[1]:
        raise ValueError(f"A has shape {A.shape}. Pass a square matrix.")
    c = len(A) if optional(c) is None else check_integer(c, "c")
    if switch(isSym, "isSym"):
        A = np.maximum(A, A.T)
    values, vectors = np.linalg.eigh(A) if np.array_equal(A, A.T) else np.linalg.eig(A)
    keys = abs(values) if np.iscomplexobj(values) else values  # as MATLAB sorts them
    order = np.argsort(-keys if switch(isMax, "isMax") else keys, kind="stable")
    return fix_signs(vectors[:, order[:c]]), values[order[:c]], values[order]


def _dense_graph(graph: Matrix, issymmetric: Any) -> Array:
    return (symmetrized(graph) if switch(issymmetric, "issymmetric") else graph).toarray()


def columns_and_count(X: Any, k: Any) -> tuple[Matrix, int]:
    """Return the columns of a d x N matrix as rows, and a number of neighbours that suits them."""
    (samples,) = check_views([X if np.ndim(X) == 2 else np.atleast_2d(X)], sample_axis=1)
    k = check_integer(k, "k")
    if k + 2 > samples.shape[0]:
        raise ValueError(
            f"k={k} neighbours need {k + 2} samples, but X has {samples.shape[0]} columns. "
            "Lower k, and check that the samples are the columns."
        )
    return samples, k
