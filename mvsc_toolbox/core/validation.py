"""Checks on what users pass in. Each error names the cause and the remedy."""

import numbers
from collections.abc import Collection, Mapping
from difflib import get_close_matches
from typing import Any

import numpy as np

from .arrays import Array, Matrix, is_sparse

WHOLE_SAMPLES_ONLY = (
    "Only whole samples can be absent from a view. Remove the features with gaps, or fill in "
    "single values (as sklearn.impute does), or make that sample absent: set all its values in "
    "this view to NaN, or pass mask=."
)
_NEEDS_ALL = "This function needs every value. If samples are absent from some views, use cluster."
_NO_LABEL = ("", "nan", "NaN", "inf", "-inf", "<NA>", "NaT")


def check_matrix(matrix: Any, name: str) -> Matrix:
    """Return `matrix` as finite 2-D float64, dense or CSR. It may share the input's memory."""
    matrix = as_matrix(matrix, name)
    check_finite(matrix, name)
    return matrix


def as_matrix(matrix: Any, name: str) -> Matrix:
    """Do as `check_matrix`, but let NaN and Inf pass. Masked values become NaN."""
    sparse = is_sparse(matrix)
    if hasattr(matrix, "filled") and np.ma.is_masked(matrix):
        matrix = np.where(matrix.mask, np.nan, matrix.data)
    if not sparse:
        matrix = np.asarray(matrix)
    if matrix.dtype.kind == "c":
        raise ValueError(f"{name} is complex. Pass its real part or its magnitude.")
    if matrix.ndim != 2 or 0 in matrix.shape:
        raise ValueError(f"{name} has shape {matrix.shape}. Pass a non-empty 2-D matrix.")
    if sparse:
        from scipy.sparse import csr_array

        matrix = csr_array(matrix, dtype=np.float64, copy=True)
        matrix.sum_duplicates()
    else:
        try:
            matrix = matrix.astype(np.float64, copy=False)
        except (TypeError, ValueError) as error:
            raise ValueError(f"{name} is not numeric ({error}). Pass numbers only.") from None
    return matrix


def check_finite(
    matrix: Matrix, name: str, present: Array | None = None, precomputed: bool = False
) -> None:
    """Raise ValueError for NaN or Inf; in a view, only among the samples that are `present`."""
    finite = np.isfinite(matrix.data if is_sparse(matrix) else matrix)
    if finite.all():
        return
    if is_sparse(matrix):
        rows, columns = (axis[~finite] for axis in matrix.tocoo().coords)
        if present is not None:
            rows, columns = rows[present[rows]], columns[present[rows]]
    else:
        if present is not None:
            finite[~present] = True
            finite[:, ~present if precomputed else []] = True
        rows, columns = np.nonzero(~finite)
    if len(rows):
        raise ValueError(
            f"{name} has {len(rows)} NaN or Inf value(s), or masked ones, the first "
            f"({matrix[rows[0], columns[0]]}) at row {rows[0]}, column {columns[0]}, counting from "
            f"0. {_NEEDS_ALL if present is None else WHOLE_SAMPLES_ONLY}"
        )


def list_views(views: Any, precomputed: bool = False) -> list[Any]:
    """Return the items of a sequence of matrices or of a cell from ``loadmat``, or one matrix."""
    if isinstance(views, np.ndarray) and views.dtype == object:
        views = list(views.ravel(order="F"))
    elif is_sparse(views) or getattr(views, "ndim", None) == 2:
        views = [views]
    elif getattr(views, "ndim", None) == 3:
        count, height, width = views.shape
        images = count > 12 or (count > 5 and max(height, width) <= 2 * min(height, width))
        if count > width or (images and not (precomputed and height == width)):
            raise ValueError(
                f"The views are one array of shape {views.shape}, and any axis could run over the "
                "samples. Pass a list: list(X) if X[v] is a view, list(X.transpose(2, 0, 1)) for "
                "MATLAB's X(:, :, v), or [X.reshape(len(X), -1)] if X[i] is an image. For "
                "images there is also extract_features."
            )
    elif isinstance(views, str | dict) or not isinstance(views, Collection):
        raise ValueError(
            f"The views are a {type(views).__name__}. Pass a list of matrices, one per view, "
            "such as load(path).views."
        )
    if len(views) == 0:
        raise ValueError("There are no views. Pass a list with at least one matrix.")
    return list(views)


def check_views(views: Any, *, sample_axis: int = 0, finite: bool = True) -> list[Matrix]:
    """Return what `list_views` takes as float64 matrices with samples in rows.

    `sample_axis` is the axis of the input that runs over samples. Unless `finite`, NaN may pass.
    """
    views = list_views(views, precomputed=True)
    check = check_matrix if finite else as_matrix
    checked = [check(view, view_name(v)) for v, view in enumerate(views)]
    sizes = [view.shape[sample_axis] for view in checked]
    for v, size in enumerate(sizes):
        if size != sizes[0]:
            check_not_triplets({view_name(v): view for v, view in enumerate(checked)})
            raise ValueError(
                f"The views differ in their number of samples: {view_name(0)} has {sizes[0]} and "
                f"{view_name(v)} has {size} (shapes {[view.shape for view in checked]}). Samples "
                f"must be the {('rows', 'columns')[sample_axis]} of every view; transpose those "
                "that are the other way round."
                + " A sample that a view lacks needs a row of NaN there."
                * (not finite)
            )
    if sample_axis == 0:
        return checked
    return [view.T.tocsr() if is_sparse(view) else view.T for view in checked]


def check_not_triplets(views: Mapping[str, Matrix]) -> None:
    """Raise ValueError if every view lists the entries of a sparse matrix, or a graph's edges."""
    lists = [X if X.shape[1] <= 3 else X.T for X in views.values()]
    uneven = len({X.shape[0] for X in lists}) > 1
    for X in lists:
        if is_sparse(X) or X.shape[0] < 20 or X.shape[1] not in ((2, 3) if uneven else (3,)):
            return
        pairs = X[:, :2]
        if not np.all((pairs >= 0) & (pairs == pairs.round())) or pairs.min() > 1:
            return
        rows, columns = (np.unique(side) for side in pairs.T)
        full = any(len(x) >= 0.8 * x[-1] and 5 < len(x) <= len(X) / 2 for x in (rows, columns))
        ordered = any(np.all(np.diff(side) >= 0) for side in pairs.T)
        square = len(np.intersect1d(rows, columns)) >= 0.8 * max(len(rows), len(columns))
        if not (full and (uneven or ordered or square)):
            return
        if not uneven and len(np.unique(pairs, axis=0)) < len(pairs):
            return
    raise ValueError(
        f"The rows of {', '.join(views)} look like i, j, value triplets: the entries of a sparse "
        "matrix, and not samples. Build the matrix with scipy.sparse.coo_array((value, (i, j))), "
        "counting from 0, or with MATLAB's spconvert."
        + " If each row is a sample, pass sample_axis=0."
        * (not uneven)
    )


def view_name(index: int) -> str:
    """Name a view in a way that readers who count from 0 and from 1 both understand."""
    return f"view {index + 1} (views[{index}])"


def check_labels(labels: Any, name: str = "labels", n_samples: int | None = None) -> Array:
    """Return a row, column or flat vector of labels as a flat array, values unchanged."""
    missing = missing_labels(labels)
    labels = np.asarray(labels)
    if labels.size == 0 or labels.size != max(labels.shape, default=1):
        raise ValueError(f"{name} has shape {labels.shape}. Pass one label per sample.")
    labels = labels.ravel()
    if missing.any():
        raise ValueError(
            f"{name} has NaN or Inf, or no label, for {missing.sum()} of {len(labels)} samples, "
            f"the first being number {missing.argmax() + 1}. Give every sample a label."
        )
    if labels.dtype == object and len({isinstance(label, str) for label in labels}) > 1:
        labels = labels.astype(str)  # words and numbers cannot be sorted together
    if n_samples is not None and len(labels) != n_samples:
        raise ValueError(
            f"{name} has {len(labels)} entries but there are {n_samples} samples. Pass one label "
            "per sample, and check whether the views need transposing."
        )
    return labels


def missing_labels(labels: Any) -> Array:
    """Mark the labels that are NaN, Inf, None, masked or empty text, in a flat array."""
    values = np.asarray(labels).ravel()
    if values.dtype.kind in "fcmM":
        missing = ~np.isfinite(values)
    elif values.dtype.kind in "OUST":
        # NumPy turns a NaN among words into "nan".
        missing = np.isin(np.char.strip(np.array(list(map(str, values)), dtype=str)), _NO_LABEL)
        missing |= np.array([value is None for value in values], dtype=bool)
    else:
        missing = np.zeros(len(values), dtype=bool)
    return missing | np.ravel(labels.mask) if type(labels).__name__ == "MaskedArray" else missing


def check_number(
    value: Any, name: str, low: float = 0, high: float = np.inf, *, above: bool = False
) -> float:
    """Return a finite number from `low` (excluded if `above`) to `high`; 1 x 1 arrays count."""
    number = value.item() if isinstance(value, np.ndarray) and value.size == 1 else value
    if not (
        isinstance(number, numbers.Real)
        and np.isfinite(float(number))
        and low <= float(number) <= high
        and not (above and number == low)
    ):
        limits = f"above {low}" if above else f"of at least {low}"
        limits += f" and at most {high}" if high < np.inf else ""
        raise ValueError(f"{name}={value!r} is not valid. Pass a finite number {limits}.")
    return float(number)


def check_integer(value: Any, name: str, low: int = 1, high: float = np.inf) -> int:
    """Return a whole number from `low` to `high`; MATLAB's 3.0 counts as 3."""
    number = value.item() if isinstance(value, np.ndarray) and value.size == 1 else value
    if isinstance(number, bool) or not (
        isinstance(number, numbers.Real)
        and float(number).is_integer()
        and low <= float(number) <= high
    ):
        limits = f"from {low} to {high}" if high < np.inf else f"of at least {low}"
        raise ValueError(f"{name}={value!r} is not valid. Pass a whole number {limits}.")
    return int(number)  # type: ignore[call-overload]


def check_per_item(value: Any, name: str, count: int) -> Array:
    """Return `count` non-negative numbers, given either one for all or one each."""
    values = np.array([check_number(item, name) for item in np.ravel(value).tolist()])
    if len(values) not in (1, count):
        raise ValueError(f"{name} has {len(values)} values. Pass one value or {count}.")
    return np.broadcast_to(values, count)


def check_choice(value: Any, name: str, choices: Collection[Any]) -> Any:
    """Return `value` if it is one of `choices`."""
    if np.size(value) != 1 or value not in list(choices):
        close = get_close_matches(str(value).lower(), [str(choice) for choice in choices], n=1)
        hint = f" Did you mean {close[0]!r}?" if close else ""
        listed = ", ".join(map(str, choices)) or "(none)"
        raise ValueError(f"Unknown {name} {value!r}.{hint} Choose from: {listed}.")
    return value
