"""One CSV or TSV file, as programs and spreadsheets save it."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...core.arrays import Array
from ..damage import reading
from ..unpack_limit import check_unpacked
from .table_header import split_header
from .written_numbers import MISSING, decimal_mark, is_word, parse_numbers

TEXT_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".dat", ".data")
_DELIMITERS = "\t;|,"  # the comma is last because it is also a decimal mark
_FORMATTED = re.compile(r"\W*\d[\d., ]*\W*")  # 12%, (3.5), $4: faulty numbers, not names
_COMMENT = re.compile(r"sep=.$|[#%]+( |$)")
_TOTAL = re.compile(r"(grand |sub)?(totals?|sum|mean|average)\W*", re.I)


@dataclass
class Table:
    """The cells of a file.

    Attributes
    ----------
    name : str
    header : list of str
        A title for each column; empty strings if the file has none.
    cells : object array of str
    lines : list of int
        The line of the file that each row came from.
    delimiter : str
    """

    name: str
    header: list[str]
    cells: Array
    lines: list[int]
    delimiter: str

    def title(self, column: int) -> str:
        """Name a column for a message."""
        return f"column {column + 1}" + (f" ({self.header[column]})" * bool(self.header[column]))

    def is_text(self, column: int) -> bool:
        """Tell whether a column holds mostly words, not numbers with a few faults."""
        filled = [cell for cell in self.cells[:50, column] if cell] or [
            *filter(None, self.cells[:, column])
        ]
        some = filled[:: max(1, len(filled) // 8)]
        words = [cell for cell in some if is_word(cell) and not _FORMATTED.fullmatch(cell)]
        return 2 * len(words) > len(some)

    def numbers(self, columns: list[int], decimal: str | None) -> Array:
        """Return columns as float64, or raise ValueError that names the first bad cell."""
        cells = self.cells.take(columns, axis=1)
        written = cells.ravel().tolist()
        mark = decimal or decimal_mark(written, self.delimiter, self.name)
        values = parse_numbers(written, mark)
        if not (finite := np.isfinite(values)).all():
            row, column = divmod(int(finite.argmin()), len(columns))
            cell = cells[row, column]
            fault = f"the value is missing ({cell!r})" if cell.lower() in MISSING else None
            raise ValueError(
                f"{self.name}, line {self.lines[row]}, {self.title(columns[column])}: "
                f"{fault or f'{cell!r} is not a finite number with decimal mark {mark!r}'}. "
                f"Correct it ({np.sum(~finite)} such in all); the methods need complete views."
            )
        return values.reshape(cells.shape)


def read_table(path: Path, decimal: str | None) -> Table:
    """Split a file into cells, without its title, comments, empty rows and empty columns."""
    check_unpacked(20 * path.stat().st_size, path.name)  # each cell becomes a Python string
    text = path.read_text(encoding="utf-8-sig", errors="backslashreplace")
    if "\0" in text:
        raise ValueError(f"{path.name} is not UTF-8 text. Save it as 'CSV UTF-8'.")
    written = text.rstrip("\x1a").split("\n")
    lines = ["" if _COMMENT.match(line) else line for line in written]
    delimiter = _delimiter(lines, decimal)
    if delimiter == " ":
        lines = [line.strip() for line in lines]
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    with reading(path):
        rows = [(reader.line_num, list(map(str.strip, cells))) for cells in reader]
    rows = [row for row in rows if any(row[1])]
    if not rows:
        raise ValueError(f"{path.name} is empty.")
    header, rows = split_header(rows)
    width = Counter(len(cells) for _, cells in rows).most_common(1)[0][0]
    for line, cells in rows:
        if len(cells) != width:
            if any(cells[width:]) or any(any(other[len(cells) :]) for _, other in rows):
                raise ValueError(
                    f"{path.name}, line {line}, has {len(cells)} cell(s) where most lines have "
                    f"{width}. Complete or remove it: {delimiter.join(cells)[:40]!r}."
                )
            cells[:] = (cells + [""] * width)[:width]
    if not header and rows[0][0] > 1:  # np.savetxt writes the titles as a comment
        titles = _COMMENT.sub("", written[rows[0][0] - 2], count=1).split(
            delimiter.strip(" ") or None
        )
        header = [title.strip() for title in titles] if len(titles) == width else []
    if (len(header), width, delimiter, decimal) == (1, 2, ",", None) and all(
        cells[1].isdigit() for _, cells in rows
    ):
        raise ValueError(
            f"{path.name} has one title above pairs such as {','.join(rows[0][1])!r}. Pass "
            "decimal=',' if each pair is one number, or decimal='.' if it is two."
        )
    grid = np.array([cells for _, cells in rows], dtype=object)
    if len(header) == width - 1 and any(grid[:, -1]):  # R gives row names no title
        header = ["", *header]
    header = (header + [""] * width)[:width]
    kept = [column for column in range(width) if any(grid[:, column])]
    if len(kept) > 1 and _TOTAL.fullmatch(last := grid[-1, kept[0]]) and last not in grid[:-1]:
        raise ValueError(f"{path.name}, line {rows[-1][0]}, is a summary ({last}). Remove it.")
    grid = grid if len(kept) == width else grid.take(kept, axis=1)
    numbers = [line for line, _ in rows]
    return Table(path.name, [header[c] for c in kept], grid, numbers, delimiter)


def _delimiter(lines: list[str], decimal: str | None) -> str:
    """Return the first delimiter that most lines have outside quotes; else blanks, if numbers."""
    filled = [line for line in lines if line.strip()]
    some = [re.sub(r'"[^"]*"', "0", line) for line in filled[:: max(1, len(filled) // 50)]]
    for delimiter in _DELIMITERS:
        if 2 * sum(delimiter in line for line in some) > len(some):
            # One column with decimal commas: a whole number among them has none.
            single = all(re.fullmatch(r"-?\d+(,\d+)?|[^,]*", line.strip()) for line in some)
            whole = any(re.fullmatch(r"-?\d+", line.strip()) for line in some)
            leading_zero = any(re.search(r",0\d", line) for line in some)
            commas = decimal == "," if decimal else whole or leading_zero
            return ";" if delimiter == "," and single and commas else delimiter
    spaced = sum(sum(not is_word(cell) for cell in line.split()) > 1 for line in some)
    return " " if 2 * spaced > len(some) else "\t"
