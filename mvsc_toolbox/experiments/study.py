"""The rows that a paper's protocol asks for on one data set."""

from collections.abc import Collection
from dataclasses import replace

from .entries import Entry, make_entry
from .papers import Options, Paper, extent
from .rows import BY_TRUE_LABELS, Labelled, Row, plan_rows

ORDERS = ("stored", "shuffled")

# A random solver is solved again for every repeat, so it gets fewer unless the grid is full.
_RANDOM_REPEATS = {"small": 5, "medium": 3, "point": 1}


class Study:
    """Plan the comparison; once it has run, `follow_up` plans what needs the chosen parameters.

    Attributes
    ----------
    comparison : dict
        For each order, the baselines' rows and then that of the paper's method. Baselines that
        order cannot affect are solved once, and appear in both.
    own : dict
        For each order, the row of the paper's method.
    corrected : Row or None
        The paper's method as `cluster` runs it by default.
    ablation : dict
        For each order, the reduced models' rows and then the whole model's.
    sweeps, views : list of Row
        For the figures of sensitivity and of single views.
    """

    def __init__(
        self, paper: Paper, source: Labelled, methods: Collection[str], grid: str, repeats: int
    ) -> None:
        self.paper, self.source, self.repeats = paper, source, repeats
        self.extent = extent(grid, source.data.n_samples)
        self.comparison: dict[str, list[Row]] = {order: [] for order in ORDERS}
        self.own: dict[str, Row] = {}
        self.corrected: Row | None = None
        self.ablation: dict[str, list[Row]] = {}
        self.sweeps: list[Row] = []
        self.views: list[Row] = []
        for entry in map(make_entry, paper.baselines):
            if entry.method.name in methods:
                order_free = [] if entry.method.order_sensitive else self._rows(entry)
                for order in ORDERS:
                    self.comparison[order] += order_free or self._original(entry, order)
        if paper.method in methods:
            entry = self._entry(paper.search(source.name.lower(), self.extent))
            for order in ORDERS:
                (self.own[order],) = self._original(entry, order)
                self.comparison[order].append(self.own[order])
            (self.corrected,) = self._rows(self._entry({"title": f"{entry.title} (corrected)"}))

    def follow_up(self) -> None:
        """Plan the ablation, the sweep and the single views, at the chosen parameters."""
        for order, row in self.own.items():
            if row.chosen.error or (order == "stored" and self.extent == "point"):
                continue
            select = "best" if row.chosen_by == BY_TRUE_LABELS else None
            chosen = row.chosen.params | {"select": select}
            reduced = [
                self._original(self._entry(chosen | off | {"title": title}), order)
                for title, off in self.paper.ablations.items()
            ]
            if order == "shuffled":
                reduced += [self._rows(make_entry(options)) for options in self.paper.rivals]
            if reduced:
                self.ablation[order] = [*(item for rows in reduced for item in rows), row]
            if order == "shuffled" and self.extent != "point":
                self.views = self._original(self._entry(chosen | {"views": "each"}), order)
            swept = self.paper.sweep.keys() <= row.entry.axes.keys()
            if order == "shuffled" and self.extent in ("small", "full") and not swept:
                title = {"title": f"{row.title} sweep"}
                self.sweeps = self._original(self._entry(chosen | self.paper.sweep | title), order)

    def rows(self) -> list[Row]:
        """Return every row planned so far, once."""
        groups = [*self.comparison.values(), *self.ablation.values(), self.sweeps, self.views]
        rows = [row for group in groups for row in group]
        return list(dict.fromkeys(rows + ([self.corrected] if self.corrected else [])))

    def _entry(self, options: Options) -> Entry:
        return make_entry({"method": self.paper.method, **options})

    def _original(self, entry: Entry, order: str) -> list[Row]:
        return self._rows(entry.audited(order, self.source.data.precomputed))

    def _rows(self, entry: Entry) -> list[Row]:
        if entry.method.is_random and self.extent != "full":
            entry = replace(entry, repeats=min(self.repeats, _RANDOM_REPEATS[self.extent]))
        return list(plan_rows(entry, self.source, "best", self.repeats, seed=0, shuffles=1))
