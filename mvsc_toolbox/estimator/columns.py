"""One matrix that holds the views side by side."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from sklearn.utils import check_array

from ..core.arrays import Array, is_sparse
from ..core.samples import as_ids, is_pandas
from ..core.validation import check_integer, view_name
from ..core.views import NamedViews, Names


class Columns(NamedTuple):
    """The positions of each view's columns, and the views' names if they have any."""

    positions: list[Array]
    names: list[str] | None


def is_one_matrix(X: Any) -> bool:
    """Tell a matrix, also as a list of rows, from a collection of views."""
    if is_pandas(X) or is_sparse(X):
        return X.ndim == 2
    if isinstance(X, list | tuple):
        return bool(X) and isinstance(X[0], list | tuple) and all(map(np.isscalar, X[0]))
    if not hasattr(X, "__array__"):
        return False
    X = np.asarray(X)
    is_cell = X.dtype == object and any(np.ndim(item) for item in X.flat[:2])
    return X.ndim <= 2 and not is_cell


def plain(X: Any) -> Any:
    """Return an `np.matrix` as an array, and masked values as NaN; anything else as it is."""
    if np.ma.is_masked(X):
        return X.astype(float).filled(np.nan)
    return np.asarray(X) if isinstance(X, np.matrix) else X


def column_positions(X: Any, view_columns: Any) -> Columns:
    """Resolve the estimator's `view_columns` for the matrix `X`."""
    named, width = isinstance(view_columns, Mapping), X.shape[1]
    items = []
    if np.iterable(view_columns) and not isinstance(view_columns, str):
        items = list(view_columns.values() if isinstance(view_columns, Mapping) else view_columns)
    if not items:
        raise ValueError(
            f"view_columns={view_columns!r} is not valid. Pass a list with one item for each "
            "view: its width, or its columns."
        )
    names = [str(name) for name in view_columns] if named else None
    if all(isinstance(item, Integral) for item in items):
        ends = np.cumsum([check_integer(item, "A width in view_columns") for item in items])
        if ends[-1] != width:
            raise ValueError(
                f"The widths in view_columns add up to {ends[-1]}, but X has {width} columns. To "
                "leave columns out, pass each view's columns, as in [slice(0, 5), [7, 9]]."
            )
        return Columns(np.split(np.arange(width), ends[:-1]), names)
    titles = [f"view {name!r}" for name in names] if names else map(view_name, range(len(items)))
    return Columns([_positions(X, item, title) for item, title in zip(items, titles)], names)


def split_columns(X: Any, columns: Columns) -> NamedViews:
    """Return the views. Those of a DataFrame keep their columns' names, and a unique index."""
    if not is_pandas(X):
        return NamedViews((X[:, part] for part in columns.positions), Names(views=columns.names))
    parts = [X.iloc[:, part] for part in columns.positions]
    ids = as_ids(X.index) if X.index.is_unique and X.index.nlevels == 1 else None
    titles: list[Any] = [[str(title) for title in part.columns] for part in parts]
    views = (check_array(part, accept_sparse="csr", ensure_all_finite=False) for part in parts)
    return NamedViews(views, Names(ids, columns.names, titles))


def _positions(X: Any, key: Any, view: str) -> Array:
    key, every = key(X) if callable(key) else key, np.arange(X.shape[1])
    parts = (key.start, key.stop) if isinstance(key, slice) else np.ravel(key).tolist()
    by_name = any(isinstance(part, str) for part in parts)
    if isinstance(key, Integral):
        raise ValueError(f"view_columns mixes widths and columns. For one column, pass [{key}].")
    if by_name and not is_pandas(X):
        raise ValueError(f"view_columns names the columns of {view}, but X is not a DataFrame.")
    try:
        if by_name:
            import pandas as pd

            found = np.ravel(pd.Series(every, X.columns).loc[key])
        else:
            found = every[key if isinstance(key, slice) else list(key)]
    except (IndexError, KeyError, TypeError) as error:
        raise ValueError(f"view_columns does not fit X, for {view}: {error}") from None
    if not len(found):
        raise ValueError(f"view_columns selects no column of X for {view}. Pass at least one.")
    return found
