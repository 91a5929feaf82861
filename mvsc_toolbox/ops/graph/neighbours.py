"""Exact nearest neighbours, found in blocks so that no large N x N array is formed."""

import numpy as np

from ..._ext.selection import select_nearest
from ...core.arrays import Array, Matrix, is_sparse, to_dense
from ...core.scaling import squared_norms

_BLOCK_ENTRIES = 2**21
_FEWEST_ROWS = 64  # a thinner block makes the matrix product slow
_DENSE_FROM = 0.08  # the share of non-zeros from which BLAS beats a sparse product
_OVERFLOW = "The squared distances overflow. Scale the features down."


def nearest_neighbours(
    X: Matrix, count: int, queries: Matrix | None = None, *, skipped: Array | None = None
) -> tuple[Array, Array]:
    """Find the rows of `X` nearest to each query, in Euclidean distance.

    Parameters
    ----------
    X : (N, d) matrix
        The reference samples, dense or sparse.
    count : int
        How many to find; fewer are returned if there are not so many.
    queries : (n, d) matrix, optional
        By default each row of `X`, which is then not its own neighbour.
    skipped : (n,) array, optional
        For each query, a row of `X` that it must not be given, or −1.

    Returns
    -------
    indices, squared : (n, count) arrays
        Rows of `X`, nearest first with ties in row order, and their squared distances.
    """
    X = fastest_storage(X)
    if queries is None:
        queries, skipped = X, np.arange(X.shape[0])
    queries = fastest_storage(queries)
    n = queries.shape[0]
    count = min(count, X.shape[0] - (skipped is not None))
    skipped = np.full(n, -1, np.intp) if skipped is None else skipped.astype(np.intp)
    offsets = squared_norms(X).astype(float)
    columns = X.T.tocsr() if is_sparse(X) else X.T
    indices, squared = np.empty((n, count), np.intp), np.empty((n, count))
    for rows in row_blocks(n, X.shape[0]):
        products = _floating(queries[rows] @ columns)
        select_nearest(products, offsets, skipped[rows], indices[rows], squared[rows])
    squared += squared_norms(queries)[:, None]
    if not np.isfinite(squared).all():
        raise ValueError(_OVERFLOW)
    return indices, np.maximum(squared, 0, out=squared)


def ranked_neighbours(X: Matrix, count: int, zero_diagonal: bool = False) -> tuple[Array, Array]:
    """Return the samples of ranks 2 to count + 1 by `L2_distance_1`, and their squared distances.

    Released code takes rank 1 to be the sample itself, so a duplicate can be its own neighbour.
    With the `zero_diagonal` of GBS and GMC, that happens only if the distance to its copy rounds
    to 0 or less. So the arithmetic is MATLAB's, step by step.
    """
    n, sparse = X.shape[0], is_sparse(X)
    squares = matlab_squares(X)
    if not np.isfinite(4 * squares.max()):
        raise ValueError(_OVERFLOW)
    X, none = fastest_storage(X), np.full(n, -1, np.intp)
    columns = X.T.tocsr() if is_sparse(X) else X.T
    indices, squared = np.empty((n, min(count + 1, n)), np.intp), np.empty((n, min(count + 1, n)))
    for rows in row_blocks(n, n):
        products = np.ascontiguousarray(to_dense(X[rows] @ columns))
        if zero_diagonal and not sparse:  # MATLAB's sparse sums and products round alike
            np.fill_diagonal(products[:, rows], squares[rows])
        select_nearest(products, squares, none[rows], indices[rows], squared[rows], squares[rows])
    return indices[:, 1:], squared[:, 1:]


def matlab_squares(X: Matrix) -> Array:
    """Return each row's sum of squares, added from first to last as MATLAB adds it.

    On standardised text, the error of this sum is far above that of BLAS's inner products, and
    decides the sign of the distance between duplicates.
    """
    return squared_norms(X) if is_sparse(X) else np.cumsum(X * X, axis=1)[:, -1].copy()


def strongest_links(affinity: Matrix, count: int, own: Array | None = None) -> tuple[Array, Array]:
    """Return the columns of each row's `count` largest off-diagonal entries, and the entries.

    For some of the rows of an affinity, `own` gives the column of each one's diagonal entry.
    """
    n_rows, n = affinity.shape
    indices = np.empty((n_rows, min(count, n - 1)), np.intp)
    values, own = np.empty(indices.shape), np.arange(n, dtype=np.intp) if own is None else own
    for rows in row_blocks(n_rows, n):
        block = _floating(affinity[rows])
        select_nearest(block, np.zeros(n), own[rows], indices[rows], values[rows])
    return indices, values / -2


def row_blocks(n_rows: int, n_columns: int) -> list[slice]:
    """Split the rows of a matrix into blocks that are small enough to hold densely."""
    step = max(_FEWEST_ROWS, _BLOCK_ENTRIES // n_columns)
    return [slice(start, start + step) for start in range(0, n_rows, step)]


def fastest_storage(X: Matrix) -> Matrix:
    """Return a sparse matrix as a dense one if it is so full that BLAS multiplies it faster."""
    return X.toarray() if is_sparse(X) and X.nnz > _DENSE_FROM * X.shape[0] * X.shape[1] else X


def _floating(block: Matrix) -> Array:
    """Return a block as `select_nearest` takes it: dense, by rows, in float32 or float64."""
    return np.ascontiguousarray(to_dense(block), np.float32 if block.dtype == np.float32 else float)
