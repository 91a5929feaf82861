"""Finished cells on disk, one file each, so that an interrupted run resumes."""

import re
import zlib
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from ..io.atomic import atomic_path
from .cells import Cell, Fit


def save_fit(folder: Path, cell: Cell, fit: Fit) -> None:
    """Write a cell's fit whole or not at all."""
    with atomic_path(_path(folder, cell)) as draft:
        messages = np.array(fit.warnings, dtype=str)
        np.savez_compressed(draft, labels=fit.labels, seconds=fit.seconds, warnings=messages)


def stored_fit(folder: Path, cell: Cell) -> Fit | None:
    """Return a cell's fit, or None if it is absent, damaged or has too few repeats."""
    try:
        with open(_path(folder, cell), "rb") as file:
            arrays = dict(np.load(file))
    except (FileNotFoundError, BadZipFile, EOFError, ValueError, zlib.error):
        return None
    fit = Fit(arrays["labels"], arrays["seconds"], arrays["warnings"].tolist())
    return fit if len(fit.labels) >= len(cell.seeds) else None


def _path(folder: Path, cell: Cell) -> Path:
    name = re.sub(r"\W+", "_", cell.method.name, flags=re.ASCII)[:40]
    return folder / f"{name}-{cell.key}.npz"
