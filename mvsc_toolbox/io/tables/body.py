"""The rows of data in delimited text, as a DataFrame."""

import csv
import io
import re
from contextlib import suppress
from typing import Any

import numpy as np

from ...core.frames.table import MISSING
from .decimals import is_number

_PADDED = re.compile(r'"?0\d')  # an identifier such as 007, which stays text


def read_body(
    lines: list[str], sample: list[list[str]], width: int, delimiter: str, mark: str
) -> Any:
    """Return the filled columns under their positions. `sample` is the start of some rows.

    A row with more than `width` cells raises IndexError with its position.
    """
    import pandas as pd

    text = {c for row in sample for c, cell in enumerate(row) if _PADDED.match(cell)}
    firsts = [row[0] for row in sample if not {cell.lower() for cell in row} <= MISSING]
    if any(map(_PADDED.match, lines)) or not all(map(is_number, firsts)):
        text.add(0)
    if mark == "." and text <= {0}:
        with suppress(ValueError):
            plain = _with_gaps_as("nan", lines, delimiter, bool(text))
            return _read_matrix(plain, width, delimiter, named=bool(text))
    if delimiter != " " and width > 1:
        lines = _with_gaps_as("", lines, delimiter, 0 in text)
    try:
        frame = pd.read_csv(
            io.BytesIO("\n".join(lines).encode()),
            sep=delimiter,
            names=range(max(width, lines[0].count(delimiter) + 2)),
            dtype=dict.fromkeys(text, object),
            decimal=mark,
            skipinitialspace=True,
            keep_default_na=False,
            na_values=[""],
            low_memory=False,
            skip_blank_lines=False,
        )
    except pd.errors.ParserError as error:
        if place := re.search(r"fields in line (\d+)", str(error)):
            raise IndexError(int(place[1]) - 1) from None
        raise csv.Error("a quotation mark is never closed") from error
    filled = frame.notna().to_numpy()
    if filled[:, width:].any():
        raise IndexError(filled[:, width:].any(axis=1).argmax())
    return frame.loc[:, filled.any(axis=0)]


def _with_gaps_as(gap: str, lines: list[str], delimiter: str, named: bool) -> list[str]:
    """Respell the rows that hold only missing values, so that their columns are read as numbers."""
    mark, words = re.escape(delimiter), "|".join(map(re.escape, sorted(MISSING, reverse=True)))
    name = rf"[^{mark}]*{mark}" if named else ""
    absent = re.compile(rf"({name})(?:(?:{words}){mark})*+(?:{words})", re.I)
    return [
        found[1] + delimiter.join([gap] * (line.count(delimiter) + 1 - named))
        if (found := absent.fullmatch(line))
        else line
        for line in lines
    ]


def _read_matrix(lines: list[str], width: int, delimiter: str, named: bool) -> Any:
    """Read plain numbers, perhaps beside row names: NumPy is far faster if the table is wide."""
    import pandas as pd

    names: list[str] = []

    def keep_name(cell: str) -> float:
        names.append(cell)
        return 0.0

    converters: Any = {0: keep_name} if named else None
    separator = delimiter.strip(" ") or None
    values = np.loadtxt(lines, float, None, separator, converters, ndmin=2, quotechar='"')
    if values.shape[1] != width or (abs(values) >= 2**53).any() or (named and not all(names)):
        raise ValueError("not a plain matrix")
    frame = pd.DataFrame(values, copy=False)
    if named:
        frame[0] = pd.Series(names, dtype=object)
    return frame
