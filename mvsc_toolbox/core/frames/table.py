"""A DataFrame whose columns are being sorted into identifiers, labels and features."""

import re
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from ..arrays import Array
from ..samples import as_ids, id_texts
from ..validation import WHOLE_SAMPLES_ONLY

MISSING = {"", "na", "n/a", "nan", "null", "-", "?", "#n/a"}
# 12%, (3.5), $4 and 1.5 kg are faulty numbers, not words.
_FORMATTED = re.compile(r"\W*\d[\d., ]*\W*|-?\d+[.,]\d+ [^\d\s]+")


class Table:
    """The cells of a DataFrame, and the roles that its columns have been given so far.

    Attributes
    ----------
    name : str
    lines : list of int, or None
        The line of the file that each row came from.
    empty_lines : list of int
        The lines below the titles that hold only delimiters.
    titles : list of str
        Empty for a column that has none.
    values : ndarray
        The cells as float64, with NaN for what is not a number.
    words : set of int
        The columns that hold mostly words, and not numbers with a few faults.
    free : list of int
        The columns that have no role yet.
    ids : ndarray or None
    labels : dict
        The columns of labels, by their description.
    prefix : str
        What comes before a column's title in ``labels=``: for a file of labels, its name.
    """

    def __init__(self, name: str, frame: Any, lines: Sequence[int] | None = None) -> None:
        import pandas as pd

        if frame.empty:
            raise ValueError(f"{name} is empty: it has shape {frame.shape}.")
        self.name, self.frame, self.lines = name, frame, lines
        self.empty_lines: list[int] = []
        self.titles = id_texts(as_ids(frame.columns))
        self.kinds = np.array([dtype.kind for dtype in frame.dtypes])
        self.free = list(range(frame.shape[1]))
        self.words: set[int] = set()
        self.ids: Array | None = None
        self.labels: dict[str, Array] = {}
        self.notes: list[str] = []
        self.prefix = ""
        numbers = frame.copy(deep=False)
        for c in np.flatnonzero(~np.isin(self.kinds, list("biuf"))).tolist():
            cells = pd.Series(self.texts(c), dtype=object)
            parsed = pd.to_numeric(cells, errors="coerce")
            numbers.isetitem(c, parsed.to_numpy())
            others = cells[parsed.isna()]
            words = [x for x in others if x.lower() not in MISSING and not _FORMATTED.fullmatch(x)]
            # Measurements stay numbers, however often a word such as ND stands in for one.
            measured = parsed[parsed % 1 > 0].nunique() > max(2, len(set(words)))
            if 2 * len(words) > np.count_nonzero(cells) and not measured:
                self.words.add(c)
        self.values: Array = numbers.to_numpy(np.float64, na_value=np.nan)

    def __len__(self) -> int:
        return len(self.frame)

    def cells(self, column: int) -> Array:
        """Return a column as it is written."""
        return as_ids(self.frame.iloc[:, column])

    def texts(self, column: int) -> list[str]:
        """Return a column as text, which is empty where a cell is."""
        return id_texts(self.cells(column))

    def take_identifying(self, columns: Collection[int]) -> None:
        """Take columns that name the rows out of the free ones."""
        self.free = [c for c in self.free if c not in columns]
        self.notes += [f"{self.title(c)} names the rows and is not a feature" for c in columns]

    def title(self, column: int, whole: bool = True) -> str:
        """Name a column for a message, with the table's name if `whole`."""
        title = f" ({self.titles[column]})" if self.titles[column] else ""
        return f"column {column + 1}{title}" + f" of {self.name}" * whole

    def argument(self, column: int, prefix: str = "") -> str:
        """Return what a user passes to name a column."""
        name = self.titles[column] or column + 1
        return repr(f"{prefix}{name}" if prefix else name)

    def find(self, wanted: str | int) -> int | None:
        """Return the column with this title, or else this number (from 1; -1 is the last)."""
        asked, width = str(wanted).casefold(), len(self.titles)
        titled = [c for c in range(width) if asked == self.titles[c].casefold()]
        numbered = [
            c
            for c in range(width)
            if asked in (str(c + 1), str(c - width), self.title(c).casefold())
        ]
        return next(iter(titled + numbered if isinstance(wanted, str) else numbered), None)

    def whole_columns(self) -> list[int]:
        """Return the free columns that hold only whole numbers, other than true and false."""
        columns = np.array(self.free, dtype=int)
        columns = columns[self.kinds[columns] != "b"]
        for rows in (self.values[:10], self.values):
            part = rows[:, columns]
            columns = columns[np.all(np.isfinite(part) & (part == part.round()), axis=0)]
        return columns.tolist()

    def n_distinct(self, columns: list[int], rows: int | None = None) -> Array:
        """Count the distinct numbers in each of `columns`, or in their first `rows`."""
        ordered = np.sort(self.values[:rows, columns], axis=0)
        return 1 + np.count_nonzero(ordered[1:] != ordered[:-1], axis=0)

    def numbers(self) -> Array:
        """Return the free columns as float64."""
        everything = self.free == list(range(len(self.titles)))
        return self.values if everything else self.values[:, self.free]

    def check_numbers(self, sample_axis: int = 0) -> None:
        """Raise ValueError for the first bad cell of `numbers`. A whole sample may be missing."""
        columns = self.free
        if (finite := np.isfinite(self.numbers())).all():
            return
        absent = np.isnan(self.numbers()).all(axis=1 - sample_axis, keepdims=True)
        absent = np.broadcast_to(absent, finite.shape).copy()
        for c in np.flatnonzero(~np.isin(self.kinds[columns], list("biuf")) & absent.any(axis=0)):
            rows = np.flatnonzero(absent[:, c])
            cells = id_texts(as_ids(self.frame.iloc[rows, columns[c]]))
            absent[rows, c] = [cell.lower() in MISSING for cell in cells]
        if (finite := finite | absent).all():
            return
        row, column = divmod(int(finite.argmin()), len(columns))
        cell = self.texts(columns[column])[row]
        place = f"line {self.lines[row]}" if self.lines else f"row {self.frame.index[row]}"
        fault, remedy = "the value is missing (NaN)", WHOLE_SAMPLES_ONLY
        if cell.lower() not in MISSING:
            fault, remedy = f"{cell!r} is not a finite number", "Correct it."
            fault += " (decimal= sets the decimal mark of a file)" * ("," in cell)
            if columns[column] == 0 or np.isnan(self.values[:, columns[column]]).all():
                fault += f" (if the column names the rows, pass ids={columns[column] + 1})"
        if row == 0 and self.lines and not any(self.titles):
            remedy += " If this line holds titles, pass header=True."
        raise ValueError(
            f"{self.name}, {place}, {self.title(columns[column], False)}: {fault}; there are "
            f"{np.sum(~finite)} such cells in all. {remedy}"
        )
