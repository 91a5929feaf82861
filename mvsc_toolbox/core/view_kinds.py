"""Tell, without labels, what kind of data a view holds. All tests read a small sample of it."""

from collections.abc import Callable

import numpy as np

from .arrays import Array, Matrix, is_sparse, to_dense

_WIDE_FROM = 8  # features from which a view may hold directions, and a row of zeros is missing
_SPARSE_BELOW = 0.25  # the share of non-zeros, however the view is stored
_TEXT_BELOW, _STOP_WORDS = 0.02, 0.25  # the share of non-zeros; common words' share of the squares
SAMPLES, _SAMPLES_PER_CLUSTER = 256, 8
_ONE_DIRECTION = 0.01  # the variance of the unit-length samples, below which they are all alike
_BIMODAL = 0.5
_GROUPED = 2.6  # how much wider values must spread overall than locally to form groups


def is_mostly_zero(X: Matrix) -> bool:
    """Tell whether a view is like word counts, and so must never be centred."""
    filled = X.count_nonzero() if is_sparse(X) else np.count_nonzero(X)
    return X.shape[1] >= _WIDE_FROM and filled < _SPARSE_BELOW * X.shape[0] * X.shape[1]


def rarity(X: Matrix) -> Array:
    """Return each feature's inverse document frequency."""
    return np.log((X.shape[0] + 1) / np.maximum((X != 0).sum(axis=0), 1))


def has_stop_words(X: Matrix) -> bool:
    """Tell whether a mostly zero view is like text in which words common to all hide the rest."""
    counts = (X != 0).sum(axis=0)
    if not 0 < counts.sum() < _TEXT_BELOW * X.shape[0] * X.shape[1]:
        return False
    X = X / abs(X).max()
    common = X[:, np.flatnonzero(2 * counts > X.shape[0])]
    return bool((common * common).sum() > _STOP_WORDS * (X * X).sum())


def is_present(X: Array) -> Array:
    """Mark the samples that are not missing from a dense view."""
    return X.any(axis=1) | (X.shape[1] < _WIDE_FROM)


def sample_of(X: Matrix, n_clusters: int) -> Array:
    """Return a dense copy of evenly spaced samples, among those present in the view."""
    lengths = abs(X).sum(axis=1) if is_sparse(X) else X.any(axis=1)
    rows = np.flatnonzero((lengths > 0) | (X.shape[1] < _WIDE_FROM))
    count = min(max(SAMPLES, _SAMPLES_PER_CLUSTER * n_clusters), len(rows))
    return to_dense(X[rows[np.linspace(0, len(rows) - 1, count).astype(np.intp)]])


def holds_directions(sample: Array, n_clusters: int) -> bool:
    """Tell whether scaling the samples to length 1 keeps what tells them apart.

    It does for pixels, histograms and subspaces through the origin. It does not if there are few
    features, if all samples point one way, if their lengths form groups, if the units are mixed,
    or if groups may lie opposite each other.
    """
    if sample.shape[1] < _WIDE_FROM:
        return False
    low, peak = sample.min(), max(sample.max(), -sample.min())
    if not 1e-50 < peak < 1e50:  # the squares would leave the floating-point range
        return holds_directions(sample / peak, n_clusters)
    lengths = np.sqrt(np.einsum("ij,ij->i", sample, sample)).clip(1e-150)
    mean_direction = (1 / lengths) @ sample / len(sample)
    deviations = _by_columns(sample, lambda part: part.std(axis=0))
    return bool(
        1 - mean_direction @ mean_direction > _ONE_DIRECTION
        and not _is_grouped(np.log(lengths).round(4), n_clusters)
        # The bins of a histogram have one unit, yet differ the more, the more there are.
        and _disparity(deviations / peak) < 3 * sample.shape[1] ** 0.5
        and (low >= 0 or _bimodality(sample) < _BIMODAL)
    )


def feature_units(sample: Array, n_clusters: int) -> Array:
    """Return what to divide the features by: each one's spread in mixed units, or else one number.

    The spread is measured among close values, so a feature is not shrunk for separating clusters.
    """
    peak = max(sample.max(), -sample.min()) or 1.0
    deviations = _by_columns(sample, lambda part: ((part - part[0]) / peak).std(axis=0))
    if not deviations.any():
        return np.full(len(deviations), peak)
    local = _by_columns(sample, lambda part: _local_spread(part, n_clusters)) / peak
    local = np.where(local > 0, np.minimum(local, deviations), deviations)
    # In one unit, k clusters can make a feature's local spread k times that of the noise.
    if _disparity(local) < min(1.5 * n_clusters, 10):
        return np.full(len(local), peak)
    spreads = np.maximum(local, deviations / (2 * n_clusters))
    return peak * np.where(spreads > 1e-14, spreads, 1)


def _by_columns(sample: Array, measure: Callable[[Array], Array]) -> Array:
    """Measure each column, a block at a time, so that a wide sample is not copied."""
    return np.concatenate(list(map(measure, np.array_split(sample, sample.size // 2**15 + 1, 1))))


def _local_spread(values: Array, n_clusters: int) -> Array:
    """Estimate each column's deviation from the typical range of half a cluster's values."""
    n, ranked = len(values), np.sort(np.ascontiguousarray(values.T))
    step = min(max(n // (2 * n_clusters), 3), n - 1)
    ranges = np.sort(ranked[..., step:] - ranked[..., :-step])  # faster than np.median
    median = (ranges[..., (n - step - 1) // 2] + ranges[..., (n - step) // 2]) / 2
    return 0.318 * n / step * median  # 0.318 is the normal density at the quartiles


def _is_grouped(values: Array, n_clusters: int) -> bool:
    low, high = np.quantile(values, [0.05, 0.95])  # 3.29 deviations apart, if normal
    return bool(0 < _GROUPED * _local_spread(values, n_clusters) < (high - low) / 3.29)


def _bimodality(sample: Array) -> float:
    """Return Sarle's bimodality coefficient of the first principal component.

    It is 1 for two tight groups, 1/3 for a normal distribution, and less for a union of subspaces.
    """
    mean = sample.mean(axis=0)
    if len(sample) < sample.shape[1]:
        shifts = sample @ mean - mean @ mean / 2
        scores = np.linalg.eigh(sample @ sample.T - shifts - shifts[:, None])[1][:, -1]
    else:
        scores = (sample - mean) @ np.linalg.eigh(np.cov(sample.T))[1][:, -1]
    scores = scores / scores.std()
    return float((np.mean(scores**3) ** 2 + 1) / np.mean(scores**4))


def _disparity(spreads: Array) -> float:
    """Return the spreads' root mean square over that of the smaller half, or the least of few."""
    squares = np.sort(spreads[spreads > 1e-14]) ** 2
    smaller = squares[: len(squares) // 2 if len(squares) >= _WIDE_FROM else 1]
    return float(np.sqrt(squares.mean() / smaller.mean())) if len(squares) else 1.0
