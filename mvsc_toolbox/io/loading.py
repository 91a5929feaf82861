"""Load a data set from files."""

from pathlib import Path
from typing import Any

from ..core.validation import check_views
from .dataset import Dataset
from .matfile import read_mat


def load(path: Any, *, views: Any = None) -> Dataset:
    """Load a MAT-file that holds views and labels."""
    found = read_mat(path)
    labels = next(found[n] for n in ("y", "Y", "gt", "gnd") if n in found).ravel()
    X = found["X"] if "X" in found else found["fea"]
    stored = list(X.ravel()) if X.dtype == object else [X]
    rows = [view if view.shape[0] == len(labels) else view.T for view in stored]
    return Dataset(check_views(rows), labels, Path(path).stem)
