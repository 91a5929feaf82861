"""``mvsc reproduce``: run a paper's whole comparison."""

import argparse
from typing import Any

from .benchmark import FIGURES_HELP, add_worker_flags, show, shows_progress, split_commas
from .settings import parse_setting


def add_parser(subparsers: Any) -> None:
    """Add the command to ``mvsc``."""
    parser = subparsers.add_parser(
        "reproduce",
        help="run the comparison of the LT-MSC or the TMSCDSE paper",
        description="Run a paper's data sets, baselines, ablation and figures, on the files' order "
        "and shuffled, and set the scores beside the published ones. Every finished fit is "
        "stored, so the same command resumes an interrupted run.",
    )
    add = parser.add_argument
    add("paper", choices=["lt-msc", "tmscdse"])
    add("--quick", action="store_true", help="only the smallest data set, with 3 repeats")
    add("--datasets", nargs="+", metavar="DATA", help="only these: names or files")
    add("--methods", nargs="+", metavar="NAME", help="only these methods")
    add(
        "--grid",
        choices=["point", "coarse", "full"],
        default="coarse",
        help="full is the paper's grid; coarse has fewer points, and also searches TMSCDSE's "
        "penalty schedule (default: coarse)",
    )
    add(
        "--set",
        action="append",
        default=[],
        metavar="NAME=V1,V2",
        help="values to try for a parameter of the paper's method, such as rho=1e-5,1e-4",
    )
    add("--repeats", type=int, help="seeds for each fit (default: the paper's 30 or 20)")
    add("--figures", nargs="+", metavar="KIND", help=f"what to draw; {FIGURES_HELP}")
    add("--no-figures", action="store_const", const=[], dest="figures", help="draw nothing")
    add("--out", default="mvsc-results", help="folder for the results (default: %(default)s)")
    add_worker_flags(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    """Run the reproduction and print its tables. The status is 1 if any fit failed."""
    from ..experiments.reproduction import reproduce

    outcome = reproduce(
        args.paper,
        out=args.out,
        quick=args.quick,
        datasets=args.datasets,
        methods=split_commas(args.methods),
        grid=args.grid,
        search=dict(map(parse_setting, args.set)),
        repeats=args.repeats,
        figures=True if args.figures is None else split_commas(args.figures) or False,
        n_jobs=-1 if args.n_jobs is None else args.n_jobs,
        scheduler=args.scheduler,
        progress=shows_progress(args),
    )
    return show(outcome, outcome.failures, outcome.folder)
