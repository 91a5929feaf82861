"""Compare methods on data sets: plan the cells, run those not yet stored, and report."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from ..core.filling import FILLS
from ..core.validation import check_choice
from .conditions import list_conditions
from .entries import SELECTIONS, as_options, figure_kinds, make_entry
from .execution import Execution
from .figures import check_formats, keep_details
from .outputs import check_outputs
from .repeats import Repeats
from .report import Report, files_of
from .rows import Planner
from .sources import check_distinct, labelled_all
from .tables import TableStyle


def benchmark(
    datasets: Any,
    methods: Any,
    *,
    repeats: int = 10,
    subsample: float | None = None,
    missing: float | Sequence[float] | None = None,
    meaning: str = "absent-per-view",
    noise: float | Sequence[float] | None = None,
    noise_kind: str = "gaussian",
    fill: str | None = None,
    random_state: int = 0,
    select: str = "label-free",
    order_audit: bool = False,
    shuffles: int = 3,
    out: str | PathLike[str] | None = None,
    scores: str | Sequence[str] | None = None,
    percent: bool = False,
    decimals: int | None = None,
    deviation: bool = True,
    layout: str = "stacked",
    figures: bool | str | Sequence[str] = False,
    figure_formats: str | Sequence[str] = ("pdf", "png"),
    n_jobs: int = -1,
    scheduler: str | None = None,
    progress: bool = False,
) -> Report:
    """Score methods on data sets, over grids of parameters and repeats.

    Parameters
    ----------
    datasets : list of Dataset, path or name
        Each needs true labels, which also give the number of clusters. In a dict, the keys are
        their names.
    methods : list of method or dict
        A method is what `cluster` takes: a name, an objective, or a function that returns one. In
        a dict such as ``{"method": "lt_msc", "gamma": [0.1, 1, 10]}``, a list is a grid. Besides
        the method's parameters, a dict may hold:

        - ``title``, its name in tables;
        - ``variant``, ``normalize`` and ``fill``, as in `cluster`;
        - ``order``: "stored" gives an original variant the file's order instead of shuffled ones;
        - ``views``: positions from 0, "best" for the best single view by the true labels, or
          "each" for a row per view and one for all;
        - ``datasets``, the names of the only ones to run it on;
        - ``select``, ``repeats`` and further ``figures``, for it alone.
    repeats : int
        Runs of each point, with consecutive seeds. Only what is random is done again.
    subsample : float, optional
        A share such as 0.8. Each repeat then solves a new random part of the samples, the same
        for every method, and `Report.compare` can test a lead.
    missing, noise : list of float, optional
        Missing rates, and levels of noise. Each is an experiment of its own, in which every repeat
        draws a new mask or new noise, the same for every method.
    meaning, noise_kind : str
        What the rates and levels are, as in `draw_mask` and `add_noise`.
    fill : {"mean", "zero"}, optional
        As in `cluster`, for the methods that need complete views.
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
    scores : list of str, optional
        What tables show: any that `evaluate` returns. By default, the table of a data set has the
        papers' six scores, and the others have ACC and NMI.
    percent : bool
        Whether tables show per cent instead of fractions.
    decimals : int, optional
        By default 3 for fractions and 2 for per cent.
    deviation : bool
        Whether tables show the standard deviation beside the mean.
    layout : {"stacked", "wide", "long", "transposed"}
        Of the combined table: methods by data sets in a block for each score; or with the scores
        side by side; or methods by scores in a block for each data set; or data sets by methods.
    figures : bool or list of str
        What to draw into `out`. True draws "comparison", "sensitivity" and "views", which need only
        the scores. The others are "sensitivity-3d", "convergence", "affinity", "embedding", "all".
    figure_formats : list of {"pdf", "png", "svg", "eps"}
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
    fill = None if fill is None else check_choice(fill, "fill", FILLS)
    entries = [make_entry(options, fill) for options in as_options(methods)]
    conditions = list_conditions(missing, meaning, noise, noise_kind)
    planner = Planner(
        check_choice(select, "select", SELECTIONS),
        Repeats.checked(repeats, random_state, shuffles, subsample),
    )
    style, kinds = TableStyle(scores, percent, decimals, deviation, layout), figure_kinds(figures)
    check_formats(figure_formats)
    if out is None and (kinds or any(entry.figures for entry in entries)):
        raise ValueError("Figures need a folder. Pass out too.")
    folder = None if out is None else Path(out).expanduser()
    execution = Execution(folder, n_jobs, scheduler, progress)
    if folder is not None:
        check_outputs(folder, files_of({condition.name for condition in conditions}))
    sources = labelled_all(datasets, folder)
    names = [source.name for source in sources]
    for name in (name for entry in entries for name in entry.datasets or ()):
        check_choice(name, "data set", names)

    report = Report([], [], style, execution)
    sources = [
        each for source in sources for each in source.under(conditions, planner.repeats.seed)
    ]
    for source in sources:
        for entry in (entry for entry in entries if source.set_name in (entry.datasets or names)):
            rows = planner.rows(entry, source)
            report.rows += rows
            if order_audit:
                forms = (entry.audited(o, source.data.precomputed) for o in ("stored", "shuffled"))
                report.audit += zip(rows, *(planner.rows(form, source) for form in forms))
        titles = [row.title for row in report.on(source.name)]
        check_distinct(titles, "entries have the title", "Give each its own 'title'")

    keep_details(report.rows, kinds)
    execution.run_rows(report.every_row())
    if folder is not None:
        report.save(folder, figures=kinds, figure_formats=figure_formats)
    return report
