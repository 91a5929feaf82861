"""Tell the captions, titles and units at the top of a table from its data."""

import re

import numpy as np

from ..layout.labels import has_label_name
from .written_numbers import MISSING, NUMBER, is_word, parse_numbers

ID_TITLE = re.compile(
    r"(sample|row|subject|patient|doc|image|file)?[ _.]?(id|index|name|no\.?|nr\.?)|unnamed: 0|#"
    r"|.+[ _.]id|(?-i:.*[a-z]I[dD])",
    re.I,
)

Row = tuple[int, list[str]]  # a line number and its cells


def split_header(rows: list[Row]) -> tuple[list[str], list[Row]]:
    """Return the column titles, and the rows from the first that is like the later ones."""
    later = [cells for _, cells in rows[len(rows) // 2 :][:9]]
    columns = list(zip(*(cells + [""] * (max(map(len, later)) - len(cells)) for cells in later)))
    used = [c for c, cells in enumerate(columns) if any(cells)]
    numeric = [c for c in used if 2 * sum(map(is_word, columns[c])) <= len(later)]
    worded = set(used) - set(numeric)
    later_words = {cell for _, cells in rows[5:] for c in worded for cell in cells[c : c + 1]}

    def is_data(cells: list[str]) -> bool:
        words = {cells[c] for c in set(range(len(cells))).difference(numeric)}
        if any(map(_is_title, words - later_words)):
            return False
        full = sum(map(bool, cells)) >= min(sum(map(bool, row)) for row in later)
        if not numeric:  # only words: other titles are found later, by the count of samples
            return full
        values = [cell for c in numeric for cell in cells[c : c + 1] if cell]
        if not any(map(NUMBER.fullmatch, values)):  # titles or units, unless all are missing
            return bool(values) and all(cell.lower() in MISSING - {"-"} for cell in values)
        return 2 * sum(map(is_word, values)) < len(values) + full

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
    if not cells[0] and all(row[0] for row in later) and is_word(later[0][0]):
        return all(cells[1:])  # an empty corner above row names
    counted = [cell for cell in cells if cell and not is_word(cell)]
    runs = [[str(first + i) for i in range(len(counted))] for first in (0, 1)]
    if cells in later:
        return False
    if counted not in runs:
        return _is_scale(cells, later)
    if all(map(str.isdigit, later[0])) and set(np.diff(list(map(float, later[0])))) == {1}:
        return False  # the data count too
    whole = all(cell.isdigit() or not cell or is_word(cell) for row in later for cell in row)
    large = any(len(cell) > 1 and cell.isdigit() for row in later for cell in row)
    unlikely = len(counted) > 5 or (counted[:3] == ["0", "1", "2"] and large)
    return unlikely or not whole or (cells[0] == "" and later[0][0] != "")


def _is_scale(cells: list[str], later: list[list[str]]) -> bool:
    """Tell whether a row is years, wavelengths or the like: it runs one way, as no sample does."""
    scale, *samples = (
        parse_numbers([cell.replace(",", ".") for cell in row], ".") for row in (cells, *later)
    )
    scale, samples = scale[np.isfinite(scale)], [row[np.isfinite(row)] for row in samples]
    if len(scale) < 3 or min(map(len, samples)) < 3:
        return False
    steps = np.diff(scale)
    if not (np.all(steps > 0) or np.all(steps < 0)):
        return False
    apart = scale.min() > 3 * np.abs(np.concatenate(samples)).max()
    if np.allclose(steps, steps[0]):
        alike = any(np.allclose(np.diff(row), row[1] - row[0]) for row in samples)
        return bool(not alike and (apart or len(scale) > 7))
    following = max(np.mean(np.diff(row) * steps[0] >= 0) for row in samples)
    return bool(len(scale) >= 10 and following < 0.8 and (apart or len(scale) >= 20))
