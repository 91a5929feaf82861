"""Data without clusters. `draw` returns the views for one kind, dependence and shape."""

import numpy as np
from scipy import stats
from scipy.sparse import csr_array

KINDS = ("gaussian", "uniform", "counts", "rare counts", "skewed", "sparse counts")
DEPENDENCES = ("independent", "correlated", "shared factors", "curved factor")
WIDTHS = ((1,), (2,), (5,), (2, 3), (20, 30, 40), (4,) * 8, (600, 300))
SIZES = (30, 100, 400, 1500)


def draw(rng, kind, dependence, n, widths):
    """Make normal scores with the dependence, and give them the kind's distribution."""
    shared = rng.standard_normal((n, rng.integers(1, 4)))
    views = []
    for d in widths:
        Z = rng.standard_normal((n, d))
        if dependence == "correlated":  # inside each view, with variances that fall off
            Z = (Z / np.arange(1, d + 1) ** rng.uniform(0, 1)) @ rng.standard_normal((d, d))
        elif dependence == "shared factors":
            Z = Z * rng.uniform(0.3, 1.5) + shared @ rng.standard_normal((shared.shape[1], d))
        elif dependence == "curved factor":  # each feature is a part of a wave along one factor
            along = stats.norm.cdf(shared[:, :1]) * rng.uniform(1, 4, d)
            Z = 0.25 * Z + np.sin(along + rng.uniform(0, 2 * np.pi, d))
        if dependence != "independent":
            Z = (Z - Z.mean(axis=0)) / Z.std(axis=0)
        views.append(_of_kind(rng, kind, Z))
    return views


def _of_kind(rng, kind, Z):
    n, d = Z.shape
    if kind == "uniform":
        return stats.norm.cdf(Z)
    if kind == "skewed":
        return np.exp(0.7 * Z)
    if kind == "counts":
        return rng.poisson(rng.uniform(1, 10, d) * np.exp(0.4 * Z))
    if kind == "sparse counts":
        return rng.poisson(rng.uniform(0.02, 0.2) * np.exp(0.4 * Z))
    if kind == "rare counts":  # words of Zipf's frequencies, in texts of unequal length
        rates = 2 / np.arange(3, d + 3) ** 0.8 * rng.gamma(5, 0.2, (n, 1))
        return csr_array(rng.poisson(rates * np.exp(0.4 * Z)))
    return Z
