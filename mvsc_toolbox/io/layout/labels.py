"""Find the true labels among a file's arrays."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from ...core.arrays import Array, Matrix, to_dense
from ...core.frames.titles import bare_name, has_label_name
from ...core.validation import missing_labels
from .variables import is_matrix, is_numeric

# Structure decides what can be labels. Habits of naming only settle what is left open.
_OTHER_NAME = re.compile(r"pred|idx|^ind$|index|fold|split|train|test|mask|result|perm|dims?$|size")


def find_labels(arrays: Mapping[str, Matrix]) -> dict[str, Array]:
    """Return each array that could be true labels, as a flat vector."""
    found = {}
    for name, array in arrays.items():
        labels = _as_vector(array) if max(array.shape) > 1 and min(array.shape) else None
        if labels is None:
            continue
        count = len(np.unique(labels))
        whole = labels.dtype.kind != "f" or bool(np.all(labels == labels.round()))
        few = count <= len(labels) / 2
        if has_label_name(name):
            lists_classes = count == len(labels) and bare_name(name).endswith("s")
            plausible = (whole or few) and not lists_classes
        else:
            plausible = whole and few and count > 1 and not _OTHER_NAME.search(bare_name(name))
        if plausible:
            found[name] = labels
    return found


def choose_labels(found: Mapping[str, Array]) -> str | None:
    """Return the one candidate to take, or raise ValueError if they group the samples apart."""
    names = [name for name in found if has_label_name(name)] or list(found)
    if all(same_partition(found[names[0]], found[name]) for name in names[1:]):
        return names[0] if names else None
    options = " or ".join(f"labels={name!r}" for name in names)
    per_view = len({name.partition("{")[0] for name in names}) == 1
    raise ValueError(
        f"There are several sets of labels, and they differ. Pass {options}."
        + " If each belongs to one view, the views are not aligned sample by sample." * per_view
    )


def read_labels(array: Any, name: str) -> Array:
    """Return a vector or one-hot matrix as flat labels, or say why it is neither."""
    array = np.asarray(to_dense(array))
    if array.dtype == object:
        array = np.array(array.tolist())
    if array.dtype == object:  # None or pandas' NA
        array = np.where(missing_labels(array).reshape(array.shape), "", array).astype(str)
    array = array.reshape(array.size, 1) if array.ndim < 2 else array
    if array.ndim == 2 and array.size and (labels := _as_vector(array)) is not None:
        return labels
    size = " x ".join(map(str, array.shape))
    if array.ndim == 2 and is_matrix(array) and is_indicator(array):
        counts = (array > 0).sum(axis=int(array.shape[1] < array.shape[0]))
        kind = "multi-label" if counts.max() > 1 else "partly labelled"
        raise ValueError(
            f"This is {kind} data: in {name} ({size}), {np.sum(counts > 1)} samples have several "
            f"labels and {np.sum(counts == 0)} have none, and scores need exactly one. Pass "
            "labels=False to load the views alone."
        )
    raise ValueError(
        f"{name} ({size}) is not one label per sample. Pass labels= with a vector or a one-hot "
        "matrix, or labels=False to load the views alone."
    )


def is_label_matrix(name: str, array: Matrix) -> bool:
    """Tell a matrix of labels from a view with such a name, like Y or Lab (the colour space)."""
    if not (is_matrix(array) and has_label_name(name)) or array.dtype.kind == "c":
        return False
    narrow = min(array.shape) <= 12 and bare_name(name) != "y"
    return is_indicator(array) or (narrow and not np.any(to_dense(array) % 1))


def is_indicator(array: Matrix) -> bool:
    """Tell whether `array` holds only 0 and 1, or only -1 and 1."""
    values = np.asarray(array.data if hasattr(array, "nnz") else array)
    return any(
        all(np.all((part == 1) | (part == off)) for part in (values[:1], values)) for off in (0, -1)
    )


def same_partition(a: Array, b: Array) -> bool:
    """Tell whether two label vectors group the samples alike."""
    if len(a) != len(b):
        return False
    codes = [np.unique(labels, return_inverse=True)[1] for labels in (a, b)]
    pairs = len(np.unique(codes[0] * len(a) + codes[1]))
    return pairs == codes[0].max() + 1 == codes[1].max() + 1


def tidy_labels(labels: Array, name: str) -> Array:
    """Return whole numbers as integers and text without padding; a missing label is an error."""
    if labels.dtype.kind == "S":
        labels = np.char.decode(labels, "utf-8", "backslashreplace")
    if not is_numeric(labels):
        labels = np.char.strip(labels.astype(str))
    missing = missing_labels(labels)
    if missing.any():
        raise ValueError(
            f"{name} gives no label for {missing.sum()} of {len(labels)} samples, the first being "
            f"number {missing.argmax() + 1}. Fill them in, or pass labels=False."
        )
    whole = labels.dtype.kind == "f" and np.all((labels == labels.round()) & (abs(labels) < 2**53))
    return labels.astype(np.int64) if whole else labels


def _as_vector(array: Matrix) -> Array | None:
    if array.dtype.kind == "c":
        return None
    if min(array.shape) == 1:
        return to_dense(array).ravel()
    if not is_numeric(array) or not is_indicator(array):
        return None
    rows = array > 0 if array.shape[0] >= array.shape[1] else array.T > 0
    return np.ravel(rows.argmax(axis=1)) if np.all(rows.sum(axis=1) == 1) else None
