"""The rows that a paper's protocol asks for on one data set."""

from collections.abc import Collection
from typing import Any

from .entries import Entry, make_entry
from .papers import Options, Paper, extent
from .rows import BY_TRUE_LABELS, Planner, Row
from .sources import Labelled

ORDERS = ("stored", "shuffled")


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
        self,
        paper: Paper,
        source: Labelled,
        methods: Collection[str],
        grid: str,
        search: Options,
        planner: Planner,
    ) -> None:
        self.paper, self.source, self.planner = paper, source, planner
        self.extent = extent(grid, source.data.n_samples)
        self.search = search
        self.comparison: dict[str, list[Row]] = {order: [] for order in ORDERS}
        self.own: dict[str, Row] = {}
        self.corrected: Row | None = None
        self.ablation: dict[str, list[Row]] = {}
        self.sweeps: list[Row] = []
        self.views: list[Row] = []
        listed = {options["method"]: options for options in paper.baselines}
        for name in (name for name in dict.fromkeys(methods) if name != paper.method):
            entry = make_entry(listed.get(name, {"method": name}))
            order_free = self._rows(entry) if entry.method.order_sensitive is False else []
            for order in ORDERS:
                self.comparison[order] += order_free or self._original(entry, order)
        if paper.method in methods:
            entry = self._entry(paper.search(source.name.lower(), self.extent) | search)
            for order in ORDERS:
                (self.own[order],) = self._original(entry, order)
                self.comparison[order].append(self.own[order])
            (self.corrected,) = self._rows(self._entry({"title": f"{entry.title} (corrected)"}))

    def follow_up(self) -> None:
        """Plan the ablation, the sweep and the single views, at the chosen parameters."""
        if not self.own or any(row.chosen.error for row in self.own.values()):
            return
        brief = self.extent in ("large", "point")
        for order in ["shuffled"] if brief else ORDERS:
            reduced = [
                row
                for title, off in self.paper.ablations.items()
                for row in self._original(self._changed(order, title=title, **off), order)
            ]
            if order == "shuffled":
                reduced += [
                    row for item in self.paper.rivals for row in self._rows(make_entry(item))
                ]
            if reduced:
                self.ablation[order] = [*reduced, self.own[order]]
        if not brief:
            self.views = self._original(self._changed("shuffled", views="each"), "shuffled")
        whole, sweep = self.own["shuffled"], self.paper.sweep
        if self.extent in ("small", "full") and not sweep.keys() <= whole.entry.axes.keys():
            entry = self._changed("shuffled", title=f"{whole.title} sweep", **sweep)
            corrected = self._entry({"title": f"{entry.title} (corrected)", **sweep})
            self.sweeps = self._original(entry, "shuffled") + self._rows(corrected)

    def rows(self) -> list[Row]:
        """Return every row planned so far, once."""
        groups = [*self.comparison.values(), *self.ablation.values(), self.sweeps, self.views]
        rows = [row for group in groups for row in group]
        return list(dict.fromkeys(rows + ([self.corrected] if self.corrected else [])))

    def _entry(self, options: Options) -> Entry:
        return make_entry({"method": self.paper.method, **options})

    def _changed(self, order: str, **changes: Any) -> Entry:
        """Return the paper's method at its chosen parameters, still marked if they were tuned."""
        row = self.own[order]
        select = "best" if row.chosen_by == BY_TRUE_LABELS else None
        return self._entry({**row.chosen.params, "select": select, **changes})

    def _original(self, entry: Entry, order: str) -> list[Row]:
        return self._rows(entry.audited(order, self.source.data.precomputed))

    def _rows(self, entry: Entry) -> list[Row]:
        return self.planner.rows(entry, self.source)
