"""Compare methods on data sets: plan the cells, run those not yet stored, and report."""

from os import PathLike
from pathlib import Path
from typing import Any

from ..core.validation import check_choice
from .entries import SELECTIONS, as_options, make_entry
from .execution import Execution
from .figures import draw_report
from .outputs import check_outputs, replacing_outputs, write_texts
from .repeats import Repeats
from .report import FILES, Report
from .rows import Planner
from .sources import check_distinct, labelled_all


def benchmark(
    datasets: Any,
    methods: Any,
    *,
    repeats: int = 10,
    subsample: float | None = None,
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
    planner = Planner(
        check_choice(select, "select", SELECTIONS),
        Repeats.checked(repeats, random_state, shuffles, subsample),
    )
    if figures and out is None:
        raise ValueError("Figures need a folder. Pass out too.")
    folder = None if out is None else Path(out).expanduser()
    execution = Execution(folder, n_jobs, scheduler, progress)
    if folder is not None:
        check_outputs(folder, FILES)
    sources = labelled_all(datasets, folder)
    names = [source.name for source in sources]
    for name in (name for entry in entries for name in entry.datasets or ()):
        check_choice(name, "data set", names)

    report = Report([])
    for source in sources:
        for entry in (entry for entry in entries if source.name in (entry.datasets or names)):
            rows = planner.rows(entry, source)
            report.rows += rows
            if order_audit:
                forms = (entry.audited(o, source.data.precomputed) for o in ("stored", "shuffled"))
                report.audit += zip(rows, *(planner.rows(form, source) for form in forms))
        titles = [row.title for row in report.on(source.name)]
        check_distinct(titles, "entries have the title", "Give each its own 'title'")

    execution.run_rows(report.every_row())
    if folder is not None:
        with replacing_outputs(folder) as draft:
            write_texts(draft, report.texts())
            if figures:
                draw_report(report, draft / "figures")
    return report
