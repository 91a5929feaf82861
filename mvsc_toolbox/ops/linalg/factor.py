"""Factor a view once, so that solvers iterate on rank x N coordinates instead of d x N data."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...core.arrays import Array, Matrix, is_sparse, to_dense
from ...core.views import Views
from .gram import gram_svd

# Singular values below this share of the largest are rounding noise.
_RANK_TOLERANCE = 1e-11
_GRAM_FROM = 0.8  # features per sample from which the Gram matrix is faster than an SVD


@dataclass(frozen=True)
class Factor:
    """The thin SVD X = U diag(s) Qᵀ of a d x N view X, with U left implicit.

    Attributes
    ----------
    view : N x d matrix
        Xᵀ.
    Q : N x r array
        Orthonormal basis of X's row space.
    s : r array
        The positive singular values, descending.
    """

    view: Matrix
    Q: Array
    s: Array

    @property
    def coordinates(self) -> Array:
        """UᵀX (r x N): it has the same Gram matrix as X and replaces it in any ℓ2,1 model."""
        return np.ascontiguousarray((self.Q * self.s).T)

    def expand(self, reduced: Array, out: Array | None = None) -> Array:
        """Return U @ reduced: coordinates (r x n) as vectors of the d original features."""
        coefficients = self._coefficients(reduced)
        if is_sparse(self.view):
            return np.positive(self.view.T @ coefficients, out=out)
        return np.matmul(self.view.T, coefficients, out=out)

    def expand_in_parts(self, reduced: Array) -> Iterator[Array]:
        """Yield the rows of `expand`, N at a time, so that a wide view needs no copy's room."""
        coefficients, (n, d) = self._coefficients(reduced), self.view.shape
        for start in range(0, d, n):
            yield self.view[:, start : start + n].T @ coefficients

    def _coefficients(self, reduced: Array) -> Array:
        return self.Q @ (reduced / self.s[:, None])

    def left_row(self, feature: int) -> Array:
        """Return one row of U."""
        return to_dense(self.view[:, [feature]]).ravel() @ self.Q / self.s


def factor_view(view: Matrix) -> Factor:
    """Factor one N x d view, dense or sparse."""
    if view.shape[1] < _GRAM_FROM * view.shape[0]:
        Q, s, _ = np.linalg.svd(to_dense(view), full_matrices=False)
    else:
        Q, s = gram_svd(view)
        Q, s = Q[:, ::-1], s[::-1]
    kept = s > _RANK_TOLERANCE * s.max()
    return Factor(view, np.asfortranarray(Q[:, kept]), s[kept])


def factor_views(views: Views) -> list[Factor]:
    """Factor every view; call it as ``views.cached(factor_views)``."""
    return [factor_view(view) for view in views]
