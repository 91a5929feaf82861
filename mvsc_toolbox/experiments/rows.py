"""An entry on one data set: the points of its grid, their scores, and the one that is chosen."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.registry import Method, get_method, list_methods
from ..core.result import Result
from ..metrics import evaluate
from ..ops.graph.modularity import modularity
from ..plotting.names import SCORE_NAMES, symbol
from .cells import LEFT_OUT, Cell, Fit, method_code
from .entries import Entry, view_names
from .fingerprint import Fingerprint
from .origins import toolbox_build
from .repeats import Repeats
from .sources import Labelled

SCORES = tuple(SCORE_NAMES)
BY_TRUE_LABELS = "true labels"


@dataclass(eq=False)
class Point:
    """One setting of the parameters, with its runs: every seed on every draw of the data.

    Attributes
    ----------
    params : dict
        The parameters that were given.
    views : tuple of int
        The views that were used, from 0.
    error : str or None
        Why it failed, if it did.
    """

    params: dict[str, Any]
    views: tuple[int, ...]
    source: Labelled = field(repr=False)
    cells: list[Cell] = field(repr=False)
    fits: list[Fit] = field(repr=False, default_factory=list)
    error: str | None = None

    @property
    def labels(self) -> Array:
        """One row for each run, in the data set's order; -1 for a sample that it left out."""
        return np.vstack([fit.labels[: len(self.cells[0].seeds)] for fit in self.fits])

    @property
    def n_runs(self) -> int:
        """The number of runs."""
        return sum(len(cell.seeds) for cell in self.cells)

    @property
    def seconds(self) -> float:
        """The mean processor time of a run."""
        return float(np.mean([fit.seconds[: len(self.cells[0].seeds)] for fit in self.fits]))

    @cached_property
    def scores(self) -> dict[str, Array]:
        """The scores of each run, as `evaluate` names them; NaN if the point failed."""
        if self.error:
            return {name: np.array([np.nan]) for name in SCORES}
        truth = self.source.truth
        runs = [evaluate(truth[run != LEFT_OUT], run[run != LEFT_OUT]) for run in self.labels]
        return {name: np.array([run[name] for run in runs]) for name in SCORES}

    def mean(self, score: str) -> float:
        """Return a score's mean over the runs."""
        return float(self.scores[score].mean())

    def std(self, score: str) -> float:
        """Return a score's sample standard deviation, as MATLAB's std does."""
        runs = self.scores[score]
        return float(runs.std(ddof=int(len(runs) > 1)))

    def modularity(self) -> float:
        """Return the mean of the label-free criterion over the runs."""
        graphs = [self.source.graph(cell.draw) for cell in self.cells for _ in cell.seeds]
        return float(np.mean(list(map(modularity, graphs, self.labels))))

    def result(self, **params: Any) -> Result:
        """Solve the first run again, with any further parameters, and keep its matrices."""
        return replace(self.cells[0], params=self.params | params).result(self.source.data)


@dataclass(eq=False)
class Row:
    """A row of a table.

    Attributes
    ----------
    title : str
    points : list of Point
        The grid, its last parameter changing fastest.
    select : {"label-free", "best"}
    repeats : Repeats
    """

    title: str
    entry: Entry = field(repr=False)
    source: Labelled = field(repr=False)
    points: list[Point] = field(repr=False)
    select: str
    repeats: Repeats = field(repr=False)

    @property
    def dataset(self) -> str:
        """The data set's name."""
        return self.source.name

    @property
    def chosen_by(self) -> str:
        """How the parameters were chosen: "defaults", "given", "label-free" or "true labels"."""
        if self.entry.select == "best" or self.entry.views == "best":
            return BY_TRUE_LABELS
        if len(self.points) > 1:
            return BY_TRUE_LABELS if self.select == "best" else "label-free"
        return "given" if self.entry.grid else "defaults"

    @cached_property
    def chosen(self) -> Point:
        """The point that tables show; a failed one only if all failed."""
        working = [point for point in self.points if not point.error] or self.points[:1]
        if len(working) == 1:
            return working[0]
        if self.chosen_by == BY_TRUE_LABELS:
            return max(working, key=lambda point: point.mean("acc"))
        return max(working, key=Point.modularity)

    @cached_property
    def shares(self) -> tuple[float, float]:
        """The share of the samples absent per view and the share complete, over the runs."""
        absent, complete = np.mean([self.source.shares(c.draw) for c in self.points[0].cells], 0)
        return float(absent), float(complete)

    @property
    def marked_title(self) -> str:
        """The title, with a dagger if true labels chose the row's parameters."""
        return self.title + "†" * (self.chosen_by == BY_TRUE_LABELS)

    @property
    def is_whole(self) -> bool:
        """Whether this is an entry's own row, and not that of one view under views="each"."""
        return self.title == self.entry.title

    @property
    def order(self) -> str:
        """The order of the samples: "stored", "shuffled", or "any" where it has no effect."""
        return self.entry.order if self.entry.variant == "original" else "any"

    @property
    def values(self) -> str:
        """The chosen parameters under their symbols; nothing if the row failed."""
        return "" if self.chosen.error else self.setting(self.chosen, symbol)

    def setting(self, point: Point, spell: Callable[[str], str] = str) -> str:
        """Describe a point's parameters, and its view if that was chosen."""
        parts = [view_names(point.views)] if self.entry.views == "best" else []
        for name, value in point.params.items():
            place = [item is value for item in self.entry.grid[name]].index(True)
            label = self.entry.labels(name)[place]
            parts.append(f"{spell(name)}={label:{'.6g' if isinstance(label, float) else ''}}")
        if self.entry.normalize:
            parts.append(f"normalize={self.entry.normalize}")
        return ", ".join(parts)


class Planner:
    """Turn entries into rows whose cells are ready to run. It fingerprints each method once."""

    def __init__(self, select: str, repeats: Repeats) -> None:
        self.select, self.repeats = select, repeats
        self._build = toolbox_build()
        self._codes: dict[int, tuple[Method, Fingerprint]] = {}

    def rows(self, entry: Entry, source: Labelled) -> list[Row]:
        """Return an entry's row on a data set, after one for each view if it asks for that."""
        data, method = source.data, entry.method
        every = tuple(range(len(data.views)))
        used = entry.views if isinstance(entry.views, tuple) else every
        if max(used) >= len(every):
            raise ValueError(
                f"{entry.title} asks for views={list(used)}, but {source.name} has {len(every)} "
                "views. Count them from 0."
            )
        self.repeats.check_size(source.name, data.n_samples, data.n_clusters)
        _check_takes_absent(entry, source)
        if id(method) not in self._codes:
            self._codes[id(method)] = method, method_code(method, self._build)
        code, draws = self._codes[id(method)][1], self.repeats.draws(entry, source.condition)

        def point(params: dict[str, Any], views: tuple[int, ...]) -> Point:
            shared = data.digest, method, code, views, entry.variant, entry.normalize
            cells = [Cell(*shared, draw, params, seeds, fill=entry.fill) for draw, seeds in draws]
            return Point(params, views, source, cells)

        def row(title: str, subsets: list[tuple[int, ...]]) -> Row:
            points = [point(params, views) for views in subsets for params in entry.points()]
            return Row(title, entry, source, points, entry.select or self.select, self.repeats)

        singles = every if entry.views == "each" else ()
        rows = [row(f"{entry.title}, {view_names((v,))}", [(v,)]) for v in singles]
        return [*rows, row(entry.title, [(v,) for v in every] if entry.views == "best" else [used])]


def _check_takes_absent(entry: Entry, source: Labelled) -> None:
    condition = source.condition
    if entry.needs_fill and (not source.mask.all() or (condition and condition.name == "missing")):
        able = [name for name in list_methods() if get_method(name).incomplete]
        raise ValueError(
            f"{entry.title} needs complete views, and "
            f"{source.set_title} will lack samples. To run it as a baseline, pass fill='mean' "
            f"(--fill mean). The methods for incomplete views: {', '.join(able)}."
        )
