"""Load a multi-view data set from MATLAB or NumPy files, or from tables."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any

from ..core.frames.sheets import sort_columns
from ..core.frames.table import Table
from ..core.frames.titles import has_label_name
from ..core.samples import is_pandas
from ..core.validation import check_choice, check_integer
from .array_files import ARRAY_SUFFIXES, labels_in, load_arrays, variables_in, with_saved_mask
from .dataset import Dataset
from .images.reading import natural_key
from .label_file import is_saved_labels
from .layout.variables import split_names
from .mask_source import MaskSource
from .mat.matfile import mat_path
from .tables.assembly import as_label_table, holds_labels, label_sheet, load_tables
from .tables.files import EXCEL_SUFFIXES, PARQUET_SUFFIXES, TABLE_SUFFIXES, Form, read_tables


def load(
    path: Any,
    *,
    views: str | Sequence[str] | None = None,
    labels: Any = None,
    mask: Any = None,
    fold: int | None = None,
    ids: str | int | bool | Sequence[str | int] | None = None,
    sample_axis: int | Sequence[int] | None = None,
    precomputed: bool | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    header: bool | None = None,
) -> Dataset:
    """Read views and labels, inferring the layout from the file's structure.

    Where the structure leaves a choice, a ValueError lists the candidates and the argument that
    chooses one. Arrays that could have been views but were not taken are named in a warning.

    Parameters
    ----------
    path : path, or list or dict of paths or DataFrames
        A .mat or .npz file; or one table (CSV, TSV, Excel, Parquet or a DataFrame), .npy, .npz or
        .mat file per view; or a folder of tables. A dict gives the tables' views their names.
    views : str or list of str, optional
        The variables that hold the views, as MATLAB names them: "X", "data.X", "X{2}",
        ["X1", "X2"]. "X_train+X_test" joins the samples of two. For Excel, the sheets.
    labels : str, path, int, array or False, optional
        A variable, a label file, a table's column (its title, or its number from 1), a label
        file's column ("clinic.csv:subtype"), or the labels themselves. False loads no labels.
    mask : path, str, array, DataFrame or False, optional
        Which samples each view has: a file of flags, folds or lists of samples; a variable of the
        data file or of that file ("folds.mat:ind"); or what `cluster` takes. By default, rows of
        NaN are absent, and so is what the data file marks. False ignores those marks.
    fold : int, optional
        Which of a file's masks to take, from 1. The default is the first.
    ids : str, int, list or False, optional
        The column or variable that identifies the samples; a list if the tables differ in its
        title. False pairs the rows by position.
    sample_axis : {0, 1} or a list with one per view, optional
        Whether samples are the rows (0) or the columns (1) in the file.
    precomputed : bool, optional
        Whether square views are graphs or kernels, as opposed to features.
    decimal : {".", ","}, optional
        The decimal mark of text files.
    encoding : str, optional
        That of text files, such as "utf-16" or "gbk". The default is UTF-8.
    header : bool, optional
        Whether the first line of each view's file holds the column titles.

    Returns
    -------
    Dataset
    """
    check_choice(decimal, "decimal mark", (None, ".", ","))
    check_choice(header, "header", (None, True, False))
    form = Form(decimal, encoding, header)
    mask = MaskSource.of(mask, fold)
    sources, name = _sources(path)
    arrays = [s for s in sources if not is_pandas(s) and s.suffix.lower() not in TABLE_SUFFIXES]
    if 0 < len(arrays) < len(sources):
        raise ValueError("Pass only tables or only MATLAB and NumPy files; labels= takes either.")
    if isinstance(labels, Integral) and not isinstance(labels, bool):
        labels = int(labels)
    label_file, column = _label_file(labels, tables=not arrays)
    if label_file and label_file.suffix.lower() in ARRAY_SUFFIXES:
        labels = labels_in(label_file)
    elif label_file:
        labels = _label_table(label_file, column, form)
    elif is_pandas(labels) and labels.ndim == 2:
        labels = as_label_table(Table("the labels", labels), None)

    if not arrays:
        others = [file for file in (label_file, mask.file) if file]
        kept = [s for s in sources if is_pandas(s) or not any(map(s.samefile, others))]
        names = (
            list(map(str, path))
            if isinstance(path, Mapping) and len(kept) == len(sources)
            else None
        )
        tables, labels = _tables(kept or sources, names, views, labels, form)
        data = load_tables(tables, labels, ids, sample_axis, precomputed, mask)
    else:
        if isinstance(labels, Table):
            sort_columns([labels], ids=ids if ids is False else None, label_files=[labels])
            labels = label_sheet(labels)
        data = load_arrays(arrays, views, labels, ids, sample_axis, precomputed, mask)
        if not mask.file:  # what the data file holds has been applied
            mask = MaskSource(mask.given)
    data = apply_mask(data, mask, form)
    data.name = name
    if label_file:
        data.label_name = label_file.name
    return data


def apply_mask(data: Dataset, mask: MaskSource, form: Form | None = None) -> Dataset:
    """Apply flags or a file of them, and check the values that are left."""
    if mask.file is None:
        if mask.variable or mask.fold is not None:
            raise ValueError("These data have no variables or folds. Pass a file as mask=.")
        return data.with_mask(mask.given)
    if mask.file.suffix.lower() not in TABLE_SUFFIXES:
        return with_saved_mask(data, variables_in(mask.file), mask.file.name, mask)
    check_integer(mask.fold or 1, "fold", 1, 1)
    tables = read_tables(
        mask.file, replace(form or Form(), header=None), [mask.variable] if mask.variable else None
    )
    data.notes.append(f"the mask is {mask.file.name}")
    return data.with_mask(next(iter(tables.values())).frame)


def _sources(path: Any) -> tuple[list[Any], str]:
    """Return the files and DataFrames that `path` stands for, and a name for the data set."""
    single = isinstance(path, str) or is_pandas(path) or not isinstance(path, Iterable)
    listed = [path] if single else list(path.values() if isinstance(path, Mapping) else path)
    if not listed or not all(is_pandas(x) or isinstance(x, str | os.PathLike) for x in listed):
        raise ValueError(
            "Pass the path of a data file, or a list with one file or DataFrame per view. Arrays "
            "need no loading: pass them to cluster or Dataset."
        )
    sources = [x if is_pandas(x) else mat_path(x) for x in listed]
    paths = [source for source in sources if isinstance(source, Path)]
    if len(sources) == 1 and paths and paths[0].is_dir():
        return _tables_in(paths[0]), paths[0].resolve().name
    for file in (file for file in paths if not file.is_file()):
        raise FileNotFoundError(f"There is no file {file}.")
    if not paths:
        return sources, "data"
    return sources, paths[0].resolve().parent.name if len(sources) > 1 else paths[0].stem


def _tables_in(folder: Path) -> list[Path]:
    """Return a folder's CSV and TSV files or, if there are none, its Excel and Parquet files."""
    files = sorted(folder.glob("[!.~]*"), key=natural_key)
    text = [f for f in files if f.suffix.lower() in (".csv", ".tsv") and not is_saved_labels(f)]
    others = [f for f in files if f.suffix.lower() in (*EXCEL_SUFFIXES, *PARQUET_SUFFIXES)]
    if not text and not others:
        raise ValueError(
            f"{folder} is a folder without CSV or TSV files, or Excel or Parquet files. Name a "
            "file in it or, for images, use extract_features or `mvsc convert`."
        )
    if text and others:
        listed = ", ".join(file.name for file in others)
        warnings.warn(f"Not used: {listed}. To use them, list all the files.", stacklevel=4)
    return text or others


def _label_file(labels: Any, tables: bool) -> tuple[Path | None, str | None]:
    """Tell a file, and perhaps its column, from a variable such as "set.data" or a column."""
    column = None
    if isinstance(labels, str):
        file, colon, title = labels.rpartition(":")
        if colon and file.lower().endswith(TABLE_SUFFIXES):
            labels, column = file, title
        suffixes = {*ARRAY_SUFFIXES, *TABLE_SUFFIXES} - {".dat", ".data", ".tab"}
        if Path(labels).suffix.lower() in suffixes:
            if labels.startswith("column "):  # as messages name one: "column 4 of a.csv"
                return None, None
        elif not (os.path.isfile(labels) and (tables or not labels.isidentifier())):
            return None, None
    elif not isinstance(labels, os.PathLike):
        return None, None
    return _sources(labels)[0][0], column


def _label_table(path: Path, column: str | None, form: Form) -> Table:
    tables = read_tables(path, replace(form, header=None))
    named = [table for title, table in tables.items() if has_label_name(title)]
    if len(tables) > 1 and len(named) != 1:
        raise ValueError(f"{path.name} has several sheets. Name the one of labels 'labels'.")
    return as_label_table((named or list(tables.values()))[0], column)


def _tables(
    sources: list[Any], names: list[str] | None, views: Any, labels: Any, form: Form
) -> tuple[list[Table], Any]:
    """Read the views' tables. One that is named like labels, and holds some, is the labels."""
    workbooks = [s for s in sources if not is_pandas(s) and s.suffix.lower() in EXCEL_SUFFIXES]
    if views is not None and not workbooks:
        raise ValueError(
            "views= names variables or sheets. Each table is one view: list those to use."
        )
    found: list[tuple[str, Table]] = []
    for v, source in enumerate(sources):
        if is_pandas(source):
            frame = source if source.ndim == 2 else source.to_frame()
            read = {"": Table(f"view {v + 1}", frame)}
        else:
            read = read_tables(source, form, views and split_names(views))
        if names and len(read) == 1:
            read = {names[v]: (table := read.popitem()[1])}
            table.name = names[v]
        found += read.items()
    tables: list[Table] = []
    for title, table in found:
        if len(found) == 1 or not (has_label_name(title) and holds_labels(table, title)):
            if any(table.name == other.name for other in tables):  # equal names in two folders
                table.name += f" (view {len(tables) + 1})"
            tables.append(table)
        elif labels is None or (isinstance(labels, str) and table.find(labels) is not None):
            labels = as_label_table(table, labels)
        elif labels is not False and getattr(labels, "name", None) != table.name:
            warnings.warn(f"Not used as a view or as labels: {table.name}.", stacklevel=3)
    return tables, labels
