"""``mvsc benchmark``: compare methods on data sets, from flags or a TOML file."""

import argparse
import sys
from pathlib import Path
from typing import Any

from .settings import parse_setting

_OUT = "mvsc-results"
FIGURES_HELP = (
    "by default comparison, sensitivity and views; the others are sensitivity-3d, convergence, "
    "affinity, embedding and all"
)


def add_parser(subparsers: Any) -> None:
    """Add the command to ``mvsc``."""
    parser = subparsers.add_parser(
        "benchmark",
        help="compare methods on data sets, and write tables and figures",
        description="Run methods x data sets x parameter grids x repeats. Every finished fit is "
        "stored, so the same command resumes an interrupted run. Flags override a TOML plan.",
        epilog="example: mvsc benchmark msrc mine.mat --methods lt_msc gmc "
        "--grid lt_msc.gamma=0.1,1,10",
    )
    add = parser.add_argument
    add("datasets", nargs="+", metavar="DATA", help="data files or names, or a .toml plan")
    add("--methods", "--method", nargs="+", action="extend", metavar="NAME", help="what to compare")
    add(
        "--grid",
        "--set",
        action="append",
        default=[],
        metavar="METHOD.NAME=V1,V2",
        help="a parameter's value or grid, or an option such as spc.views=best; may be repeated",
    )
    add("--repeats", type=int, help="seeds for each point of a grid (default: 10)")
    add("--subsample", type=float, metavar="SHARE", help="repeat on random parts, such as 0.8")
    add("--seed", type=int, dest="random_state", metavar="SEED", help="the first seed (default: 0)")
    add(
        "--select",
        choices=["label-free", "best"],
        help="how a grid's point is chosen; best uses the true labels, and is marked "
        "(default: label-free)",
    )
    add(
        "--order-audit",
        action="store_true",
        default=None,
        help="also run each method's original variant on the file's order and on shuffled orders",
    )
    add("--shuffles", type=int, help="shuffled orders for an original variant (default: 3)")
    add("--out", help=f"folder for the fits, tables and figures (default: {_OUT})")
    add_worker_flags(parser)
    add = parser.add_argument_group("absent samples and noise").add_argument
    add("--missing", nargs="+", metavar="RATE", help="missing rates, such as 0.1 0.3 0.5")
    add(
        "--meaning",
        help="what a rate is: absent-per-view (default), complete, paired, incomplete, single-view "
        "or absent-per-sample",
    )
    add("--fill", choices=("mean", "zero"), help="for the methods that need complete views")
    add("--noise", nargs="+", metavar="LEVEL", help="levels of noise, such as 0 0.5 1")
    add("--noise-kind", metavar="KIND", help="gaussian (default), salt-and-pepper or outliers")
    add = parser.add_argument_group("tables and figures").add_argument
    add("--scores", nargs="+", metavar="NAME", help="of acc nmi ari f precision recall purity ri")
    add("--percent", action="store_true", default=None, help="per cent instead of fractions")
    add("--decimals", type=int, metavar="N", help="default: 3, or 2 with --percent")
    add("--no-deviation", action="store_false", dest="deviation", default=None, help="means alone")
    add("--layout", help="of the combined table: stacked (default), wide, long or transposed")
    add("--figures", nargs="*", metavar="KIND", help=f"draw figures; {FIGURES_HELP}")
    add("--figure-formats", nargs="+", metavar="FORMAT", help="default: pdf png; also svg, eps")
    parser.set_defaults(run=run)


def add_worker_flags(parser: argparse.ArgumentParser) -> None:
    """Add the flags that say where the fits run."""
    add = parser.add_argument
    add("--jobs", type=int, dest="n_jobs", metavar="N", help="processes (default: all cores)")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    add("--quiet", action="store_true", help="show no progress bar")


def split_commas(items: list[str] | None) -> list[str] | None:
    """Read "a,b c" as three names."""
    return items and [name for item in items for name in item.split(",") if name]


def shows_progress(args: argparse.Namespace) -> bool:
    """Tell whether to draw a progress bar, which would only clutter a pipe or a log."""
    return not args.quiet and sys.stderr.isatty()


def run(args: argparse.Namespace) -> int:
    """Run the comparison and print its tables. The status is 1 if any fit failed."""
    from ..experiments.plan_file import SETTINGS, read_plan
    from ..experiments.runner import benchmark

    flags = {key: value for key, value in vars(args).items() if key in SETTINGS}
    plan: dict[str, Any] = {"out": _OUT}
    if args.datasets[0].lower().endswith(".toml"):
        plan |= read_plan(args.datasets[0])
        flags["datasets"] = args.datasets[1:] or None
    for key in ("methods", "scores", "figures", "figure_formats"):
        flags[key] = split_commas(flags[key])
    for key in ("missing", "noise"):
        flags[key] = flags[key] and [_level(key, text) for text in split_commas(flags[key]) or ()]
    if args.figures == []:
        flags["figures"] = True
    plan |= {key: value for key, value in flags.items() if value is not None}
    for key, remedy in (("datasets", "after the plan"), ("methods", "with --methods")):
        if key not in plan:
            raise ValueError(f"There are no {key}. Name them {remedy}, or list them in the plan.")
    plan["methods"] = _with_grids(plan["methods"], args.grid)
    report = benchmark(**plan, progress=shows_progress(args))
    return show(report, report.failures, Path(plan["out"]))


def show(tables: object, failures: list[str], folder: Path) -> int:
    """Print the tables, then what failed and where the files are; return the exit status."""
    from ..experiments.outputs import EARLIER

    print(tables)
    for failure in failures:
        print(f"failed: {failure}", file=sys.stderr)
    earlier = f"; earlier results are in {folder / EARLIER}" * (folder / EARLIER).is_dir()
    print(f"Wrote {folder}{earlier}", file=sys.stderr)
    return int(bool(failures))


def _level(flag: str, text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise ValueError(f"--{flag} takes numbers such as 0.1 0.3, not {text!r}.") from None


def _with_grids(methods: list[Any], grids: list[str]) -> list[dict[str, Any]]:
    """Apply each METHOD.NAME=V1,V2 to the entries of that method."""
    from ..experiments.entries import as_options

    entries = as_options(methods)
    for grid in grids:
        target, _, values = grid.partition("=")
        method, _, name = target.strip().rpartition(".")
        matching = [entry for entry in entries if entry["method"] == method or not method]
        if not (name and values.strip()) or not matching or (not method and len(entries) > 1):
            raise ValueError(
                f"--grid {grid} is not valid. Write METHOD.NAME=V1,V2 where METHOD is one of "
                f"those compared: {', '.join(str(entry['method']) for entry in entries)}."
            )
        name, value = parse_setting(f"{name}={values}")
        for entry in matching:
            entry[name] = [value] if isinstance(value, list) else value  # [1, 2] is one point
    return entries
