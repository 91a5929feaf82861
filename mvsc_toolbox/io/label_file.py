"""A result's labels as a CSV or TSV file."""

import csv
from pathlib import Path

import numpy as np

from ..core.result import Result
from ..core.samples import id_texts
from .atomic import PathLike, atomic_path, check_replaceable

DELIMITERS = {".csv": ",", ".tsv": "\t"}
CLUSTER_TITLE = "mvsc_cluster"  # tells our file from a user's true labels
_TITLES = ["sample_id", CLUSTER_TITLE, "mvsc_confidence"]
SAVED_TITLES = (_TITLES[:2], _TITLES)


def save_labels(result: Result, path: PathLike) -> None:
    """Write each sample's identifier (or else its row, from 0) and its cluster, from 0.

    If the result's variables hold each sample's "confidence", that is a third column.
    """
    check_labels_path(path)
    ids: list[object] = list(range(len(result.labels)))
    if result.sample_ids is not None:
        ids = list(map(inert_text, id_texts(result.sample_ids)))
    columns = [ids, result.labels.tolist()]
    if np.shape(confidence := result.variables.get("confidence", ())) == result.labels.shape:
        columns.append([f"{value:.3f}" for value in confidence])
    # Excel needs the byte-order mark to show other letters than ASCII.
    encoding = "ascii" if all(str(name).isascii() for name in ids) else "utf-8-sig"
    with atomic_path(path) as draft, draft.open("w", encoding=encoding, newline="") as file:
        writer = csv.writer(file, delimiter=DELIMITERS[Path(path).suffix.lower()])
        writer.writerows([_TITLES[: len(columns)], *zip(*columns)])


def check_labels_path(path: PathLike) -> None:
    """Raise OSError unless labels can be written to `path` without loss of other data."""
    check_replaceable(path, is_saved_labels, "a file of cluster labels")


def is_saved_labels(path: Path) -> bool:
    """Tell whether `save_labels` wrote this file, and no column has been added since."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        line = file.readline(99).rstrip("\n")
    return any(line.split(mark) in SAVED_TITLES for mark in DELIMITERS.values())


def inert_text(name: str) -> str:
    """Keep a spreadsheet from running a user's text as a formula."""
    risky = name.lstrip().startswith(("=", "+", "-", "@")) and not name.removeprefix("-").isdigit()
    return f"'{name}" if risky else name
