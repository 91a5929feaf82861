"""Write a data set as one plain file that `load`, MATLAB and Octave all read."""

import re
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from ..core.absence import hidden
from ..core.arrays import is_sparse, to_dense
from .atomic import PathLike, atomic_path, check_replaceable
from .dataset import Dataset
from .mat.matfile import write_mat
from .mat.names import variable_names
from .unpack_limit import check_unpacked

_SAVED = re.compile(r"X\d*|y|view_names|sample_axis|sample_names|class_names|credit")


def save_dataset(data: Dataset, path: PathLike, version: str | None = None) -> None:
    """Write views with samples in rows, and labels ``y``, atomically. Absent samples are NaN.

    Parameters
    ----------
    data : Dataset
    path : path
        A .mat file gets the cell ``X`` and labels from 1. A .npz file gets the dense arrays
        ``X1``, ``X2``, ... and labels from 0. Both get ``sample_axis``, which is 0. An
        existing file is replaced only if this function wrote it.
    version : {"7", "7.3"}, optional
        For .mat: by default 7, or 7.3 if the views are above 2 GB.
    """
    if not isinstance(data, Dataset):
        raise ValueError(
            "Pass a Dataset, then the path: save_dataset(Dataset(views, labels), path)."
        )
    suffix = check_dataset_path(path)
    extras: dict[str, Any] = {"view_names": data.view_names, "sample_axis": 0}
    if data.sample_names:
        extras["sample_names"] = data.sample_names
    if data.credit:
        extras["credit"] = data.credit
    if data.labels is not None and data.classes is not None:
        extras["y"] = data.labels + 1.0 if suffix == ".mat" else data.labels
        extras["class_names"] = data.classes.astype(str).tolist()
    if suffix == ".mat":
        write_mat(path, {"X": list(data.views), **extras}, version)
        return
    check_unpacked(sum(8 * X.shape[0] * X.shape[1] for X in data.views if is_sparse(X)), path)
    dense = (hidden(to_dense(X), m, data.precomputed) for X, m in zip(data.views, data.mask.T))
    arrays: dict[str, Any] = {f"X{v + 1}": view for v, view in enumerate(dense)}
    with atomic_path(path) as temporary, temporary.open("wb") as file:
        np.savez_compressed(file, **arrays, **extras)


def check_dataset_path(path: PathLike) -> str:
    """Return ".mat" or ".npz", if a data set can be written to `path` without loss of another."""
    suffix = Path(path).suffix.lower()
    if suffix not in (".mat", ".npz"):
        raise ValueError(f"Cannot tell which format {path} is to have. End it in .mat or .npz.")
    check_replaceable(path, _is_saved_dataset, "a data set")
    return suffix


def _is_saved_dataset(path: Path) -> bool:
    if path.suffix.lower() == ".npz":
        with zipfile.ZipFile(path) as archive:
            names = {name.removesuffix(".npy") for name in archive.namelist()}
    else:
        names = variable_names(path)
    return {"view_names", "sample_axis"} <= names and all(map(_SAVED.fullmatch, names))
