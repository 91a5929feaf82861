"""``mvsc demo``: cluster bundled real data with three methods."""

import argparse
from typing import Any

from .run import format_scores, timed_cluster

METHODS = ("lt_msc", "tmscdse", "auto")


def add_parser(subparsers: Any) -> None:
    """Add the subcommand."""
    text = "cluster three views of handwritten digits; needs no files"
    parser = subparsers.add_parser("demo", help=text, description=text)
    parser.add_argument("--samples", type=int, default=500, help="how many digits (default: 500)")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    """Print each method's scores and time."""
    from ..io.digits import load_digit_views
    from ..metrics import evaluate

    data = load_digit_views(args.samples)
    print(data.describe(), end="\n\n", flush=True)
    for method in METHODS:
        result, seconds = timed_cluster(data, data.n_classes, method)
        scores = format_scores(evaluate(data.labels, result.labels))
        print(f"{method:8} {scores}  {seconds:5.1f} s", flush=True)
    print("\nNext: mvsc run YOUR_FILE.mat --method lt_msc")
    return 0
