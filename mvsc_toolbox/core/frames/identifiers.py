"""Decide which column of each table identifies its samples."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from ..arrays import Array
from ..overlap import LEAST_OVERLAP
from ..samples import as_ids, counts_rows, id_keys, overlap
from .table import Table
from .titles import is_id_title

_FEWEST = 10  # among fewer rows, distinct whole numbers are no sign of anything


def take_ids(
    tables: Sequence[Table], wanted: Any, ask: bool, featureless: Collection[Table] = ()
) -> None:
    """Set each table's `ids`, and take every identifying column out of its free ones.

    `wanted` is the argument `ids` of `load`. With `ask`, a column that could be identifiers or a
    feature is an error. In the `featureless` tables, such as files of labels, it is identifiers.
    """
    named = _named_columns(tables, wanted)
    plain = {table: _plain_ids(table) for table in tables}
    suspects = {table: _distinct_numbers(table, plain[table]) for table in tables}
    options = {}
    for table in tables:
        columns = [c for c in suspects[table] if table in featureless and c == table.free[0]]
        if wanted is not False and table not in named:
            columns += [c for c in suspects[table] if _is_shared(table, c, plain, suspects)]
        columns = sorted({*plain[table], *columns, *named.get(table, ())})
        table.free = [c for c in table.free if c not in columns]
        table.notes += [f"{table.title(c)} names the rows and is not a feature" for c in columns]
        options[table] = _options(table, named.get(table, columns), table not in named)
        numbered = all(map(counts_rows, options[table]))
        if ask and wanted is not False and table not in named and numbered:
            _check_undecided(table, [c for c in suspects[table] if c not in columns])
    if wanted is not False:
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


def _plain_ids(table: Table) -> list[int]:
    """Return the columns that identify rows, whatever the other tables hold."""
    n, titles, found = len(table), table.titles, []
    for c in table.free if len(titles) > 1 else ():
        titled = is_id_title(titles[c]) or (c == 0 and not titles[0] and all(titles[1:]))
        if c in table.words or titled:
            numbers = table.values[:, c][np.isfinite(table.values[:, c])]
            measured = c not in table.words and np.any(numbers % 1)
            distinct = len(set(table.texts(c)) - {""})
            enough = 2 * distinct > n if c in table.words else distinct >= 0.9 * n - 1
            if not measured and (enough or (titled and c == 0)):
                found.append(c)
        elif c == 0 and n >= 4:
            runs = np.all(np.diff(table.values[:, :2], axis=0) == 1, axis=0)
            if runs[0] and not runs[1] and table.values[0, 0] % 1 == 0:
                found.append(c)
    return found


def _distinct_numbers(table: Table, taken: list[int]) -> list[int]:
    """Return the other columns of whole numbers, none negative, of which hardly any repeat."""
    columns = [c for c in table.whole_columns() if c not in taken and len(table.titles) > 1]
    for rows, share in ((min(200, len(table)), 0.5), (len(table), 0.9)):
        counts = table.n_distinct(columns, rows)
        columns = [c for c, count in zip(columns, counts) if count >= share * rows]
    return [c for c in columns if table.values[:, c].min() >= 0]


def _is_shared(
    table: Table, column: int, plain: dict[Table, list[int]], suspects: dict[Table, list[int]]
) -> bool:
    """Tell whether another table lists the same numbers, as it would if they were identifiers."""
    title, values = table.titles[column], np.unique(table.values[:, column])
    leads = column == min(set(table.free) - set(plain[table]))
    few = len(table) < _FEWEST
    if (few and not leads) or (few and plain[table]):
        return False
    if len(suspects[table]) > 3 and not (leads or column == table.free[-1] or _stands_out(values)):
        return False  # among many columns of counts, some agree by chance
    twins = (np.unique(table.values[:, c]) for c in suspects[table][:20] if c != column)
    if any(np.isin(values, twin).mean() > 0.5 for twin in twins):
        return False  # ranks, say
    for other in (other for other in plain if other is not table):
        for c in (*plain[other], *suspects[other]):
            alike = (leads and c == 0) or (bool(title) and title == other.titles[c])
            if not alike and (few or values[-1] <= len(table) or len(suspects[other]) > 3):
                continue
            share = np.isin(values, other.values[:, c]).sum() / min(len(values), len(other))
            if share == 1 or (share > 0.5 and alike and not few):
                return True
            if alike and _beyond_chance(values, other.values[:, c]):
                return True
    return False


def _beyond_chance(values: Array, others: Array) -> bool:
    """Tell whether far more numbers agree than would if one list were shifted a little."""
    shifted = np.mean([np.isin(values + step, others).sum() for step in (-2, -1, 1, 2)])
    return bool(np.isin(values, others).sum() >= 5 + 5 * shifted)


def _stands_out(values: Array) -> bool:
    """Tell whether numbers look handed out: close together, or far from zero for their spread."""
    return bool(np.ptp(values) < max(values.min(), 1.5 * len(values)))


def _check_undecided(table: Table, suspects: list[int]) -> None:
    """Ask about the one column that looks like identifiers, where nothing else confirms it."""
    columns = {c: table.values[:, c] for c in suspects}
    odd = [c for c, x in columns.items() if _stands_out(x) or np.all(np.diff(x) > 0)]
    if len(suspects) > 3:  # among many columns of counts, some stand out by chance
        first = table.free[:1] if len(odd) <= 2 else []
        odd = [c for c in odd if c in first or columns[c].min() > 10 * np.ptp(columns[c])]
    odd = odd or (suspects if suspects == table.free[:1] else [])
    if len(table) >= _FEWEST and 0 < len(odd) <= 2 and len(odd) < len(table.free):
        raise ValueError(
            f"The whole numbers in {table.title(odd[0])}, such as {table.texts(odd[0])[0]}, could "
            f"be identifiers or a feature. If they identify the samples, pass "
            f"ids={table.argument(odd[0])} to load; if they are a feature, pass ids=False."
            + " Or make the identifiers the DataFrame's index."
            * (table.lines is None)
        )


def _options(table: Table, columns: list[int], with_index: bool) -> list[Array]:
    """Return what could identify the samples, the best first."""
    options = [table.cells(c) for c in columns]
    index = table.frame.index
    if with_index and not _is_default(table):
        left_over = index.name is None and index.dtype.kind in "iu"  # from shuffling or filtering
        options.insert(len(options) * left_over, as_ids(index))
    if len(options) < 2:
        return options
    return sorted(options, key=lambda ids: (counts_rows(ids), len(set(id_keys(ids))) < len(ids)))


def _is_default(table: Table) -> bool:
    index = table.frame.index
    return index.name is None and np.array_equal(index, np.arange(len(index)))


def _choose(options: dict[Table, list[Array]]) -> None:
    """Take the identifiers that the tables have in common."""
    tables = [table for table in options if options[table]]
    for table in tables:
        table.ids = options[table][0]
    if any(len(options[table]) > 1 for table in tables):
        named = sum(not counts_rows(options[table][0]) for table in tables)
        for wanted in options[tables[0]]:
            picks = [_most_like(options[table], wanted) for table in tables]
            found = [ids for ids in picks if ids is not None]
            # Row numbers always agree, and must not hide names that differ.
            if len(found) == len(tables) and not (named > 1 and all(map(counts_rows, found))):
                for table, ids in zip(tables, found):
                    table.ids = ids
                break
    # The index that pandas gives by default counts, unless the other tables use other names.
    for table in options:
        if table.ids is None and table.lines is None:
            rows = np.arange(len(table))
            if all(t.ids is not None and overlap(rows, t.ids) for t in tables[:1]):
                table.ids = rows
                for other in tables[:1]:
                    _check_numbered_alike(table, other)


def _most_like(options: list[Array], wanted: Array) -> Array | None:
    shares = [overlap(ids, wanted) for ids in options]
    for least in (0.5, LEAST_OVERLAP):
        for ids, share in zip(options, shares):
            if share > least:
                return ids
    return None


def _check_numbered_alike(table: Table, other: Table) -> None:
    """Raise ValueError if a default index meets another table's identifiers only by accident."""
    assert table.ids is not None and other.ids is not None
    index = other.frame.index
    left_over = index.name is None and np.array_equal(index, other.ids)
    if not left_over and not set(id_keys(other.ids)) <= set(id_keys(table.ids)):
        raise ValueError(
            f"{table.name} and {other.name} list different samples, but {table.name} only counts "
            "its rows. Give it the same identifiers. To pair the rows by position, pass arrays, "
            "or ids=False to load."
        )
