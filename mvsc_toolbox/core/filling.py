"""Scale views that lack some samples, and fill in those samples if `fill` asks for it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from .absence import padded, present_part
from .arrays import Array, Matrix, is_sparse, to_dense
from .scaling import apply_scaling
from .views import Views

FILLS = ("mean", "zero")


def scale_present(views: Views, normalize: str, stats: Mapping[str, Any]) -> Views:
    """Scale the present samples. The absent ones stay zero."""
    if normalize == "none":
        return views
    parts = apply_scaling(views.present(), normalize, stats)
    return views.like(map(padded, parts, views.mask.T))


def fill_rows(views: Views, fill: str = "mean") -> list[Array]:
    """Return what stands in for an absent sample in each view."""
    return [
        np.ravel(present_part(X, present).mean(axis=0)) if fill == "mean" else np.zeros(X.shape[1])
        for X, present in zip(views, views.mask.T)
    ]


def filled(views: Views, rows: list[Array]) -> Views:
    """Return complete views, with the `fill_rows` in the place of the absent samples."""
    fill = _filled_affinity if views.precomputed else _filled
    return views.like(map(fill, views, views.mask.T, rows), None)


def _filled(X: Matrix, present: Array, row: Array) -> Matrix:
    if present.all() or not row.any():
        return X
    if not is_sparse(X):
        return np.where(present[:, None], X, row)
    from scipy.sparse import csr_array

    return X + csr_array(~present[:, None] * 1.0) @ csr_array(row[None])


def _filled_affinity(K: Matrix, present: Array, row: Array) -> Matrix:
    """In a kernel, the mean of the rows holds the similarities of the mean sample."""
    if present.all() or not row.any():
        return K
    row = np.where(present, row, row[present].mean())
    return _filled(_filled(to_dense(K), present, row).T, present, row).T
