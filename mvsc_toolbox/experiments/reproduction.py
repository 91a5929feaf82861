"""Run a paper's whole comparison, and write its tables and figures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any

from ..core.registry import get_method, list_methods
from ..core.validation import check_choice, check_integer
from . import tables
from .combined_tables import combined_tables
from .entries import as_list, figure_kinds
from .execution import Execution
from .figures import Artist
from .findings import ORDER_NAMES, published_scores, score_tables, summary_tables
from .outputs import check_outputs, replacing_outputs, write_texts
from .papers import GRIDS, PAPERS
from .repeats import Repeats
from .report import Report, files_of
from .rows import Planner
from .sources import labelled_all
from .study import ORDERS, Study
from .tables import Table, TableStyle

_QUICK_REPEATS = 3
_FILES = (*files_of(), "summary.md", "summary.tex", "published.csv")


@dataclass(repr=False)
class Reproduction:
    """What `reproduce` returns. Printing it shows the summary.

    Attributes
    ----------
    summary : list of Table
        The protocol, ours beside the published scores, the method's lead, and the ablation.
    report : Report
        Every row that was run.
    folder : Path
        Where the tables and figures are.
    """

    summary: list[Table]
    report: Report
    folder: Path

    @property
    def failures(self) -> list[str]:
        """A line for each fit that failed."""
        return self.report.failures

    def __repr__(self) -> str:
        return "\n\n".join(table.to_text() for table in self.summary)


def reproduce(
    paper: str,
    out: str | PathLike[str] = "mvsc-results",
    *,
    quick: bool = False,
    datasets: Any = None,
    methods: Sequence[str] | None = None,
    grid: str = "coarse",
    search: Mapping[str, Any] | None = None,
    repeats: int | None = None,
    figures: bool | str | Sequence[str] = True,
    n_jobs: int = -1,
    scheduler: str | None = None,
    progress: bool = False,
) -> Reproduction:
    """Run a paper's comparison on the files' order and shuffled, with its ablation and figures.

    Parameters
    ----------
    paper : {"lt-msc", "tmscdse"}
    out : path
        Fits are kept in ``out/fits`` and reused; tables and figures go to ``out/PAPER``, or
        ``out/PAPER-quick``.
    quick : bool
        Run only the smallest data set, with 3 repeats, unless `datasets` or `repeats` are given.
    datasets : list of Dataset, path or name, optional
        Instead of the paper's. One that has the name of a paper's set gets its published figures.
    methods : list of str, optional
        Instead of the paper's method and its baselines. Any other method is one more baseline.
    grid : {"coarse", "full", "point"}
        "full" is the paper's whole grid. "coarse" has fewer points as the data grow, and also
        searches TMSCDSE's penalty schedule. "point" runs one setting, and no single views.
    search : dict, optional
        Values to try for parameters of the paper's method, in place of those of `grid` or beside
        them, such as ``{"rho": [1e-5, 1e-4], "growth": [1.5, 2]}``.
    repeats : int, optional
        Instead of the paper's 30 or 20.
    figures, n_jobs, scheduler, progress
        As in `benchmark`.

    Returns
    -------
    Reproduction
    """
    protocol = PAPERS[check_choice(paper, "paper", PAPERS)]
    check_choice(grid, "grid", GRIDS)
    kinds = figure_kinds(figures)
    methods = as_list(
        methods or [*(item["method"] for item in protocol.baselines), protocol.method]
    )
    for name in methods:
        check_choice(name, "method", list_methods())
    search = dict(search or {})
    get_method(protocol.method).with_defaults(search)
    if repeats is None:
        repeats = _QUICK_REPEATS if quick else protocol.repeats
    planner = Planner("best", Repeats(check_integer(repeats, "repeats")))
    root = Path(out).expanduser()
    folder, execution = (
        root / (paper + "-quick" * quick),
        Execution(root, n_jobs, scheduler, progress),
    )
    check_outputs(folder, _FILES)
    sources = labelled_all(datasets or protocol.datasets[: 1 if quick else None], folder)
    studies = [Study(protocol, source, methods, grid, search, planner) for source in sources]

    first = [row for study in studies for row in study.rows()]
    execution.run_rows(first)
    for study in studies:
        study.follow_up()
    report = Report([row for study in studies for row in study.rows()])
    execution.run_rows([row for row in report.rows if row not in first])

    outcome = Reproduction(list(summary_tables(studies)), report, folder)
    with replacing_outputs(folder) as draft:
        write_texts(draft, _texts(outcome, studies))
        for order in ORDERS:
            _draw(
                studies, order, kinds, Artist(draft / "figures" / order, ("pdf", "png"), execution)
            )
    return outcome


def _texts(outcome: Reproduction, studies: Sequence[Study]) -> dict[str, str]:
    scores = [table for study in studies for table in score_tables(study)]
    texts = {"scores.csv": outcome.report.to_csv(), "grid.csv": outcome.report.to_csv(True)}
    combined = []
    for order in ORDERS:
        rows = [row for study in studies for row in study.comparison[order]]
        table = combined_tables(rows, TableStyle())[0]
        combined.append(replace(table, caption=f"{table.caption}; {ORDER_NAMES[order]}"))
    for name, group in (("summary", outcome.summary), ("tables", scores), ("combined", combined)):
        texts |= {f"{name}.md": tables.to_markdown(group), f"{name}.tex": tables.to_latex(group)}
    beside = [
        {"dataset": stored.dataset, "title": stored.title, "source": source, "score": score}
        | {"published": figure}
        | {"stored": stored.chosen.mean(score), "shuffled": shuffled.chosen.mean(score)}
        for study in studies
        for stored, shuffled in zip(*study.comparison.values())
        for source, theirs in published_scores(stored).items()
        for score, figure in theirs.items()
    ]
    if beside:
        texts["published.csv"] = tables.to_csv(beside)
    return texts


def _draw(studies: Sequence[Study], order: str, kinds: Sequence[str], artist: Artist) -> None:
    scores = TableStyle().few_scores
    rows = [study.own[order] for study in studies if study.own]
    for study in studies:
        if "comparison" in kinds and order in study.ablation:
            artist.draw_comparison(study.ablation[order], "ablation", scores)
        if order == "shuffled" and "views" in kinds and study.views:
            artist.draw_views(study.views)
        if order == "shuffled" and "sensitivity" in kinds:
            artist.draw_rows(study.sweeps, ["sensitivity"], scores)
    artist.draw_rows(rows, kinds, scores)
