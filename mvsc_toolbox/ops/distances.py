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
