"""Walk through cells and structs, comparing the values at their ends."""

from collections.abc import Iterator, Mapping
from typing import Any, SupportsFloat

import numpy as np

from ..core.arrays import Array, is_sparse, to_dense, to_host
from .measure import Rules
from .numeric import compare_numbers
from .report import Comparison


def compare(name: str, ours: Any, theirs: Any, rules: Rules) -> Iterator[Comparison]:
    """Yield a comparison for a variable, or for each item if it is a cell or a struct."""
    a, b = _plain(ours), _plain(theirs)
    shapes = describe(a), describe(b)
    if isinstance(a, list) != isinstance(b, list):
        a, b = (a, _as_cell(b, a)) if isinstance(a, list) else (_as_cell(a, b), b)

    if isinstance(a, dict) and isinstance(b, dict) and (a or b):
        for field in a | b:
            if field in a and field in b:
                yield from compare(f"{name}.{field}", a[field], b[field], rules)
            else:
                yield missing(f"{name}.{field}", a.get(field), b.get(field))
    elif isinstance(a, list) and isinstance(b, list):
        if len(a) != len(b):
            yield Comparison(name, "differs", *shapes, note="the numbers of items differ")
            return
        for i, pair in enumerate(zip(a, b), 1):
            yield from compare(f"{name}{{{i}}}", pair[0], pair[1], rules)
    elif _is_numeric(a) and _is_numeric(b):
        agrees, error, note = compare_numbers(a, b, rules)
        yield Comparison(name, "agrees" if agrees else "differs", *shapes, error, note)
    elif type(a) is type(b) and isinstance(a, str | dict):
        note = "" if a == b else f"{a!r:.30} and {b!r:.30}"
        yield Comparison(name, "agrees" if a == b else "differs", *shapes, note=note)
    else:
        yield Comparison(name, "differs", *shapes, note="these types cannot be compared")


def largest_entry(value: Any) -> float:
    """Return the largest finite magnitude in an array, a cell or a struct."""
    value = _plain(value)
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return max(map(largest_entry, items), default=0.0)
    if not _is_numeric(value):
        return 0.0
    magnitudes = abs((value.data if is_sparse(value) else value) * 1.0)
    return float(np.max(magnitudes, where=np.isfinite(magnitudes), initial=0))


def missing(name: str, ours: Any, theirs: Any, hint: str = "") -> Comparison:
    """Report a variable that one side lacks, given as None."""
    shapes = ["-" if value is None else describe(_plain(value)) for value in (ours, theirs)]
    note = f"not in {'theirs' if theirs is None else 'ours'}{hint}"
    return Comparison(name, "missing", shapes[0], shapes[1], note=note)


def describe(value: Any) -> str:
    """Give the shape of a plain value in MATLAB's terms."""
    if _is_numeric(value):
        return ("x".join(map(str, value.shape)) or "scalar") + " sparse" * is_sparse(value)
    if isinstance(value, list):
        return f"cell of {len(value)}"
    kind = type(value).__name__
    return {"dict": "struct", "str": "text"}.get(kind, kind)


def _plain(value: Any) -> Any:
    """Return a struct as a dict, a cell as a list, text as str, and numbers as an array.

    None and an empty cell become MATLAB's empty matrix.
    """
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, str):
        return str(value)
    if is_sparse(value):
        return value
    if isinstance(value, list | tuple | range):
        items: list[Any] = list(value)
        is_matrix = all(
            isinstance(item, int | float | complex | np.number | np.bool_) for item in items
        )
        return _plain(np.array(items)) if is_matrix else items
    if value is None:
        return np.empty((0, 0))
    if not hasattr(value, "__array__"):
        if not isinstance(value, SupportsFloat | complex):
            return value
        value = value if isinstance(value, complex) else float(value)
    array = np.asarray(to_host(value))
    if array.dtype.kind in "biufc":
        return array
    items = list(array.ravel(order="F"))
    if fields := array.dtype.names:
        items = [{field: item[field] for field in fields} for item in items]
    elif array.dtype.kind == "U":
        items = [str(item) for item in items] or [""]
    elif array.dtype != object:
        return value
    return items[0] if len(items) == 1 and array.dtype != object else items or np.empty((0, 0))


def _is_numeric(value: Any) -> bool:
    return is_sparse(value) or (isinstance(value, np.ndarray) and value.dtype.kind in "biufc")


def _as_cell(value: Any, cell: list[Any]) -> Any:
    """Cut an array into items like those of `cell`: slices, blocks of rows, rows or entries."""
    if len(cell) == 1 and not (_is_numeric(value) and value.shape[2:] == (1,)):
        return [value]
    items = [_plain(item) for item in cell]
    if not _is_numeric(value) or not all(_is_numeric(item) for item in items):
        return value
    if value.ndim == 3 and value.shape[2] == len(cell):
        return list(value.transpose(2, 0, 1))
    if value.ndim == 2 and all(item.ndim == 2 for item in items):
        ends = np.cumsum([item.shape[0] for item in items])
        if ends[-1] == len(array := to_dense(value)):
            return np.split(array, ends[:-1])
    rows: Array = np.atleast_1d(to_dense(value).squeeze())
    return list(rows) if len(rows) == len(cell) else value
