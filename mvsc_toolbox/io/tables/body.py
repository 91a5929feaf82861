"""The samples of a text file, parsed by pandas or, if they are a plain matrix, by NumPy."""

import io
import re
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np

from ...core.frames.table import MISSING
from ...core.frames.titles import is_id_title, is_label_title
from ..label_file import CLUSTER_TITLE
from .dialect import Row, decimal_mark, is_number, plain_number, split_rows

_GAPS = ["", "NA", "N/A", "#N/A", "NaN", "nan", "null", "NULL"]
_PADDED = re.compile(r'"?0\d')  # an identifier such as 007, which stays text


def parse_samples(
    body: dict[int, str], some: list[Row], titles: Row, delimiter: str, mark: str | None, name: str
) -> Any:
    """Return the filled columns of the lines in `body`, whose keys are their numbers.

    `some` are the first cells of a few rows, and `mark` is the decimal mark if it is known.
    """
    lines, width = list(body.values()), len(titles)
    codes = {c for c, x in enumerate(titles) if x and (is_id_title(x) or is_label_title(x))}
    codes |= {titles.index(CLUSTER_TITLE)} if CLUSTER_TITLE in titles else set()
    mark = mark or _mark(lines, some, {0, *codes}, delimiter, name)
    text = {c for row in some for c, cell in enumerate(row) if _PADDED.match(cell)}
    named = any(row[0].lower() not in MISSING and not is_number(row[0]) for row in some)
    if named or any(map(_PADDED.match, lines)):
        text.add(0)
    if mark == "." and text <= {0}:
        with suppress(ValueError):
            return _read_matrix(lines, width, bool(text), delimiter).set_axis(titles, axis=1)
    _check_lengths(body, width, delimiter, name)
    frame = _read_frame(lines, text, delimiter, mark, name).dropna(axis=1, how="all")
    for c in [c for c, dtype in frame.dtypes.items() if dtype.kind == "O" and c not in codes]:
        frame[c] = _plain_numbers(frame[c], mark, name)
    return frame.set_axis([titles[c] for c in frame.columns], axis=1)


def _mark(lines: list[str], some: list[Row], codes: set[int], delimiter: str, name: str) -> str:
    """Return the decimal mark. Whole numbers in the columns of `codes` say nothing about it."""
    if delimiter in ", " and not any("," in x and (delimiter == " " or '"' in x) for x in lines):
        return "."
    whole = any(
        x.lstrip("-").isdigit() and c not in codes for row in some for c, x in enumerate(row)
    )
    marked = split_rows((line for line in lines if "." in line or "," in line), delimiter)
    return decimal_mark(chain.from_iterable(marked), whole, name)


def _read_matrix(lines: list[str], width: int, named: bool, delimiter: str) -> Any:
    """Read plain numbers, perhaps beside row names: NumPy is far faster if the table is wide."""
    import pandas as pd

    cells = np.dtype([("name", object, (int(named),)), ("values", float, (width - named,))])
    rows = np.loadtxt(lines, cells, None, delimiter.strip(" ") or None, ndmin=1, quotechar='"')
    if len(rows) < len(lines) or (abs(rows["values"]) >= 2**53).any() or not rows["name"].all():
        raise ValueError("not a plain matrix")
    frame = pd.DataFrame(np.ascontiguousarray(rows["values"]), copy=False)
    return pd.concat([pd.DataFrame(rows["name"]), frame], axis=1) if named else frame


def _check_lengths(body: dict[int, str], width: int, delimiter: str, name: str) -> None:
    """Raise ValueError for a line with too many cells, or with only one, such as a footnote."""
    odd = {number: line for number, line in body.items() if line.count(delimiter) != width - 1}
    for number, row in zip(odd, split_rows(odd.values(), delimiter)):
        if any(row[width:]) or (len(row) == 1 < width and 2 * len(odd) < len(body)):
            raise ValueError(
                f"{name}, line {number}, has {len(row)} cell(s) where most lines have {width}. "
                "Correct it or, if it is a remark, start it with '# '. If a comma is the decimal "
                "mark, pass decimal=','."
            )


def _read_frame(lines: list[str], text: set[int], delimiter: str, mark: str, name: str) -> Any:
    import pandas as pd

    with suppress(pd.errors.ParserError):
        frame = pd.read_csv(
            io.BytesIO("\n".join(lines).encode()),
            sep=delimiter,
            names=range(1 + max(line.count(delimiter) for line in lines)),
            converters=dict.fromkeys(text, lambda cell: cell or None),
            decimal=mark,
            skipinitialspace=True,
            keep_default_na=False,
            na_values=_GAPS,
            low_memory=False,
        )
        if len(frame) == len(lines):
            return frame
    raise ValueError(f"{name} has a quotation mark that is never closed. Correct it.")


def _plain_numbers(column: Any, mark: str, name: str) -> Any:
    """Rewrite the numbers that pandas left as text, such as 1,200.5, if the column is numbers."""
    cells = [cell.strip() for cell in column.fillna("").astype(str).tolist()]
    if 2 * sum(map(is_number, cells[:100])) <= sum(x.lower() not in MISSING for x in cells[:100]):
        return column
    plain = [plain_number(cell, mark) for cell in cells]
    for cell in (cell for cell, number in zip(cells, plain) if not number and is_number(cell)):
        raise ValueError(
            f"{name} has {cell!r} among numbers with the decimal mark {mark!r}. Write them all in "
            "one way, or set the mark with decimal=."
        )
    return [number or cell for number, cell in zip(plain, cells)]
