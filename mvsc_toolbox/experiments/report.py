"""The outcome of a benchmark."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..core.validation import check_choice
from . import tables
from .combined_tables import combined_tables, time_table
from .condition_tables import condition_table, series_of
from .conditions import CONDITIONS
from .entries import figure_kinds
from .execution import Execution
from .figures import Artist
from .outputs import replacing_outputs, write_texts
from .rows import SCORES, Point, Row
from .score_tables import audit_table, score_table
from .statistics import Ranking, can_rank, compare_rows, rank_rows, statistics_tables
from .tables import Table, TableStyle

if TYPE_CHECKING:
    from pandas import DataFrame

_STEMS = {"scores": "tables", "combined": "combined", "times": "times", "statistics": "statistics"}


def files_of(conditions: Iterable[str] = ()) -> list[str]:
    """Name the tables that a benchmark writes under these conditions."""
    stems = [*_STEMS.values(), *conditions]
    return [*(f"{x}.{suffix}" for x in stems for suffix in ("md", "tex")), "scores.csv", "grid.csv"]


@dataclass(repr=False)
class Report:
    """What `benchmark` returns. Printing it shows its tables.

    Attributes
    ----------
    rows : list of Row
        One for each data set and entry. ``report[dataset, title]`` finds one. A data set counts
        once for each missing rate and level of noise, under a name such as "msrc, missing 0.3".
    audit : list of (Row, Row, Row)
        For the order audit: a row, and its original variant as stored and shuffled.
    """

    rows: list[Row]
    audit: list[tuple[Row, Row, Row]] = field(default_factory=list)
    style: TableStyle = field(default_factory=TableStyle)
    execution: Execution = field(default_factory=Execution)

    def __getitem__(self, key: tuple[str, str]) -> Row:
        dataset, title = key
        names = {row.source.title: row.dataset for row in self.rows}
        dataset = check_choice(names.get(dataset, dataset), "data set", self.datasets)
        rows = {row.title: row for row in self.on(dataset)}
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

    def every_row(self) -> list[Row]:
        """Return the rows, then those of the order audit."""
        return [*self.rows, *(row for item in self.audit for row in item[1:])]

    def ranking(self, score: str = "acc") -> Ranking:
        """Return the mean ranks over three or more data sets, with Friedman's and Nemenyi's tests.

        Returns
        -------
        Ranking
            It has `mean_ranks`, `p_value`, `pair_p_values` and `critical_difference`.
        """
        return rank_rows(self._whole_rows(), check_choice(score, "score", SCORES))

    def compare(
        self, dataset: str, first: str, second: str, score: str = "acc"
    ) -> tuple[float, float]:
        """Return the lead of the row `first` over `second` on one data set, and its p-value.

        It needs repeats over subsamples. Repeats that differ only in a seed raise an error.
        """
        score = check_choice(score, "score", SCORES)
        return compare_rows(self[dataset, first], self[dataset, second], score)

    def tables(self, kind: str = "scores", **style: Any) -> list[Table]:
        """Return the tables of one kind.

        Parameters
        ----------
        kind : {"scores", "combined", "times", "statistics", "missing", "noise"}
            "scores" has a table for each data set, then the order audit of each. "combined" and
            "times" have all methods by all data sets. "statistics" has the tests that are possible.
            "missing" and "noise" have each data set's methods by rates or levels.
        **style
            `scores`, `percent`, `decimals`, `deviation` or `layout`, as in `benchmark`.
        """
        chosen = replace(self.style, **style)
        if check_choice(kind, "kind of table", [*_STEMS, *CONDITIONS]) in CONDITIONS:
            return [condition_table(series, chosen) for series in series_of(self.rows, kind)]
        if kind == "combined":
            return combined_tables(self.rows, chosen)
        if kind == "times":
            return [time_table(self.rows, chosen)]
        if kind == "statistics":
            return statistics_tables(self._whole_rows(), chosen)
        audits = [[item for item in self.audit if item[0].dataset == n] for n in self.datasets]
        return [
            *(score_table(self.on(name), chosen) for name in self.datasets),
            *(audit_table(audit, chosen) for audit in audits if audit),
        ]

    def to_markdown(self, kind: str = "scores", **style: Any) -> str:
        """Return `tables` in Markdown."""
        return tables.to_markdown(self.tables(kind, **style))

    def to_latex(self, kind: str = "scores", **style: Any) -> str:
        """Return `tables` in LaTeX, for the packages booktabs and graphicx."""
        return tables.to_latex(self.tables(kind, **style))

    def records(self, every_point: bool = False) -> list[dict[str, Any]]:
        """Return a dict for each row, or for each point of each grid. Scores are fractions."""
        damaged = any(row.source.condition or not row.source.mask.all() for row in self.rows)
        return [
            _record(row, point) | (_damage(row) if damaged else {})
            for row in self.every_row()
            for point in (row.points if every_point else [row.chosen])
        ]

    def to_frame(self, every_point: bool = False) -> "DataFrame":
        """Return `records` as a pandas DataFrame."""
        from pandas import DataFrame

        numbers = [*SCORES, *(f"{score}_std" for score in SCORES), "seconds"]
        return DataFrame(self.records(every_point)).astype(dict.fromkeys(numbers, float))

    def to_csv(self, every_point: bool = False) -> str:
        """Return `records` as CSV."""
        return tables.to_csv(self.records(every_point))

    def save(
        self,
        folder: str | PathLike[str],
        *,
        figures: Any = False,
        figure_formats: Any = ("pdf", "png"),
        **style: Any,
    ) -> None:
        """Write every table, and the figures, as `benchmark` does. The arguments are its own."""
        kinds = figure_kinds(figures)
        texts = {"scores.csv": self.to_csv(), "grid.csv": self.to_csv(every_point=True)}
        for kind, stem in [*_STEMS.items(), *zip(CONDITIONS, CONDITIONS)]:
            if group := self.tables(kind, **style):
                texts[f"{stem}.md"] = tables.to_markdown(group)
                texts[f"{stem}.tex"] = tables.to_latex(group)
        chosen = replace(self.style, **style)
        with replacing_outputs(Path(folder).expanduser()) as draft:
            write_texts(draft, texts)
            artist = Artist(draft / "figures", figure_formats, self.execution)
            artist.draw_rows(self.rows, kinds, chosen.few_scores)
            for series in (x for name in CONDITIONS for x in series_of(self._whole_rows(), name)):
                artist.draw_rates(series, chosen.few_scores)
            for score in chosen.few_scores if can_rank(self._whole_rows()) else ():
                artist.draw_ranks(self.ranking(score), self.rows)

    def _whole_rows(self) -> list[Row]:
        return [row for row in self.rows if row.is_whole]

    def __repr__(self) -> str:
        kinds = list(_STEMS) if len(self.datasets) > 1 else ["scores", "statistics"]
        if any(row.source.condition for row in self.rows):
            kinds = [*CONDITIONS, *["scores"] * bool(self.audit), "statistics"]
        return "\n\n".join(table.to_text() for kind in kinds for table in self.tables(kind))


def _record(row: Row, point: Point) -> dict[str, Any]:
    record: dict[str, Any] = {
        "dataset": row.source.set_name,
        "title": row.title,
        "method": row.entry.method.name,
        "variant": row.entry.variant,
        "order": row.order,
        "parameters": row.setting(point),
        "chosen_by": row.chosen_by,
        "chosen": point is row.chosen,
        "runs": 0 if point.error else point.n_runs,
    }
    for score in SCORES:
        record[score] = None if point.error else point.mean(score)
        record[f"{score}_std"] = None if point.error else point.std(score)
    seconds = None if point.error else point.seconds
    return record | {"seconds": seconds, "subsample": row.repeats.subsample, "error": point.error}


def _damage(row: Row) -> dict[str, Any]:
    record: dict[str, Any] = dict.fromkeys(("missing", "meaning", "noise", "noise_kind"))
    if condition := row.source.condition:
        kind = "meaning" if condition.name == "missing" else "noise_kind"
        record |= {condition.name: condition.level, kind: condition.kind}
    return record | dict(zip(("absent_per_view", "complete"), row.shares))
