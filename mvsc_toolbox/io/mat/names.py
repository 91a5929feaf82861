"""The names of a MAT-file's variables."""

from pathlib import Path

from .backends import _matio
from .headers import file_format


def variable_names(path: Path) -> set[str]:
    """List the variables without reading their values."""
    if file_format(path)[0] == "7.3":
        return set(_matio().whosmat(str(path)))
    from scipy.io import whosmat

    return {name for name, _, _ in whosmat(path)}
