"""The figures of a comparison, as files."""

import re
import warnings
from collections.abc import Collection, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from itertools import combinations, count
from pathlib import Path
from typing import Any

import numpy as np

from .. import plotting
from ..core.validation import check_choice
from ..plotting.embedding import draw_points
from ..plotting.fit import draw_affinity
from ..plotting.names import SCORE_NAMES
from .cells import LEFT_OUT, Cell, Fit
from .condition_tables import LEVEL_TITLES, Series
from .details import DETAILS, Detail
from .entries import as_list
from .execution import Execution
from .notes import marked_title_of
from .rows import Row
from .statistics import Ranking

_FORMATS = ("pdf", "png", "svg", "eps")


def check_formats(formats: Any) -> list[str]:
    """Check the file formats of figures."""
    return [check_choice(item, "figure format", _FORMATS) for item in as_list(formats)]


def keep_details(rows: Sequence[Row], kinds: Collection[str]) -> None:
    """Before they run, ask the rows without a grid to keep what their figures will need."""
    for row in rows:
        if len(row.points) == 1:
            cells = row.points[0].cells
            later = ["convergence"] * _records_bounds(cells[0])
            wanted = (kind for kind in _kinds_of(row, kinds) if kind in DETAILS)
            cells[0] = replace(cells[0], keep=tuple(kind for kind in wanted if kind not in later))


class Artist:
    """Draw figures into a folder, one file for each of the `formats`."""

    def __init__(self, folder: Path, formats: Any, execution: Execution) -> None:
        self.folder, self.formats, self.execution = folder, check_formats(formats), execution
        self._stems: set[str] = set()

    def draw_rows(self, rows: Sequence[Row], kinds: Collection[str], scores: Sequence[str]) -> None:
        """Draw these kinds of figure wherever the rows allow them, and those that entries name."""
        working = [row for row in rows if row.is_whole and not row.chosen.error]
        for source in dict.fromkeys(row.source for row in working) if "comparison" in kinds else ():
            if len(own := [row for row in working if row.source is source]) > 1:
                self.draw_comparison(own, "comparison", scores)
        for row in working:
            wanted = _kinds_of(row, kinds)
            if "sensitivity" in wanted:
                self.draw_sensitivity(row, scores)
            if "sensitivity-3d" in wanted:
                self.draw_sensitivity(row, scores, solid=True)
            if "views" in wanted and row.entry.views == "each":
                self.draw_views(
                    [r for r in rows if r.entry is row.entry and r.source is row.source]
                )
        self.draw_fits(working, kinds)

    def draw_comparison(self, rows: Sequence[Row], name: str, scores: Sequence[str]) -> None:
        """Draw rows of one data set, one below the other."""
        by_title = {row.marked_title: row.chosen.scores for row in rows}
        height = 0.85 + len(rows) * (0.14 + 0.04 * len(scores))
        with self._figure(rows[0].dataset, name, size=(3.4, height)) as ax:
            plotting.plot_comparison(by_title, metrics=scores, ax=ax)

    def draw_rates(self, series: Series, scores: Sequence[str]) -> None:
        """Draw each score of one data set against the missing rate, or the level of noise."""
        conditions = [row.source.condition for row, *_ in series if row.source.condition]
        lines = {
            marked_title_of(own): [row.chosen.scores for row in own]
            for own in zip(*series)
            if not all(row.chosen.error for row in own)
        }
        name, levels = conditions[0].name, [condition.level for condition in conditions]
        shares = [row.shares for row, *_ in series] if name == "missing" else None
        kind = conditions[0].kind.replace("-", " ").replace("gauss", "Gauss")
        label = f"{LEVEL_TITLES[name]} ({kind})"
        for score in scores if lines else ():
            size = max(3.4, 0.9 + 0.32 * len(levels)), 2.6 + 0.06 * len(lines) + 0.25 * bool(shares)
            with self._figure(series[0][0].source.set_name, name, score, size=size) as ax:
                plotting.plot_rates(levels, lines, label, shares=shares, metric=score, ax=ax)

    def draw_ranks(self, ranking: Ranking, rows: Sequence[Row]) -> None:
        """Draw the critical-difference diagram."""
        ranks = {
            marked_title_of([row for row in rows if row.title == title]): rank
            for title, rank in ranking.mean_ranks.items()
        }
        size = 3.2 + 0.11 * max(map(len, ranks)), 0.9 + 0.11 * len(ranks)
        with self._figure("ranks", ranking.score, size=size) as ax:
            plotting.plot_critical_difference(
                ranks,
                ranking.critical_difference,
                significant=ranking.significant,
                label=f"Mean rank by {SCORE_NAMES[ranking.score]}",
                ax=ax,
            )

    def draw_views(self, rows: Sequence[Row]) -> None:
        """Draw the rows of an entry with views="each"."""
        *single, combined = (row.chosen.scores for row in rows)
        with self._figure(rows[-1].dataset, rows[-1].title, "views") as ax:
            plotting.plot_views(single, combined, ax=ax)

    def draw_sensitivity(self, row: Row, scores: Sequence[str], solid: bool = False) -> None:
        """Draw the grid's parameters alone and in pairs, the others being as chosen.

        With more than two, only the pairs that have the first parameter are drawn.
        """
        axes = {name: row.entry.labels(name) for name in row.entry.axes}
        points = [point for point in row.points if point.views == row.chosen.views]
        grid = np.array([point.scores for point in points]).reshape([*map(len, axes.values())])
        chosen = np.unravel_index(points.index(row.chosen), grid.shape)
        kind, options = ("sensitivity-3d", {"projection": "3d"}) if solid else ("sensitivity", {})
        pairs = list(combinations(axes, 2))[: len(axes) - 1]
        for names in [*pairs, *(() if solid or len(axes) > 2 else combinations(axes, 1))]:
            cut = grid[
                tuple(slice(None) if n in names else i for n, i in zip(axes, chosen))
            ].tolist()
            with self._figure(row.dataset, row.title, kind, *names, **options) as ax:
                if len(names) == 1:
                    plotting.plot_sensitivity(axes[names[0]], cut, names[0], metrics=scores, ax=ax)
                else:
                    x, y = (axes[name] for name in names)
                    plotting.plot_sensitivity_2d(x, y, cut, names, metric=scores[0], ax=ax)

    def draw_fits(self, rows: Sequence[Row], kinds: Collection[str]) -> None:
        """Draw the history, the affinity by cluster and the embedding by class of first runs."""
        for (row, kind), detail in self._details(rows, kinds).items():
            long_legend = kind == "embedding" and row.source.data.n_clusters > 14
            size = 3.4 + 0.7 * long_legend, 2.7
            with self._figure(row.dataset, row.title, kind, size=size) as ax:
                if kind == "convergence":
                    plotting.plot_convergence(detail, ax=ax)
                elif kind == "affinity":
                    draw_affinity(detail["image"], detail["sizes"], ax)
                else:
                    truth = row.source.classes[row.source.truth[row.chosen.labels[0] != LEFT_OUT]]
                    draw_points(detail["points"], str(detail["name"]), truth, "True class", ax)

    def _details(
        self, rows: Sequence[Row], kinds: Collection[str]
    ) -> dict[tuple[Row, str], Detail]:
        """Take each detail from the row's fit or the store, or else solve its first run again."""
        found: dict[tuple[Row, str], Detail] = {}
        cells = {}
        for row in rows:
            cell, fit = row.chosen.cells[0], row.chosen.fits[0]
            wanted = [kind for kind in _kinds_of(row, kinds) if kind in DETAILS]
            found |= {(row, kind): fit.details[kind] for kind in wanted if kind in fit.details}
            if missing := tuple(kind for kind in wanted if kind not in fit.details):
                exact = "convergence" in missing and _records_bounds(cell)
                params = cell.params | ({"exact_history": True} if exact else {})
                cells[row] = replace(cell, params=params, seeds=cell.seeds[:1], keep=missing)
        data = {row.source.data.digest: row.source.data for row in rows}
        fits = self.execution.run(cells.values(), data, whole=True)
        for row, cell in cells.items():
            if isinstance(again := fits[cell.key], Fit):
                found |= {(row, kind): again.details[kind] for kind in cell.keep}
            else:
                warnings.warn(f"{row.title} on {row.dataset} has no figure: {again}", stacklevel=2)
        return {key: detail for key, detail in found.items() if detail}

    def _figure(self, *words: str, **options: Any) -> AbstractContextManager[Any]:
        self.folder.mkdir(parents=True, exist_ok=True)
        stem = "_".join(re.sub(r"[^\w.+]+", "-", word).strip("-.").lower()[:40] for word in words)
        stems = (stem + f"-{number}" * (number > 1) for number in count(1))
        self._stems.add(stem := next(name for name in stems if name not in self._stems))
        paths = [self.folder / f"{stem}.{suffix}" for suffix in self.formats]
        return plotting.paper_figure(*paths, **options)


def _kinds_of(row: Row, kinds: Collection[str]) -> list[str]:
    return list(dict.fromkeys([*kinds, *row.entry.figures])) if row.is_whole else []


def _records_bounds(cell: Cell) -> bool:
    """Tell whether the true residuals need a run of their own, as they would slow a timed one."""
    return not cell.method.with_defaults(cell.params).get("exact_history", True)
