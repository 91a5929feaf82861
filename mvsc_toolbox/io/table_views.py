"""A data set from one CSV or TSV file per view."""

import re
import unicodedata
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ..core.arrays import Array
from .dataset import Dataset
from .delimited import ID_TITLE, Table, read_table
from .labels import (
    choose_labels,
    find_labels,
    has_label_name,
    is_label_matrix,
    read_labels,
    tidy_labels,
)
from .layout import as_views
from .orientation import find_sample_axes


@dataclass
class _Sheet:
    """A table's columns sorted into features, labels and sample identifiers."""

    name: str
    features: Array
    labels: dict[str, Array] = field(default_factory=dict)
    ids: Array | None = None
    titles: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def transpose(self) -> None:
        """Take the columns for the samples, and their titles for identifiers."""
        self.features = self.features.T
        distinct = len(set(self.titles) - {""}) == len(self.titles)
        self.ids = np.array(self.titles) if distinct else None


def load_tables(
    paths: Sequence[Path], labels: Any, sample_axis: Any, precomputed: bool | None, decimal: Any
) -> Dataset:
    """Build the data set. The arguments are those of `load`; `labels` may be a Path to a table."""
    column = labels if isinstance(labels, str | int) and labels is not False else None
    label_file = labels if isinstance(labels, Path) else None
    paths = [path for path in paths if not (label_file and path.samefile(label_file))]
    sheets = [
        _label_sheet(path, decimal)
        if len(paths) > 1 and has_label_name(path.stem) and _is_label_file(path, decimal)
        else _sort_columns(read_table(path, decimal), column, decimal)
        for path in paths
    ]
    if column is not None and not any(sheet.labels for sheet in sheets):
        raise ValueError(
            f"labels={labels!r} is neither a file nor a column. Pass a label file, a column's "
            "title, or its number (from 1; -1 is the last)."
        )
    if label_file:
        for sheet in sheets:
            sheet.labels = {}
        sheets.append(_label_sheet(label_file, decimal))

    filled = [(path, sheet) for path, sheet in zip(paths, sheets) if sheet.features.size]
    if len({sheet.name for _, sheet in filled}) < len(filled):  # equal names in two folders
        for position, (path, sheet) in enumerate(filled, 1):
            sheet.name = f"{path} (view {position})"
    views = {sheet.name: sheet.features for _, sheet in filled}
    if not views:
        raise ValueError(f"There is no column of numbers in {', '.join(s.name for s in sheets)}.")
    given = (
        {}
        if isinstance(labels, str | int | Path | None)
        else {"given": read_labels(labels, "labels")}
    )
    found = given or _labels_of(sheets)
    lengths = {len(v) - cut for v in found.values() for cut in range(_titles(v) + 1)}
    heights = {len(view) for view in views.values()}
    widths = {view.shape[1] for view in views.values()}
    if sample_axis is None and len(heights) == 1 and (heights & lengths or not widths & lengths):
        sample_axis = 0
    elif sample_axis is None and not all(lengths & set(view.shape) for view in views.values()):
        raise ValueError(
            "The files differ in their number of rows: "
            f"{', '.join(f'{len(view)} in {name}' for name, view in views.items())}. Every view "
            "needs every sample. If the samples are the columns, pass sample_axis=1."
        )
    axes = find_sample_axes(views, lengths, sample_axis)
    for (_, sheet), axis in zip(filled, axes):
        if axis:
            sheet.transpose()
    _align(sheets)
    rows = {sheet.name: sheet.features for _, sheet in filled}
    data = Dataset(as_views(rows, precomputed), view_names=list(rows), sample_axes=axes)
    data.notes = [note for sheet in sheets for note in sheet.notes]
    ids: list[str] = next((sheet.ids.tolist() for sheet in sheets if sheet.ids is not None), [])
    data.sample_names = ids if len(ids) == data.n_samples else []
    if labels is False or not found:
        return data
    found = given or _labels_of(sheets)  # now in the matched order
    found = {name: fit_labels(vector, data.n_samples, name) for name, vector in found.items()}
    name = choose_labels(found)
    assert name is not None
    return data.with_labels(tidy_labels(found[name], name), name)


def read_label_file(path: Path, decimal: Any = None) -> Array:
    """Return the labels in a text file: a column, a row, a one-hot matrix, or ids and a column."""
    return next(iter(_label_sheet(path, decimal).labels.values()))


def fit_labels(labels: Array, n: int, name: str) -> Array:
    """Return N labels, without the titles that a column of words may have."""
    if 0 < len(labels) - n <= _titles(labels):
        return labels[-n:]
    if len(labels) != n:
        raise ValueError(
            f"{name} has {len(labels)} labels but the views have {n} samples. Give one label per "
            "sample, with no empty lines among them and no notes above or below."
        )
    return labels


def _labels_of(sheets: list[_Sheet]) -> dict[str, Array]:
    return {name: vector for sheet in sheets for name, vector in sheet.labels.items()}


def _titles(labels: Array) -> int:
    """Count the first few entries that could be titles: words that never recur."""
    count = 0
    while (
        labels.dtype.kind == "U"
        and count < min(3, len(labels))
        and labels[count] not in labels[count + 1 :]
    ):
        count += 1
    return count


def _is_label_file(path: Path, decimal: Any) -> bool:
    """Tell a file of labels from a view that is named like one."""
    values = _sort_columns(read_table(path, decimal), None, decimal, label_file=True).features
    return min(values.shape) < 2 or is_label_matrix(path.stem, values)


def _label_sheet(path: Path, decimal: Any) -> _Sheet:
    table = read_table(path, decimal)
    if len(table.cells) == 1:
        table = Table(table.name, [""], table.cells.T, table.lines * table.cells.size, ",")
    sheet = _sort_columns(table, 1 if table.cells.shape[1] == 1 else None, decimal, True)
    name = choose_labels(sheet.labels)
    labels = sheet.labels[name] if name else read_labels(sheet.features, table.name)
    return _Sheet(table.name, np.empty((len(table.cells), 0)), {table.name: labels}, sheet.ids)


def _sort_columns(table: Table, wanted: Any, decimal: Any, label_file: bool = False) -> _Sheet:
    """Take labels and identifiers out of a table. `wanted` is the label column, if one is named."""
    n, width = table.cells.shape
    sheet, features, words = _Sheet(table.name, np.empty((n, 0))), [], []
    for c, title in enumerate(table.header):
        cells, where = table.cells[:, c], f"{table.title(c)} of {table.name}"
        named = wanted is not None and str(wanted) in (title, str(c + 1), str(c - width))
        titled = _is_titled_as_labels(table, c, decimal)
        if named or (titled and wanted is None):
            sheet.labels[where] = _label_column(table, c, decimal)
        elif sheet.ids is None and width > 1 and _is_identifier(table, c, label_file):
            sheet.ids = cells.astype(str)
            sheet.notes.append(f"{where} names the rows and is not a feature")
        elif table.is_text(c) or titled:
            words.append(c)
        else:
            features.append(c)
    filled = [c for c in words if 2 * np.count_nonzero(table.cells[:, c]) > n]
    if filled and not sheet.labels and wanted is None:
        if len(filled) > 1:
            raise ValueError(
                f"{table.name} has words in {', '.join(map(table.title, filled[:5]))}, such as "
                f"{table.cells[0, filled[0]]!r}. Keep one for the classes or, in a view, name it "
                "with labels=. Features must be numbers."
            )
        words.remove(c := filled[0])
        sheet.labels[f"{table.title(c)} of {table.name}"] = _label_column(table, c, decimal)
    if words and not label_file:
        titles = ", ".join(map(table.title, words))
        warnings.warn(
            f"Not used, as features must be numbers: {titles} of {table.name}.", stacklevel=4
        )
    if table.lines[0] > 1 and not label_file:
        sheet.notes.append(f"the data of {table.name} start at line {table.lines[0]}")
    if features:
        sheet.features = table.numbers(features, decimal)
        sheet.titles = [table.header[c] for c in features]
    if len(features) > 1 and not sheet.labels and wanted is None and not label_file:
        ends = {c: sheet.features[:, [i]] for i, c in ((0, features[0]), (-1, features[-1]))}
        fractional = np.any(sheet.features[:, 1:-1] % 1)
        sheet.notes += [
            f"{table.title(c)} of {table.name} is read as a feature; if it holds the classes, "
            f"pass labels={c + 1}"
            for c, values in ends.items()
            if fractional and find_labels({"": values})
        ]
    return sheet


def _is_titled_as_labels(table: Table, column: int, decimal: Any) -> bool:
    """Tell a column of classes from the coordinate y, or the count of the word "class"."""
    title, width = table.header[column], len(table.header)
    if not has_label_name(title) or re.search(r"\d", title):
        return False
    if table.is_text(column):
        return True
    among_many = width > 50 and 2 <= column < width - 2
    coordinate = title.lower() == "y" and "x" in map(str.lower, table.header)
    if among_many or coordinate:
        return False
    return bool(find_labels({title: _label_column(table, column, decimal)[:, None]}))


def _label_column(table: Table, column: int, decimal: Any) -> Array:
    cells = table.cells[:, column]
    if all(re.fullmatch(r"[-+]?\d+([.,]\d*)?([eE][-+]?\d+)?", cell) for cell in set(cells)):
        return table.numbers([column], decimal).ravel()
    tidy = {cell: " ".join(unicodedata.normalize("NFKC", cell).split()) for cell in set(cells)}
    spellings: dict[str, str] = {}
    for label in sorted(set(tidy.values())):
        other = spellings.setdefault(label.casefold().rstrip(".,;"), label)
        if other != label and len(label) > 1:  # a and A are two classes of letters
            raise ValueError(
                f"{table.name} has both {other!r} and {label!r} as labels. Spell each class in "
                "one way, or number the classes."
            )
    labels = np.array([tidy[cell] for cell in cells])
    return np.where(np.isin(labels, ["NA", "N/A", "#N/A", "NaN", "nan", "NULL"]), "", labels)


def _is_identifier(table: Table, column: int, label_file: bool) -> bool:
    """Tell whether a column names the rows: distinct words, or numbers titled or run as ids."""
    title = table.header[column].lower()
    titled = ID_TITLE.fullmatch(title) is not None
    if not (titled or column == 0 or table.is_text(column)):
        return False
    cells = table.cells[:, column].tolist()
    if len(set(cells)) < len(cells) or len(cells) < 2:
        return False
    if titled or table.is_text(column):
        return all(cells)
    if not all(map(str.isdigit, cells)):
        return False
    counts = cells in ([str(first + i) for i in range(len(cells))] for first in (0, 1))
    return label_file or (not title and (any(table.header) or (counts and len(cells) >= 10)))


def _align(sheets: list[_Sheet]) -> None:
    """Check that files which identify their samples list the same ones, and match their orders."""
    identified = [(sheet, sheet.ids) for sheet in sheets if sheet.ids is not None]
    for sheet, ids in identified[1:]:
        first, wanted = identified[0]
        if np.array_equal(ids, wanted):
            continue
        if odd := sorted(set(ids.tolist()) ^ set(wanted.tolist())):
            raise ValueError(
                f"{first.name} and {sheet.name} list different samples: {len(odd)}, such as "
                f"{odd[0]!r}, are in only one. Every view needs every sample. If the samples "
                "are the columns, pass sample_axis=1."
            )
        if len(identified) < len(sheets):
            raise ValueError(
                f"{first.name} and {sheet.name} list the samples in different orders, and another "
                "file does not identify its rows. Sort all the files alike."
            )
        order = np.argsort(ids)[np.argsort(np.argsort(wanted))]
        sheet.features = sheet.features[order]
        sheet.labels = {name: vector[order] for name, vector in sheet.labels.items()}
        sheet.notes.append(f"the rows of {sheet.name} were matched to {first.name} by identifier")
