"""What tables say below their numbers: what varied, how parameters were chosen, what failed."""

from collections.abc import Sequence

from ..core.order_warning import is_grouped
from ..ops.graph.modularity import NEIGHBOURS
from .rows import BY_TRUE_LABELS, Row

_TUNED = (
    "† The parameters or the view were chosen with the true labels (highest mean ACC), so the "
    "scores overstate what to expect without labels."
)
_LABEL_FREE = (
    f"Label-free: the highest modularity on the views' {NEIGHBOURS}-nearest-neighbour graphs."
)


def marked_title_of(rows: Sequence[Row]) -> str:
    """Return one method's title, with a dagger if true labels chose it on any data set."""
    return max((row.marked_title for row in rows), key=len)


def runs_of(rows: Sequence[Row]) -> str:
    """Say how many runs the rows had, as in "10 runs"."""
    counts = " or ".join(map(str, sorted({row.chosen.n_runs for row in rows})))
    return f"{counts} run{'s' * (counts != '1')}"


def varied_note(rows: Sequence[Row]) -> list[str]:
    """Say what varied between the runs."""
    repeats = rows[0].repeats
    conditions = dict.fromkeys(row.source.condition.name for row in rows if row.source.condition)
    return [repeats.describe([row.entry for row in rows], conditions)] * (
        runs_of(rows) != "1 run" or repeats.subsample is not None or bool(conditions)
    )


def shares_note(row: Row) -> list[str]:
    """Say how incomplete the views of a row were."""
    absent, complete = row.shares
    text = f"Absent per view: {absent:.1%} of the samples. Complete: {complete:.1%}."
    return [text] * (complete < 1)


def tuned_note(rows: Sequence[Row]) -> list[str]:
    """Explain the dagger, if a row has one."""
    return [_TUNED] * any(row.chosen_by == BY_TRUE_LABELS for row in rows)


def choice_notes(rows: Sequence[Row]) -> list[str]:
    """Explain the ways in which parameters were chosen."""
    return tuned_note(rows) + [_LABEL_FREE] * any(row.chosen_by == "label-free" for row in rows)


def order_notes(rows: Sequence[Row]) -> list[str]:
    """Say in which order the original variants got the samples."""
    notes = []
    for order in ("stored", "shuffled"):
        if own := [row for row in rows if row.order == order]:
            where: str = order if order == "shuffled" else "in the file's order"
            if order == "stored" and any(is_grouped(row.source.truth) for row in own):
                where += ", which is grouped by class"
            titles = dict.fromkeys(row.title for row in own)
            notes.append(f"Original variants, {where}: {'; '.join(titles)}.")
    return notes


def trouble_notes(rows: Sequence[Row]) -> list[str]:
    """List the failures and warnings."""
    notes, several = [], len({row.dataset for row in rows}) > 1
    for row in rows:
        name = row.title + f" on {row.source.title}" * several
        if errors := [point.error for point in row.points if point.error]:
            notes.append(f"{name}: {len(errors)} of {len(row.points)} failed. {errors[0]}")
        notes += [f"{name}: {text}" for fit in row.chosen.fits for text in fit.warnings]
    return list(dict.fromkeys(notes))


def values_note(rows: Sequence[Row], when: str = "") -> list[str]:
    """Give the parameters' values, since a column of them would be too wide for a page."""
    values = [f"{row.title}: {row.values}" for row in rows if row.values]
    return [f"Values{when}. {'; '.join(values)}."] if values else []
