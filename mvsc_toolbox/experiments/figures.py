"""The figures of a report, as files."""

import re
from collections.abc import Sequence
from contextlib import AbstractContextManager
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from .. import plotting
from .report import Report, marked_title
from .rows import Row


def draw_report(report: Report, folder: Path) -> None:
    """Draw every figure that the rows allow. Each chosen point is solved once more."""
    for dataset in report.datasets:
        rows = [row for row in report.on(dataset) if not row.chosen.error]
        # An entry's last row is the one with all its views.
        whole = list({row.entry: row for row in rows}.values())
        if len(whole) > 1:
            draw_bars(whole, folder, "comparison")
        for row in whole:
            draw_fit(row, folder)
            draw_sensitivity(row, folder)
            if row.entry.views == "each":
                draw_views(
                    [other for other in report.on(dataset) if other.entry is row.entry], folder
                )


def draw_bars(rows: Sequence[Row], folder: Path, name: str) -> None:
    """Draw rows of one data set side by side."""
    with _figure(folder, rows[0].dataset, name, size=(3.4, 2.6 + len(rows) / 14)) as ax:
        plotting.plot_ablation({marked_title(row): row.chosen.scores for row in rows}, ax=ax)


def draw_views(rows: Sequence[Row], folder: Path) -> None:
    """Draw the rows of an entry with views="each"."""
    *single, combined = (row.chosen.scores for row in rows)
    with _figure(folder, rows[-1].dataset, rows[-1].title, "views") as ax:
        plotting.plot_views(single, combined, ax=ax)


def draw_fit(row: Row, folder: Path, **params: Any) -> None:
    """Solve again, and draw the history, the affinity by cluster and the embedding by class."""
    result = row.chosen.result(**params)
    if result.history:
        with _figure(folder, row.dataset, row.title, "convergence") as ax:
            plotting.plot_convergence(result, ax=ax)
    if result.affinity is not None:
        with _figure(folder, row.dataset, row.title, "affinity") as ax:
            plotting.plot_affinity(result, ax=ax)
    if result.embedding is not None:
        with _figure(folder, row.dataset, row.title, "embedding", size=(3, 2.9)) as ax:
            plotting.plot_embedding(result, row.source.truth, ax=ax)


def draw_sensitivity(row: Row, folder: Path) -> None:
    """Draw each parameter of the grid, and each pair, with the others at their chosen values."""
    axes = row.entry.axes
    points = [point for point in row.points if point.views == row.chosen.views]
    scores = np.array([point.scores for point in points]).reshape([*map(len, axes.values())])
    chosen = np.unravel_index(points.index(row.chosen), scores.shape)
    for names in [*combinations(axes, 1), *combinations(axes, 2)]:
        cut = scores[tuple(slice(None) if n in names else i for n, i in zip(axes, chosen))].tolist()
        with _figure(folder, row.dataset, row.title, "sensitivity", *names) as ax:
            if len(names) == 1:
                plotting.plot_sensitivity(axes[names[0]], cut, names[0], ax=ax)
            else:
                plotting.plot_sensitivity_2d(axes[names[0]], axes[names[1]], cut, names, ax=ax)


def _figure(folder: Path, *words: str, **options: Any) -> AbstractContextManager[Any]:
    folder.mkdir(parents=True, exist_ok=True)
    stem = "_".join(re.sub(r"[^\w.+]+", "-", word).strip("-").lower() for word in words)
    return plotting.paper_figure(folder / f"{stem}.pdf", folder / f"{stem}.png", **options)
