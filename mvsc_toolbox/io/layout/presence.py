"""Decide which of a file's marks is the mask of its views, and check it against the data."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...core.absence import absent_rows, padded, zero_rows
from ...core.arrays import Array, Matrix
from ...core.validation import check_integer
from ..mask_source import MaskSource
from .marks import Mark, find_marks, is_plausible
from .variables import Variables


class Presence(NamedTuple):
    """A mark, the views that it belongs to, and the mask that it stands for."""

    mark: Mark
    views: list[str]
    mask: Array
    note: str
    confirmed: bool  # the absent samples are NaN or zero, so their values are gone

    @property
    def is_idle(self) -> bool:
        """Whether it marks no sample as absent."""
        return bool(self.mask.all())


def find_presence(
    variables: Variables, marks: Sequence[Mark], families: Sequence[list[str]], source: MaskSource
) -> tuple[list[Presence], set[str]]:
    """Return the marks that fit one of the `families` of views, and the arrays of all such marks.

    A view that holds only its listed samples gets rows of NaN for the others.
    """
    asked = [] if source.file or not source.variable else _named(marks, source.variable)
    aside = {name for mark in marks if mark.is_decoy or mark.is_named for name in mark.members}
    found, members = [], {name for mark in asked for name in mark.members}
    for mark in marks:
        for family in families:
            views = [name for name in family if name not in {*mark.members, *aside}]
            if len(views) != mark.n_views:
                continue
            if mark.is_decoy:
                members.update(mark.members)
            elif presence := _fitted(variables, mark, views, None if source.hides else source.fold):
                found.append(presence)
                members.update(mark.members)
    return found, members


def own_mask(
    found: Sequence[Presence], rows: Mapping[str, Matrix], source: MaskSource
) -> tuple[Array | None, list[str]]:
    """Return the mask that a file holds for the views `rows`, and a note on it.

    Beside a mask that the user passes, one counts only if the values that it hides are gone.
    """
    n = next(iter(rows.values())).shape[0]
    found = [x for x in found if len(x.mask) == n and rows.keys() & x.views and not x.is_idle]
    found = [x for x in found if x.confirmed] or ([] if source.hides else found)
    if source.fold is not None and not source.hides and not any(x.mark.folds[1:] for x in found):
        raise ValueError("There are no folds for fold= to choose from. Pass their file as mask=.")
    if not found or source.given is False:
        return None, []
    if any(not np.array_equal(presence.mask, found[0].mask) for presence in found[1:]):
        options = " or ".join(dict.fromkeys(f"mask={x.mark.name!r}" for x in found))
        raise ValueError(f"Several masks fit, and they differ. Pass {options}, or mask=False.")
    mark, names, mask, note, _ = found[0]
    columns = dict(zip(names, mask.T))
    for name in rows.keys() & columns.keys():
        if (nan := absent_rows(rows[name])).any() and (differ := nan == columns[name]).any():
            raise ValueError(
                f"{mark.name} contradicts {name}: it marks {np.sum(~columns[name])} samples as "
                f"absent, and {nan.sum()} are NaN. They differ at sample {differ.argmax() + 1}, "
                "counting from 1. To go by the NaN alone, pass mask=False."
            )
    flags = [columns.get(name, ~absent_rows(view)) for name, view in rows.items()]
    return np.column_stack(flags), [note]


def read_mask(
    variables: Variables, source: str, wanted: str | None, fold: Any, shape: tuple[int, int]
) -> tuple[Array, str]:
    """Return the N x V mask in the variable `wanted`, or the only one, and a note on it."""
    marks = find_marks(variables)
    marks = [x for x in marks if not x.is_decoy] if wanted is None else _named(marks, wanted)
    if not marks:
        raise ValueError(
            f"{source} holds no mask{f' named {wanted!r}' * bool(wanted)}: N x V flags, a cell of "
            f"them, or one list of sample numbers per view. There are: {variables.listing()}."
        )
    fitting = [x for x in marks if x.n_views == shape[1] and x.readings(shape[0])]
    if not fitting:
        raise ValueError(
            f"The mask {marks[0].name} in {source} is for {marks[0].n_views} views and "
            f"{marks[0].n_samples or 'other'} samples, but the data have {shape[1]} views and "
            f"{shape[0]} samples. Pass the mask that belongs to these data."
        )
    fitting = [mark for mark in fitting if mark.is_named] or fitting
    masks = [mark.readings(shape[0], _position(mark, fold))[0] for mark in fitting]
    if any(not np.array_equal(mask, masks[0]) for mask in masks):
        options = " or ".join(f"mask={f'{source}:{mark.name}'!r}" for mark in fitting)
        raise ValueError(f"{source} holds several masks. Pass {options}.")
    return masks[0], f"{_note(fitting[0], fold)}, from {source}"


def _named(marks: Sequence[Mark], wanted: str) -> list[Mark]:
    """Return the marks that are the variable `wanted`, or a field of it, or one of its folds."""
    folds = [
        Mark(wanted, [vectors], mark.members)
        for mark in marks
        for member, vectors in zip(mark.members, mark.folds)
        if member == wanted and len(mark.folds) > 1
    ]
    return folds or [x for x in marks if wanted in (x.name, *re.split(r"[(.]", x.name)[:1])]


def _fitted(variables: Variables, mark: Mark, names: list[str], fold: Any) -> Presence | None:
    """Read a mark as the data confirm it or, if they show nothing, as its name suggests."""
    if mark.is_named and mark.n_samples is None:
        _pad_listed(variables, mark, names)
    views = [variables.arrays[name] for name in names]
    position = _position(mark, fold) if len(mark.folds) > 1 else 0
    for n in sorted(set.intersection(*(set(view.shape) for view in views)), reverse=True):
        readings = mark.readings(n, position)
        blank = np.column_stack([_blank(view, n) for view in views])
        for mask in readings:
            if not mask.all() and not np.any(~mask & ~blank) and _is_telling(mark, mask, blank):
                return Presence(mark, names, mask, _note(mark, fold), True)
        if mark.is_named and readings and is_plausible(readings[0]):
            return Presence(mark, names, readings[0], _note(mark, fold), False)
    return None


def _is_telling(mark: Mark, mask: Array, blank: Array) -> bool:
    """A few zeros in a binary view could meet blank samples by chance."""
    return bool(mask.any() and (mark.is_named or 2 * np.sum(~mask) > blank.sum()))


def _blank(view: Matrix, n: int) -> Array:
    """Mark the samples that are all NaN or all zero, along either axis of length n."""
    sides = [X for X in (view, view.T) if X.shape[0] == n]
    return np.any([test(X) for X in sides for test in (absent_rows, zero_rows)], axis=0)


def _pad_listed(variables: Variables, mark: Mark, names: list[str]) -> None:
    """Widen views that have exactly as many samples as their lists name."""
    lists, views = mark.folds[0], [variables.arrays[name] for name in names]
    everyone = np.unique(np.concatenate(lists))
    n = len(everyone)
    if not n or everyone[0] > 1 or everyone[-1] - everyone[0] + 1 != n:
        return
    for axis in (1, 0):
        fits = all(view.shape[axis] == len(numbers) for view, numbers in zip(views, lists))
        if fits and any(len(numbers) < n for numbers in lists):
            for name, view, numbers in zip(names, views, lists):
                rows = (view.T if axis else view)[np.argsort(numbers)]
                whole = padded(rows, np.isin(everyone, numbers), value=np.nan)
                variables.arrays[name] = whole.T if axis else whole
            return


def _position(mark: Mark, fold: Any) -> int:
    return 0 if fold is None else check_integer(fold, "fold", 1, len(mark.folds)) - 1


def _note(mark: Mark, fold: Any) -> str:
    which = f" (number {fold or 1} of {len(mark.folds)})" * (len(mark.folds) > 1)
    return f"the mask is the variable {mark.name}{which}"
