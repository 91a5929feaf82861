"""The arrays of a file under flat MATLAB-style names: ``X{2}``, ``data.gt``, ``K(:,:,3)``."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ...core.arrays import Matrix, is_sparse
from ..mat.matfile import as_cell

MAX_STACKED_VIEWS = 12  # a longer axis of a 3-D array runs over samples or features


class Variables:
    """Every array in a file, however deeply it is nested.

    Attributes
    ----------
    arrays : dict
        Each 2-D array of numbers or text. Flat arrays are columns.
    groups : dict
        For each cell, and each way to slice a 3-D array, the names of its arrays.
    readings : dict
        For each array of more than two axes, its shape and the groups made from it.
    """

    def __init__(self, variables: Mapping[str, Any]) -> None:
        self.arrays: dict[str, Matrix] = {}
        self.groups: dict[str, list[str]] = {}
        self.readings: dict[str, tuple[tuple[int, ...], list[str]]] = {}
        for name, value in variables.items():
            self._add(name, value)

    def select(self, names: str | Sequence[str]) -> dict[str, Matrix]:
        """Return the arrays that a user names. ``a+b`` is the samples of a, then those of b."""
        chosen: dict[str, Matrix] = {}
        for name in split_names(names):
            if name in self.arrays or "+" not in name:
                chosen |= {member: self.arrays[member] for member in self._members(name)}
                continue
            parts = [self._members(part.strip()) for part in name.split("+")]
            if len(set(map(len, parts))) > 1:
                raise ValueError(f"The parts of {name} differ in their number of views.")
            chosen |= {"+".join(members): self._joined(members) for members in zip(*parts)}
        return chosen

    def listing(self, names: Sequence[str] | None = None) -> str:
        """Name arrays with their sizes; by default all but the scalars."""
        shapes = {name: array.shape for name, array in self.arrays.items()}
        if names is None:
            shapes |= {name: shape for name, (shape, groups) in self.readings.items() if not groups}
            names = [name for name, shape in shapes.items() if max(shape) > 1]
        return list_shapes({name: shapes[name] for name in names})

    def _members(self, name: str) -> list[str]:
        if name in self.arrays:
            return [name]
        options = self.readings[name][1] if name in self.readings else [name]
        if len(options) > 1:
            raise ValueError(f"{name} has 3 axes. Pass one of {', '.join(map(repr, options))}.")
        members = self.groups.get(options[0], []) if options else []
        if not members:
            raise ValueError(f"There is no matrix or cell {name!r}. There are: {self.listing()}.")
        return members

    def _joined(self, names: Sequence[str]) -> Matrix:
        """Concatenate along the one axis that the sizes allow, or else along the longer one."""
        from scipy.sparse import hstack, vstack

        parts = [self.arrays[name] for name in names]
        axes = [axis for axis in (0, 1) if len({part.shape[1 - axis] for part in parts}) == 1]
        if len(axes) == 2:  # equal halves: another pair of the file's vectors gives their length
            lengths = {max(a.shape) for a in self.arrays.values() if min(a.shape) == 1} - {1}
            axes = [axis for axis in axes if parts[0].shape[axis] in lengths]
        if len(axes) != 1:
            raise ValueError(f"Cannot tell how to join {self.listing(names)}. Join them yourself.")
        if any(map(is_sparse, parts)):
            return (vstack, hstack)[axes[0]](parts, format="csr")
        return np.concatenate(parts, axis=axes[0])

    def _add(self, name: str, value: Any) -> None:
        if isinstance(value, Mapping):
            for key, item in value.items():
                self._add(f"{name}.{key}", item)
        elif is_sparse(value):
            self.arrays[name] = value
        elif isinstance(value, np.ndarray):
            if value.dtype == object:
                self._add_cell(name, list(value.ravel(order="F")))
            elif value.ndim > 2 and (value := value.squeeze()).ndim > 2:
                self._add_stack(name, value)
            elif value.dtype.kind in "biufcUS":
                self.arrays[name] = value if value.ndim == 2 else value.reshape(value.size, 1)

    def _add_cell(self, name: str, items: list[Any]) -> None:
        if len(items) == 1:
            self._add(name, items[0])
        elif not items:
            return
        elif all(isinstance(item, dict) and item.keys() == items[0].keys() for item in items):
            self._add(name, {key: as_cell(item[key] for item in items) for key in items[0]})
        elif all(isinstance(item, str) for item in items):
            self._add(name, np.array(items))
        elif all(_is_array(item) and item.size == 1 for item in items):
            self._add(name, np.array([item.item() for item in items]))
        else:
            members = [f"{name}{{{i + 1}}}" for i in range(len(items))]
            for member, item in zip(members, _flatten_stacks(items)):
                self._add(member, item)
            self.groups[name] = [
                m for m in members if m in self.arrays and self.arrays[m].shape != (1, 1)
            ]

    def _add_stack(self, name: str, stack: Any) -> None:
        """Offer each plausible reading of a 3-D array: views along an end axis, or images."""
        readings: dict[str, dict[str, Matrix]] = {}
        for axis, index in ((2, "(:,:,{})"), (0, "({},:,:)")) if stack.ndim == 3 else ():
            slices = np.moveaxis(stack, axis, 0)
            count, height, width = slices.shape
            if count <= MAX_STACKED_VIEWS or count < height == width:
                members = {name + index.format(v + 1): slices[v] for v in range(count)}
                readings[name + index.format("v")] = members
            if count > MAX_STACKED_VIEWS and 8 <= max(height, width) <= 2 * min(height, width):
                images = name + index.format("image")
                if height == width or stack.shape[1] not in (stack.shape[0], stack.shape[2]):
                    readings[images] = {images: slices.reshape(count, -1, order="F")}
        self.readings[name] = stack.shape, list(readings)
        for group, members in readings.items():
            self.arrays |= members
            self.groups[group] = list(members)


def _is_array(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.dtype != object


def _flatten_stacks(items: list[Any]) -> list[Any]:
    """Make one view of each 3-D array in a cell whose other views show which end is the samples."""
    views = [x for x in items if (_is_array(x) or is_sparse(x)) and sum(n > 1 for n in x.shape) > 1]
    shared = set.intersection(*(set(x.shape) for x in views)) if len(views) > 1 else set()

    def flat(item: Any) -> Any:
        if not _is_array(item) or item.ndim != 3:
            return item
        axes = [axis for axis, size in enumerate(item.shape) if size in shared]
        if axes == [0]:
            return item.reshape(len(item), -1, order="F")
        return item.reshape(-1, item.shape[2], order="F") if axes == [2] else item

    return [flat(item) for item in items]


def split_names(names: str | Sequence[str]) -> list[str]:
    """Return the names in a list or in text, split at commas outside parentheses."""
    listed = [names] if isinstance(names, str) else names
    if not isinstance(listed, Sequence) or not all(isinstance(name, str) for name in listed):
        raise ValueError("views takes the names of variables, such as 'X' or ['X1', 'X2'].")
    return [name.strip(" []'\"") for text in listed for name in re.split(r",(?![^()]*\))", text)]


def list_shapes(shapes: Mapping[str, tuple[int, ...]]) -> str:
    """Name the first few arrays with their sizes, for a message."""
    sized = [f"{name} ({' x '.join(map(str, shape))})" for name, shape in shapes.items()]
    return ", ".join(sized[:16]) + ", ..." * (len(sized) > 16) or "no arrays"


def is_numeric(array: Matrix) -> bool:
    """Tell whether `array` holds numbers."""
    return array.dtype.kind in "biufc"


def is_matrix(array: Matrix) -> bool:
    """Tell whether `array` holds numbers in several rows and several columns."""
    return is_numeric(array) and min(array.shape) > 1


def is_square(array: Matrix) -> bool:
    """Tell whether `array` has as many rows as columns."""
    return array.shape[0] == array.shape[1]
