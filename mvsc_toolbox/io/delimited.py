"""One CSV or TSV file, as programs and spreadsheets save it."""

import csv
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..core.arrays import Array
from .labels import has_label_name
from .matfile import reading
from .unpack_limit import check_unpacked

TEXT_SUFFIXES = (".csv", ".tsv", ".tab", ".txt")
_DELIMITERS = "\t;|,"  # the comma is last because it is also a decimal mark
_MISSING = {"", "na", "n/a", "nan", "null", "none", "-", "?", "#n/a"}
_NUMBER = re.compile(
    r"[-+−]?(\d[\d.,'’ \xa0\u202f]*|[.,]\d+)([eE][-+−]?\d+)?|[-+]?inf(inity)?", re.I
)
_FORMATTED = re.compile(r"\W*\d[\d., ]*\W*")  # 12%, (3.5), $4: faulty numbers, not names
_COMMENT = re.compile(r"sep=.$|[#%]+( |$)")
_TOTAL = re.compile(r"(grand |sub)?(totals?|sum|mean|average)\W*", re.I)
ID_TITLE = re.compile(
    r"(sample|row|subject|doc|image|file)?[ _.]?(id|index|name|no\.?)|unnamed: 0|#", re.I
)

Row = tuple[int, list[str]]  # a line number and its cells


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
        return 2 * sum(_is_word(cell) and not _FORMATTED.fullmatch(cell) for cell in some) > len(
            some
        )

    def numbers(self, columns: list[int], decimal: str | None) -> Array:
        """Return columns as float64, or raise ValueError that names the first bad cell."""
        cells = self.cells[:, columns]
        text = "\n".join(cells.ravel())
        if text.count("\n") >= cells.size:
            text = "\n".join(cell.replace("\n", " ") for cell in cells.ravel())
        mark = decimal or self._decimal_mark(text)
        group = re.escape(",."[mark == ","])
        if re.search(rf"[{group}'’ \xa0\u202f]", text):
            grouped = rf"(?m)^[-+−]?[1-9]\d{{0,2}}([{group}'’ \xa0\u202f]\d{{3}})+(?=[{mark}]|$)"
            text = re.sub(grouped, lambda m: re.sub(r"[^-+−\d]", "", m[0]), text)
        if mark == ",":
            text = text.replace(".", "?").replace(",", ".")
        plain = text.replace("−", "-").replace("_", "?").split("\n")
        try:
            values = np.array(plain, dtype=np.float64)
        except ValueError:
            values = np.array([_number_or_nan(cell) for cell in plain])
        if not (finite := np.isfinite(values)).all():
            row, column = divmod(int(finite.argmin()), len(columns))
            cell = cells[row, column]
            fault = f"the value is missing ({cell!r})" if cell.lower() in _MISSING else None
            raise ValueError(
                f"{self.name}, line {self.lines[row]}, {self.title(columns[column])}: "
                f"{fault or f'{cell!r} is not a finite number with decimal mark {mark!r}'}. "
                f"Correct it ({np.sum(~finite)} such in all); the methods need complete views."
            )
        return values.reshape(cells.shape)

    def _decimal_mark(self, text: str) -> str:
        """Infer the mark from the cells that can be read in only one way."""
        marks = [mark for mark in ".," if mark in text]
        if not marks or (marks == ["."] and self.delimiter in ", "):
            return "."
        for mark in marks:
            # Not a thousands mark: other than 3 digits follow, or no valid group comes before.
            if re.search(rf"(?m)[{mark}](?!\d{{3}}(?![\deE]))|(^[-+−]?0?|\d{{4}})[{mark}]", text):
                return mark
        if both := re.search(r"\.\d{3}(,)|,\d{3}(\.)", text):
            return both[1] or both[2]
        if repeated := re.search(r"([.,])\d{3}\1", text):
            return ",."[repeated[1] == ","]
        if len(marks) == 1 and not re.search(r"(?m)^[-+−]?\d+$", text):
            return marks[0]  # written with three decimals throughout
        example = re.findall(r"\S*[.,]\S*", text)[0]
        raise ValueError(
            f"{self.name}: in numbers such as {example!r} the mark could set off decimals or "
            "thousands. Pass decimal=',' or decimal='.'."
        )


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
    header, rows = _split_header(rows)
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
    numbers = [line for line, _ in rows]
    return Table(path.name, [header[c] for c in kept], grid[:, kept], numbers, delimiter)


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
    spaced = sum(sum(not _is_word(cell) for cell in line.split()) > 1 for line in some)
    return " " if 2 * spaced > len(some) else "\t"


def _split_header(rows: list[Row]) -> tuple[list[str], list[Row]]:
    """Return the column titles, and the rows from the first that is like the later ones."""
    later = [cells for _, cells in rows[len(rows) // 2 :][:9]]
    columns = list(zip(*(cells + [""] * (max(map(len, later)) - len(cells)) for cells in later)))
    used = [c for c, cells in enumerate(columns) if any(cells)]
    numeric = [c for c in used if 2 * sum(map(_is_word, columns[c])) <= len(later)]
    later_words = {
        cell for _, cells in rows[5:] for c in set(used) - set(numeric) for cell in cells[c : c + 1]
    }

    def is_data(cells: list[str]) -> bool:
        words = [cell for c, cell in enumerate(cells) if c not in numeric]
        if any(map(_is_title, set(words) - later_words)):
            return False
        full = sum(map(bool, cells)) >= min(sum(map(bool, row)) for row in later)
        if not numeric:  # only words: other titles are found later, by the count of samples
            return full
        values = [cell for c in numeric for cell in cells[c : c + 1] if cell]
        if not any(map(_NUMBER.fullmatch, values)):  # titles or units, unless all are missing
            return bool(values) and all(cell.lower() in _MISSING - {"-"} for cell in values)
        return 2 * sum(map(_is_word, values)) < len(values) + full

    start = next((i for i, (_, cells) in enumerate(rows) if is_data(cells)), 0)
    if not numeric:
        titled = [i + 1 for i, (_, cells) in enumerate(rows[:5]) if not is_data(cells)]
        start = titled[-1] if titled and titled[-1] < len(rows) else 0
    elif start + 1 < len(rows) and _is_numeric_header(rows[start][1], later):
        start += 1
    # Of the lines above the data, the titles are the fullest: others are captions or units.
    above = [cells for _, cells in rows[:start]]
    return max(reversed(above), key=_header_merit, default=[]), rows[start:]


def _is_title(cell: str) -> bool:
    """Tell "class" and "id" from the values "class1" and "y"."""
    named = has_label_name(cell) and len(cell) > 1 and not re.search(r"\d", cell)
    return named or ID_TITLE.fullmatch(cell) is not None


def _header_merit(cells: list[str]) -> tuple[bool, int]:
    return any(map(has_label_name, cells)), len(set(cells) - {""})


def _is_numeric_header(cells: list[str], later: list[list[str]]) -> bool:
    """Tell whether a row of numbers is titles, such as the 0, 1, 2, ... that pandas writes."""
    if not cells[0] and all(row[0] for row in later) and _is_word(later[0][0]):
        return all(cells[1:])  # an empty corner above row names
    counted = [cell for cell in cells if cell and not _is_word(cell)]
    runs = [[str(first + i) for i in range(len(counted))] for first in (0, 1)]
    if counted not in runs or cells in later:
        return False
    if all(map(str.isdigit, later[0])) and set(np.diff(list(map(float, later[0])))) == {1}:
        return False  # the data count too
    whole = all(cell.isdigit() or not cell or _is_word(cell) for row in later for cell in row)
    large = any(len(cell) > 1 and cell.isdigit() for row in later for cell in row)
    unlikely = len(counted) > 5 or (counted[:3] == ["0", "1", "2"] and large)
    return unlikely or not whole or (cells[0] == "" and later[0][0] != "")


def _is_word(cell: str) -> bool:
    return cell.lower() not in _MISSING and not _NUMBER.fullmatch(cell)


def _number_or_nan(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return np.nan
