"""The tables of scores against the missing rate, or against the level of noise."""

from collections.abc import Sequence

from ..plotting.names import SCORE_NAMES
from . import notes
from .rows import Row
from .score_tables import ranked, score_notes
from .tables import Line, Ranked, Table, TableStyle

Series = list[list[Row]]  # the rows of one data set at each level
LEVEL_TITLES = {"missing": "Missing rate", "noise": "Noise level"}


def series_of(rows: Sequence[Row], name: str) -> list[Series]:
    """Group the rows that have the condition `name` by data set, and then by level."""
    sets: dict[str, dict[float, list[Row]]] = {}
    for row in rows:
        if (condition := row.source.condition) and condition.name == name:
            sets.setdefault(row.source.set_name, {}).setdefault(condition.level, []).append(row)
    return [list(levels.values()) for levels in sets.values()]


def condition_table(series: Series, style: TableStyle) -> Table:
    """Return the methods by the levels, in a block for each score."""
    rows = [row for level in series for row in level]
    conditions = [row.source.condition for row, *_ in series if row.source.condition]
    first, body, blocks = conditions[0], list[Line](), []
    if first.name == "missing":
        shares = zip(*(row.shares for row, *_ in series))
        for title, values in zip(("Absent per view", "Complete samples"), shares):
            body.append(["", title, *(Ranked(f"{100 * share:.1f}%") for share in values)])
    for score in style.few_scores:
        blocks.append(len(body))
        columns = [ranked([row.chosen for row in level], score, style) for level in series]
        for i, (own, cells) in enumerate(zip(zip(*series), zip(*columns))):
            body.append([SCORE_NAMES[score] * (i == 0), notes.marked_title_of(own), *cells])
    level = LEVEL_TITLES[first.name]
    below = [f"The {level.lower()} is the {first.meaning}.", *score_notes(rows)]
    below += rows[0].source.remarks * (first.name == "missing")
    for condition, own_rows in zip(conditions, series):
        below += notes.values_note(own_rows, f" at {condition.level:g}")
    return Table(
        f"{rows[0].source.set_title}, by {level.lower()}: {style.summary(notes.runs_of(rows))}",
        ["Score", "Method", *(f"{condition.level:g}" for condition in conditions)],
        body,
        below,
        blocks=blocks,
    )
