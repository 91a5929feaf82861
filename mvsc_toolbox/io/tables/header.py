"""Tell the captions, titles and units at the top of a table from its data."""

from collections import Counter
from itertools import zip_longest

import numpy as np

from ...core.frames.table import MISSING
from ...core.frames.titles import is_id_title, is_label_title
from .decimals import is_number, plain_number

Row = list[str]


def find_header(rows: list[Row], later: list[Row], header: bool | None) -> tuple[int | None, int]:
    """Return the positions of the row of titles, if there is one, and of the first sample.

    `rows` are the file's first and `later` some from its second half. `header` is as in `load`.
    """
    columns = list(zip_longest(*later, fillvalue=""))
    numeric = [
        c
        for c, cells in enumerate(columns)
        if 2 * sum(map(_is_word, cells)) < sum(map(bool, cells))
    ]
    width = min(sum(map(bool, row)) for row in later)
    seen = {cell for row in (*rows[5:], *later) for cell in row}

    def is_data(row: Row, below_titles: bool = False) -> bool:
        cells = [row[c] for c in numeric if c < len(row)]
        words, numbers = sum(map(_is_word, cells)), sum(map(is_number, cells))
        words += cells.count("-") * (not numbers)  # in a row of units, this stands for none
        if any(_is_title(cell) for cell in row if cell not in seen) or words >= max(numbers, 1):
            return False
        short = 2 * sum(map(bool, row)) <= width  # such as "Exported, 2024"
        return below_titles or not (short and any(map(_is_word, row)))

    start = next((i for i, row in enumerate(rows) if is_data(row)), 0)
    if header is False:
        return None, 0
    if start + 1 < len(rows) and numeric and _is_scale(rows[start], rows[start + 1 :], numeric):
        return start, next((i for i in range(start + 1, len(rows)) if is_data(rows[i])), start + 1)
    if not start:
        return (0, 1) if header else (None, 0)
    # Of the lines above the data, the titles are the fullest: others are captions or units.
    at = max(range(start), key=lambda i: (len(set(rows[i]) - {""}), any(map(_is_title, rows[i]))))
    return at, next((i for i in range(at + 1, start) if is_data(rows[i], True)), start)


def find_word_header(
    rows: list[Row], lines: list[int], at: int | None, start: int
) -> tuple[int | None, int]:
    """Correct `find_header` for a table of words: its titles do not recur, as its classes do."""
    counts = Counter(cell for row in rows for cell in row if cell)
    lone = [max(map(counts.__getitem__, row)) < 2 for row in rows]
    titled = at is not None and any(map(_is_title, rows[at]))
    if titled or 2 * sum(lone) > len(rows) + 1 or not lone[start]:
        return at, start
    while lone[start + 1 : start + 2] == [True] and lines[start + 1] > lines[start] + 1:
        start += 1  # a caption, with an empty line below it
    return start, start + 1


def _is_word(cell: str) -> bool:
    return cell.lower() not in MISSING and not is_number(cell) and any(map(str.isalpha, cell))


def _is_title(cell: str) -> bool:
    return (len(cell) > 1 and is_label_title(cell)) or is_id_title(cell)


def _is_scale(row: Row, below: list[Row], numeric: list[int]) -> bool:
    """Tell whether numbers are titles, such as pandas' 0, 1, 2, or years, or wavelengths."""
    if 0 not in numeric and is_number(row[0]) and all(len(x) == len(row) + 1 for x in below):
        return True  # R gives row names no title
    titled = all(row[c] for c in numeric if 0 < c < len(row))
    if not row[0] and titled and len({other[0] for other in below} - {""}) == len(below):
        counted = [other[0] for other in below[:2]] in (["0", "1"], ["1", "2"])
        if 0 not in numeric or counted:
            return True  # an empty corner above row names
    below = [other for other in below if any(map(is_number, other))] or below  # no units
    numeric = [c for c in numeric if c < len(row) and is_number(row[c])]
    scale = _floats(row, numeric)
    steps = np.diff(scale)
    if not numeric or row in below or not (np.all(steps > 0) or np.all(steps < 0)):
        return False
    samples = np.array([_floats(other, numeric) for other in below[:9]])
    following = np.mean(np.diff(samples) * steps > 0, axis=1).max() if len(steps) else 0
    if row[numeric[0]] in ("0", "1") and np.all(steps == 1):
        large = scale[0] == 0 and len(scale) > 2 and (samples.max() > 9 or not row[0])
        counting = len(scale) > 2 and np.all(np.diff(samples[0]) == 1)
        return bool(not counting and (np.any(samples % 1 > 0) or len(scale) > 5 or large))
    apart = len(scale) > 2 and scale.min() > 3 * abs(samples).max()
    if len(scale) > 2 and np.allclose(steps, steps[0]):
        return bool(apart or (len(scale) > 7 and not np.allclose(np.diff(samples[0], 2), 0)))
    return bool(len(scale) >= (10 if apart else 20) and following < 0.8)


def _floats(row: Row, columns: list[int]) -> np.ndarray:
    cells = [row[c] if c < len(row) else "" for c in columns]
    return np.array([float(plain_number(x, ".") or plain_number(x, ",") or "nan") for x in cells])
