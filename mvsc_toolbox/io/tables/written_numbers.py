"""Numbers as spreadsheets write them: with either decimal mark, and thousands set off."""

import re
from collections.abc import Sequence

import numpy as np

from ...core.arrays import Array

MISSING = {"", "na", "n/a", "nan", "null", "none", "-", "?", "#n/a"}
NUMBER = re.compile(
    r"[-+−]?(\d[\d.,'’ \xa0\u202f]*|[.,]\d+)([eE][-+−]?\d+)?|[-+]?inf(inity)?|true|false", re.I
)
_SPACERS = "'’ \xa0\u202f"


def is_word(cell: str) -> bool:
    """Tell whether a cell holds neither a number nor a sign that one is missing."""
    return not NUMBER.fullmatch(cell) and cell.lower() not in MISSING


def parse_numbers(cells: Sequence[str], mark: str) -> Array:
    """Return the cells as float64: 1 and 0 for true and false, and NaN for what is no number."""
    text = "\0".join(cells)
    groups = ",."[mark == ","] + _SPACERS
    if any(character in text for character in groups):
        grouped = rf"(?<![^\0])[-+−]?[1-9]\d{{0,2}}([{groups}]\d{{3}})+(?![^{mark}\0])"
        text = re.sub(grouped, lambda match: re.sub(r"[^-+−\d]", "", match[0]), text)
    if mark == ",":
        text = text.replace(".", "?").replace(",", ".")
    plain = text.replace("−", "-").replace("_", "?").split("\0")
    try:
        return np.fromiter(map(float, plain), np.float64, len(plain))
    except ValueError:
        return np.array([_number_or_nan(cell) for cell in plain])


def decimal_mark(cells: Sequence[str], delimiter: str, name: str) -> str:
    """Infer the mark from the cells that can be read in only one way."""
    text = "\n".join(cells)
    if "," in text:
        text = re.sub(r"\.\d\d?\.\d+", "", text)  # the points of a date are no evidence
    marks = [mark for mark in ".," if mark in text]
    if not marks or (marks == ["."] and delimiter in ", "):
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
        f"{name}: in numbers such as {example!r} the mark could set off decimals or "
        "thousands. Pass decimal=',' or decimal='.'."
    )


def _number_or_nan(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return {"true": 1.0, "false": 0.0}.get(cell.lower(), np.nan)
