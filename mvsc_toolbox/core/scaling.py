"""The scalings that `cluster` offers as `normalize`."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from .arrays import Array, Matrix, is_sparse, namespace

SCALINGS = ("unit", "zscore", "none")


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


def fit_scaling(views: list[Matrix], normalize: str) -> dict[str, Any]:
    """Return the statistics that `apply_scaling` needs. Sparse views are not centred."""
    if normalize != "zscore":
        return {}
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


def apply_scaling(views: list[Matrix], normalize: str, stats: Mapping[str, Any]) -> list[Matrix]:
    """Scale samples to unit length, for "zscore" after standardising each feature."""
    if normalize == "none":
        return list(views)
    if normalize == "zscore":
        views = [
            X.multiply(1 / scale).tocsr()
            if is_sparse(X) and not offset.any()
            else (X - offset) / scale
            for X, offset, scale in zip(views, stats["feature_offset"], stats["feature_scale"])
        ]
    return [unit_rows(X) for X in views]
