"""The scalings that `cluster` offers as `normalize`."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from .arrays import Array, Matrix, is_sparse, namespace
from .lifting import Lift, fit_lift
from .view_kinds import has_stop_words, holds_directions, is_mostly_zero, rarity, sample_of

SCALINGS = ("auto", "unit", "zscore", "none")

_UNKNOWN_CLUSTERS = 5  # stands in for a number that is yet to be estimated
_LIFT_KEYS = [f"lift_{name}" for name in Lift._fields]


def squared_norms(X: Matrix) -> Array:
    """Return each row's sum of squares, which is exact for whole-number features."""
    if is_sparse(X):
        return np.asarray(X.multiply(X).sum(axis=1)).ravel()
    return namespace(X).einsum("ij,ij->i", X, X)


def row_norms(X: Matrix) -> Array:
    """Return the Euclidean length of each row."""
    return namespace(X).sqrt(squared_norms(X))


def unit_rows(X: Matrix, floor: float = 0.0) -> Matrix:
    """Divide each row by its length, or by `floor` if that is larger; zero rows stay zero."""
    xp = namespace(X)
    lengths = xp.maximum(row_norms(X), floor)
    if (
        X.size
        and not floor
        and not 1e-100 < float(lengths.max()) < 1e100
        and (peak := abs(X).max())
    ):
        return unit_rows(X / peak)  # the squares would leave the floating-point range
    lengths = xp.where(lengths > 0, lengths, 1)[:, None]
    return X.multiply(1 / lengths).tocsr() if is_sparse(X) else X / lengths


def fit_scaling(
    views: list[Matrix], normalize: str, n_clusters: int | None = None
) -> dict[str, Any]:
    """Return the statistics that `apply_scaling` needs, as arrays and lists of arrays.

    "auto" lifts the views that hold points rather than directions (see `view_kinds` and
    `lifting`), and weighs down stop words in text. "zscore" standardises the features and then
    does the same.
    """
    stats: dict[str, Any] = _fit_zscore(views) if normalize == "zscore" else {}
    stats["n_features"] = np.array([X.shape[1] for X in views])
    if normalize not in ("auto", "zscore"):
        return stats
    k, lifts, weights = max(n_clusters or _UNKNOWN_CLUSTERS, 2), {}, {}
    for v in range(len(views)):
        X = _standardized(views, v, stats)
        if not is_mostly_zero(X):
            if not holds_directions(sample := sample_of(X, k), k):
                lifts[v] = fit_lift(sample, k)
        elif has_stop_words(X):
            weights[v] = rarity(X)
    if weights:
        stats |= {"weighted_views": np.array(list(weights)), "rarity": list(weights.values())}
    if lifts:
        stats["lifted_views"] = np.array(list(lifts))
        stats |= dict(zip(_LIFT_KEYS, map(list, zip(*lifts.values()))))
    return stats


def apply_scaling(views: list[Matrix], normalize: str, stats: Mapping[str, Any]) -> list[Matrix]:
    """Transform the views as `stats` says, and scale each sample to length 1."""
    if normalize == "none":
        return list(views)
    fields = (stats.get(key, ()) for key in _LIFT_KEYS)
    lifts = dict(zip(stats.get("lifted_views", ()), map(Lift, *fields)))
    weights = dict(zip(stats.get("weighted_views", ()), stats.get("rarity", ())))
    scaled = []
    for v in range(len(views)):
        X = _standardized(views, v, stats)
        if v in weights:
            X = X.multiply(weights[v]).tocsr() if is_sparse(X) else X * weights[v]
        scaled.append(lifts[v].apply(X) if v in lifts else unit_rows(X))
    return scaled


def _fit_zscore(views: list[Matrix]) -> dict[str, Any]:
    """Return each feature's mean and deviation. Sparse views are not centred."""
    offsets, scales = [], []
    for X in views:
        mean = X.mean(axis=0)
        if is_sparse(X):
            deviation = np.sqrt(np.maximum(X.multiply(X).mean(axis=0) - mean**2, 0))
        else:
            deviation = X.std(axis=0)
        offsets.append(np.zeros_like(mean) if is_sparse(X) else mean)
        scales.append(np.where(deviation > 1e-12 * abs(mean), deviation, np.inf))
    return {"feature_offset": offsets, "feature_scale": scales}


def _standardized(views: list[Matrix], v: int, stats: Mapping[str, Any]) -> Matrix:
    if "feature_scale" not in stats:
        return views[v]
    X, offset, scale = views[v], stats["feature_offset"][v], stats["feature_scale"][v]
    if is_sparse(X) and not offset.any():
        return X.multiply(1 / scale).tocsr()
    return (X - offset) / scale
