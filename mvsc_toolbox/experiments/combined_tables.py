"""Tables of all methods by all data sets: scores, parameters and running times."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

from ..plotting.names import SCORE_NAMES
from . import notes
from .rows import Row
from .score_tables import ranked, score_notes
from .tables import LAYOUTS, Line, Ranked, Table, TableStyle, seconds

_ABSENT = Ranked("–")


def combined_tables(rows: Sequence[Row], style: TableStyle) -> list[Table]:
    """Return the table of scores, then that of the parameters if any were set."""
    cells: dict[tuple[str, ...], str | Ranked] = {}
    marks = _marked_titles(rows)
    for source, score in product(dict.fromkeys(row.source for row in rows), style.few_scores):
        own = [row for row in rows if row.source is source]
        for row, cell in zip(own, ranked([row.chosen for row in own], score, style)):
            cells[marks[row.title], source.title, SCORE_NAMES[score]] = cell
    *others, last = (SCORE_NAMES[score] for score in style.few_scores)
    names = f"{', '.join(others)} and {last}" if others else last
    caption = f"{names}: {style.summary(notes.runs_of(rows))}"
    tables = [_pivot(caption, cells, style.layout, score_notes(rows))]
    if given := [row for row in rows if row.values]:
        caption = "Parameters that were given or chosen; the others have their defaults"
        tables.append(_by_set(caption, given, lambda r: r.values, style, notes.choice_notes(given)))
    return tables


def time_table(rows: Sequence[Row], style: TableStyle) -> Table:
    """Return the mean time of a run, at the chosen parameters."""

    def cell(row: Row) -> Ranked:
        return Ranked("failed" if row.chosen.error else seconds(row.chosen.seconds))

    caption = f"Running time in seconds: mean of {notes.runs_of(rows)}"
    what = [
        "Processor time on one thread to prepare the views, solve and assign labels once, at the "
        "chosen parameters.",
        *notes.varied_note(rows),
        *notes.tuned_note(rows),
    ]
    return _by_set(caption, rows, cell, style, what)


def _by_set(
    caption: str,
    rows: Sequence[Row],
    cell: Callable[[Row], str | Ranked],
    style: TableStyle,
    below: list[str],
) -> Table:
    marks = _marked_titles(rows)
    cells = {(marks[row.title], row.source.title, ""): cell(row) for row in rows}
    return _pivot(caption, cells, "transposed" if style.layout == "transposed" else "wide", below)


def _pivot(caption: str, cells: dict[Any, str | Ranked], layout: str, below: list[str]) -> Table:
    """Arrange cells whose keys are (method, data set, score). A lone score is not repeated."""
    names = ("Method", "Data set", "Score")
    levels = {name: list(dict.fromkeys(values)) for name, values in zip(names, zip(*cells))}
    lone = {"Score": levels["Score"][0]} if len(levels["Score"]) == 1 else {}
    down, across = LAYOUTS[layout]
    down = [name for name in down if name not in lone]
    across = [name for name in across if name not in lone] or across
    columns = list(product(*(levels[name] for name in across)))
    body: list[Line] = []
    blocks = []
    for line in product(*(levels[name] for name in down)):
        places = [lone | dict(zip(down + across, line + column)) for column in columns]
        found = [cells.get(tuple(place[name] for name in names), _ABSENT) for place in places]
        starts = len(line) > 1 and line[1] == levels[down[1]][0]
        blocks += [len(body)] * starts
        body.append([*([line[0] * starts, line[1]] if len(line) > 1 else line), *found])
    header = [*down, *(column[-1] for column in columns)]
    groups = [""] * len(down) + [column[0] for column in columns] if len(across) > 1 else []
    return Table(caption, header, body, below, groups, blocks)


def _marked_titles(rows: Sequence[Row]) -> dict[str, str]:
    titles = dict.fromkeys(row.title for row in rows)
    return {t: notes.marked_title_of([row for row in rows if row.title == t]) for t in titles}
