"""Find the parts of a result from which the user's features could be recovered.

Nothing here knows a method. A value counts as safe only if its shape shows that it relates
samples to each other, to clusters or to views. All else is taken to hold features.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from inspect import isroutine
from numbers import Number
from typing import Any

import numpy as np

from .arrays import Array, Matrix, is_sparse, to_dense, to_host

_SUMMARIES = ("view_weights", "k_candidates", "k_evidence")
_WIDEST = 200  # columns of an embedding that are compared with the features
_PROBED = 32  # features per view that they are compared with


def feature_parts(
    result: Any,
    n_views: int,
    views: Sequence[Matrix] = (),
    order: Array | None = None,
    sample_axes: Mapping[str, tuple[int, ...]] | None = None,
) -> list[str]:
    """Name the parts of `result` that may hold features, such as "model" and "variables.E".

    `views` are the features that the solver had, if they are known. `order` is as in `Problem`,
    and `sample_axes` as in `Solution`.
    """
    shapes, sample_axes = _Shapes(result, n_views, views, order), sample_axes or {}
    parts = ["model"] * bool(result.model)
    if result.embedding is not None and not shapes.is_safe_embedding(result.embedding):
        parts.append("embedding")
    for name, value in result.variables.items():
        if name not in _SUMMARIES and not shapes.is_safe(value, name, sample_axes.get(name, ())):
            parts.append(f"variables.{name}")
    for name, value in result.params.items():
        plain = isinstance(value, list | tuple) and all(isinstance(x, Number | str) for x in value)
        if not (plain or isroutine(value) or shapes.is_safe(value)):
            parts.append(f"params.{name}")
    tables = [name for name, rows in result.history.items() if np.ndim(rows) > 1]
    return parts + [f"history.{x}" for x in tables if not shapes.is_safe(result.history[x])]


@dataclass
class _Shapes:
    result: Any
    n_views: int
    views: Sequence[Matrix]
    order: Array | None

    @cached_property
    def widths(self) -> set[int]:
        """The lengths of an axis that runs over features, with or without an added constant."""
        widths = [X.shape[1] for X in self.views]
        return {*widths, *(d + 1 for d in widths), sum(widths), sum(widths) + len(widths)}

    @cached_property
    def probe(self) -> tuple[Array, Array]:
        """Some rows of the result, and there some features that vary inside the clusters."""
        n = len(self.result.labels)
        taken = np.arange(0, n, max(1, n // (2 * _WIDEST)))
        rows = taken if self.order is None else self.order[taken]
        columns = (np.arange(0, X.shape[1], max(1, X.shape[1] // _PROBED)) for X in self.views)
        X = np.hstack([to_dense(X[np.ix_(taken, c)]) for X, c in zip(self.views, columns)])
        _, first, groups = np.unique(self.result.labels[rows], True, True)
        X = X / np.maximum(abs(X).max(axis=0), 1e-300)
        X = X[:, np.ptp(X - X[first[groups]], axis=0) > 1e-6 * np.ptp(X, axis=0)]
        return rows, X - X.mean(axis=0)

    def is_safe(self, value: Any, name: str = "", sample_axes: tuple[int, ...] = ()) -> bool:
        """Tell whether a variable or parameter is known to hold no features."""
        if value is None or isinstance(value, Number | str | np.generic):
            return True
        if isinstance(value, Mapping):
            value = list(value.values())
        if isinstance(value, list | tuple):
            if len(value) > self.n_views + 1:
                numbers = all(isinstance(item, Number) for item in value)
                return numbers and self.is_safe(np.array(value), name, sample_axes)
            return all(self.is_safe(item, name, sample_axes) for item in value)
        value = to_host(value)
        if not (is_sparse(value) or (isinstance(value, np.ndarray) and value.dtype != object)):
            return False
        n, k, passes = len(self.result.labels), self.result.n_clusters, self.result.n_iter
        if not sample_axes and n not in self.widths:
            sample_axes = tuple(axis for axis, size in enumerate(value.shape) if size == n)
        others = {size for axis, size in enumerate(value.shape) if axis not in sample_axes}
        if 1 not in self.widths or len(sample_axes) != 1:
            others -= {1}
        elif not others:  # as wide as the view of one feature
            others = {1}
        if len(sample_axes) > 1:
            return others <= {self.n_views, self.n_views + 1}
        if sample_axes and name == "Z":  # over anchors or landmarks, unless it is z-scores
            compared = np.prod(value.shape) <= n * min(_WIDEST, n - 3)
            if not compared:
                return not others & self.widths
        elif others & self.widths:
            return False
        elif not sample_axes:
            return others <= {k, self.n_views, self.n_views + 1, passes, passes + 1}
        elif sample_axes != (0,) or not others <= {k, self.n_views}:  # the papers' X is d x N
            return False
        return not self._gives_features(np.moveaxis(to_dense(value), sample_axes[0], 0))

    def is_safe_embedding(self, embedding: Array) -> bool:
        """Tell a spectral embedding from the features themselves, or their principal components."""
        n, width = embedding.shape
        if width > self.result.n_clusters * self.n_views and (
            width in self.widths or width > min(_WIDEST, n - 3)
        ):
            return False
        return width > _WIDEST or not self._gives_features(embedding)

    def _gives_features(self, value: Array) -> bool:
        """Tell whether a linear map takes `value` to a feature that the labels do not give."""
        if not self.views or value.dtype.kind not in "fiu":
            return False
        rows, X = self.probe
        basis = np.nan_to_num(value[rows].reshape(len(rows), -1), posinf=0, neginf=0)
        if basis.shape[1] > len(rows) - 3:  # so many columns give any feature
            return False
        basis = basis - basis.mean(axis=0, dtype=float)
        missed = X - basis @ np.linalg.lstsq(basis, X, rcond=1e-10)[0]
        return bool(np.any(abs(missed).max(axis=0) < 1e-5 * abs(X).max(axis=0)))
