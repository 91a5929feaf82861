"""NumPy's .npz and .npy files, without unpickling anything."""

import math
import zipfile
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy

from .damage import reading
from .unpack_limit import check_unpacked

NUMPY_SUFFIXES = (".npz", ".npy")
_SPARSE_KEYS = {"format", "shape", "data", "indices", "indptr", "row", "col", "coords", "offsets"}
_SPARSE_KEYS |= {"_is_array"}


def read_numpy(path: Path) -> dict[str, Any]:
    """Return the arrays by name. A file of one array, dense or sparse, names it after itself."""
    single = path.suffix.lower() == ".npy"
    with reading(path):
        if single:
            with path.open("rb") as file:
                headers = {path.stem: _header(file)}
        else:
            with zipfile.ZipFile(path) as archive:
                headers = {name[:-4]: _header(archive.open(name)) for name in archive.namelist()}
    if pickled := [name for name, (_, dtype) in headers.items() if dtype.hasobject]:
        raise ValueError(
            f"{path.name} holds pickled objects ({', '.join(pickled)}), which are never loaded "
            "because they can run code. Save each view as its own array: np.savez(X1=..., X2=...)."
        )
    sizes = [math.prod(shape) * max(dtype.itemsize, 8) for shape, dtype in headers.values()]
    check_unpacked(sum(sizes), path.name)
    with reading(path):
        if single:
            return {path.stem: np.load(path, allow_pickle=False)}
        if {"format", "shape", "data"} < headers.keys() <= _SPARSE_KEYS:
            from scipy.sparse import csr_array, load_npz

            matrix = load_npz(path)
            check_unpacked(8 * max(matrix.shape), path.name)
            if hasattr(matrix, "check_format"):
                matrix.check_format()
            return {path.stem: csr_array(matrix)}
        with np.load(path, allow_pickle=False) as arrays:
            return dict(arrays)


def _header(file: IO[bytes]) -> tuple[tuple[int, ...], np.dtype[Any]]:
    first = npy.read_magic(file) == (1, 0)
    shape, _, dtype = (npy.read_array_header_1_0 if first else npy.read_array_header_2_0)(file)
    return shape, dtype
