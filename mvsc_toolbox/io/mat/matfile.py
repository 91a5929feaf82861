"""MAT-files of every version, as plain Python values."""

import math
import mmap
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ...core.arrays import Array, is_sparse
from ...core.validation import check_choice
from ..atomic import PathLike, atomic_path
from ..damage import reading
from ..unpack_limit import check_unpacked
from .headers import byte_order, scan

V7_MAX_BYTES = 2**31 - 2**20  # MATLAB's limit on one variable, less room for its headers


def mat_path(path: PathLike) -> Path:
    """Return `path` or, as MATLAB's load does, the .mat file whose extension it leaves out."""
    path = Path(path).expanduser()
    completed = Path(f"{path}.mat")
    return completed if not path.exists() and completed.is_file() else path


def read_mat(path: PathLike) -> dict[str, Any]:
    """Return the variables of a MAT-file of version 5, 6, 7 or 7.3.

    Arrays keep MATLAB's shape. Logical arrays and integers of under 64 bits become float64, as
    do doubles that the file stores as integers. Cells are object arrays, a struct is a dict (a
    struct array is a cell of dicts), text is a str, and sparse matrices are CSC arrays.
    """
    path = mat_path(path)
    order = byte_order(path)
    with reading(path):
        variables = _read_v73(path) if order is None else _read_v7(path, order)
    variables = {name: _plain(value) for name, value in variables.items() if name[:2] != "__"}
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
    too_large = [name for name, value in variables.items() if unpacked_bytes(value) > V7_MAX_BYTES]
    if version is None:
        version = "7.3" if too_large else "7"
    version = check_choice(str(version).removeprefix("v"), "MAT-file version", ("7", "7.3"))
    if too_large and version == "7":
        raise ValueError(f"{too_large[0]} is above version 7's 2 GB. Pass version='7.3'.")
    stored = {name: _storable(value) for name, value in variables.items()}
    with atomic_path(path) as temporary:
        if version == "7" and "\x7f" < _highest_character(stored) <= "\uffff":
            # Octave cuts short the UTF-8 that SciPy writes. This is UTF-16, as MATLAB writes it.
            _matio().save_to_mat(
                str(temporary), stored, version="v7", oned_as="col", do_compression=compress
            )
        elif version == "7":
            from scipy.io import savemat

            with temporary.open("wb") as file:
                savemat(
                    file, stored, long_field_names=True, do_compression=compress, oned_as="column"
                )
        else:
            _matio().save_to_mat(str(temporary), stored, version="v7.3", oned_as="col")
            with temporary.open("r+b") as file:
                file.write(b"MATLAB 7.3")  # mat-io's banner says 5.0, and some tools go by it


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


def _read_v7(path: Path, order: str) -> dict[str, Any]:
    from scipy.io import loadmat

    end, declared = scan(path, order)
    check_unpacked(declared, path.name)
    if stray := path.stat().st_size - end:
        warnings.warn(f"{path.name}: skipped {stray} stray bytes at the end.", stacklevel=3)
    with path.open("rb") as file, mmap.mmap(file.fileno(), end, access=mmap.ACCESS_READ) as intact:
        try:
            variables = loadmat(intact if stray else file)
        except ValueError as error:
            if "cannot reshape" not in str(error):
                raise
            raise ValueError(
                "an array has the wrong size; Octave does that to logical sparse matrices, unless "
                "they are saved as double(X)"
            ) from error
    if "__function_workspace__" in variables and "None" in variables:
        # Strings, categoricals and tables are objects, which SciPy leaves undecoded.
        return _matio().load_from_mat(str(path))
    return variables


def _read_v73(path: Path) -> dict[str, Any]:
    import h5py

    sizes = []

    def measure(_: str, item: Any) -> None:
        if isinstance(item, h5py.Dataset):
            width = 2 if item.attrs.get("MATLAB_class") == b"char" else 8
            sizes.append(math.prod(item.shape or ()) * max(item.dtype.itemsize, width))

    with h5py.File(path, "r") as file:
        file.visititems(measure)
    check_unpacked(sum(sizes), path.name)
    return _matio().load_from_mat(str(path), spmatrix=False)


def _matio() -> Any:
    with warnings.catch_warnings(action="ignore"):  # it sets an option that pandas deprecates
        import matio
    return matio


def _is_cell(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.dtype == object


def _plain(value: Any) -> Any:
    """Replace a reader's record arrays, char arrays and tables by dicts, text and arrays."""
    if hasattr(value, "columns"):  # a MATLAB table
        return {str(name): _plain(value[name].to_numpy()[:, None]) for name in value.columns}
    if hasattr(value, "categories"):
        return np.asarray(value).astype(str)
    if not isinstance(value, np.ndarray):
        return value
    value = np.asarray(value)
    if value.dtype.names:
        records = [{name: _plain(row[name]) for name in value.dtype.names} for row in value.flat]
        return records[0] if len(records) == 1 else as_cell(records, value.shape)
    if value.dtype == object:
        return as_cell(map(_plain, value.flat), value.shape)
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
        from scipy.sparse import csc_array

        value = csc_array(value)
        value.check_format()  # indices from a damaged file would crash compiled code
    elif not isinstance(value, np.ndarray):
        return value
    narrow = value.dtype.kind in "biu" and value.dtype.itemsize < 8
    return value.astype(np.float64) if narrow else value


def _highest_character(stored: Any) -> str:
    """Return the highest character of all the text in a value made by `_storable`."""
    if isinstance(stored, np.ndarray) and stored.dtype.hasobject:
        stored = stored.ravel().tolist()
    if isinstance(stored, dict | list | tuple):
        items = stored.values() if isinstance(stored, dict) else stored
        return max(map(_highest_character, items), default="")
    return max(stored, default="") if isinstance(stored, str) else ""


def _storable(value: Any) -> Any:
    """Return `value` in the form in which both writers store it as MATLAB would."""
    if isinstance(value, Mapping):
        if not value:
            return np.empty((0, 0))
        record = np.empty((1, 1), dtype=[(name, object) for name in value])
        for name, item in value.items():
            record[name][0, 0] = _storable(item)
        return record
    if isinstance(value, list | tuple):
        return as_cell(map(_storable, value), (1, len(value)))
    if is_sparse(value):
        from scipy.sparse import csc_array

        # MATLAB has no integer or single sparse matrices, and needs sorted indices.
        value = csc_array(value, dtype=complex if value.dtype.kind == "c" else float, copy=True)
        value.sum_duplicates()
        return value
    if isinstance(value, str):
        return value
    if value is None:
        return np.empty((0, 0))
    exact = isinstance(value, int) and not isinstance(value, bool) and abs(value) <= 2**53
    array = np.asarray(float(value) if exact else value)
    array = array.reshape(array.size, 1) if array.ndim < 2 else array
    if array.dtype.kind in "OUST":
        items = array if array.dtype.kind in "OT" else array.astype(str)
        return as_cell(map(_storable, items.ravel().tolist()), array.shape)
    if array.dtype.char in "egFG":  # precisions that MATLAB or a writer lacks
        return array.astype(complex if array.dtype.kind == "c" else float)
    return array
