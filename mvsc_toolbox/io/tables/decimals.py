"""Numbers as spreadsheets write them: with either decimal mark, and thousands set off."""

import re
from collections.abc import Iterable
from functools import cache

_SPACERS = "'’ \xa0\u202f"
_EITHER = re.compile(r"[-+−]?[1-9]\d{0,2}([.,])\d{3}")  # 1,200 is 1.2 or 1200
_PLAIN = {"true": "1", "false": "0"}


def plain_number(cell: str, mark: str) -> str | None:
    """Return a number that is written with the decimal `mark` as Python writes it, or None."""
    if not _number(mark).fullmatch(cell):
        return _PLAIN.get(cell.lower())
    return cell.translate(_translation(mark))


def is_number(cell: str) -> bool:
    """Tell whether a cell is a number with either decimal mark."""
    return any(plain_number(cell, mark) for mark in ".,")


def decimal_mark(cells: Iterable[str], among_whole_numbers: bool, name: str) -> str:
    """Take the mark from the first cell that can be read in only one way."""
    doubtful: dict[str, str] = {}
    for cell in (cell.strip() for cell in cells if "." in cell or "," in cell):
        if either := _EITHER.fullmatch(cell):
            doubtful[either[1]] = doubtful.get(either[1], cell)
        elif marks := [mark for mark in ".," if plain_number(cell, mark)]:
            return marks[0]
    if len(doubtful) + among_whole_numbers > 1:
        raise ValueError(
            f"{name}: in numbers such as {next(iter(doubtful.values()))!r} the mark could set off "
            "decimals or thousands. Pass decimal=',' or decimal='.'."
        )
    return next(iter(doubtful), ".")


@cache
def _number(mark: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}([{',.'[mark == ',']}{_SPACERS}]\d{{3}})+"
    digits = rf"({grouped}|\d+)([{mark}]\d*)?|[{mark}]\d+"
    return re.compile(rf"[-+−]?(({digits})(e[-+−]?\d+)?|inf(inity)?)", re.I | re.ASCII)


@cache
def _translation(mark: str) -> dict[int, int | None]:
    return str.maketrans(f"{mark}−", ".-", ",."[mark == ","] + _SPACERS)
