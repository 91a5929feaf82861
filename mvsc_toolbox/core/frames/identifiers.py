"""Decide which column of each table identifies its samples."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from ..arrays import Array
from ..overlap import LEAST_OVERLAP
from ..samples import as_ids, counts_rows, id_keys, overlap
from .serial_numbers import FEWEST, check_decided, is_shared, suspect_columns
from .shared_keys import take_shared_key
from .table import Table
from .titles import is_id_title


def take_ids(
    tables: Sequence[Table], wanted: Any, ask: bool, featureless: Collection[Table] = ()
) -> None:
    """Set each table's `ids`, and take every identifying column out of its free ones.

    `wanted` is the argument `ids` of `load`. With `ask`, a column that could be identifiers or a
    feature is an error. In the `featureless` tables, such as files of labels, it is identifiers.
    """
    named = _named_columns(tables, wanted)
    plain = {t: [c for c in t.free if len(t.titles) > 1 and _is_plain(t, c)] for t in tables}
    suspects = {table: suspect_columns(table, plain[table]) for table in tables}
    listed = [(table, c) for table in tables for c in (*plain[table], *suspects[table])]
    options = {}
    for table in tables:
        inferred = wanted is not False and table not in named
        columns = {*plain[table], *named.get(table, ())}
        for c in suspects[table]:
            first = table in featureless and c == table.free[0]
            if first or (inferred and is_shared(table, c, listed)):
                columns.add(c)
        table.take_identifying(columns)
        options[table] = _options(table, named.get(table, sorted(columns)), table not in named)
    if wanted is False:
        return
    unnamed = [t for t in tables if t not in named and all(map(counts_rows, options[t]))]
    keyed = take_shared_key([t for t in unnamed if len(t) >= FEWEST or t in featureless])
    for table in unnamed:
        if table in keyed:
            options[table] = [keyed[table]]
        elif ask:
            check_decided(table)
    _choose(options)


def _named_columns(tables: Sequence[Table], wanted: Any) -> dict[Table, list[int]]:
    if wanted is None or wanted is False:
        return {}
    named: dict[Table, list[int]] = {}
    for name in [wanted] if np.ndim(wanted) == 0 else wanted:
        found = {table: [c] for table in tables if (c := table.find(name)) is not None}
        if not found:
            raise ValueError(
                f"ids={name!r} is not a column. Pass a column's title or its number (from 1)."
            )
        named = found | named
    return named


def _is_plain(table: Table, c: int) -> bool:
    """Tell whether a column is distinct words, is titled like "id", or is a first that counts."""
    n, titles = len(table), table.titles
    titled = is_id_title(titles[c]) or (c == 0 and not titles[0] and all(titles[1:]))
    too_long = table.kinds[c] != "f" and table.values[0, c] >= 2**53  # for a feature's float64
    if c in table.words or too_long:
        return (titled and c == 0) or 2 * len(set(table.texts(c)) - {""}) > n
    if titled:
        whole = not np.any(np.nan_to_num(table.values[:, c]) % 1)
        distinct = len(set(table.texts(c)) - {""})
        if not whole:  # as in 3.1, for a family and its member
            return c == 0 and titles[0].lower().endswith("id") and distinct == n
        return c == 0 or distinct >= 0.9 * n - 1
    if c > 0 or n < 4 or table.values[0, 0] % 1 or table.values[0, 0] < 0:
        return False
    first, second = np.all(np.diff(table.values[:, :2], axis=0) == 1, axis=0)
    return first and not second


def _options(table: Table, columns: list[int], with_index: bool) -> list[Array]:
    """Return what could identify the samples, the best first."""
    options, index = [table.cells(c) for c in columns], table.frame.index
    if with_index and not (index.name is None and np.array_equal(index, np.arange(len(index)))):
        left_over = index.name is None and index.dtype.kind in "iu"  # from shuffling or filtering
        options.insert(len(options) * left_over, as_ids(index))
    if len(options) > 1:
        options.sort(key=lambda ids: (counts_rows(ids), len(set(id_keys(ids))) < len(ids)))
    return options


def _choose(options: dict[Table, list[Array]]) -> None:
    """Take the best of the first table's options that the others share, and then theirs."""
    named = {table: found for table, found in options.items() if found}
    for table, found in named.items():
        table.ids = found[0]
    if any(len(found) > 1 for found in named.values()):
        # Row numbers always agree, so they must not hide names that differ.
        hiding = sum(not counts_rows(found[0]) for found in named.values()) > 1
        for wanted in next(iter(named.values())):
            picks = [max(found, key=lambda x: overlap(x, wanted)) for found in named.values()]
            shared = all(overlap(ids, wanted) > LEAST_OVERLAP for ids in picks)
            if shared and not (hiding and all(map(counts_rows, picks))):
                for table, ids in zip(named, picks):
                    table.ids = ids
                break
    for table in options:
        if table not in named and table.lines is None:
            table.ids = _default_index(table, next(iter(named), None))


def _default_index(table: Table, other: Table | None) -> Array | None:
    """Return a DataFrame's 0, 1, 2, ..., unless the `other` table names its samples otherwise."""
    rows = np.arange(len(table))
    if other is None or other.ids is None:
        return rows
    if not overlap(rows, other.ids):
        return None
    left_over = other.frame.index.name is None and np.array_equal(other.frame.index, other.ids)
    if not left_over and not set(id_keys(other.ids)) <= set(id_keys(rows)):
        raise ValueError(
            f"{table.name} and {other.name} list different samples, but {table.name} only counts "
            "its rows. Give it the same identifiers. To pair the rows by position, pass arrays, "
            "or ids=False to load."
        )
    return rows
