"""Recognise files that hold another kind of problem, so that none is clustered by mistake."""

import re
from collections.abc import Mapping

import numpy as np

from ...core.arrays import Array, Matrix, is_sparse, to_dense
from ...core.frames.titles import has_label_name
from .labels import is_indicator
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


def check_complete(views: Mapping[str, Matrix]) -> None:
    """Raise ValueError if whole samples of a view are NaN. Samples are in rows."""
    missing = {}
    for name, view in views.items():
        if view.dtype.kind == "f" and np.isnan(view.data if is_sparse(view) else view).any():
            unknown = (view != view).sum(axis=1)
            missing[name] = int(np.sum(unknown == view.shape[1]))
    if any(missing.values()):
        raise ValueError(
            f"These are incomplete views: whole samples are missing (NaN), {_counts(missing)}. "
            "The methods need every sample in every view: keep the complete ones, or fill them in."
        )


def check_not_masked(variables: Variables, names: list[str]) -> None:
    """Raise ValueError if all-zero samples are those that a mask or index list marks absent."""
    views = [variables.arrays[name] for name in names]
    for name, marks in _per_view_marks(variables, names).items():
        for n in set.intersection(*(set(view.shape) for view in views)):
            present = [mask for mark in marks if (mask := _as_mask(mark, n)) is not None]
            if len(present) < len(marks) or np.all(present) or not np.any(present):
                continue
            filled = [(view != 0).sum(axis=int(view.shape[0] == n)) > 0 for view in views]
            if np.array_equal(filled, present) or np.array_equal(filled, np.logical_not(present)):
                missing = {view: int(n - rows.sum()) for view, rows in zip(names, filled)}
                raise ValueError(
                    f"These are incomplete views: {name} marks samples as missing, and they are "
                    f"stored as zeros, {_counts(missing)}. The methods need every sample in every "
                    f"view. To cluster the zeros as data all the same, pass views={names}."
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


def _as_mask(mark: Array, n: int) -> Array | None:
    """Read flags, or a list of sample numbers from 1, as N booleans."""
    if len(mark) == n and is_indicator(mark):
        return mark > 0
    mask = np.isin(np.arange(1, n + 1), mark)
    return mask if mask.sum() == len(mark) else None


def _counts(missing: Mapping[str, int]) -> str:
    return ", ".join(f"{count} in {name}" for name, count in missing.items() if count)
