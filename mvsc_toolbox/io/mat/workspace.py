"""MATLAB's ``load`` and ``save``: whole workspaces, with cells as lists and structs as dicts."""

import re
import zlib
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ...core.arrays import Array, is_sparse
from ..atomic import PathLike
from ..unpack_limit import check_unpacked
from .backends import _matio, leaves, read_variables, write_variables
from .matfile import (
    as_cell,
    as_record,
    checked_csc,
    choose_version,
    mat_path,
    storable_numbers,
    unpacked_bytes,
)

_NAME = re.compile(r"[A-Za-z]\w{0,62}", re.ASCII)
_SAMPLE_SIZE = 8192


class Cell(list[Any]):
    """A list that remembers its shape in MATLAB, so that `savemat` restores it.

    A row or column is flat. Any other shape is nested: ``C{i,j}`` is ``C[i - 1][j - 1]``.
    """

    def __init__(self, items: Iterable[Any], shape: tuple[int, ...]) -> None:
        super().__init__(items)
        self.shape = shape


class StructArray(Cell):
    """A list of dicts that `savemat` stores as a struct array."""

    fields: tuple[str, ...] = ()  # for an array that has no elements


class CharMatrix(list[str]):
    """A list of rows of text that `savemat` stores as a char matrix."""


def loadmat(path: PathLike, *names: str) -> dict[str, Any]:
    """Read a MAT-file of any version, as MATLAB's ``load`` does.

    Parameters
    ----------
    path : path
        The extension may be left out.
    *names : str
        The variables to read; by default all.

    Returns
    -------
    dict
        Arrays keep MATLAB's shape and class, so a double is float64 and a number is 1 x 1.
        Sparse matrices are CSC arrays, text is str, a cell is a list, a struct is a dict, and a
        struct array is a list of dicts.
    """
    if not all(isinstance(name, str) for name in names):
        raise ValueError('Pass the names of variables as text: loadmat(path, "X", "gt").')
    path = mat_path(path)
    variables = read_variables(path, list(names) or None, exact_classes=True)
    if missing := [name for name in names if name not in variables]:
        held = ", ".join(read_variables(path))
        raise ValueError(f"{path.name} has no variable {missing[0]!r}. It holds: {held}.")
    return {name: _loaded(value, path.name) for name, value in variables.items()}


def savemat(path: PathLike, variables: Mapping[str, Any], version: str | None = None) -> None:
    """Write variables to a MAT-file, as MATLAB's ``save`` does. It appears whole or not at all.

    Parameters
    ----------
    path : path
        A name without an extension gets ".mat".
    variables : dict
        Lists and tuples become cells, dicts structs, Python numbers doubles, flat arrays
        columns, and None ``[]``. Arrays keep their type. What `loadmat` read keeps its shape.
    version : {"4", "6", "7", "7.3"}, optional
        By default 7, or 7.3 if a variable is above 2 GB. Version 4 holds only matrices and
        ASCII text.
    """
    if not isinstance(variables, Mapping):
        raise ValueError('Pass the path first and then a dict: savemat("f.mat", {"X": X}).')
    # SciPy's loadmat adds entries such as __header__, which are not variables.
    variables = {name: value for name, value in variables.items() if str(name)[:2] != "__"}
    version = choose_version(variables, version, ("4", "6", "7", "7.3"))
    stored = _stored_fields(variables, "")
    if version == "4":
        stored = {name: _for_version_4(value, name) for name, value in stored.items()}
    if not re.search(r"\.[^./\\]*$", str(path)):
        path = f"{path}.mat"
    write_variables(path, stored, version, compress=version == "7" and _shrinks(stored))


def _loaded(value: Any, file: str) -> Any:
    kind = type(value).__name__
    if is_sparse(value):
        check_unpacked(unpacked_bytes(value), file)
        value = checked_csc(value)
        return value.astype(float) if value.dtype.kind in "iu" else value
    if kind == "MatlabCanonicalEmpty":
        return np.empty((0, 0))
    if kind not in ("ndarray", "EmptyMatStruct"):  # an object, such as a table
        return value
    if value.dtype.kind == "U":
        if value.ndim > 1:
            return value
        return CharMatrix(value.tolist()) if value.size > 1 else "".join(value.tolist())
    if value.dtype.kind == "T" and value.size == 1 and isinstance(value.item(), str):
        return value.item()
    if not value.dtype.hasobject or value.dtype.kind == "T":
        return value if value.dtype.isnative else value.astype(value.dtype.newbyteorder())
    fields = value.dtype.names or ()
    # The readers give a struct without fields as an array of None.
    if fields or kind == "EmptyMatStruct" or (value.size and value.flat[0] is None):
        structs = [{name: _loaded(row[name], file) for name in fields} for row in value.flat]
        if len(structs) == 1:
            return structs[0]
        array = StructArray(_nested(structs, value.shape), value.shape)
        array.fields = fields
        return array
    items = _nested([_loaded(item, file) for item in value.flat], value.shape)
    return items if value.shape == (1, len(items)) and items else Cell(items, value.shape)


def _is_nested(shape: tuple[int, ...]) -> bool:
    return 0 not in shape and (len(shape) > 2 or 1 not in shape)


def _nested(items: list[Any], shape: tuple[int, ...]) -> list[Any]:
    return as_cell(items, shape).tolist() if _is_nested(shape) else items


def _flattened(cell: Any, where: str) -> tuple[list[Any], tuple[int, ...]]:
    """Undo `_nested` on a list that may have been edited since: return its items and shape."""
    items, shape = list(cell), getattr(cell, "shape", (1, 1) if cell else (0, 0))
    if not _is_nested(shape):
        if items or 0 not in shape:
            shape = (len(items), 1) if shape[0] > 1 else (1, len(items))
        return items, shape
    sizes = [len(items)]
    for _ in shape[1:]:
        lengths = {len(row) if isinstance(row, list) else -1 for row in items} or {0}
        if len(lengths) > 1 or -1 in lengths:
            raise ValueError(f"{where} has several axes. Keep its rows as lists of one length.")
        sizes.append(lengths.pop())
        items = [item for row in items for item in row]
    return items, tuple(sizes)


def _stored_fields(struct: Mapping[Any, Any], prefix: str) -> dict[str, Any]:
    for name in struct:
        if not (isinstance(name, str) and _NAME.fullmatch(name)):
            raise ValueError(
                f"{prefix}{name!r} is not a MATLAB name. Start with a letter, and use at most 63 "
                "ASCII letters, digits and underscores."
            )
    return {name: _stored(value, prefix + name) for name, value in struct.items()}


def _stored(value: Any, where: str) -> Any:
    """Return `value` as the writers take it. `where` names it in an error."""
    if isinstance(value, str):
        return np.array([value])
    if _is_object(value):
        return value
    if isinstance(value, CharMatrix):
        width = max(map(len, value), default=0)
        return np.array([row.ljust(width) for row in value], dtype=str)
    if isinstance(value, Mapping):
        return _stored_structs([value], tuple(value), (1, 1), where)
    if isinstance(value, list | tuple):
        items, shape = _flattened(value, where)
        if isinstance(value, StructArray):
            return _stored_structs(items, value.fields, shape, where)
        return _stored_cell(items, shape, where)
    array = storable_numbers(value)
    if is_sparse(array):
        return array.astype(bool) if value.dtype == bool else array
    if array.dtype.kind in "biufc":
        return array
    if fields := array.dtype.names:
        structs = [{name: row[name] for name in fields} for row in array.flat]
        return _stored_structs(structs, fields, array.shape, where)
    if array.dtype.kind == "U" and array.size == 1:
        return array.ravel()
    if array.dtype.kind in "US":
        return _stored_cell(array.astype(str).ravel().tolist(), array.shape, where)
    if array.dtype == object and array.size == 1 and array.flat[0] is value:
        raise ValueError(
            f"{where} is a {type(value).__name__}, which MATLAB cannot hold. Pass arrays, numbers, "
            "text, lists and dicts."
        )
    return _stored_cell(array.flat, array.shape, where) if array.dtype == object else array


def _is_object(value: Any) -> bool:
    """Tell whether mat-io stores `value` as a table, a function handle or another object."""
    kind = type(value)
    return kind.__module__[:6] == "matio." or kind.__name__ in ("DataFrame", "Categorical")


def _stored_cell(items: Iterable[Any], shape: tuple[int, ...], where: str) -> Array:
    return as_cell((_stored(item, f"an item of {where}") for item in items), shape)


def _stored_structs(structs: list[Any], fields: Any, shape: tuple[int, ...], where: str) -> Array:
    if not all(
        isinstance(struct, Mapping) and struct.keys() == structs[0].keys() for struct in structs
    ):
        raise ValueError(f"{where} is a struct array. Keep its items as dicts with the same keys.")
    if not (fields := tuple(structs[0]) if structs else fields):
        return _matio().utils.matclass.EmptyMatStruct(np.empty(shape, dtype=object))
    return as_record([_stored_fields(struct, f"{where}.") for struct in structs], fields, shape)


def _for_version_4(value: Any, name: str) -> Any:
    kind = getattr(getattr(value, "dtype", None), "kind", "O")
    if kind in "biufc" and value.ndim == 2:
        return value.astype(complex if kind == "c" else float, copy=False)
    if kind == "U" and "".join(value).isascii():
        return value
    raise ValueError(f"Version 4 holds only matrices and ASCII text, unlike {name}. Use version 7.")


def _shrinks(stored: dict[str, Any]) -> bool:
    """Tell from samples whether compression pays: computed floats barely shrink, and slowly."""
    before = after = 0.0
    for leaf in leaves(stored.values()):
        array = leaf.data if is_sparse(leaf) else leaf
        if isinstance(array, np.ndarray) and not array.dtype.hasobject:
            before += array.nbytes
            if array.size > _SAMPLE_SIZE:
                sample = array.T.flat[array.size // 2 : (array.size + _SAMPLE_SIZE) // 2].tobytes()
                after += array.nbytes * len(zlib.compress(sample, 1)) / len(sample)
    return after < 0.7 * before
