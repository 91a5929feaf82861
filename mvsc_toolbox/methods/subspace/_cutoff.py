"""The cut-off between a view's large singular values and its noise, which sets some defaults."""

import numpy as np

from ...ops.linalg.factor import Factor

_DIRECTIONS_PER_CLUSTER = 3
_CLEAR_GAP = 2.0
_FADED = 0.05


def spectrum_cutoff(factor: Factor, n_clusters: int, fewest: int | None = None) -> float:
    """Return the singular value above which a self-representation should keep a direction.

    That is three directions per cluster, but never most of the spectrum, which would let each
    sample represent itself. Subspaces of higher dimension show as a clear gap further down,
    and the cut-off then moves into that gap. Given the `fewest` directions that the clusters can
    span, it also moves to a gap further up, which tight clusters show.
    """
    if not len(factor.s):
        return 1.0
    n, d = factor.view.shape
    n = min(n, max(_distinct_samples(factor), _DIRECTIONS_PER_CLUSTER * n_clusters))
    s = np.append(factor.s, 0)
    usual = min(_DIRECTIONS_PER_CLUSTER * n_clusters, 3 * len(factor.s) // 4, n // 3)
    first = usual if fewest is None else min(fewest - 1, usual)
    tail = s[first : max(min(n // 2, 3 * d // 4), usual) + 1]
    # A drop after the values have become small only shows that some features depend on others.
    drops = np.where(tail[:-1] >= _FADED * s[usual], tail[1:] / tail[:-1], 1)
    if not len(drops) or drops.min() >= 1 / _CLEAR_GAP:
        return float(s[usual])
    last = first + drops.argmin()  # the direction above the gap
    return float(s[last] / _CLEAR_GAP if last >= usual else s[last + 1])


def kept_rank(factor: Factor, n_clusters: int, fewest: int | None = None) -> int:
    """Count the directions down to the cut-off; at least one."""
    return max(int(np.count_nonzero(factor.s >= spectrum_cutoff(factor, n_clusters, fewest))), 1)


def error_weight(factor: Factor, n_clusters: int, fewest: int | None = None) -> float:
    """Return the lam at which min ‖Z‖_* + lam·‖X − XZ‖_2,1 keeps what lies above the cut-off.

    If all errors have length η, Z keeps the share 1 − η/(lam·s²) of a direction, or none of it.
    """
    s, cutoff = factor.s, spectrum_cutoff(factor, n_clusters, fewest)
    length = np.linalg.norm(s * np.minimum((cutoff / s) ** 2, 1)) / np.sqrt(len(factor.Q))
    return float(length / cutoff**2) or 1.0


def _distinct_samples(factor: Factor) -> int:
    """Count copies once: the rank that they leave unused is no gap in the spectrum."""
    keys = np.sort(factor.Q @ (factor.s * np.random.default_rng(0).standard_normal(len(factor.s))))
    return 1 + int(np.count_nonzero(np.diff(keys) > 1e-12 * abs(keys).max()))
