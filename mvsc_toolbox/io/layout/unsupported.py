"""Recognise files that hold another kind of problem, so that none is clustered by mistake."""

import re
from collections.abc import Mapping

import numpy as np

from ...core.arrays import Array, Matrix, is_sparse, to_dense
from ...core.frames.titles import has_label_name
from .variables import Variables, is_matrix, is_numeric

_SPLIT_WORDS = [("train", "test"), ("train", "val"), ("trn", "tst"), ("tr", "te"), ("tr", "ts")]


def split_parts(variables: Variables) -> dict[str, list[str]]:
    """Map each training array to its counterparts for testing and validation."""
    names = {name.lower(): name for name in variables.arrays}
    parts: dict[str, list[str]] = {}
    for lower, name in names.items():
        for train, test in _SPLIT_WORDS:
            for match in re.finditer(f"{train}(ing)?", lower):
                for ending in ("", "ing", "id", "idation"):
                    other = lower[: match.start()] + test + ending + lower[match.end() :]
                    if other in names and names[other] not in parts.get(name, []):
                        parts.setdefault(name, []).append(names[other])
    return parts


def split_error(variables: Variables, parts: Mapping[str, list[str]]) -> ValueError:
    """Say that the file is split, and how to load all of it."""
    joined = {name: "+".join([name, *others]) for name, others in parts.items()}
    plain = {name: re.sub(r"(?i)train(ing)?|trn?$|^trn?", "", name) for name in parts}
    labels = [name for name in parts if has_label_name(plain[name])]
    views = [n for n in parts if is_matrix(variables.arrays[n]) and n not in labels]
    remedy = f"views={[joined[name] for name in views]}"
    remedy += f", labels={joined[labels[0]]!r}" if labels else ""
    names = [member for name in views for member in (name, *parts[name])]
    return ValueError(
        f"This is a train/test split: {variables.listing(names)}. To cluster all the samples, "
        f"pass {remedy}; for one part, name only its variables."
    )


def check_aligned(variables: Variables, names: list[str], n: int) -> None:
    """Raise ValueError if the file holds a different permutation of the samples for each view."""
    for name, marks in _per_view_marks(variables, names).items():
        shuffles = all(np.array_equal(np.sort(mark) - mark.min(), np.arange(n)) for mark in marks)
        if shuffles and any(not np.array_equal(marks[0], mark) for mark in marks):
            raise ValueError(
                f"These look like unaligned views: {name} holds a different order of the samples "
                "for each view, and the methods need row i to be the same sample in all. Reorder "
                f"them or, to load them as they are stored, pass views={names}."
            )


def check_similarities(name: str, matrix: Matrix) -> None:
    """Raise ValueError if a supposed affinity holds distances."""
    if is_sparse(matrix) or len(matrix) < 8 or matrix.diagonal().any() or matrix.min() < 0:
        return
    if np.mean(matrix > 0) < 0.9:
        return
    # Samples that are close have like rows. See whether small or large entries point to them.
    rows = matrix[:: max(1, len(matrix) // 50)]
    ranked = np.argsort(rows, axis=1)
    near, far = (np.linalg.norm(rows - matrix[ranked[:, at]], axis=1) for at in (1, -1))
    if np.mean(2 * near < far) > 0.5:
        raise ValueError(
            f"{name} looks like distances, and graph methods need similarities. Convert it, for "
            "example by exp(-D^2 / median(D)^2). If it is similarities, pass precomputed=True."
        )


def _per_view_marks(variables: Variables, names: list[str]) -> dict[str, list[Array]]:
    """Return the cells and matrices that hold one vector for each of the views `names`."""
    marks = {}
    for name, members in variables.groups.items():
        arrays = [variables.arrays[member] for member in members]
        if len(arrays) == len(names) and all(is_numeric(a) and min(a.shape) == 1 for a in arrays):
            marks[name] = [to_dense(array).ravel() for array in arrays]
    for name, array in variables.arrays.items():
        if name not in names and is_matrix(array) and len(names) in array.shape:
            marks[name] = list(to_dense(array if array.shape[0] == len(names) else array.T))
    return marks
