"""Dense pairwise distances and the Gaussian kernel. Samples are rows, dense or sparse."""

import numpy as np

from ..._ext.sparse_products import add_product
from ...core.arrays import Array, Matrix, is_sparse, namespace, to_dense
from ...core.scaling import row_norms, squared_norms

# BLAS multiplies about this many pairs of numbers in the time that a sparse product takes for one.
_BLAS_ADVANTAGE = 40
_BLOCK_ENTRIES = 2**15  # temporaries of this size stay in the cache


def inner_products(A: Matrix, B: Matrix | None = None) -> Array:
    """Return the dense inner products of the rows of `A` and `B` (default `A`).

    For `A` with itself, its share of zeros and not its storage decides how they are computed.
    """
    if B is not None:
        return to_dense(A @ B.T)
    n, d = A.shape
    if is_sparse(A):
        A = A.tocsr()
        counts = np.bincount(A.indices).astype(float)
        if _BLAS_ADVANTAGE * (counts @ counts) < n * n * d:
            return _sparse_gram(A)
        A = A[:, np.flatnonzero(counts)].toarray()
    elif namespace(A) is np and A.dtype == float and min(n, d) > 300 and _is_mostly_zero(A):
        return _sparse_gram(compressed(A))
    return A @ A.T


def squared_distances(A: Matrix, B: Matrix | None = None) -> Array:
    """Return squared distances between the rows of `A` and `B` (default `A`), clipped at 0."""
    products = inner_products(A, B)
    if B is None:
        left = right = products.diagonal().copy()
    else:
        left, right = squared_norms(A), squared_norms(B)
    xp = namespace(products)
    step = max(1, _BLOCK_ENTRIES // len(right) if xp is np else len(left))
    for start in range(0, len(left), step):
        block = products[start : start + step]
        block *= -2
        block += left[start : start + step, None] + right
        xp.maximum(block, 0, out=block)
    return products


def near_origin(X: Matrix) -> Matrix:
    """Move the first sample to the origin if an offset would cancel the distances' digits."""
    if is_sparse(X):
        return X
    spread = row_norms(X[:: max(1, len(X) // 64)] - X[0]).max()
    return X - X[0] if spread < 1e-3 * np.linalg.norm(X[0]) else X


def median_distance(squared: Array) -> float:
    """Return the median of all distances, the zeros on the diagonal included (`optSigma`)."""
    # Selecting one rank is vectorised; np.median asks for several at once, which is not.
    middle = squared.size // 2
    ranked = np.partition(squared.ravel(order="K"), middle)
    below = ranked[middle] if squared.size % 2 else ranked[:middle].max()
    return float(np.sqrt(below) + np.sqrt(ranked[middle])) / 2


def gaussian_kernel(squared: Array, sigma: float | None = None, out: Array | None = None) -> Array:
    """Return exp(−d²/(2σ²)), in `out` if given.

    σ defaults to the median distance; if most pairs are duplicates, to that of the other pairs.
    """
    if sigma is None:
        sigma, rounding = median_distance(squared), 1e-12 * squared.max()
        if sigma**2 <= rounding:
            sigma = median_distance(squared[squared > rounding]) if rounding else 1.0
    kernel = np.multiply(squared, -0.5 / sigma**2, out=out)
    return np.exp(kernel, out=kernel)


def _is_mostly_zero(A: Array) -> bool:
    """Estimate from some rows whether the sparse product wins, with a margin for converting."""
    shares = (A[:: len(A) // 64] != 0).mean(axis=0)
    return bool(2 * _BLAS_ADVANTAGE * (shares @ shares) < len(shares))


def compressed(A: Matrix) -> Matrix:
    """Return ``csr_array(A)``, several times faster than that does."""
    from scipy.sparse import csr_array

    if is_sparse(A):
        return csr_array(A)
    rows, columns = np.divmod(np.flatnonzero(A != 0), A.shape[1])
    return csr_array((A[rows, columns], columns, rows.searchsorted(np.arange(len(A) + 1))), A.shape)


def _sparse_gram(A: Matrix) -> Array:
    def parts(M: Matrix) -> tuple[Array, Array, Array]:
        return M.indptr.astype(np.intp), M.indices.astype(np.intp), M.data.astype(float)

    gram = np.zeros((A.shape[0], A.shape[0]))
    add_product(*parts(A), *parts(A.T.tocsr()), gram)
    return gram
