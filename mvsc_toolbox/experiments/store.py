"""Finished cells on disk, so that an interrupted run resumes: a file for each fit and detail."""

import re
import zlib
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from ..io.atomic import atomic_path
from .cells import Cell, Fit


def save_fit(folder: Path, cell: Cell, fit: Fit) -> None:
    """Write a cell's fit, unless one is there that may have more repeats, and its details."""
    if stored_fit(folder, cell) is None:
        messages = np.array(fit.warnings, dtype=str)
        _write(_path(folder, cell), dict(labels=fit.labels, seconds=fit.seconds, warnings=messages))
    for kind, detail in fit.details.items():
        _write(_path(folder, cell, kind), detail)


def stored_fit(folder: Path, cell: Cell) -> Fit | None:
    """Return a cell's fit, or None if it is absent, damaged or has too few repeats."""
    arrays = _read(_path(folder, cell))
    if arrays is None or len(arrays["labels"]) < len(cell.seeds):
        return None
    found = {kind: _read(_path(folder, cell, kind)) for kind in cell.keep}
    details = {kind: detail for kind, detail in found.items() if detail is not None}
    return Fit(arrays["labels"], arrays["seconds"], arrays["warnings"].tolist(), details)


def _write(path: Path, arrays: dict[str, Any]) -> None:
    with atomic_path(path) as draft:
        np.savez_compressed(draft, **arrays)


def _read(path: Path) -> dict[str, Any] | None:
    try:
        with open(path, "rb") as file:
            return dict(np.load(file))
    except (FileNotFoundError, BadZipFile, EOFError, ValueError, zlib.error):
        return None


def _path(folder: Path, cell: Cell, *kind: str) -> Path:
    name = re.sub(r"\W+", "_", cell.method.name, flags=re.ASCII)[:40]
    return folder / f"{'-'.join([name, cell.key, *kind])}.npz"
