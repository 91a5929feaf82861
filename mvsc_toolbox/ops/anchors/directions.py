"""Map a view of any kind to unit vectors whose inner products measure similarity."""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Array, Matrix, is_sparse, to_dense
from ...core.scaling import row_norms, unit_rows
from ...core.view_kinds import (
    feature_units,
    has_stop_words,
    holds_directions,
    is_mostly_zero,
    is_present,
    rarity,
    sample_of,
)
from ...core.views import Views
from ..linalg.distances import compressed

_LIFT = 4.0
_THIN = 5  # the number of features at which a sparse row's similarities count half


class Directions(NamedTuple):
    """The map x → unit([(root(x) − offset)·scale, lift]), as fitted to one view.

    The constant `lift` keeps a point's distance from the centre, which matters with few features
    and is mostly noise with many. A view that is mostly zeros is neither centred nor lifted.
    """

    root: bool
    offset: Array
    scale: Array
    lift: float

    def apply(self, X: Matrix, present: Array | None = None) -> Matrix:
        """Return float32 unit rows, and zeros for the samples that are missing from the view.

        Without `present`, those are the rows of zeros in a wide view.
        """
        if not self.lift:
            from scipy.sparse import csr_array

            X = compressed(X)
            values = np.sign(X.data) * np.sqrt(abs(X.data)) if self.root else X.data
            X = csr_array((values * self.scale[X.indices], X.indices, X.indptr), X.shape)
            return unit_rows(X).astype(np.float32)
        X = to_dense(X)
        lifted = np.empty((len(X), X.shape[1] + 1))
        np.subtract(np.sqrt(np.maximum(X, 0)) if self.root else X, self.offset, out=lifted[:, :-1])
        lifted[:, :-1] *= self.scale
        lifted[:, -1] = self.lift
        lifted *= ((is_present(X) if present is None else present) / row_norms(lifted))[:, None]
        return lifted.astype(np.float32)


def apply_directions(
    directions: list[Directions], views: Views, zeros_absent: bool | None = None
) -> list[Matrix]:
    """Map each view. Rows of zeros are absent if `zeros_absent`: by default, without a mask."""
    zeros_absent = views.is_complete if zeros_absent is None else zeros_absent
    return [
        scaling.apply(X, mask & is_present(to_dense(X)) if zeros_absent and scaling.lift else mask)
        for scaling, X, mask in zip(directions, views, views.mask.T)
    ]


def discount_thin_rows(units: Matrix) -> Matrix:
    """Shorten the sparse rows that have few features: two of them are equal by mere chance."""
    if not is_sparse(units):
        return units
    concentration = units.power(4).sum(axis=1)  # 1/n for a row of n equal entries
    return (units / np.hypot(1, _THIN * concentration)[:, None]).tocsr()


def fit_directions(X: Matrix, standardised: bool) -> Directions:
    """Fit the map that keeps the features' own scales, or the one that evens them out.

    The latter takes roots of non-negative features, which steadies counts and histograms, and
    then divides by the deviation or, in a sparse view, weighs by inverse document frequency.
    """
    d = X.shape[1]
    low, high = X.min(), X.max()
    root = bool(standardised and low >= 0)
    peak = (np.sqrt(high) if root else max(high, -low)) or 1.0
    if is_mostly_zero(X):
        return Directions(
            root, np.zeros(d), (rarity(X) if standardised else np.ones(d)) / peak, 0.0
        )

    X = to_dense(X)
    X = X[is_present(X)]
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


def choose_directions(X: Matrix, n_clusters: int) -> Directions:
    """Fit the one map that suits the view's kind, for a method that cannot try both.

    Common words would drown the others, and features in large units those in small ones.
    """
    if is_mostly_zero(X):
        return fit_directions(X, standardised=has_stop_words(X))
    sample, k = sample_of(X, n_clusters), max(n_clusters, 2)
    if holds_directions(sample, k):
        return fit_directions(X, standardised=False)
    units = feature_units(sample, k)
    fitted = fit_directions(to_dense(X) / units, standardised=False)
    return fitted._replace(offset=fitted.offset * units, scale=fitted.scale / units)
