"""Match samples by their identifiers. Views, labels and files are all matched here."""

import numbers
import re
import sys
import unicodedata
from collections.abc import Sequence
from typing import Any

import numpy as np

from .arrays import Array
from .overlap import check_overlap

_BY_POSITION = "To pair the rows by position, pass arrays, or ids=False to load."
_WHOLE = re.compile(r"(\d+)\.0+|\d\.\d+e\+\d+")
_QUOTED = re.compile(r"^'(?=[-=+@])")  # how a CSV file keeps text from being a formula


def is_pandas(value: Any) -> bool:
    """Tell whether `value` is a DataFrame or a Series, without importing pandas."""
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame | pandas.Series)


def as_ids(values: Any) -> Array:
    """Return an index, column or list as a flat array of identifiers."""
    ids = values.to_numpy() if hasattr(values, "to_numpy") else np.asarray(values)
    if ids.dtype.kind == "f" and np.all((abs(ids) < 2**53) & (ids == ids.round())):
        return ids.astype(np.int64)
    texts = ids.dtype == object and all(isinstance(item, str) for item in ids)
    return np.char.strip(ids.astype(str)) if texts else ids


def id_texts(ids: Array) -> list[str]:
    """Return identifiers as text; a missing one is empty."""
    if ids.dtype.kind == "M":
        return np.datetime_as_string(ids, "auto").tolist()
    if ids.dtype.kind in "iuU":
        return ids.astype(str).tolist()
    return [_text(item) for item in ids.tolist()]


def id_keys(ids: Array) -> list[str]:
    """Return what is compared, so that 7, 7.0, "7" and "007" are one sample."""
    texts = id_texts(ids)
    if ids.dtype.kind in "iu":
        return texts
    keys = [_key(text) for text in texts]
    return keys if len(set(keys)) == len(set(texts)) else texts


def overlap(these: Array, those: Array) -> float:
    """Return the share of the shorter list's distinct identifiers that the other has too."""
    a, b = set(id_keys(these)), set(id_keys(those))
    return len(a & b) / min(len(a), len(b))


def counts_rows(ids: Array) -> bool:
    """Tell whether identifiers only number the rows in order, from 0 or from 1."""
    first = id_keys(ids[:1])
    if first not in (["0"], ["1"]):
        return False
    run = np.arange(len(ids)) + int(first[0])
    return np.array_equal(ids, run) if ids.dtype.kind in "iu" else id_keys(ids) == id_texts(run)


def all_samples(
    sources: Sequence[tuple[str, Array]], trusted: bool = False, linked: bool = True
) -> Array:
    """Return the identifiers of the first source that lists all samples, or else all, sorted.

    Unless they are `trusted`, differences that may be accidents are errors; see `check_overlap`.
    """
    if all(np.array_equal(ids, sources[0][1]) for _, ids in sources[1:]):
        return sources[0][1]
    listings = [(name, dict(zip(_positions(name, ids), id_texts(ids)))) for name, ids in sources]
    count = len(set().union(*(keys for _, keys in listings)))
    if not trusted and any(len(ids) < count for _, ids in sources):
        check_overlap(listings, linked)
    for _, ids in sources:
        if len(ids) == count:
            return ids
    alike = len({ids.dtype.kind for _, ids in sources}) == 1
    every = np.concatenate([ids if alike else id_texts(ids) for _, ids in sources])
    first = np.unique([key for _, keys in listings for key in keys], return_index=True)[1]
    return every[first] if every.dtype == object else np.sort(every[first])


def match_samples(
    sources: Sequence[tuple[str, Array]], partial: bool = False
) -> list[Array | None]:
    """Return the rows of each named source in the order of the first; None if they are already.

    Every source must list the same samples, each of them once. With `partial` it need not: a
    sample that it lacks gets the row −1, and one that the first lacks is left out.
    """
    first, wanted = sources[0]
    alike = [np.array_equal(ids, wanted) for _, ids in sources]
    if all(alike) and wanted.dtype.kind in "iu" and len(np.unique(wanted)) == len(wanted):
        return [None] * len(sources)
    samples = _positions(first, wanted)
    orders: list[Array | None] = []
    for (name, ids), same in zip(sources, alike):
        rows = samples if same else _positions(name, ids)
        if not partial and rows.keys() != samples.keys():
            sides = ((first, samples, rows), (name, rows, samples))
            only = [(owner, [key for key in own if key not in rest]) for owner, own, rest in sides]
            listed = [
                f"{len(keys)} only in {owner}, such as {keys[0]!r}" for owner, keys in only if keys
            ]
            raise ValueError(
                f"{first} and {name} list different samples: {'; '.join(listed)}. Keep the "
                f"samples that are in both. {_BY_POSITION}"
            )
        order = np.array([rows.get(key, -1) for key in samples])
        orders.append(None if np.array_equal(order, np.arange(len(rows))) else order)
    return orders


def matching_rows(ids: Array, name: str, wanted: Array, owner: str) -> Array:
    """Return the rows of `name` in the order of the `owner`'s samples.

    An index that only numbers the rows says nothing about samples that have other names.
    """
    order = None
    numbered = counts_rows(ids) or counts_rows(wanted)
    if not np.array_equal(ids, wanted) and (not numbered or overlap(ids, wanted)):
        order = match_samples([(owner, wanted), (name, ids)])[1]
    return np.arange(len(ids)) if order is None else order


def in_sample_order(values: Any, name: str, sample_ids: Array | None) -> Any:
    """Put a Series or DataFrame in the order of the views; leave anything else as it is."""
    if sample_ids is None or not is_pandas(values):
        return values
    return values.iloc[matching_rows(as_ids(values.index), name, sample_ids, "the views")]


def check_matchable(ids: Array, name: str, sample_ids: Array | None) -> None:
    """Raise ValueError if labels name their samples, and the views do not."""
    unnamed = sample_ids is None or (counts_rows(sample_ids) and not overlap(ids, sample_ids))
    if unnamed and not counts_rows(ids):
        raise ValueError(
            f"The samples have identifiers in {name} but none in the views, so they cannot be "
            f"matched. Give the views the same identifiers. {_BY_POSITION}"
        )


def _positions(name: str, ids: Array) -> dict[str, int]:
    rows: dict[str, int] = {}
    for row, key in enumerate(id_keys(ids)):
        if not key:
            raise ValueError(f"Sample {row + 1} of {name} has no identifier. Give it one.")
        if rows.setdefault(key, row) != row:
            raise ValueError(
                f"{name} has the identifier {id_texts(ids)[row]!r} more than once: for its samples "
                f"{rows[key] + 1} and {row + 1}. Give each sample its own, or name another column "
                f"with ids=. {_BY_POSITION}"
            )
    return rows


def _text(item: Any) -> str:
    if isinstance(item, tuple):
        return "/".join(map(_text, item))
    if isinstance(item, str):
        return item.strip()
    if isinstance(item, numbers.Real) and float(item).is_integer():
        return str(int(item))  # type: ignore[call-overload]
    return "" if str(item) in ("None", "nan", "NaT", "<NA>") else str(item)


def _key(text: str) -> str:
    if whole := _WHOLE.fullmatch(text):
        text = whole[1] or _text(float(text))
    if text.isdigit():
        return text.lstrip("0") or "0"
    return _QUOTED.sub("", unicodedata.normalize("NFKC", text))
