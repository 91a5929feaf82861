"""Compare methods on data sets: plan the cells, run those not yet stored, and report."""

from collections import Counter
from collections.abc import Iterable
from contextlib import closing
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from ..core.validation import check_choice, check_integer, check_labels, check_views
from ..io.catalogue import open_dataset
from ..io.dataset import Dataset
from .cells import Cell, Data, Fit
from .entries import SELECTIONS, as_list, as_options, make_entry
from .figures import draw_report
from .report import Report
from .rows import Labelled, Row, plan_rows
from .store import save_fit, stored_fit
from .workers import run_locally, run_on_dask

_BAR = "{percentage:3.0f}%|{bar}| {desc} [{elapsed} gone, {remaining} left]"


def benchmark(
    datasets: Any,
    methods: Any,
    *,
    repeats: int = 10,
    random_state: int = 0,
    select: str = "label-free",
    order_audit: bool = False,
    shuffles: int = 3,
    out: str | PathLike[str] | None = None,
    figures: bool = False,
    n_jobs: int = -1,
    scheduler: str | None = None,
    progress: bool = False,
) -> Report:
    """Score methods on data sets, over grids of parameters and repeats.

    Parameters
    ----------
    datasets : list of Dataset, path or name
        Each needs true labels, which also give the number of clusters.
    methods : list of str or dict
        Names, or dicts such as ``{"method": "lt_msc", "gamma": [0.1, 1, 10]}``, where a list is
        a grid. Besides the method's parameters, a dict may hold:

        - ``title``, its name in tables;
        - ``variant`` and ``normalize``, as in `cluster`;
        - ``order``: "stored" gives an original variant the file's order instead of shuffled ones;
        - ``views``: positions from 0, "best" for the best single view by the true labels, or
          "each" for a row per view and one for all;
        - ``datasets``, the names of the only ones to run it on;
        - ``select`` and ``repeats``, for it alone.
    repeats : int
        Runs of each point, with consecutive seeds. Only what is random is done again.
    random_state : int
        The first seed.
    select : {"label-free", "best"}
        Whether a grid's point is chosen by modularity on the views' neighbour graphs, or by the
        highest mean ACC. Tables mark the latter.
    order_audit : bool
        Whether to run each original variant too, on the file's order and on shuffled orders.
    shuffles : int
        On how many shuffled orders an original variant runs.
    out : path, optional
        A folder for the tables, and for each fit as soon as it ends. Fits found there are reused.
    figures : bool
        Whether to draw figures into `out`.
    n_jobs : int
        Processes, with one thread each; -1 for one per core.
    scheduler : str, optional
        The address of a Dask cluster to use instead.
    progress : bool
        Whether to show a progress bar.

    Returns
    -------
    Report
        A fit that fails does not raise: see `Report.failures`.
    """
    entries = [make_entry(options) for options in as_options(methods)]
    settings = (
        check_choice(select, "select", SELECTIONS),
        check_integer(repeats, "repeats"),
        check_integer(random_state, "random_state", 0),
        check_integer(shuffles, "shuffles"),
    )
    if figures and out is None:
        raise ValueError("Figures need a folder. Pass out too.")
    sources = labelled_all(datasets)
    names = [source.name for source in sources]
    for name in (name for entry in entries for name in entry.datasets or ()):
        check_choice(name, "data set", names)

    report = Report([])
    for source in sources:
        for entry in (entry for entry in entries if source.name in (entry.datasets or names)):
            rows = list(plan_rows(entry, source, *settings))
            report.rows += rows
            if order_audit:
                forms = (entry.audited(o, source.data.precomputed) for o in ("stored", "shuffled"))
                report.audit += zip(rows, *(plan_rows(form, source, *settings) for form in forms))
        titles = [row.title for row in report.on(source.name)]
        _check_distinct(titles, "entries have the title", "Give each its own 'title'")

    folder = None if out is None else Path(out).expanduser()
    run_rows(report.every_row(), folder, n_jobs, scheduler, progress)
    if folder is not None:
        report.save(folder)
        if figures:
            draw_report(report, folder / "figures")
    return report


def labelled_all(datasets: Any) -> list[Labelled]:
    """Open and check Datasets, files or names of the catalogue, and set their labels apart."""
    sources = [_labelled(item) for item in as_list(datasets)]
    if not sources:
        raise ValueError("There are no data sets. Pass a list of files, names or Datasets.")
    names = (source.name for source in sources)
    _check_distinct(names, "data sets are named", "Give each its own file name or Dataset.name")
    return sources


def _labelled(item: Any) -> Labelled:
    if not isinstance(item, Dataset | str | PathLike):
        raise ValueError(
            f"A {type(item).__name__} is not a data set. Pass files, names, or "
            "Dataset(views, labels, name)."
        )
    dataset = item if isinstance(item, Dataset) else open_dataset(item)
    if dataset.labels is None:
        raise ValueError(
            f"{dataset.name} has no true labels, so it cannot be scored. Add them, or cluster it "
            "with `mvsc run`."
        )
    views = check_views(dataset.views)
    truth = check_labels(dataset.labels, f"The labels of {dataset.name}", views[0].shape[0])
    classes, truth = np.unique(truth, return_inverse=True)
    data = Data(views, dataset.precomputed, len(classes))
    return Labelled(dataset.name, data, truth)


def _check_distinct(names: Iterable[str], what: str, remedy: str) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise ValueError(f"{count} {what} {name!r}. {remedy}.")


def run_rows(
    rows: list[Row], out: Path | None, n_jobs: int, scheduler: str | None, progress: bool
) -> None:
    """Give every point its fits, from the folder `out` or by running them, or its error."""
    if n_jobs != -1:
        check_integer(n_jobs, "n_jobs")
    store = None if out is None else out / "fits"
    data = {row.source.data.digest: row.source.data for row in rows}
    points = [point for row in rows for point in row.points]
    wanted = sorted((cell for point in points for cell in point.cells), key=lambda c: c.repeats)
    cells = {cell.key: cell for cell in wanted}  # of equal cells, the one with most repeats
    outcomes: dict[str, Fit | str] = {}
    if store is not None:
        store.mkdir(parents=True, exist_ok=True)
        outcomes |= {key: fit for key, cell in cells.items() if (fit := stored_fit(store, cell))}

    def cost(cell: Cell) -> int:
        return data[cell.digest].n_samples ** 2 * len(cell.views)

    # The largest go first, so that workers end together; a problem's cells stay adjacent.
    missing = [cell for key, cell in cells.items() if key not in outcomes]
    missing.sort(key=lambda cell: (-cost(cell), cell.problem_key))
    if missing:
        arriving = (
            run_on_dask(missing, data, scheduler)
            if scheduler
            else run_locally(missing, data, n_jobs)
        )
        total = sum(map(cost, missing))
        bar = tqdm(total=total, bar_format=_BAR, smoothing=0, miniters=1, disable=not progress)
        with bar, closing(arriving):
            bar.set_description_str(f"{len(outcomes)}/{len(cells)} fits")
            for key, outcome in arriving:
                if store is not None and isinstance(outcome, Fit):
                    save_fit(store, cells[key], outcome)
                outcomes[key] = outcome
                bar.set_description_str(f"{len(outcomes)}/{len(cells)} fits", refresh=False)
                bar.update(cost(cells[key]))

    for point in points:
        own = [outcomes[cell.key] for cell in point.cells]
        point.fits = [outcome for outcome in own if isinstance(outcome, Fit)]
        point.error = next((outcome for outcome in own if isinstance(outcome, str)), None)
