"""Leading principal components to a few digits, from products with the Gram matrix alone."""

from collections.abc import Callable

import numpy as np

from ...core.arrays import Array, Matrix

_SPARE, _ROUNDS = 8, 4
_ROUNDING = 1e-5  # variances below this share of the largest are lost in float32


def rough_components(gram_times: Callable[[Array], Array], present: Array, count: int) -> Array:
    """Return the scores on up to `count` components, largest first, by subspace iteration.

    `gram_times` multiplies by the N x N Gram matrix. The samples that are not `present` take no
    part in the centring, and score 0.
    """

    def centred(U: Array) -> Array:
        U = np.asarray(U, np.float32) * present[:, None]
        return (U - U.sum(axis=0) / max(int(present.sum()), 1)) * present[:, None]

    image = centred(np.random.default_rng(0).standard_normal((len(present), count + _SPARE)))
    for _ in range(_ROUNDS):
        basis = orthonormal(image)
        image = centred(gram_times(basis))
    values, mixes = np.linalg.eigh(basis.T @ image)
    kept = np.flatnonzero(values > max(_ROUNDING * values.max(initial=0), 1e-9))[::-1][:count]
    return image @ (mixes[:, kept] / np.sqrt(values[kept]))


def principal_scores(X: Matrix, count: int, present: Array | None = None) -> Array:
    """Return `rough_components` of the rows of a float32 matrix."""
    present = np.ones(X.shape[0], bool) if present is None else present
    return rough_components(lambda U: X @ (X.T @ U), present, min(count, X.shape[1]))


def orthonormal(U: Array) -> Array:
    """Return a basis of the columns. Through their Gram matrix, this is far faster than QR."""
    U = np.asarray(U, float)
    squares, mixes = np.linalg.eigh(U.T @ U)
    kept = squares > _ROUNDING**2 * squares.max(initial=0)
    return (U @ (mixes[:, kept] / np.sqrt(squares[kept]))).astype(np.float32)
