"""Dense pairwise distances and the Gaussian kernel. Samples are rows, dense or sparse."""

import numpy as np

from ..core.arrays import Array, Matrix, namespace, to_dense
from ..core.scaling import row_norms


def squared_distances(A: Matrix, B: Matrix | None = None) -> Array:
    """Return squared distances between the rows of `A` and `B` (default `A`), clipped at 0."""
    products = to_dense(A @ (A if B is None else B).T)
    if B is None:
        left = right = products.diagonal().copy()
    else:
        left, right = row_norms(A) ** 2, row_norms(B) ** 2
    products *= -2
    products += left[:, None] + right
    return namespace(products).maximum(products, 0, out=products)


def median_distance(squared: Array) -> float:
    """Return the median of all distances, the zeros on the diagonal included (`optSigma`)."""
    return float(np.median(np.sqrt(squared), overwrite_input=True))


def gaussian_kernel(squared: Array, sigma: float | None = None) -> Array:
    """Return exp(−d²/(2σ²)); σ defaults to the median distance, or 1 if that is 0."""
    if sigma is None:
        sigma = median_distance(squared) or 1.0
    kernel = squared * (-0.5 / sigma**2)
    return np.exp(kernel, out=kernel)
