"""The part of ``mvsc run`` that says how far its result can be trusted."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .data_flags import check_output

if TYPE_CHECKING:
    from ..core.result import Result

FIGURES = ("stability", "confidence", "view_support", "cluster_support")
_FORMATS = (".pdf", ".png", ".svg")


def add_trust_flags(parser: argparse.ArgumentParser) -> None:
    """Add --trust and --trust-figure."""
    parser.add_argument(
        "--trust",
        action="store_true",
        help="refit 20 times, for each cluster's stability, each sample's confidence and each "
        "view's support",
    )
    parser.add_argument(
        "--trust-figure", type=Path, metavar="FILE", help="the same, drawn as .pdf, .png or .svg"
    )


def check_trust_flags(args: argparse.Namespace) -> None:
    """Refuse now a figure that could not be written after the refits."""
    if args.trust_figure:
        from ..io.atomic import check_replaceable
        from ..plotting.style import is_saved_figure

        if args.trust_figure.suffix.lower() not in _FORMATS:
            raise ValueError(f"End {args.trust_figure} in one of {', '.join(_FORMATS)}.")
        check_output(args.trust_figure, args)
        check_replaceable(args.trust_figure, is_saved_figure, "a figure")


def add_trust(
    result: "Result", views: Any, options: dict[str, Any], args: argparse.Namespace
) -> list[str]:
    """Add to the result's variables what the flags ask for, and return the lines to print."""
    from ..core.result import NO_CLUSTERS
    from ..trust.assessment import REPEATS, assess_result, has_clusters

    if not (args.trust or args.trust_figure):
        if has_clusters(result, views, options):
            return []
        result.variables["has_clusters"] = False
        return [NO_CLUSTERS]

    from tqdm import tqdm

    rounds = tqdm(range(REPEATS), desc="refits", leave=False, disable=None)
    trust = assess_result(result, views, result.method, options, rounds)
    result.variables |= {name: getattr(trust, name) for name in ("has_clusters", *FIGURES)}
    if not args.trust_figure:
        return [repr(trust)]

    from ..plotting import paper_figure, plot_trust

    height = min(2.2 + 0.16 * result.n_clusters, 7)
    with paper_figure(args.trust_figure, size=(5.5, height)) as ax:
        plot_trust(trust, ax)
    return [repr(trust), f"saved {args.trust_figure}"]
