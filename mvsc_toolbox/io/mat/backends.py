"""Call SciPy or mat-io, whichever reads or writes a given MAT-file rightly.

SciPy loads faster. Only mat-io knows version 7.3, MATLAB's objects and UTF-16 text in full.
"""

import errno
import io
import math
import os
import shutil
import tempfile
import threading
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ...core.arrays import is_sparse
from ..atomic import PathLike, atomic_path
from ..damage import reading
from ..unpack_limit import check_unpacked
from .headers import file_format, scan

_WARNING_FILTERS = threading.Lock()  # they belong to the whole process
_USER_BLOCK_BYTES = 512  # MATLAB's header, in front of the HDF5 data


def read_variables(
    path: Path, names: list[str] | None = None, *, exact_classes: bool = False
) -> dict[str, Any]:
    """Return the variables, or those in `names`, as the libraries give them.

    Without `exact_classes`, a double or logical array may come as the integers that store it.
    """
    version, order = file_format(path)
    # Warnings wait until the file is read: one that is set to raise says nothing of damage.
    with (
        _WARNING_FILTERS,
        warnings.catch_warnings(record=True, action="always") as caught,
        reading(path),
    ):
        if version == "5":
            variables = _read_v5(path, order, names, exact_classes)
        else:
            if version == "7.3":
                check_unpacked(_hdf5_bytes(path), path.name)
            variables = _read_with_matio(path, names)
    for warning in caught:
        warnings.warn(warning.message, stacklevel=3)
    return {name: value for name, value in variables.items() if name[:2] != "__"}


def write_variables(
    path: PathLike, stored: dict[str, Any], version: str, *, compress: bool, plain: bool = False
) -> None:
    """Write a file atomically. `plain` promises that there are no objects and only ASCII text.

    Octave cuts short the UTF-8 in which SciPy writes other text; mat-io writes MATLAB's UTF-16.
    """
    try:
        with atomic_path(path) as temporary:
            if version == "7.3":
                _write_v73(temporary, stored)
            elif plain or version == "4":
                from scipy.io import savemat

                options = {"long_field_names": True, "do_compression": compress}
                with temporary.open("wb") as file:
                    savemat(file, stored, **({"format": "4"} if version == "4" else options))
            else:
                _matio().save_to_mat(str(temporary), stored, version="v7", do_compression=compress)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT):
            raise
        raise OSError(
            error.errno,
            f"Cannot write {path}: {os.strerror(error.errno)}. Free some space, or choose "
            "another disk.",
        ) from error


def leaves(values: Iterable[Any]) -> Iterator[Any]:
    """Yield the values, with cells and structs (object and record arrays) opened at any depth."""
    for value in values:
        if type(value) is np.ndarray and value.dtype.names:
            for name in value.dtype.names:
                yield from leaves(value[name].flat)
        elif type(value) is np.ndarray and value.dtype == object:
            yield from leaves(value.flat)
        else:
            yield value


def _matio() -> Any:
    with warnings.catch_warnings(action="ignore"):  # it sets an option that pandas deprecates
        import matio
    return matio


def _read_with_matio(path: Path, names: list[str] | None) -> dict[str, Any]:
    return _matio().load_from_mat(str(path), variable_names=names, spmatrix=False)


def _read_v5(path: Path, order: str, names: list[str] | None, exact: bool) -> dict[str, Any]:
    from scipy.io import loadmat

    extent = scan(path, order)
    check_unpacked(extent.declared_bytes, path.name)
    if stray := path.stat().st_size - extent.end:
        warnings.warn(f"{path.name}: skipped {stray} stray bytes at the end.", stacklevel=1)
        with tempfile.TemporaryDirectory() as folder:
            intact = Path(shutil.copyfile(path, Path(folder, path.name)))
            os.truncate(intact, extent.end)
            return _read_v5(intact, order, names, exact)
    if extent.has_objects:
        return _read_with_matio(path, names)
    codec = "utf-16-le" if order == "<" else "utf-16-be"
    warnings.simplefilter("error", np.exceptions.ComplexWarning)
    try:
        with path.open("rb") as file:
            variables = loadmat(
                file, variable_names=names, mat_dtype=exact, uint16_codec=codec, spmatrix=False
            )
    except (TypeError, np.exceptions.ComplexWarning):
        # SciPy fails on characters beyond U+FFFF, and with mat_dtype it drops imaginary parts.
        return _read_with_matio(path, names)
    except ValueError as error:
        if "cannot reshape" not in str(error):
            raise
        raise ValueError(
            "an array has the wrong size; Octave does that to logical sparse matrices, unless "
            "they are saved as double(X)"
        ) from error
    if exact and any(map(_has_unsure_class, leaves(variables.values()))):
        return _read_with_matio(path, names)
    return variables


def _has_unsure_class(leaf: Any) -> bool:
    """SciPy gives a logical sparse matrix as uint8, and old objects in forms it cannot write."""
    if is_sparse(leaf):
        return leaf.dtype == np.uint8
    return type(leaf).__name__ in ("MatlabFunction", "MatlabObject")


def _hdf5_bytes(path: Path) -> int:
    import h5py

    sizes = []

    def measure(_: str, item: Any) -> None:
        if isinstance(item, h5py.Dataset):
            width = 2 if item.attrs.get("MATLAB_class") == b"char" else 8
            sizes.append(math.prod(item.shape or ()) * max(item.dtype.itemsize, width))

    with h5py.File(path, "r") as file:
        file.visititems(measure)
    return sum(sizes)


class _Hdf5InMemory(io.BytesIO):
    """A buffer to h5py, and a path to `open`, with which mat-io writes the header."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path

    def __fspath__(self) -> str:
        return str(self.path)


def _write_v73(path: Path, stored: dict[str, Any]) -> None:
    """Keep HDF5 away from the disk: it crashes the process if one of its writes fails."""
    path.touch()
    image = _Hdf5InMemory(path)
    _matio().save_to_mat(image, stored, version="v7.3")
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3")  # mat-io's banner says 5.0, and some tools go by it
        file.seek(_USER_BLOCK_BYTES)
        file.write(image.getbuffer()[_USER_BLOCK_BYTES:])
