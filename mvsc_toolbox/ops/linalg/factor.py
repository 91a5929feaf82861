"""Factor a view once, so that solvers iterate on rank x N coordinates instead of d x N data."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.arrays import Array, Matrix, device_namespace, is_sparse, namespace, to_dense, to_host
from ...core.views import Views
from .gram import gram_svd, projected_gram
from .svd import svd

# Singular values below this share of the largest are rounding noise.
_RANK_TOLERANCE = 1e-11
_TALL_FROM = 5  # samples per feature from which the features' Gram matrix is faster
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

    def left_rows(self, features: Any = slice(None)) -> Array:
        """Return U (d x r), or some of its rows."""
        return self.view[:, features].T @ self.Q / self.s


def factor_view(view: Matrix, device: str = "cpu") -> Factor:
    """Factor one N x d view, dense or sparse. The factors come back from the `device`."""
    xp = device_namespace(device)
    n, d = view.shape
    if n >= max(_TALL_FROM * d, 1000):
        Q, s = map(to_host, _tall_svd(view if xp is np else xp.asarray(to_dense(view))))
    elif d < _GRAM_FROM * n:
        Q, s = map(to_host, svd(xp.asarray(to_dense(view)))[:2])
    else:
        Q, s = map(to_host, gram_svd(view if xp is np else xp.asarray(to_dense(view))))
        order = np.argsort(-s)
        Q, s = Q[:, order], s[order]
    rank = np.count_nonzero(s > _RANK_TOLERANCE * s.max(initial=0))
    return Factor(view, np.asfortranarray(Q[:, :rank]), s[:rank])


def factor_within(view: Matrix, spanning: Array, device: str = "cpu") -> Factor:
    """Factor the part of a view that lies in the span of the N-vectors `spanning`, as columns."""
    basis = factor_view(spanning, device).Q
    squares, rotation = np.linalg.eigh(projected_gram(view, basis))
    kept = np.flatnonzero(squares > _RANK_TOLERANCE * squares.max(initial=0))[::-1]
    return Factor(view, np.asfortranarray(basis @ rotation[:, kept]), np.sqrt(squares[kept]))


def _tall_svd(view: Matrix) -> tuple[Array, Array]:
    """Return Q and s from the features' Gram matrix. A second one restores Q's orthogonality."""
    U, s = gram_svd(view.T)
    xp, kept = namespace(U), s > _RANK_TOLERANCE * s.max()
    rough = view @ (U[:, kept] / s[kept])
    root = xp.linalg.cholesky(rough.T @ rough).T
    rotation, s, _ = svd(root * s[kept])
    return (xp.linalg.solve(root, rotation).T @ rough.T).T, s


def factor_views(views: Views) -> list[Factor]:
    """Factor every view; call it as ``views.cached(factor_views)``."""
    return [factor_view(view, views.device) for view in views]
