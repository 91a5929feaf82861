"""One kernel per view and its normalised spectrum: the start of Kumar's spectral methods."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...core.arrays import Array, Matrix, is_sparse
from ...core.validation import check_number, check_per_item
from ...core.views import Views
from ..linalg.block_krylov import EXACT, FOR_CLUSTERING, leading_eigenpairs
from ..linalg.distances import gaussian_kernel, near_origin, squared_distances
from ..linalg.eigen import top_eigenpairs
from .spectral import degree_scales, normalized_affinity

_TOLERANCES = {"original": EXACT, "corrected": FOR_CLUSTERING}


@dataclass
class Kernel:
    """A symmetric N x N kernel K, and L = D^(−1/2) K D^(−1/2), which is left implicit.

    Attributes
    ----------
    matrix : N x N matrix
        K.
    degrees : N array
        The diagonal of D.
    tolerance : float
        How finely eigenvectors are computed; see `leading_eigenpairs`.
    """

    matrix: Matrix
    degrees: Array
    tolerance: float
    _spectra: dict[int, tuple[Array, Array]] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, matrix: Matrix, tolerance: float = EXACT) -> "Kernel":
        """Wrap a symmetric matrix, whose row sums are the degrees."""
        return cls(matrix, matrix @ np.ones(matrix.shape[0]), tolerance)

    def times(self, block: Array) -> Array:
        """Return K @ block."""
        # K is symmetric, and BLAS is faster with the thin factor on the left.
        return self.matrix @ block if is_sparse(self.matrix) else (block.T @ self.matrix).T

    def normalized_times(self, block: Array) -> Array:
        """Return L @ block."""
        scales = degree_scales(self.degrees)[:, None]
        return scales * self.times(scales * block)

    def leading(self, count: int) -> tuple[Array, Array]:
        """Return the `count` largest eigenvalues of L and their vectors, computed once."""
        if count not in self._spectra:
            self._spectra[count] = (
                top_eigenpairs(normalized_affinity(self.matrix, self.degrees), count)
                if is_sparse(self.matrix)
                else leading_eigenpairs(
                    self.normalized_times, len(self.degrees), count, None, self.tolerance
                )
            )
        return self._spectra[count]

    def leading_with(self, W: Array, previous: Array) -> tuple[Array, Array]:
        """Return the leading eigenpairs of L + WWᵀ, as many as the `previous` vectors."""
        n, count = previous.shape
        if not W.any():
            return self.leading(count)
        # An eigenvector that W does not touch is one of L's own, so those join the start.
        start = np.hstack([W, previous, self.leading(count)[1]])
        return leading_eigenpairs(
            lambda X: self.normalized_times(X) + W @ (W.T @ X), n, count, start, self.tolerance
        )


def view_kernels(views: Views, sigma: Any, variant: str, only: int | None = None) -> list[Kernel]:
    """Return each view's Gaussian kernel (or `only` one's), or the views if they are affinities.

    `sigma` is one width or one per view; None stands for each view's median distance.
    """
    widths: list[float | None] = [None] * len(views)
    if sigma is not None:
        if views.precomputed:
            raise ValueError("sigma is the width of a kernel on features. Omit it for affinities.")
        given = check_per_item(sigma, "sigma", len(views)).tolist()
        widths = [check_number(width, "sigma", above=True) for width in given]
    chosen = range(len(views)) if only is None else [only]
    if views.precomputed:
        return [views.cached(_given_kernel, v, variant) for v in chosen]
    if sigma is None:
        return [views.cached(_gaussian_kernel, v, None, variant) for v in chosen]
    # Not cached: a grid over sigma would keep an N x N array for every value.
    return [_gaussian_kernel(views, v, widths[v], variant) for v in chosen]


def informative(kernels: list[Kernel]) -> list[Kernel]:
    """Leave out constant kernels, unless all are. A product with one erases the other views."""
    varied = [K for K in kernels if np.ptp(K.degrees) or K.matrix.min() < K.matrix.max()]
    return varied or kernels


def eigenvector_count(projev: Any, n_clusters: int, n_samples: int) -> int:
    """Return ⌈projev·c⌉, but no more than there are."""
    return min(math.ceil(check_number(projev, "projev", 1) * n_clusters), n_samples)


def _gaussian_kernel(views: Views, v: int, sigma: float | None, variant: str) -> Kernel:
    squared = squared_distances(near_origin(views[v]))
    return Kernel.of(gaussian_kernel(squared, sigma, out=squared), _TOLERANCES[variant])


def _given_kernel(views: Views, v: int, variant: str) -> Kernel:
    given = views[v]
    symmetric = (given + given.T) / 2 if (given != given.T).sum() else given
    # The released code takes column sums first, which cuts off a sample that no edge points to.
    degrees = (given if variant == "original" else symmetric).sum(axis=0)
    return Kernel(symmetric, degrees, _TOLERANCES[variant])
