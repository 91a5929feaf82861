"""Tell the captions, titles and units at the top of a table from its samples."""

from collections import Counter
from collections.abc import Callable
from itertools import chain, takewhile

import numpy as np

from ...core.frames.table import MISSING
from ...core.frames.titles import is_id_title, is_label_title
from .dialect import Row, is_number, plain_number


def find_header(head: list[Row], rest: list[Row], sure: bool, name: str) -> tuple[int | None, int]:
    """Return the positions of the row of titles, if there is one, and of the first sample.

    `head` are the file's first rows and `rest` some samples. With `sure`, there are titles.
    """
    columns = enumerate(zip(*rest))
    numeric = [c for c, cells in columns if sum(map(is_number, cells)) > sum(map(_is_word, cells))]
    seen, width = Counter(chain(*rest)), sum(map(bool, rest[-1]))

    def count(test: Callable[[str], bool], row: Row) -> int:
        return sum(test(row[c]) for c in numeric if c < len(row))

    def is_above(row: Row) -> bool:
        if not numeric:  # in a table of labels, the classes recur and the titles do not
            return all(seen[cell] < 2 for cell in row if cell)
        caption = _is_word(row[0]) and (2 * len(row) <= width + 1 or not any(row[1:]))
        titled = any(_is_title(cell) for cell in row if not seen[cell])
        return caption or titled or count(_is_word, row) > count(is_number, row)

    def is_units(row: Row) -> bool:
        named = 0 not in numeric and any(map(str.isdigit, row[0]))  # a sample such as P01
        filled = count(lambda cell: _is_word(cell) or cell == "-", row)
        return filled > 0 and not (named or count(is_number, row))

    start = len(list(takewhile(is_above, head)))
    if sure:
        at = next((i for i, row in enumerate(head) if 2 * sum(map(bool, row)) >= width), 0)
    elif numeric and start < len(head) and _are_titles(head[start:], numeric, name):
        at = start
    elif start:  # the titles are the fullest row: the others are captions or units
        at = max(range(start), key=lambda i: (len({*head[i], ""}), any(map(_is_title, head[i]))))
    else:
        return None, 0
    return at, at + 1 + len(list(takewhile(is_units, head[at + 1 :])))


def _are_titles(rows: list[Row], numeric: list[int], name: str) -> bool:
    """Tell whether the numbers in the first row are titles: 0, 1, 2, or years, or wavelengths."""
    top, *below = [rows[0], *(row for row in rows[1:10] if any(map(is_number, row)))]
    names = [row[0] for row in below]
    named = 0 not in numeric or names[:2] in (["0", "1"], ["1", "2"])
    if named and not top[0] and all(top[1:2]) and len({*names, ""}) > len(names) > 0:
        return True  # an empty corner above row names
    worded = any(_is_word(top[c]) for c in numeric if c < len(top))  # as in mouse,0,1
    numeric = [c for c in numeric if c < len(top) and is_number(top[c])]
    if not numeric or not below or top in below:
        return False
    values = np.array([[_value(row, c) for c in numeric] for row in [top, *below]])
    scale, samples, steps = values[0], values[1:], np.diff(values)
    if abs(np.sign(steps[0]).sum()) < len(scale) - 1:
        return False
    if len(scale) > 2 and np.array_equal(steps[0], steps[1]):
        return False  # the next row runs just like them
    if top[numeric[0]] in ("0", "1") and np.all(steps[0] == 1):
        unlike = worded or np.any(samples % 1 > 0)
        if len(scale) < 3 and not unlike:
            return False
        if len(top) > 1 and (unlike or len(scale) > 5 or (scale[0] == 0 and samples.max() > 9)):
            return True
        raise ValueError(
            f"{name} starts with {', '.join(top)}, which could be titles or a sample. Pass "
            "header=True or header=False."
        )
    apart = scale.min() > 3 * abs(samples).max()
    if np.allclose(np.diff(steps[0]), 0):
        return len(scale) >= (3 if apart else 8)
    alike = np.mean(steps[1:] * steps[0] > 0, axis=1).max() >= 0.8  # samples run that way too
    return not alike and len(scale) >= (10 if apart else 20)


def _is_word(cell: str) -> bool:
    faulty = cell.lower() in MISSING or cell.startswith("#")  # such as #DIV/0!
    return not faulty and not is_number(cell) and any(map(str.isalpha, cell))


def _is_title(cell: str) -> bool:
    return (len(cell) > 1 and is_label_title(cell)) or is_id_title(cell)


def _value(row: Row, column: int) -> float:
    cell = row[column] if column < len(row) else ""
    return float(plain_number(cell, ".") or plain_number(cell, ",") or "nan")
