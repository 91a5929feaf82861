"""Samples that are absent from some views.

In the views that users hold, an absent sample is a row of NaN; in a sparse view, a row whose stored
entries are all NaN. A solver gets a row of zeros instead, and the N x V mask, True where present.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .arrays import Array, Matrix, is_sparse, to_dense
from .validation import check_finite, view_name


def absent_rows(X: Matrix) -> Array:
    """Mark the rows that hold nothing but NaN."""
    if X.dtype.kind != "f":
        return np.zeros(X.shape[0], dtype=bool)
    if is_sparse(X):
        X = X.tocsr()
        rows = X.indptr.searchsorted(np.flatnonzero(np.isnan(X.data)), "right") - 1
        return np.bincount(rows, minlength=X.shape[0]) == np.diff(X.indptr).clip(1)
    absent = np.isnan(X[:, 0])
    absent[absent] = np.isnan(X[absent]).all(axis=1)
    return absent


def zero_rows(X: Matrix) -> Array:
    """Mark the rows that hold nothing but zeros."""
    return np.ravel((X != 0).sum(axis=1)) == 0


def mask_of(views: Sequence[Matrix]) -> Array:
    """Return the N x V mask of views whose absent samples are NaN."""
    return ~np.column_stack([absent_rows(X) for X in views])


def present_part(X: Matrix, present: Array, precomputed: bool = False) -> Matrix:
    """Return the present rows of a view, and of a graph also the columns."""
    if present.all():
        return X
    X = (X.tocsr() if is_sparse(X) else X)[present]
    return X[:, present] if precomputed else X


def padded(part: Matrix, present: Array, precomputed: bool = False, value: float = 0) -> Matrix:
    """Undo `present_part`, with `value` for the absent samples: 0 or NaN."""
    if present.all():
        return part
    n, rows = len(present), np.flatnonzero(present)
    shape = n, n if precomputed else part.shape[1]
    if not is_sparse(part):
        whole = np.full(shape, value, dtype=float)
        whole[np.ix_(rows, rows) if precomputed else rows] = part
        return whole
    from scipy.sparse import csr_array

    part, marked = part.tocoo(), np.flatnonzero(~present & (value != 0))
    entries = np.append(part.data, np.full(len(marked), value))
    i = np.append(rows[part.row], marked)
    j = np.append(rows[part.col] if precomputed else part.col, marked * precomputed)
    return csr_array((entries, (i, j)), shape=shape)


def hidden(X: Matrix, present: Array, precomputed: bool = False, value: float = np.nan) -> Matrix:
    """Return a view with `value` in place of the samples that are not `present`."""
    return padded(present_part(X, present, precomputed), present, precomputed, value)


def with_absent(
    views: Sequence[Matrix], mask: Any = None, precomputed: bool = False, names: Sequence[str] = ()
) -> list[Matrix]:
    """Hide what `mask` marks as absent, and check that all other values are finite.

    `mask` is what `check_mask` takes, or "zeros" for the rows of zeros. The `names` are for
    messages.
    """
    names = list(names) or [view_name(v) for v in range(len(views))]
    stored = mask_of(views)
    if mask is None:
        mask = stored
    elif isinstance(mask, str) and mask == "zeros":
        mask = stored & ~np.column_stack([zero_rows(X) for X in views])
    else:
        mask = check_mask(mask, *stored.shape)
    marked = []
    for X, name, present, there in zip(views, names, mask.T, stored.T):
        if (wrong := present & ~there).any():
            raise ValueError(
                f"The mask contradicts {name}: it marks {wrong.sum()} sample(s) as present that "
                f"are NaN there, the first in row {wrong.argmax()}, counting from 0. In a mask, "
                "True or 1 means present. Correct it, or leave it out."
            )
        square = precomputed and X.shape[0] == X.shape[1]
        X = hidden(X, present, square) if square or np.any(present != there) else X
        check_finite(X, name, present, square)
        marked.append(X)
    return marked


def check_mask(mask: Any, n_samples: int, n_views: int) -> Array:
    """Return N x V flags as booleans. They may also come as V x N, such as one vector per view."""
    if isinstance(mask, str):
        raise ValueError(
            f"mask={mask!r} is not valid here. Pass an N x V array, 'zeros' or 'ids'. To read a "
            "mask from a file, pass it to load."
        )
    if isinstance(mask, list | tuple) and len({np.size(item) for item in mask}) > 1:
        raise ValueError("The vectors of the mask differ in length. Pass N x V flags, not indices.")
    flags = np.asarray(to_dense(mask))
    if flags.shape != (n_samples, n_views):
        flags = np.atleast_2d(flags.squeeze())
        flags = flags.T if flags.shape == (n_views, n_samples) else flags
    if flags.shape != (n_samples, n_views):
        raise ValueError(
            f"The mask has shape {flags.shape}, but there are {n_samples} samples and {n_views} "
            "view(s). Pass one row per sample and one column per view."
        )
    if flags.dtype.kind not in "biufO" or not set(flags.ravel().tolist()) <= {0, 1}:
        raise ValueError("The mask must hold only True or 1 (present), and False or 0 (absent).")
    return flags.astype(bool)


def linked_views(mask: Array) -> Array:
    """Mark the views that a chain of shared samples joins to the first."""
    linked = np.arange(mask.shape[1]) == 0
    while (more := mask[mask[:, linked].any(axis=1)].any(axis=0) & ~linked).any():
        linked |= more
    return linked


def check_in_some_view(mask: Array, ids: Array | None = None) -> None:
    """Raise ValueError if a sample is absent from every view."""
    if (nowhere := ~mask.any(axis=1)).any():
        row = nowhere.argmax()
        first = f"in row {row}, counting from 0" if ids is None else f"being {str(ids[row])!r}"
        raise ValueError(
            f"{nowhere.sum()} of {len(mask)} samples are in no view, the first {first}. Remove "
            "them; for a Dataset, data.subset(data.mask.any(axis=1)), or the flag --drop empty. "
            "If you passed a mask, check that True or 1 means present."
        )


def check_clusterable(mask: Array, names: Sequence[str] | None, ids: Array | None) -> None:
    """Raise ValueError unless every sample is in a view and the views are linked."""
    if mask.all():
        return
    check_in_some_view(mask, ids)
    titles = np.array(names or [view_name(v) for v in range(mask.shape[1])])
    for title in titles[~mask.any(axis=0)]:
        raise ValueError(f"Every sample is absent from {title}. Leave that view out.")
    if not (linked := linked_views(mask)).all():
        raise ValueError(
            f"The views share no sample: none is both in {' or '.join(titles[linked])} and in "
            f"{' or '.join(titles[~linked])}. So nothing tells which of their clusters belong "
            "together. Cluster the two parts separately, or add samples that are in both."
        )


def describe_shares(mask: Array) -> str:
    """State the two shares that papers call the missing rate."""
    low, high = (f"{100 * share:.3g}" for share in np.sort(1 - mask.mean(axis=0))[[0, -1]])
    absent = low if low == high else f"{low} to {high}"
    return f"{absent} % absent per view, {100 * mask.all(axis=1).mean():.3g} % complete"
