"""Results as MAT-files that MATLAB and Octave open, and that come back whole.

Each field of the result is a variable. MATLAB has no flat arrays, tuples or None, so the
variable ``python_types`` holds, as JSON, what is needed to restore the Python values exactly.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from ..core.arrays import is_sparse, to_host
from ..core.feature_parts import feature_parts
from ..core.result import Result, describe_left_out
from ..core.samples import id_texts
from ..core.version import __version__
from .atomic import PathLike, check_replaceable
from .damage import reading
from .mat.matfile import as_cell, mat_path, read_mat, write_mat
from .mat.names import variable_names

FORMAT_VERSION = 2
_ABOUT = {"format_version", "package_version", "python_types"}
_MOST_CELLS = 10_000  # more words are stored as one text: a cell each is slow to write and read
_SPARSE_TYPES = re.compile(r"(bsr|coo|csc|csr|dia|dok|lil)_(array|matrix)")


def save_result(
    result: Result, path: PathLike, version: str | None = None, *, keep_features: bool = False
) -> None:
    """Write a result as a MAT-file, atomically, with ``labels`` from 1.

    Parameters
    ----------
    result : Result
    path : path
        An existing file is replaced only if it is a saved result.
    version : {"7", "7.3"}, optional
        By default 7, or 7.3 if a variable is above 2 GB.
    keep_features : bool
        Whether to save ``result.feature_parts`` too. They are needed to `predict`, but whoever
        gets the file can recover the features from them.
    """
    if not isinstance(result, Result):
        raise ValueError("Pass the result first and the path second: save_result(result, path).")
    check_result_path(path)
    result = result if keep_features else _without_features(result)
    if result.sample_ids is not None and np.asarray(result.sample_ids).dtype.kind not in "iufU":
        result = replace(result, sample_ids=np.array(id_texts(np.asarray(result.sample_ids))))
    stored, types = _encode({field.name: getattr(result, field.name) for field in fields(Result)})
    stored["labels"] = np.asarray(result.labels) + 1.0
    stored["format_version"] = FORMAT_VERSION
    stored["package_version"] = __version__
    stored["python_types"] = json.dumps(types, separators=(",", ":"))
    write_mat(path, stored, version, compress=False)  # computed floats barely shrink, and slowly


def check_result_path(path: PathLike) -> None:
    """Raise OSError unless a result can be written to `path` without loss of other data."""
    names = _ABOUT | {field.name for field in fields(Result)}

    def is_result(file: Path) -> bool:
        return _ABOUT <= variable_names(file) <= names

    check_replaceable(path, is_result, "a saved result")


def load_result(path: PathLike) -> Result:
    """Read what `save_result` or ``mvsc run --out`` wrote.

    Parameters
    ----------
    path : path

    Returns
    -------
    Result
        With labels from 0. Its `left_out` names the parts that were not saved.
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
        result = Result(**_decode(stored, json.loads(stored["python_types"])))
        if version == 1:
            result.feature_parts = _feature_parts_of_format_1(result)
    for group in {part.partition(".")[0] for part in result.left_out if "." in part}:
        setattr(result, group, _Incomplete(getattr(result, group), group, result.left_out))
    return result


class _Incomplete(dict[str, Any]):
    """A result's variables, parameters or history, which explains the items that it lacks."""

    def __init__(self, items: Mapping[str, Any], group: str, left_out: list[str]) -> None:
        super().__init__(items)
        self.group, self.left_out = group, left_out

    def __missing__(self, key: str) -> Any:
        part = f"{self.group}.{key}"
        raise KeyError(describe_left_out([part]) if part in self.left_out else key)


def _without_features(result: Result) -> Result:
    parts = result.feature_parts
    kept: dict[str, Any] = {
        group: {k: x for k, x in getattr(result, group).items() if f"{group}.{k}" not in parts}
        for group in ("variables", "params", "history")
    }
    kept |= {name: empty for name, empty in (("model", {}), ("embedding", None)) if name in parts}
    return replace(result, **kept, feature_parts=[], left_out=[*result.left_out, *parts])


def _feature_parts_of_format_1(result: Result) -> list[str]:
    """Format 1 held everything and marked nothing. Its own shapes tell the number of views."""
    values = result.variables.values()
    counts = [len(x) for x in values if isinstance(x, list)]
    counts += [x.shape[2] for x in values if getattr(x, "ndim", 0) == 3]
    parts = feature_parts(result, max(counts, default=1))
    stacked = getattr(result.variables.get("E"), "ndim", 0) == 2  # whatever its height
    return parts + ["variables.E"] * (stacked and "variables.E" not in parts)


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
        if array.dtype.kind == "U" and array.size > _MOST_CELLS:
            text = "\n".join(array.ravel().tolist())
            if text.count("\n") == array.size - 1:
                return text, kind | {"type": "lines"}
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
        case "lines":
            return np.array(stored.split("\n"), kind["dtype"]).reshape(kind["shape"])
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
