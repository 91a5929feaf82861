"""Checks on what users pass in. Each error names the cause and the remedy."""

import numbers
from collections.abc import Collection
from difflib import get_close_matches
from typing import Any

import numpy as np

from .arrays import Array, Matrix, is_sparse


def check_matrix(matrix: Any, name: str) -> Matrix:
    """Return `matrix` as finite 2-D float64, dense or CSR. It may share the input's memory."""
    sparse = is_sparse(matrix)
    if hasattr(matrix, "filled") and np.ma.is_masked(matrix):
        raise ValueError(f"{name} has masked values. Fill them in, or remove those samples.")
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
    finite = np.isfinite(matrix.data if sparse else matrix)
    if not finite.all():
        if sparse:
            row, column = (axis[finite.argmin()] for axis in matrix.tocoo().coords)
        else:
            row, column = np.unravel_index(finite.argmin(), finite.shape)
        raise ValueError(
            f"{name} has {finite.size - finite.sum()} NaN or Inf value(s), the first "
            f"({matrix[row, column]}) at row {row}, column {column}, counting from 0. "
            "Remove those samples from every view, or fill in the values."
        )
    return matrix


def check_views(views: Any, *, sample_axis: int = 0) -> list[Matrix]:
    """Return the views as float64 matrices with samples in rows.

    `views` is a sequence of matrices, a cell as ``scipy.io.loadmat`` returns it, or one matrix.
    `sample_axis` is the axis of the input that runs over samples.
    """
    if isinstance(views, np.ndarray) and views.dtype == object:
        views = list(views.ravel(order="F"))
    elif is_sparse(views) or getattr(views, "ndim", None) == 2:
        views = [views]
    elif getattr(views, "ndim", None) == 3 and len(views) > views.shape[2]:
        raise ValueError(
            f"The views are one array of shape {views.shape}, and any axis could run over them. "
            "Pass a list, such as list(X.transpose(2, 0, 1)) for MATLAB's X(:, :, v)."
        )
    elif isinstance(views, str | dict) or not isinstance(views, Collection):
        raise ValueError(
            f"The views are a {type(views).__name__}. Pass a list of matrices, one per view, "
            "such as load(path).views."
        )
    if len(views) == 0:
        raise ValueError("There are no views. Pass a list with at least one matrix.")
    checked = [check_matrix(view, view_name(v)) for v, view in enumerate(views)]
    sizes = [view.shape[sample_axis] for view in checked]
    for v, size in enumerate(sizes):
        if size != sizes[0]:
            raise ValueError(
                f"The views differ in their number of samples: {view_name(0)} has {sizes[0]} and "
                f"{view_name(v)} has {size} (shapes {[view.shape for view in checked]}). Samples "
                f"must be the {('rows', 'columns')[sample_axis]} of every view; transpose those "
                "that are the other way round."
            )
    if sample_axis == 0:
        return checked
    return [view.T.tocsr() if is_sparse(view) else view.T for view in checked]


def view_name(index: int) -> str:
    """Name a view in a way that readers who count from 0 and from 1 both understand."""
    return f"view {index + 1} (views[{index}])"


def check_labels(labels: Any, name: str = "labels", n_samples: int | None = None) -> Array:
    """Return a row, column or flat vector of labels as a flat array, values unchanged."""
    labels = np.asarray(labels)
    if labels.size == 0 or labels.size != max(labels.shape, default=1):
        raise ValueError(f"{name} has shape {labels.shape}. Pass one label per sample.")
    labels = labels.ravel()
    if labels.dtype.kind == "f" and not np.isfinite(labels).all():
        raise ValueError(f"{name} has NaN or Inf. Give every sample a label.")
    if n_samples is not None and len(labels) != n_samples:
        raise ValueError(
            f"{name} has {len(labels)} entries but there are {n_samples} samples. Pass one label "
            "per sample, and check whether the views need transposing."
        )
    return labels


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
