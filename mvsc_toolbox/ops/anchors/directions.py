"""Map a view of any kind to unit vectors whose inner products measure similarity."""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Array, Matrix, is_sparse, to_dense
from ...core.scaling import row_norms, unit_rows

_SPARSE_BELOW = 0.25  # the share of non-zeros, however the view is stored
_WIDE_FROM = 8  # with fewer features, a row of zeros is a point like any other
_BLAS_FROM = 0.05
_LIFT = 4.0


class Directions(NamedTuple):
    """The map x → unit([(root(x) − offset)·scale, lift]), as fitted to one view.

    The constant `lift` keeps a point's distance from the centre, which matters with few features
    and is mostly noise with many. A view that is mostly zeros is neither centred nor lifted.
    """

    root: bool
    offset: Array
    scale: Array
    lift: float

    def apply(self, X: Matrix) -> Matrix:
        """Return float32 unit rows, and zeros for the samples that are missing from the view."""
        if not self.lift:
            from scipy.sparse import csr_array

            X = csr_array(X)
            X = X.sign() * abs(X).sqrt() if self.root else X
            return unit_rows(X.multiply(self.scale).tocsr()).astype(np.float32)
        X = to_dense(X)
        lifted = np.empty((len(X), X.shape[1] + 1))
        np.subtract(np.sqrt(np.maximum(X, 0)) if self.root else X, self.offset, out=lifted[:, :-1])
        lifted[:, :-1] *= self.scale
        lifted[:, -1] = self.lift
        lifted *= (_present(X) / row_norms(lifted))[:, None]
        return lifted.astype(np.float32)


def fit_directions(X: Matrix, standardised: bool) -> Directions:
    """Fit the map that keeps the features' own scales, or the one that evens them out.

    The latter takes roots of non-negative features, which steadies counts and histograms, and
    then divides by the deviation or, in a sparse view, weighs by inverse document frequency.
    """
    n, d = X.shape
    counts = (X != 0).sum(axis=0)
    low, high = X.min(), X.max()
    root = bool(standardised and low >= 0)
    peak = (np.sqrt(high) if root else max(high, -low)) or 1.0
    if d >= _WIDE_FROM and counts.sum() < _SPARSE_BELOW * n * d:
        rarity = np.log((n + 1) / np.maximum(counts, 1)) if standardised else np.ones(d)
        return Directions(root, np.zeros(d), rarity / peak, 0.0)

    X = to_dense(X)
    X = X[_present(X)]
    X = np.sqrt(X, out=X) if root else X
    X /= peak
    mean = X.mean(axis=0)
    X -= mean
    scale = np.ones(d)
    if standardised:
        deviation = row_norms(X.T) / np.sqrt(len(X))
        scale /= np.where(deviation > 1e-12 * abs(mean), deviation, np.inf)
        X *= scale
    lift = float(np.median(row_norms(X)) * np.sqrt(_LIFT / d)) or 1.0
    return Directions(root, mean * peak, scale / peak, lift)


def for_products(U: Matrix) -> Matrix:
    """Return sparse rows as dense ones if they are so full that BLAS multiplies them faster."""
    return U.toarray() if is_sparse(U) and U.nnz > _BLAS_FROM * U.shape[0] * U.shape[1] else U


def _present(X: Array) -> Array:
    return X.any(axis=1) | (X.shape[1] < _WIDE_FROM)
