"""The tables of one data set: its scores, and the order audit."""

from collections.abc import Sequence

from ..core.order_warning import is_grouped
from ..plotting.names import SCORE_NAMES
from . import notes
from .rows import BY_TRUE_LABELS, Point, Row
from .tables import Line, Ranked, Table, TableStyle, seconds


def score_table(
    rows: Sequence[Row], style: TableStyle, caption: str = "", more_notes: Sequence[str] = ()
) -> Table:
    """Return the scores, the time and the parameters of rows on one data set."""
    data = rows[0].source.data
    columns = [ranked([row.chosen for row in rows], score, style) for score in style.all_scores]
    body = [
        [row.marked_title, *scores, _seconds(row.chosen), _parameters(row)]
        for row, *scores in zip(rows, *columns)
    ]
    views = f"{len(data.views)} view{'s' * (len(data.views) > 1)}"
    caption = (
        f"{caption or rows[0].source.title} (N = {data.n_samples}, {views}, "
        f"{data.n_clusters} classes): {style.summary(notes.runs_of(rows))}"
    )
    header = ["Method", *map(SCORE_NAMES.__getitem__, style.all_scores), "Time (s)", "Parameters"]
    below = [*notes.shares_note(rows[0]), *score_notes(rows), *notes.values_note(rows), *more_notes]
    return Table(caption, header, body, below)


def audit_table(audit: Sequence[tuple[Row, Row, Row]], style: TableStyle) -> Table:
    """Return the original variants' scores on the file's order and on shuffled orders."""
    header, body = ["Method"], []
    for name in map(SCORE_NAMES.__getitem__, style.few_scores):
        header += [f"{name} as stored", f"{name} shuffled", "Change"]
    _, as_stored, as_shuffled = zip(*audit)
    for stored, shuffled in zip(as_stored, as_shuffled):
        line: Line = [stored.marked_title]
        for score in style.few_scores:
            line += [Ranked(spread(row.chosen, score, style)) for row in (stored, shuffled)]
            line += [Ranked(style.signed(shuffled.chosen.mean(score) - stored.chosen.mean(score)))]
        body.append([*line, _parameters(stored)])
    first, both = as_shuffled[0], [*as_stored, *as_shuffled]
    grouped = "is" if is_grouped(first.source.truth) else "is not"
    return Table(
        f"{first.source.title}: original variants on the file's order, which {grouped} grouped by "
        f"class, and on {len(first.chosen.cells)} shuffled orders",
        [*header, "Parameters"],
        body,
        [
            *notes.varied_note(as_shuffled),
            *notes.choice_notes(both),
            *notes.trouble_notes(both),
            *notes.values_note(as_stored, " as stored"),
            *notes.values_note(as_shuffled, " shuffled"),
        ],
    )


def score_notes(rows: Sequence[Row]) -> list[str]:
    """Return the notes that every table of scores needs."""
    kinds = notes.varied_note, notes.choice_notes, notes.order_notes, notes.trouble_notes
    return [note for kind in kinds for note in kind(rows)]


def ranked(points: Sequence[Point], score: str, style: TableStyle) -> list[Ranked]:
    """Return each point's score for a table. Means that print alike share their rank."""
    means = [None if point.error else float(style.number(point.mean(score))) for point in points]
    best = sorted({mean for mean in means if mean is not None}, reverse=True)
    ranks: dict[float | None, int] = dict(zip(best, (1, 2)[: len(points) - 1]))
    return [Ranked(spread(p, score, style), ranks.get(mean, 0)) for p, mean in zip(points, means)]


def spread(point: Point, score: str, style: TableStyle) -> str:
    """Write a score as mean ± std, or as its mean alone."""
    if point.error:
        return "failed"
    deviation = f" ± {style.number(point.std(score))}" * style.deviation
    return style.number(point.mean(score)) + deviation


def _seconds(point: Point) -> Ranked:
    return Ranked("" if point.error else seconds(point.seconds))


def _parameters(row: Row) -> str:
    if row.chosen.error:
        return ""
    how = row.chosen_by + (f" of {len(row.points)}" if len(row.points) > 1 else "")
    return how.replace(f"{BY_TRUE_LABELS} of", "best of")
