"""Delimited text, as programs and spreadsheets save it. pandas parses the rows of data."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from typing import Any

from ...core.frames.table import MISSING, Table
from ...core.frames.titles import is_id_title, is_label_title
from .body import read_body
from .decimals import decimal_mark, is_number, plain_number
from .header import Row, find_header, find_word_header

_COMMENT = re.compile(r"sep=.$|[#%]+( |$)")
_FILLED = re.compile(r"[^\s,;|\"\x1a]")
_PAIR = re.compile(r"-?\d[\d. \xa0\u202f]*(,\d+)?")  # one number with a decimal comma, or two
_OPEN_CELL = re.compile(r'(^|[\t;|, ])"([^"]|"")*$')
_TOTAL = re.compile(r"(grand |sub)?(totals?|sum|mean|average)\W*", re.I)
_ABSENT = re.compile(r"([,;\t| ](#?n/?a|nan|null)?){2}$", re.I)  # such a row shows no form
_HEAD = 30  # lines in which the data must start
_WIDE = 200  # columns from which the form of a table is told


def read_delimited(
    text: str, name: str, decimal: str | None, header: bool | None, delimiter: str | None = None
) -> Table:
    """Return the table in `text`, without captions, comments, empty rows and empty columns."""
    try:
        return _read(text, name, decimal, header, delimiter)
    except csv.Error as error:
        raise ValueError(f"{name} is not a table: {error}. Correct it.") from None


def _read(
    text: str, name: str, decimal: str | None, header: bool | None, delimiter: str | None
) -> Table:
    written = _lines(text)
    numbers = [i for i, x in enumerate(written, 1) if _FILLED.search(x) and not _COMMENT.match(x)]
    if not numbers:
        raise ValueError(f"{name} is empty.")
    _check_one_matrix(written, numbers, name)
    lines = [written[i - 1].strip(" \x1a") for i in numbers]
    half = lines[len(lines) // 2 :]
    half = [line for line in half if not _ABSENT.search(line[-40:])] or half
    some = half[:: max(1, len(half) // 5)]
    delimiter = delimiter or _delimiter(lines, some, decimal, name)
    head, later = (list(_rows(part, delimiter, _WIDE)) for part in (lines[:_HEAD], some))
    at, start = find_header(head, later, header)
    if header is None and start < len(lines) and not any(map(is_number, chain(*later))):
        at, start = find_word_header(list(_rows(lines, delimiter)), numbers, at, start)
    if start == len(lines):
        raise ValueError(f"{name} has titles but no samples.")
    titles = [] if at is None else next(_rows(lines[at:], delimiter))
    whole_rows = list(_rows(some, delimiter))
    width = Counter(map(len, whole_rows)).most_common(1)[0][0]
    if not titles and numbers[0] > 1:  # np.savetxt writes the titles as a comment
        titles = next(_rows([_COMMENT.sub("", written[numbers[0] - 2], 1)], delimiter))
        titles = titles if len(titles) == width else []
    if titles and len(titles) == width - 1 and (not titles[-1] or all(x[-1] for x in whole_rows)):
        titles = ["", *titles]  # R gives row names no title
    filled = [any(cell.lower() not in MISSING for cell in row[1:]) for row in head[:start]]
    above = {row[0]: line for row, line, keep in zip(head, numbers, filled) if keep and row[0]}
    top = numbers[start - 1] if start else 0
    lines, numbers, sample = lines[start:], numbers[start:], head[start:] + later
    mark = decimal or _mark(lines, sample, titles, delimiter, name)
    try:
        frame = read_body(lines, sample, width := max(width, len(titles)), delimiter, mark)
    except IndexError as error:
        raise ValueError(
            f"{name}, line {numbers[error.args[0]]}, has more than the {width} cell(s) of most "
            "lines. Correct it or, if the comma is a decimal mark, pass decimal=','."
        ) from None
    titles += [""] * width
    for c in [c for c, dtype in frame.dtypes.items() if dtype.kind == "O"]:
        if not is_id_title(titles[c]) and not is_label_title(titles[c]):
            frame[c] = _plain_numbers(frame[c], mark, name)
    last = str(frame.iat[-1, 0]).strip()
    if frame.shape[1] > 1 and _TOTAL.fullmatch(last) and last not in set(frame.iloc[:-1, 0]):
        raise ValueError(f"{name}, line {numbers[-1]}, is a summary ({last}). Remove it.")
    frame.columns = [titles[c] for c in frame.columns]
    table = Table(name, frame, numbers[: len(frame)])
    table.lines_above = above
    below = enumerate(written[top:], top + 1)
    table.empty_lines = [i for i, x in below if x.strip(" \x1a") and not _FILLED.search(x)]
    return table


def _lines(text: str) -> list[str]:
    """Split the text. A row with line breaks in a quoted cell moves up to its first line."""
    lines = text.split("\n")
    for i in range(len(lines)) if '"' in text else ():
        if lines[i].count('"') % 2 and _OPEN_CELL.search(lines[i]):
            rest = range(i + 1, min(i + _HEAD, len(lines)))
            end = next((j for j in rest if lines[j].count('"') % 2), i)
            lines[i : end + 1] = [" ".join(lines[i : end + 1]), *[""] * (end - i)]
    return lines


def _rows(lines: Iterable[str], delimiter: str, width: int | None = None) -> Iterator[Row]:
    for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True):
        yield [cell.strip() for cell in row[:width]]


def _delimiter(lines: list[str], some: list[str], decimal: str | None, name: str) -> str:
    """Return the first delimiter that splits most lines. The comma is also a decimal mark."""
    commas = decimal != "," or any('"' in line for line in some)
    for delimiter in "\t;|" + "," * commas:
        if 2 * sum(len(row) > 1 for row in _rows(some, delimiter, 2)) >= len(some):
            break
    else:
        rows = list(_rows(some, " ", _WIDE))
        numbers = all(sum(map(is_number, row)) > 1 for row in rows)
        names = len({line.partition(" ")[0] for line in lines}) == len(lines)
        delimiter = " " if numbers or (names and min(map(len, rows)) > 1) else "\t"
    pairs = lines[1:] if delimiter == "," and decimal is None else []
    if pairs and all(map(_PAIR.fullmatch, pairs)):
        odd = next((line for line in lines if "," not in line or re.search(r",0\d", line)), None)
        if odd and ("," not in lines[0] or _PAIR.fullmatch(lines[0])):
            raise ValueError(
                f"{name} has pairs such as {next(x for x in pairs if ',' in x)!r}, and the line "
                f"{odd!r}. Pass decimal=',' if a pair is one number, or decimal='.' if it is two."
            )
    return delimiter


def _mark(lines: list[str], sample: list[Row], titles: Row, delimiter: str, name: str) -> str:
    if delimiter in ", " and not any(
        "," in line and (delimiter == " " or '"' in line) for line in lines
    ):
        return "."
    codes = {c for c, title in enumerate(titles) if is_id_title(title) or is_label_title(title)}
    whole = [{c for c, x in enumerate(row) if x.lstrip("-").isdigit()} - codes for row in sample]
    counted = {0} if all(0 in columns for columns in whole) else set()  # identifiers, most likely
    cells = chain.from_iterable(_rows((x for x in lines if "." in x or "," in x), delimiter))
    return decimal_mark(cells, any(columns - counted for columns in whole), name)


def _plain_numbers(column: Any, mark: str, name: str) -> Any:
    """Rewrite the numbers that pandas left as text, if most of the column is numbers."""
    cells = [cell.strip() for cell in column.fillna("").astype(str).tolist()]
    if 2 * sum(map(is_number, cells[:100])) <= sum(x.lower() not in MISSING for x in cells[:100]):
        return column
    plain = [plain_number(cell, mark) for cell in cells]
    for cell in (cell for cell, number in zip(cells, plain) if not number and is_number(cell)):
        raise ValueError(
            f"{name} has {cell!r} among numbers with the decimal mark {mark!r}. Write them all in "
            "one way, or set the mark with decimal=."
        )
    if {cell.lower() for cell in cells} <= {"true", "false"}:
        return [number == "1" for number in plain]
    return [number or cell for number, cell in zip(plain, cells)]


def _check_one_matrix(written: list[str], numbers: list[int], name: str) -> None:
    """Raise ValueError for Octave's text format, or other matrices under a comment each."""
    comments = [line for line in written if line.startswith(("#", "%"))]
    kinds = [line for line in comments if re.match(r"# (type|ndims): ", line)]
    if any(line.startswith("# name: ") for line in comments) and kinds not in (
        [],
        ["# type: matrix"],
    ):
        raise ValueError(
            f"{name} is in Octave's text format, and holds more than one plain matrix. In Octave, "
            "use save -v7 to write a MAT-file."
        )
    if len(comments) < 2:
        return
    gaps = enumerate(pairwise([0, *numbers]))
    starts = [i for i, (a, b) in gaps if b - a > 1 and any(map(_COMMENT.match, written[a : b - 1]))]
    sizes = {b - a for a, b in pairwise([*starts, len(numbers)])}
    if len(starts) > 1 and starts[0] == 0 and len(sizes) == 1 and sizes != {1}:
        raise ValueError(
            f"{name} has {len(starts)} blocks of {sizes.pop()} rows, each under a comment. If they "
            "are views, save each in its own file. If they are one table, remove the comments."
        )
