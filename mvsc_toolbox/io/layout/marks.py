"""Find the variables that say which samples each view has: flags, folds or lists of numbers."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core.absence import linked_views
from ...core.arrays import Array, Matrix, to_dense
from ...core.frames.titles import bare_name, has_label_name
from .variables import Variables, is_numeric

_MOST_VIEWS = 64
_MASK_NAME = re.compile(r"ind|inds|indx|index|indices|indicator|sn|.*folds?|.*mask.*")
_PRESENT_NAME = re.compile(r"present|presence|exist|observ|avail")
_ABSENT_NAME = re.compile(r"miss|absen|^del|indx")
_DECOY_NAME = "missingstatus"  # patterns that a generator drew, and applied to some samples only


@dataclass(eq=False)
class Mark:
    """One vector per view, which holds either a flag per sample or the numbers of some samples.

    Attributes
    ----------
    name : str
    folds : list of lists of vectors
        The alternatives, if there are several.
    members : list of str
        The arrays that it consists of.
    """

    name: str
    folds: list[list[Array]]
    members: list[str]

    @property
    def n_views(self) -> int:
        """The number of views."""
        return len(self.folds[0])

    @cached_property
    def n_samples(self) -> int | None:
        """The number of samples, if the vectors are flags. Lists do not tell it."""
        sizes = {len(vector) for vector in self.folds[0]}
        flags = len(sizes) == 1 and min(sizes) > 2 and all(map(_are_flags, self.folds[0]))
        return sizes.pop() if flags else None

    @property
    def is_decoy(self) -> bool:
        """Whether it is known to look like a mask and be none."""
        return bare_name(self.name) == _DECOY_NAME

    @property
    def is_named(self) -> bool:
        """Whether its name is one that people give to masks."""
        name = bare_name(self.name)
        return bool(
            _MASK_NAME.fullmatch(name) or _PRESENT_NAME.search(name) or _ABSENT_NAME.search(name)
        )

    def readings(self, n: int, fold: int = 0) -> list[Array]:
        """Return the n x V masks that it can stand for, the likeliest first.

        Flags are 1 for present, unless the name speaks of absence. Lists may name either kind of
        sample, and then a reading that leaves no sample out of all views is the likelier.
        """
        vectors, negative = self.folds[fold], _ABSENT_NAME.search(bare_name(self.name))
        if self.n_samples is not None:
            marked = np.column_stack(vectors) > 0
            if self.n_samples != n or not negative:
                return [marked, ~marked] * (self.n_samples == n)
        else:
            numbers = np.concatenate(vectors)
            first = int(numbers.min(initial=1) > 0)  # Python counts from 0
            if numbers.max(initial=0) >= n + first:
                return []
            marked = np.column_stack([np.isin(np.arange(n) + first, x) for x in vectors])
        readings = [~marked, marked] if negative else [marked, ~marked]
        return sorted(readings, key=lambda mask: not mask.any(axis=1).all())


def find_marks(variables: Variables) -> list[Mark]:
    """Return everything that has the form of a mark, whatever the views are."""
    arrays, marks, in_cells = variables.arrays, [], set()
    for name, group in variables.groups.items():
        members = [x for x in arrays if re.fullmatch(rf"{re.escape(name)}\{{\d+\}}", x)] or group
        items = [arrays[member] for member in members]
        in_cells |= set(members)
        if len(items) < 2 or has_label_name(name):
            continue
        if len({item.shape for item in items}) == 1 and all(map(_is_flag_matrix, items)):
            marks.append(Mark(name, list(map(_vectors, items)), members))
        elif all(is_numeric(item) and min(item.shape) < 2 for item in items):
            mark = Mark(name, [[to_dense(item).ravel() for item in items]], members)
            marks += [mark] * bool(mark.n_samples or all(map(_are_numbers, mark.folds[0])))
    for name, array in arrays.items():
        if name not in in_cells and not has_label_name(name) and _is_flag_matrix(array):
            marks.append(Mark(name, [_vectors(array)], [name]))
    return marks


def is_plausible(mask: Array) -> bool:
    """Tell a mask from the folds of a cross-validation, or from one-hot labels."""
    return bool(mask.any(axis=1).mean() > 0.5 and linked_views(mask).all())


def _are_flags(values: Array) -> bool:
    return bool(np.all((values == 0) | (values == 1)))


def _are_numbers(values: Array) -> bool:
    distinct = len(np.unique(values)) == len(values)
    return distinct and values.dtype.kind != "c" and bool(np.all((values >= 0) & (values % 1 == 0)))


def _is_flag_matrix(array: Matrix) -> bool:
    narrow = 2 <= min(array.shape) <= _MOST_VIEWS and array.shape[0] != array.shape[1]
    return narrow and is_numeric(array) and _are_flags(to_dense(array))


def _vectors(matrix: Matrix) -> list[Array]:
    return list(to_dense(matrix if matrix.shape[0] < matrix.shape[1] else matrix.T))
