"""``mvsc run``: cluster one data set with one method."""

import argparse
import json
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .data_flags import add_data_flags, check_output, read_data
from .progress import progress_bar
from .settings import parse_setting
from .trust import FIGURES, add_trust, add_trust_flags, check_trust_flags

if TYPE_CHECKING:
    from ..core.result import Result
    from ..io.dataset import Dataset

_SETTINGS = ("variant", "normalize", "fill", "random_state", "device", "dtype")


def add_parser(subparsers: Any) -> None:
    """Add the subcommand."""
    parser = subparsers.add_parser(
        "run", help="cluster a data set", description="Cluster a data set and score the result."
    )
    add_data_flags(parser)
    parser.add_argument("-m", "--method", default="auto", help="see `mvsc methods` (default: auto)")
    parser.add_argument(
        "-k",
        "--n-clusters",
        dest="k",
        type=int,
        help="number of clusters (default: that of the classes; without labels, auto's estimate)",
    )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a parameter of the method, such as lam=0.1 or gamma=1,2,3; may be repeated",
    )
    parser.add_argument("--variant", choices=("corrected", "original"), help="default: corrected")
    parser.add_argument(
        "--normalize", choices=("auto", "unit", "zscore", "none"), help="sample scaling"
    )
    parser.add_argument(
        "--fill", choices=("mean", "zero"), help="fill in absent samples, to run any method"
    )
    parser.add_argument("--seed", dest="random_state", type=int, metavar="SEED", help="default: 0")
    parser.add_argument("--device", choices=("cpu", "cuda"), help="for the tensor methods")
    parser.add_argument("--dtype", choices=("float64", "float32"), help="for the tensor methods")
    parser.add_argument(
        "-o",
        "--out",
        type=Path,
        metavar="FILE",
        help=".mat for the result, .csv or .tsv for labels",
    )
    parser.add_argument(
        "--keep-features",
        action="store_true",
        help="save also the parts that could reveal the features; predict needs them",
    )
    parser.add_argument("--mat-version", choices=("7", "7.3"), help="default: 7 if it fits")
    add_trust_flags(parser)
    parser.add_argument("--json", action="store_true", help="print only JSON on standard output")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    """Read, cluster, report and save."""
    from ..core.order_warning import warn_if_grouped
    from ..core.registry import get_method
    from ..core.samples import id_texts
    from ..metrics import evaluate

    method = get_method(args.method)
    options = {name: value for name in _SETTINGS if (value := getattr(args, name)) is not None}
    for name, value in map(parse_setting, args.set):
        if options.setdefault(name, value) != value:
            raise ValueError(f"{name} is set twice: to {options[name]} and {value}. Keep one.")
    method.with_defaults({name: options[name] for name in options if name not in _SETTINGS})
    _check_out(args)
    check_trust_flags(args)
    data = read_data(args)
    report = sys.stderr if args.json else sys.stdout
    print(data.describe(), file=report, flush=True)
    k = data.n_classes if args.k is None else args.k
    if k is None and not method.estimates_k:
        raise ValueError(f"There are no labels to count, so {method.name} needs -k CLUSTERS.")
    if method.order_sensitive and options.get("variant") == "original" and data.labels is not None:
        warn_if_grouped(data.labels, method.title)

    result, seconds = timed_cluster(data, k, method.name, **options)
    print(_summary(result, seconds, estimated=k is None), file=report, flush=True)
    for line in add_trust(result, data.views, options, args):
        print(line, file=report)
    scores = None if data.labels is None else evaluate(data.labels, result.labels)
    ids = None if result.sample_ids is None else id_texts(result.sample_ids)
    if args.json:
        kept = ("method", "n_clusters", "variant", "normalize", "fill", "random_state", "n_iter")
        about = {name: getattr(result, name) for name in (*kept, "converged", "params")}
        content: dict[str, Any] = {"labels": result.labels, "sample_ids": ids, "scores": scores}
        content |= {"data": data.name, **about}
        content["has_clusters"] = result.variables.get("has_clusters", True)
        content |= {name: _without_nan(result.variables.get(name)) for name in FIGURES}
        print(json.dumps(content, default=lambda array: array.tolist()))
    elif scores:
        print(format_scores(scores))
    elif not args.out:
        rows = (
            map("{}\t{}".format, ids, result.labels) if ids else [" ".join(map(str, result.labels))]
        )
        print("cluster of each sample, from 0:", *rows, sep="\n")
    if args.out:
        print(_save(result, args), file=report)
    return 0


def _without_nan(value: Any) -> Any:
    """Return an array with None for NaN, which JSON lacks."""
    import numpy as np

    return np.where(np.isnan(value), None, value) if np.ndim(value) else value


def _check_out(args: argparse.Namespace) -> None:
    """Refuse now an output that could not be written after the fit."""
    from ..io.label_file import DELIMITERS, check_labels_path
    from ..io.results import check_result_path

    suffix = args.out.suffix.lower() if args.out else None
    if args.out:
        check_output(args.out, args)
        if suffix != ".mat" and suffix not in DELIMITERS:
            raise ValueError(
                f"Cannot tell what to write to {args.out}. End it in .mat for the result, or in "
                ".csv or .tsv for the labels."
            )
        (check_result_path if suffix == ".mat" else check_labels_path)(args.out)
    if args.keep_features and suffix != ".mat":
        raise ValueError("--keep-features is for a saved result. Add --out FILE.mat.")


def _save(result: "Result", args: argparse.Namespace) -> str:
    """Write the file of --out, and return what to say about it."""
    from ..core.result import describe_left_out
    from ..io.label_file import save_labels
    from ..io.results import save_result

    if args.out.suffix.lower() != ".mat":
        save_labels(result, args.out)
        return f"saved {args.out} (labels from 0)"
    save_result(result, args.out, args.mat_version, keep_features=args.keep_features)
    lines = [f"saved {args.out} (labels from 1)"]
    if result.feature_parts and not args.keep_features:
        lines.append(describe_left_out(result.feature_parts))
    return "\n  ".join(lines)


def timed_cluster(
    data: "Dataset", k: int | None, method: str, **options: Any
) -> tuple["Result", float]:
    """Cluster under a progress bar; return the result and the seconds that it took."""
    from ..pipeline import cluster

    start = time.perf_counter()
    with _stopping_at_once(), progress_bar(method) as progress:
        result = cluster(data.views, k, method, progress=progress, **options)
    return result, time.perf_counter() - start


def format_scores(scores: dict[str, float]) -> str:
    """Return the papers' six scores on one line."""
    from ..metrics import SIX_SCORES

    titles = {name: name.upper() if len(name) <= 3 else name.title() for name in SIX_SCORES}
    return "  ".join(f"{title} {scores[name]:.4f}" for name, title in titles.items())


@contextmanager
def _stopping_at_once() -> Iterator[None]:
    """Let Ctrl-C end the process, where no file is open: Python would wait for LAPACK to return."""
    ordinary = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if not ordinary or threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def _summary(result: "Result", seconds: float, estimated: bool) -> str:
    import numpy as np

    line = f"{result.method} ({result.variant}): {result.n_clusters} clusters in {seconds:.2f} s"
    if result.n_iter:
        line += f", {result.n_iter} passes" + ", converged" * result.converged
    lines = [line]
    if "choice" in result.variables:
        lines.append(f"chose: {result.variables['choice']}")
    if estimated and result.n_clusters > 1 and "k_evidence" in result.variables:
        ks, evidence = (np.ravel(result.variables[name]) for name in ("k_candidates", "k_evidence"))
        best = ", ".join(f"k={ks[i]} ({evidence[i]:.3g})" for i in np.argsort(-evidence)[:5])
        lines.append(f"k was estimated; strongest evidence: {best}")
    sizes = np.bincount(result.labels)
    lines.append(f"cluster sizes: {' '.join(map(str, sizes[:30]))}{' ...' * (len(sizes) > 30)}")
    return "\n  ".join(lines)
