"""The outcome of a benchmark, and its tables."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from ..core.order_warning import is_grouped
from ..core.validation import check_choice
from ..metrics import SIX_SCORES
from ..plotting.style import SCORE_NAMES
from . import tables
from .label_free import NEIGHBOURS
from .outputs import replacing_outputs, write_texts
from .rows import BY_TRUE_LABELS, Point, Row
from .tables import Line, Ranked, Table

FILES = ("tables.md", "tables.tex", "scores.csv", "grid.csv")
TUNED_NOTE = (
    "† The parameters or the view were chosen with the true labels (highest mean ACC), so the "
    "scores overstate what to expect without labels."
)
_LABEL_FREE_NOTE = (
    f"Label-free: the highest modularity on the views' {NEIGHBOURS}-nearest-neighbour graphs."
)


@dataclass(repr=False)
class Report:
    """What `benchmark` returns. Printing it shows its tables.

    Attributes
    ----------
    rows : list of Row
        One for each data set and entry. ``report[dataset, title]`` finds one.
    audit : list of (Row, Row, Row)
        For the order audit: a row, and its original variant as stored and shuffled.
    """

    rows: list[Row]
    audit: list[tuple[Row, Row, Row]] = field(default_factory=list)

    def __getitem__(self, key: tuple[str, str]) -> Row:
        dataset, title = key
        rows = {row.title: row for row in self.on(check_choice(dataset, "data set", self.datasets))}
        return rows[check_choice(title, "title", rows)]

    @property
    def datasets(self) -> list[str]:
        """The data sets' names."""
        return list(dict.fromkeys(row.dataset for row in self.rows))

    @property
    def failures(self) -> list[str]:
        """A line for each point that failed."""
        lines = (
            f"{row.title} on {row.dataset} ({row.setting(point) or 'defaults'}): {point.error}"
            for row in self.every_row()
            for point in row.points
            if point.error
        )
        return list(dict.fromkeys(lines))

    def on(self, dataset: str) -> list[Row]:
        """Return the rows of one data set."""
        return [row for row in self.rows if row.dataset == dataset]

    def tables(self) -> list[Table]:
        """Return a table for each data set, then the order audit of each."""
        audits = [
            [item for item in self.audit if item[0].dataset == name] for name in self.datasets
        ]
        return [
            *(score_table(self.on(name)) for name in self.datasets),
            *(_audit_table(audit) for audit in audits if audit),
        ]

    def records(self, every_point: bool = False) -> list[dict[str, Any]]:
        """Return a dict for each row, or for each point of each grid, as pandas takes them."""
        return [
            _record(row, point)
            for row in self.every_row()
            for point in (row.points if every_point else [row.chosen])
        ]

    def to_markdown(self) -> str:
        """Return the tables in Markdown."""
        return tables.to_markdown(self.tables())

    def to_latex(self) -> str:
        """Return the tables in LaTeX, for the packages booktabs and graphicx."""
        return tables.to_latex(self.tables())

    def to_csv(self, every_point: bool = False) -> str:
        """Return `records` as CSV."""
        return tables.to_csv(self.records(every_point))

    def save(self, folder: str | PathLike[str]) -> None:
        """Write tables.md, tables.tex, scores.csv and grid.csv, which has every point."""
        with replacing_outputs(Path(folder).expanduser()) as draft:
            write_texts(draft, self.texts())

    def texts(self) -> dict[str, str]:
        """Return what `save` writes, by file name."""
        texts = self.to_markdown(), self.to_latex(), self.to_csv(), self.to_csv(every_point=True)
        return dict(zip(FILES, texts))

    def every_row(self) -> list[Row]:
        """Return the rows, then those of the order audit."""
        return [*self.rows, *(row for item in self.audit for row in item[1:])]

    def __repr__(self) -> str:
        return "\n\n".join(table.to_text() for table in self.tables())


def score_table(rows: Sequence[Row], caption: str = "", notes: Sequence[str] = ()) -> Table:
    """Return the six scores, the time and the parameters of rows on one data set."""
    data = rows[0].source.data
    columns = [ranked([row.chosen for row in rows], score) for score in SIX_SCORES]
    body = [
        [marked_title(row), *scores, _seconds(row.chosen), _parameters(row)]
        for row, *scores in zip(rows, *columns)
    ]
    runs = sorted({row.chosen.n_runs for row in rows})
    counts = " or ".join(map(str, runs))
    views = f"{len(data.views)} view{'s' * (len(data.views) > 1)}"
    caption = (
        f"{caption or rows[0].dataset} (N = {data.n_samples}, {views}, "
        f"{data.n_clusters} classes): mean ± std of {counts} run{'s' * (counts != '1')}"
    )
    header = ["Method", *(SCORE_NAMES[score] for score in SIX_SCORES), "Time (s)", "Parameters"]
    return Table(caption, header, body, [*_notes(rows), *_settings(rows), *notes])


def ranked(points: Sequence[Point], score: str) -> list[Ranked]:
    """Return each point's mean ± std. Means that print alike share their rank."""
    means = {round(point.mean(score), 3) for point in points if not point.error}
    ranks = dict(zip(sorted(means, reverse=True), (1, 2)[: len(points) - 1]))
    return [Ranked(spread(p, score), ranks.get(round(p.mean(score), 3), 0)) for p in points]


def spread(point: Point, score: str) -> str:
    """Write a score as mean ± std."""
    return "failed" if point.error else f"{point.mean(score):.3f} ± {point.std(score):.3f}"


def signed(difference: float) -> str:
    """Write a difference of scores; nothing if either is missing."""
    return "" if math.isnan(difference) else f"{difference:+z.3f}".replace("-", "−")


def marked_title(row: Row) -> str:
    """Return the title, with a dagger if true labels chose the row's parameters."""
    return row.title + "†" * (row.chosen_by == BY_TRUE_LABELS)


def _seconds(point: Point) -> Ranked:
    return Ranked("" if point.error else f"{point.seconds:.2f}")


def _parameters(row: Row) -> str:
    if row.chosen.error:
        return ""
    how = row.chosen_by + (f" of {len(row.points)}" if len(row.points) > 1 else "")
    return how.replace(f"{BY_TRUE_LABELS} of", "best of")


def _settings(rows: Sequence[Row], when: str = "") -> list[str]:
    """Give the values in a note, since a column of them would be too wide for a page."""
    working = [row for row in rows if not row.chosen.error]
    values = [f"{row.title}: {text}" for row in working if (text := row.setting(row.chosen))]
    return [f"Values{when}. {'; '.join(values)}."] if values else []


def _order(row: Row) -> str:
    return row.entry.order if row.entry.variant == "original" else "any"


def _notes(rows: Sequence[Row], *, order: bool = True) -> list[str]:
    ways = {row.chosen_by for row in rows}
    notes = [TUNED_NOTE] * (BY_TRUE_LABELS in ways) + [_LABEL_FREE_NOTE] * ("label-free" in ways)
    grouped = ", which is grouped by class" * is_grouped(rows[0].source.truth)
    for kind, where in (("stored", f"in the file's order{grouped}"), ("shuffled", "shuffled")):
        if order and (titles := [row.title for row in rows if _order(row) == kind]):
            notes.append(f"Original variants, {where}: {'; '.join(titles)}.")
    for row in rows:
        if errors := [point.error for point in row.points if point.error]:
            notes.append(f"{row.title}: {len(errors)} of {len(row.points)} failed. {errors[0]}")
        notes += [f"{row.title}: {text}" for fit in row.chosen.fits for text in fit.warnings]
    return list(dict.fromkeys(notes))


def _audit_table(audit: Sequence[tuple[Row, Row, Row]]) -> Table:
    header, body = ["Method"], []
    for name in ("ACC", "NMI"):
        header += [f"{name} as stored", f"{name} shuffled", "Change"]
    for _, stored, shuffled in audit:
        line: Line = [marked_title(stored)]
        for score in ("acc", "nmi"):
            change = signed(shuffled.chosen.mean(score) - stored.chosen.mean(score))
            texts = spread(stored.chosen, score), spread(shuffled.chosen, score), change
            line += map(Ranked, texts)
        body.append([*line, _parameters(stored)])
    first = audit[0][2]
    grouped = "is" if is_grouped(first.source.truth) else "is not"
    return Table(
        f"{first.dataset}: original variants on the file's order, which {grouped} grouped by "
        f"class, and on {len(first.chosen.cells)} shuffled orders",
        [*header, "Parameters"],
        body,
        [
            *_notes([row for item in audit for row in item[1:]], order=False),
            *_settings([item[1] for item in audit], " as stored"),
            *_settings([item[2] for item in audit], " shuffled"),
        ],
    )


def _record(row: Row, point: Point) -> dict[str, Any]:
    record: dict[str, Any] = {
        "dataset": row.dataset,
        "title": row.title,
        "method": row.entry.method.name,
        "variant": row.entry.variant,
        "order": _order(row),
        "parameters": row.setting(point),
        "chosen_by": row.chosen_by,
        "chosen": point is row.chosen,
        "runs": 0 if point.error else len(point.labels),
    }
    for score in SIX_SCORES:
        record[score] = None if point.error else point.mean(score)
        record[f"{score}_std"] = None if point.error else point.std(score)
    return record | {"seconds": None if point.error else point.seconds, "error": point.error}
