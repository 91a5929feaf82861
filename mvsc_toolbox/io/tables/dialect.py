"""The delimiter, which `csv.Sniffer` finds, and numbers with either decimal mark."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

Row = list[str]

_QUOTED = re.compile(r"\"[^\"]*\"|'")
_DECIMAL_COMMA = re.compile(r"(^| )-?\d+,\d+ ", re.M)  # as in 1,5 2,5
_PAIR = re.compile(r"-?\d[\d. \xa0\u202f]*(,\d+)?")  # one number with a decimal comma, or two
_EITHER = re.compile(r"[-+−]?[1-9]\d{0,2}([.,])\d{3}")  # 1,200 is 1.2 or 1200
_THOUSANDS = {".": ",'’ \xa0\u202f", ",": ".'’ \xa0\u202f"}  # by the decimal mark
_NUMBER = {
    mark: re.compile(
        rf"[-+−]?([1-9]\d{{0,2}}([{spacers}]\d{{3}})+|\d+|(?=[{mark}]\d))([{mark}]\d*)?(e[-+−]?\d+)?",
        re.I | re.ASCII,
    )
    for mark, spacers in _THOUSANDS.items()
}
_PLAIN = {mark: str.maketrans(f"{mark}−", ".-", spacers) for mark, spacers in _THOUSANDS.items()}


def find_delimiter(lines: list[str], some: list[str], decimal: str | None, name: str) -> str:
    """Return the delimiter that `some` of the `lines` share; a tab if they have one column."""
    pairs = lines if "," in lines[0] else lines[1:]  # there may be a title
    if decimal is None and all(map(_PAIR.fullmatch, pairs)) and any("," in x for x in pairs):
        for odd in (line for line in lines if "," not in line or re.search(r",0\d", line)):
            raise ValueError(
                f"{name} has pairs of numbers around a comma, and the line {odd!r}. Pass "
                "decimal=',' if a pair is one number, or decimal='.' if it is two."
            )
    bare = [re.sub("  +", " ", _QUOTED.sub("x", line)) for line in some]
    text, sniffer = "\n".join(bare), csv.Sniffer()
    sniffer.preferred = list("\t;,|" if re.search(",[^|\n]*,", text) else "\t;|,")
    if _DECIMAL_COMMA.search(text) or (decimal == "," and '"' not in "".join(some)):
        sniffer.preferred.remove(",")
    # One column of labels such as "red fox" has blanks too, but neither names nor numbers.
    names, words = [line.partition(" ")[0] for line in lines[:1000]], some[0].split(None, 4)
    if len(set(names)) == len(names) or is_number(words[0]) or sum(map(is_number, words)) > 1:
        sniffer.preferred.append(" ")
    for sample in (text, bare[0]):  # a faulty line among few makes them disagree
        with suppress(csv.Error):
            return sniffer.sniff(sample, "".join(sniffer.preferred)).delimiter
    return "\t"


def split_rows(lines: Iterable[str], delimiter: str, width: int | None = None) -> Iterator[Row]:
    """Yield the cells of each line, or the first `width` of them."""
    for line in lines:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        yield [cell.strip() for cell in cells[:width]]


def plain_number(cell: str, mark: str) -> str | None:
    """Return a number that is written with the decimal `mark` as Python writes it, or None."""
    if _NUMBER[mark].fullmatch(cell):
        return cell.translate(_PLAIN[mark])
    return {"true": "1", "false": "0", "inf": "inf", "-inf": "-inf"}.get(cell.lower())


def is_number(cell: str) -> bool:
    """Tell whether a cell is a number with either decimal mark."""
    return any(plain_number(cell, mark) for mark in ".,")


def decimal_mark(cells: Iterable[str], among_whole_numbers: bool, name: str) -> str:
    """Take the mark from the first cell that can be read in only one way."""
    doubtful: dict[str, str] = {}
    for cell in (cell for cell in cells if "." in cell or "," in cell):
        if either := _EITHER.fullmatch(cell):
            doubtful.setdefault(either[1], cell)
        elif is_number(cell):
            return "." if plain_number(cell, ".") else ","
    if len(doubtful) + among_whole_numbers > 1:
        raise ValueError(
            f"{name}: in numbers such as {next(iter(doubtful.values()))!r} the mark could set off "
            "decimals or thousands. Pass decimal=',' or decimal='.'."
        )
    return next(iter(doubtful), ".")
