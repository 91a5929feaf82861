"""Results as MAT-files that MATLAB and Octave open, and that come back whole.

Each field of the result is a variable. MATLAB has no flat arrays, tuples or None, so the
variable ``python_types`` holds, as JSON, what is needed to restore the Python values exactly.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import numpy as np

from ..core.arrays import is_sparse, to_host
from ..core.result import Result
from ..core.version import __version__
from .atomic import PathLike
from .damage import reading
from .mat.matfile import as_cell, mat_path, read_mat, write_mat

FORMAT_VERSION = 1
_SPARSE_TYPES = re.compile(r"(bsr|coo|csc|csr|dia|dok|lil)_(array|matrix)")


def save_result(result: Result, path: PathLike, version: str | None = None) -> None:
    """Write a result as a MAT-file, atomically, with ``labels`` from 1.

    Parameters
    ----------
    result : Result
    path : path
    version : {"7", "7.3"}, optional
        By default 7, or 7.3 if a variable is above 2 GB.
    """
    if not isinstance(result, Result):
        raise ValueError("Pass the result first and the path second: save_result(result, path).")
    stored, types = _encode({field.name: getattr(result, field.name) for field in fields(Result)})
    stored["labels"] = np.asarray(result.labels) + 1.0
    stored["format_version"] = FORMAT_VERSION
    stored["package_version"] = __version__
    stored["python_types"] = json.dumps(types, separators=(",", ":"))
    write_mat(path, stored, version, compress=False)  # computed floats barely shrink, and slowly


def load_result(path: PathLike) -> Result:
    """Read what `save_result` or ``mvsc run --out`` wrote.

    Parameters
    ----------
    path : path

    Returns
    -------
    Result
        With labels from 0.
    """
    path = mat_path(path)
    stored = read_mat(path)
    if "format_version" not in stored or "package_version" not in stored:
        raise ValueError(f"{path.name} is not a saved result. To read a data set, use load.")
    with reading(path):
        version = int(stored["format_version"].item())
    if version > FORMAT_VERSION:
        raise ValueError(
            f"{path.name} has format version {version}, from mvsc_toolbox "
            f"{stored['package_version']}, and this release ({__version__}) reads up to "
            f"{FORMAT_VERSION}. Upgrade mvsc_toolbox."
        )
    with reading(path):
        stored["labels"] = stored["labels"] - 1
        return Result(**_decode(stored, json.loads(stored["python_types"])))


def _encode(value: Any) -> tuple[Any, dict[str, Any]]:
    """Return what MATLAB is to see of `value`, and the description that `_decode` needs."""
    if isinstance(value, Mapping):
        stored: dict[str, Any] = {}
        described = []
        for key, item in value.items():
            name = _field_name(key, stored)
            stored[name], kind = _encode(item)
            described.append([key.item() if isinstance(key, np.generic) else key, name, kind])
        return stored, {"type": "dict", "items": described}
    if isinstance(value, list | tuple):
        pairs = [_encode(item) for item in value]
        sequence = "list" if isinstance(value, list) else "tuple"
        return [pair[0] for pair in pairs], {"type": sequence, "items": [pair[1] for pair in pairs]}
    if is_sparse(value):
        kind = {"type": type(value).__name__, "dtype": value.dtype.name, "shape": value.shape}
        return value.reshape(-1, 1) if value.ndim == 1 else value, kind
    if hasattr(value, "dtype") or isinstance(value, complex):
        array = np.asarray(to_host(value))
        kind = {"type": "array", "dtype": array.dtype.str, "shape": array.shape}
        if isinstance(value, np.generic | complex):
            kind["type"] = "scalar"
        if array.dtype.kind in "biufc":
            return array, kind
        items, kind["items"] = _encode(array.astype(object).ravel().tolist())
        if array.dtype.kind not in "OU":
            kind["dtype"] = "O"
        return as_cell(items, array.shape), kind
    if not isinstance(value, bool | int | float | str | None):
        value = repr(value)  # a callable parameter, say: never pickled
    huge = isinstance(value, int) and abs(value) >= 2**63
    return str(value) if huge else value, {"type": "literal", "value": value}


def _decode(stored: Any, kind: dict[str, Any]) -> Any:
    match kind["type"]:
        case "literal":
            return kind["value"]
        case "dict":
            return {
                tuple(key) if isinstance(key, list) else key: _decode(stored[name], item)
                for key, name, item in kind["items"]
            }
        case "list" | "tuple":
            items = [_decode(stored.flat[i], item) for i, item in enumerate(kind["items"])]
            return items if kind["type"] == "list" else tuple(items)
        case "array" | "scalar":
            if "items" in kind:
                stored = as_cell(_decode(stored, kind["items"]))
            elif 0 in kind["shape"]:
                stored = np.empty(0)
            array = stored.reshape(kind["shape"]).astype(kind["dtype"], order="C", copy=False)
            return array if kind["type"] == "array" else array[()]
        case name if _SPARSE_TYPES.fullmatch(name):
            import scipy.sparse

            return getattr(scipy.sparse, name)(stored.reshape(kind["shape"]), dtype=kind["dtype"])
    raise ValueError(f"unknown type {kind['type']!r}")


def _field_name(key: Any, taken: Mapping[str, Any]) -> str:
    """Return a new valid MATLAB field name that resembles `key`."""
    name = re.sub(r"\W", "_", str(key), flags=re.ASCII)[:55]
    name = name if name[:1].isalpha() else f"x{name}"
    while name in taken:
        name = f"{name[:50]}_{len(taken)}" if len(name) > 60 else f"{name}_"
    return name
