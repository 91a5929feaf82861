"""Give cells their fits: from the store where it has them, and else by running them."""

import warnings
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from tqdm import tqdm

from ..core.validation import check_integer
from .cells import Cell, Data, Fit
from .rows import Row
from .store import save_fit, stored_fit
from .workers import run_locally, run_on_dask

_BAR = "{percentage:3.0f}%|{bar}| {desc} [{elapsed} gone, {remaining} left]"


@dataclass(frozen=True)
class Execution:
    """Where fits are kept and run. The arguments are those of `benchmark`."""

    out: Path | None = None
    n_jobs: int = -1
    scheduler: str | None = None
    progress: bool = False

    def __post_init__(self) -> None:
        if self.n_jobs != -1:
            check_integer(self.n_jobs, "n_jobs")

    def run_rows(self, rows: list[Row]) -> None:
        """Give every point its fits, or its error."""
        data = {row.source.data.digest: row.source.data for row in rows}
        points = [point for row in rows for point in row.points]
        outcomes = self.run((cell for point in points for cell in point.cells), data)
        for point in points:
            own = [outcomes[cell.key] for cell in point.cells]
            point.fits = [outcome for outcome in own if isinstance(outcome, Fit)]
            point.error = next((outcome for outcome in own if isinstance(outcome, str)), None)

    def run(
        self, wanted: Iterable[Cell], data: Mapping[str, Data], whole: bool = False
    ) -> dict[str, Fit | str]:
        """Return each cell's fit, or what went wrong, under its key.

        A stored fit that lacks a detail will do, unless the `whole` of it is needed.
        """
        cells: dict[str, Cell] = {}
        for cell in sorted(wanted, key=lambda cell: len(cell.seeds)):  # the longest serves all
            keep = {*cell.keep, *cells.get(cell.key, cell).keep}
            cells[cell.key] = cell if keep == {*cell.keep} else replace(cell, keep=tuple(keep))
        store = self.out / "fits" if self.out and cells else None
        outcomes: dict[str, Fit | str] = {}
        if store is not None:
            store.mkdir(parents=True, exist_ok=True)
            for key, cell in cells.items():
                if (fit := stored_fit(store, cell)) and not (
                    whole and {*cell.keep} - {*fit.details}
                ):
                    outcomes[key] = fit

        def cost(cell: Cell) -> int:
            return data[cell.digest].n_samples ** 2 * len(cell.views)

        # The largest go first, so that workers end together; a problem's cells stay adjacent.
        missing = [cell for key, cell in cells.items() if key not in outcomes]
        missing.sort(key=lambda cell: (-cost(cell), cell.problem_key))
        if not missing:
            return outcomes
        if self.scheduler:
            arriving = run_on_dask(missing, data, self.scheduler)
        else:
            arriving = run_locally(missing, data, self.n_jobs)
        total, hidden, doubts = sum(map(cost, missing)), not self.progress, {}
        bar = tqdm(total=total, bar_format=_BAR, smoothing=0, miniters=1, disable=hidden)
        with bar, closing(arriving):
            bar.set_description_str(f"{len(outcomes)}/{len(cells)} fits")
            for key, outcome in arriving:
                if store is not None and isinstance(outcome, Fit):
                    if outcome.doubt:
                        doubts[cells[key].method.title] = outcome.doubt
                    else:
                        save_fit(store, cells[key], outcome)
                outcomes[key] = outcome
                bar.set_description_str(f"{len(outcomes)}/{len(cells)} fits", refresh=False)
                bar.update(cost(cells[key]))
        for title, doubt in doubts.items():
            message = f"{title} will be solved again next time, as it might change unseen: {doubt}."
            warnings.warn(message, stacklevel=4)
        return outcomes
