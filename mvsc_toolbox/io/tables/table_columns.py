"""Sort the columns of one table into features, labels and sample identifiers."""

import re
import unicodedata
import warnings
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from ...core.arrays import Array
from ..layout.labels import choose_labels, find_labels, has_label_name, is_label_matrix, read_labels
from .delimited import Table, read_table
from .table_header import ID_TITLE

_COUNTER_TITLES = ("", "unnamed: 0", "index", "#")
_GROUPING_TITLE = re.compile(r"label|class|cluster|group|species|type", re.I)


@dataclass
class Sheet:
    """A table's columns sorted into features, labels and sample identifiers."""

    name: str
    features: Array
    labels: dict[str, Array] = field(default_factory=dict)
    ids: Array | None = None
    titles: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)  # each row's line, counted from the first

    def transpose(self) -> None:
        """Take the columns for the samples, and their titles for identifiers."""
        self.features = self.features.T
        distinct = len(set(self.titles) - {""}) == len(self.titles)
        self.ids = np.array(self.titles) if distinct else None


def is_label_file(path: Path, decimal: Any) -> bool:
    """Tell a file of labels from a view that is named like one."""
    values = sort_columns(read_table(path, decimal), None, decimal, label_file=True).features
    return min(values.shape) < 2 or is_label_matrix(path.stem, values)


def label_sheet(path: Path, decimal: Any) -> Sheet:
    """Read a file of labels, with the samples' identifiers if it has them."""
    table = read_table(path, decimal)
    if table.cells.shape[1] == 1 and len(set(table.cells.flat)) == len(table.cells):
        # Blanks between words: all the labels on a line, or a sample's name and its label on each.
        parts = [cell.split(None, -1 if len(table.cells) == 1 else 1) for cell in table.cells.flat]
        if min(map(len, parts)) > 1:
            table = replace(table, header=[""] * len(parts[0]), cells=np.array(parts, dtype=object))
    if len(table.cells) == 1:
        table = Table(table.name, [""], table.cells.T, table.lines * table.cells.size, ",")
    sheet = sort_columns(table, 1 if table.cells.shape[1] == 1 else None, decimal, True)
    name = choose_labels(sheet.labels)
    labels = sheet.labels[name] if name else read_labels(sheet.features, table.name)
    return Sheet(table.name, np.empty((len(table.cells), 0)), {table.name: labels}, sheet.ids)


def sort_columns(table: Table, wanted: Any, decimal: Any, label_file: bool = False) -> Sheet:
    """Take labels and identifiers out of a table. `wanted` is the label column, if one is named."""
    n, width = table.cells.shape
    sheet, features, words = Sheet(table.name, np.empty((n, 0))), [], []
    sheet.rows = [line - table.lines[0] for line in table.lines]
    asked, counted = str(wanted).casefold(), True
    for c, title in enumerate(table.header):
        cells, where = table.cells[:, c], f"{table.title(c)} of {table.name}"
        named = wanted is not None and asked in map(
            str.casefold, (title, where, str(c + 1), str(c - width))
        )
        titled = _is_titled_as_labels(table, c, decimal)
        if named or (titled and wanted is None):
            sheet.labels[where] = _label_column(table, c, decimal)
        elif width > 1 and _is_identifier(table, c, label_file and sheet.ids is None):
            if counted:  # a mere count of the rows gives way to a later identifier
                sheet.ids = cells.astype(str)
                counted = title.lower() in _COUNTER_TITLES and cells[0].isdigit()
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
        warnings.warn(f"Not used as features or labels: {titles} of {table.name}.", stacklevel=4)
    if table.lines[0] > 1 and not label_file:
        sheet.notes.append(f"the data of {table.name} start at line {table.lines[0]}")
    if (skipped := sheet.rows[-1] + 1 - n) and not label_file:
        sheet.notes.append(f"{skipped} line(s) without data among the rows of {table.name}")
    if features:
        sheet.features = table.numbers(features, decimal)
        sheet.titles = [table.header[c] for c in features]
    if features and not sheet.labels and wanted is None and not label_file:
        ends = {c: sheet.features[:, [i]] for i, c in ((0, features[0]), (-1, features[-1]))}
        fractional = np.any(sheet.features[:, 1:-1] % 1)
        sheet.notes += [
            f"{table.title(c)} of {table.name} is read as a feature; if it holds the classes, "
            f"pass labels={table.name if width == 1 else c + 1!r}"
            for c, values in ends.items()
            if (fractional or width == 1 or _GROUPING_TITLE.search(table.header[c]))
            and find_labels({"": values})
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
    return np.where(np.isin(labels, ["NA", "N/A", "#N/A", "NaN", "nan", "NULL", "?"]), "", labels)


def _is_identifier(table: Table, column: int, label_file: bool) -> bool:
    """Tell whether a column names the rows: distinct words, or numbers titled or run as ids."""
    title = table.header[column]
    titled = ID_TITLE.fullmatch(title) is not None
    if not (titled or column == 0 or table.is_text(column)):
        return False
    cells = table.cells[:, column].tolist()
    if len(set(cells)) < len(cells) or len(cells) < 2:
        return False
    if titled or table.is_text(column):
        measured = all(re.fullmatch(r"-?\d*[.,]\d+", cell) for cell in cells[:9])
        return all(cells) and (not measured or all(cell.endswith(".0") for cell in cells))
    if not all(map(str.isdecimal, cells)):
        return False
    counts = _counts(cells) and not _counts(table.cells[:, 1].tolist())
    return label_file or counts or (not title and any(table.header))


def _counts(cells: list[str]) -> bool:
    """Tell whether a column goes up in ones, for too long to be chance."""
    whole = len(cells) >= 10 and all(map(str.isdecimal, cells))
    return whole and cells == [str(int(cells[0]) + i) for i in range(len(cells))]
