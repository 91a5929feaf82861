"""MAT-files of every version, as the plain values that data sets and results are made of."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ...core.arrays import Array, is_sparse
from ...core.validation import check_choice
from ..atomic import PathLike
from ..unpack_limit import check_unpacked
from .backends import read_variables, write_variables

V7_MAX_BYTES = 2**31 - 2**20  # MATLAB's limit on one variable, less room for its headers


def mat_path(path: PathLike) -> Path:
    """Return `path` or, as MATLAB's load does, the .mat file whose extension it leaves out."""
    path = Path(path).expanduser()
    completed = Path(f"{path}.mat")
    return completed if not path.exists() and completed.is_file() else path


def read_mat(path: PathLike) -> dict[str, Any]:
    """Return the variables of a MAT-file of any version.

    Arrays keep MATLAB's shape. Logical arrays and integers of under 64 bits become float64, as
    do doubles that the file stores as integers. Cells are object arrays, a struct is a dict (a
    struct array is a cell of dicts), text is a str, and sparse matrices are CSC arrays.
    """
    path = mat_path(path)
    variables = {name: _plain(value) for name, value in read_variables(path).items()}
    check_unpacked(unpacked_bytes(variables), path.name)
    return _map_leaves(_widen, variables)


def write_mat(
    path: PathLike,
    variables: Mapping[str, Any],
    version: str | None = "7",
    *,
    compress: bool = True,
) -> None:
    """Write variables atomically, so that MATLAB and Octave read what was meant.

    Lists and tuples become 1 x n cells, dicts structs, flat arrays columns, and None ``[]``.

    Parameters
    ----------
    path : path
    variables : dict
    version : {"7", "7.3", None}
        None chooses 7 unless a variable is too large for it (2 GB).
    compress : bool
        Applies to version 7; 7.3 is always compressed.
    """
    version = choose_version(variables, version, ("7", "7.3"))
    stored = {name: _storable(value) for name, value in variables.items()}
    write_variables(path, stored, version, compress=compress, plain=_is_ascii(stored))


def choose_version(variables: Mapping[str, Any], version: Any, choices: tuple[str, ...]) -> str:
    """Return `version` if it can hold the variables. None stands for 7, or 7.3 if they need it."""
    too_large = [name for name, value in variables.items() if unpacked_bytes(value) > V7_MAX_BYTES]
    if version is None:
        return "7.3" if too_large else "7"
    version = check_choice(str(version).lstrip("-v"), "MAT-file version", choices)
    if too_large and version != "7.3":
        raise ValueError(f"{too_large[0]} is above version {version}'s 2 GB. Pass version='7.3'.")
    return version


def unpacked_bytes(value: Any) -> int:
    """Return the memory that the arrays in `value` take as float64."""
    if isinstance(value, Mapping):
        value = list(value.values())
    if isinstance(value, list | tuple) or _is_cell(value):
        return sum(map(unpacked_bytes, value.flat if _is_cell(value) else value))
    if is_sparse(value):
        return 12 * value.nnz + 8 * max(value.shape)
    return value.size * max(value.itemsize, 8) if isinstance(value, np.ndarray) else 8


def as_cell(items: Any, shape: tuple[int, ...] = (1, -1)) -> Array:
    """Return an object array of `items`, which NumPy would stack if their shapes agreed."""
    return np.fromiter(items, dtype=object).reshape(shape)


def as_record(structs: list[Mapping[str, Any]], fields: Any, shape: tuple[int, ...]) -> Array:
    """Return the record array that the writers store as a struct array."""
    record = np.empty(len(structs), dtype=[(name, object) for name in fields])
    for name in fields:
        record[name] = as_cell((struct[name] for struct in structs), (-1,))
    return record.reshape(shape)


def checked_csc(matrix: Any) -> Any:
    """Return a sparse matrix from a file as a CSC array."""
    from scipy.sparse import csc_array

    matrix = csc_array(matrix)
    matrix.check_format()  # indices from a damaged file would crash compiled code
    return matrix


def storable_numbers(value: Any) -> Any:
    """Return a number or an array, dense or sparse, in a type and shape that MATLAB has."""
    if is_sparse(value):
        from scipy.sparse import csc_array

        # MATLAB has no integer or single sparse matrices, and needs sorted indices.
        value = csc_array(value, dtype=complex if value.dtype.kind == "c" else float, copy=True)
        value.sum_duplicates()
        return value
    if value is None:
        return np.empty((0, 0))
    exact = isinstance(value, int) and not isinstance(value, bool) and abs(value) <= 2**53
    array = np.asarray(float(value) if exact else value)
    array = array.reshape(array.size, 1) if array.ndim < 2 else array
    if array.dtype.char in "egFG":  # precisions that MATLAB or a writer lacks
        return array.astype(complex if array.dtype.kind == "c" else float)
    return array if array.dtype.isnative else array.astype(array.dtype.newbyteorder())


def _is_cell(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.dtype == object


def _plain(value: Any) -> Any:
    """Replace a reader's record arrays, char arrays and tables by dicts, text and arrays."""
    if hasattr(value, "columns"):  # a MATLAB table
        return {str(name): _plain(value[name].to_numpy()[:, None]) for name in value.columns}
    if hasattr(value, "categories"):
        return np.where(value.isna(), "", np.asarray(value).astype(str))
    if not isinstance(value, np.ndarray):
        return value
    value = np.asarray(value)
    if value.dtype.names:
        records = [{name: _plain(row[name]) for name in value.dtype.names} for row in value.flat]
        return records[0] if len(records) == 1 else as_cell(records, value.shape)
    if value.dtype == object:
        return as_cell(map(_plain, value.flat), value.shape)
    if value.dtype.kind == "T":  # a missing string must not become the text "nan"
        value = np.where(np.isnan(value), "", value)
    if value.dtype.kind in "UT":
        return np.array(value.tolist()) if value.size > 1 else "".join(value.ravel().tolist())
    return value


def _map_leaves(function: Callable[[Any], Any], value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _map_leaves(function, item) for name, item in value.items()}
    if _is_cell(value):
        return as_cell((_map_leaves(function, item) for item in value.flat), value.shape)
    return function(value)


def _widen(value: Any) -> Any:
    if is_sparse(value):
        value = checked_csc(value)
    elif not isinstance(value, np.ndarray):
        return value
    narrow = value.dtype.kind in "biu" and value.dtype.itemsize < 8
    return value.astype(np.float64) if narrow else value


def _is_ascii(stored: Any) -> bool:
    """Tell whether all the text in a value made by `_storable` is ASCII."""
    if isinstance(stored, np.ndarray) and stored.dtype.hasobject:
        stored = stored.ravel().tolist()
    if isinstance(stored, dict | list | tuple):
        return all(map(_is_ascii, stored.values() if isinstance(stored, dict) else stored))
    return not isinstance(stored, str) or stored.isascii()


def _storable(value: Any) -> Any:
    """Return `value` in the form in which both writers store it as MATLAB would."""
    if isinstance(value, Mapping):
        struct = {name: _storable(item) for name, item in value.items()}
        return as_record([struct], struct, (1, 1)) if struct else np.empty((0, 0))
    if isinstance(value, list | tuple):
        return as_cell(map(_storable, value), (1, len(value)))
    if isinstance(value, str):
        return value
    array = storable_numbers(value)
    if array.dtype.kind in "OUST":
        items = array if array.dtype.kind in "OT" else array.astype(str)
        return as_cell(map(_storable, items.ravel().tolist()), array.shape)
    return array
