"""Load a multi-view data set from MATLAB, NumPy or text files."""

import os
from collections.abc import Iterable, Sequence
from numbers import Integral
from pathlib import Path
from typing import Any

from ..core.arrays import Array
from ..core.validation import check_choice
from .atomic import PathLike
from .dataset import Dataset
from .images.reading import natural_key
from .layout.inference import infer_dataset
from .layout.labels import choose_labels, find_labels, read_labels
from .layout.variables import Variables
from .mat.headers import stray_bytes
from .mat.matfile import mat_path, read_mat
from .numpy_files import NUMPY_SUFFIXES, read_numpy
from .tables.delimited import TEXT_SUFFIXES
from .tables.table_views import load_tables, read_label_file


def load(
    path: PathLike | Sequence[PathLike],
    *,
    views: str | Sequence[str] | None = None,
    labels: Any = None,
    sample_axis: int | Sequence[int] | None = None,
    precomputed: bool | None = None,
    decimal: str | None = None,
) -> Dataset:
    """Read views and labels, inferring the layout from the file's structure.

    Where the structure leaves a choice, a ValueError lists the candidates and the argument that
    settles it. Arrays that could have been views but were not taken are named in a warning.

    Parameters
    ----------
    path : path or list of paths
        A .mat file (version 5 to 7.3) or .npz file; or one CSV, TSV, .npy, .npz or .mat file per
        view; or a folder of CSV or TSV files.
    views : str or list of str, optional
        The variables that hold the views, as MATLAB names them: "X", "data.X", "X{2}",
        ["X1", "X2"]. "X_train+X_test" joins the samples of two.
    labels : str, path, int, array or False, optional
        A variable, a label file, a table's column (its title, or its number from 1), or the
        labels themselves. False loads no labels.
    sample_axis : {0, 1} or a list with one per view, optional
        Whether samples are the rows (0) or the columns (1) in the file.
    precomputed : bool, optional
        Whether square views are graphs or kernels, as opposed to features.
    decimal : {".", ","}, optional
        The decimal mark of text files.

    Returns
    -------
    Dataset
    """
    paths, name = _files(path)
    check_choice(decimal, "decimal mark", (None, ".", ","))
    tables = [file for file in paths if file.suffix.lower() in TEXT_SUFFIXES]
    label_file = None
    if isinstance(labels, os.PathLike) or (isinstance(labels, str) and _is_file(labels, tables)):
        labels = label_file = _files(labels)[0][0]
    elif isinstance(labels, Integral) and not isinstance(labels, bool):
        labels = int(labels)
    if label_file and (not tables or _is_binary(label_file)):
        labels = _labels_in(label_file, decimal)
    if not tables:
        data = _load_arrays(paths, views, labels, sample_axis, precomputed)
    elif len(tables) < len(paths):
        raise ValueError("Pass only text files or only binary files; labels= takes either kind.")
    elif views is not None:
        raise ValueError("views= names variables. Text files are one view each: list those to use.")
    else:
        data = load_tables(tables, labels, sample_axis, precomputed, decimal)
    data.name = name
    if label_file:
        data.label_name = label_file.name
    return data


def _files(path: Any) -> tuple[list[Path], str]:
    """Return the files that `path` stands for, and a name for the data set."""
    listed = list(path) if isinstance(path, Iterable) and not isinstance(path, str) else [path]
    if not listed or not all(isinstance(file, str | os.PathLike) for file in listed):
        raise ValueError(
            "Pass the path of a data file, or a list with one file per view. Arrays need no "
            "loading: pass them to cluster or Dataset."
        )
    paths = [mat_path(file) for file in listed]
    name = paths[0].resolve().parent.name if len(paths) > 1 else paths[0].stem
    if len(paths) == 1 and (folder := paths[0]).is_dir():
        found = [file for file in folder.glob("[!.]*") if file.suffix.lower() in (".csv", ".tsv")]
        paths, name = sorted(found, key=natural_key), folder.resolve().name
        if not paths:
            raise ValueError(
                f"{folder} is a folder without CSV or TSV files. Name a file in it or, for "
                "images, use extract_features or `mvsc convert`."
            )
    for file in paths:
        if not file.is_file():
            raise FileNotFoundError(f"There is no file {file}.")
    return paths, name


def _is_binary(path: Path) -> bool:
    return path.suffix.lower() in (".mat", *NUMPY_SUFFIXES)


def _is_file(labels: str, tables: list[Path]) -> bool:
    """Tell the name of a file from that of a variable, such as "set.data", or of a column."""
    if labels.lower().endswith((".mat", *NUMPY_SUFFIXES, ".csv", ".tsv", ".txt")):
        return not labels.startswith("column ")  # as messages name one: "column 4 of a.csv"
    return os.path.isfile(labels) and (bool(tables) or not labels.isidentifier())


def _read_arrays(path: Path) -> dict[str, Any]:
    return read_numpy(path) if path.suffix.lower() in NUMPY_SUFFIXES else read_mat(path)


def _labels_in(path: Path, decimal: str | None) -> Array:
    if not _is_binary(path):
        return read_label_file(path, decimal)
    arrays = Variables(_read_arrays(path)).arrays
    if len(arrays) == 1:
        return read_labels(next(iter(arrays.values())), path.name)
    found = find_labels(arrays)
    if (name := choose_labels(found)) is None:
        raise ValueError(f"{path.name} holds no vector of labels.")
    return found[name]


def _load_arrays(
    paths: list[Path], views: Any, labels: Any, sample_axis: Any, precomputed: bool | None
) -> Dataset:
    if len(paths) == 1:
        contents = _read_arrays(paths[0])
    else:
        unique = len({file.stem for file in paths}) == len(paths)
        contents = {
            f"{file.stem if unique else file.as_posix()}/{name}": value
            for file in paths
            for name, value in _read_arrays(file).items()
        }
    if not contents:
        raise ValueError(f"{paths[0].name} is empty or truncated: it holds no variables.")
    if {"format_version", "python_types"} <= contents.keys() and views is None:
        raise ValueError(f"{paths[0].name} is a saved result. Read it with load_result.")
    if sample_axis is None and "view_names" in contents and "sample_axis" in contents:
        sample_axis = contents["sample_axis"]  # save_dataset wrote it
    data = infer_dataset(Variables(contents), views, labels, sample_axis, precomputed)
    # Stray bytes may be a variable whose start is damaged. That cannot cost a cell one view.
    damaged = [f for f in paths if f.suffix.lower() not in NUMPY_SUFFIXES and stray_bytes(f)]
    if damaged and views is None and not data.view_names[0].endswith(("}", ")")):
        raise ValueError(
            f"{damaged[0].name} is damaged at its end, where more views may have been. To load "
            f"those that can be read, pass views={data.view_names}."
        )
    return data
