"""Tell identifiers that are whole numbers from features that are, such as counts and ranks."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from .table import Table

FEWEST = 10  # among fewer rows, distinct whole numbers are no sign of anything
_MOST = 3  # a table with more such columns holds counts, and some will agree by chance


def suspect_columns(table: Table, taken: list[int]) -> list[int]:
    """Return the columns of distinct numbers that are not ranks and could be identifiers."""
    free = [c for c in table.free if c not in taken]
    distinct = columns = _distinct_columns(table, free)
    if len(table) < FEWEST:
        columns = [c for c in distinct if c == free[0] and not taken]
    elif len(distinct) > _MOST:
        ends = [c for c in distinct if c in (free[0], free[-1])]
        columns = sorted({*ends, *_serial(table, distinct, 10)[:_MOST]})
    return [c for c in columns if not has_twin(table, c, distinct[:20])]


def is_shared(table: Table, column: int, listed: Sequence[tuple[Table, int]]) -> bool:
    """Tell whether another table has the same numbers in one of the `listed` columns.

    With the same title, or at the front of both tables, it is enough that many are the same.
    """
    values = np.unique(table.values[:, column])
    for other, c in listed:
        if other is table:
            continue
        theirs, title = other.values[:, c], table.titles[column]
        alike = column == c == 0 or (title != "" and title == other.titles[c])
        common, size = np.isin(values, theirs).sum(), min(len(values), len(theirs))
        if common == size and (alike or (values[-1] > len(table) >= FEWEST)):
            return True
        by_chance = np.mean([np.isin(values + step, theirs).sum() for step in (-2, -1, 1, 2)])
        if alike and (2 * common > size >= FEWEST or common >= 5 + 5 * by_chance):
            return True
    return False


def check_decided(table: Table) -> None:
    """Raise ValueError if one or two of the features look like identifiers."""
    distinct = _distinct_columns(table, table.free)
    odd = _serial(table, distinct, 1)
    if len(distinct) > _MOST or len(odd) == _MOST:
        odd = _serial(table, distinct, 10)
    odd = odd or (distinct if distinct == table.free[:1] else [])
    if len(table) >= FEWEST and 0 < len(odd) < min(_MOST, len(table.free)):
        raise ValueError(
            f"The whole numbers in {table.title(odd[0])}, such as {table.texts(odd[0])[0]}, could "
            f"be identifiers or a feature. If they identify the samples, pass "
            f"ids={table.argument(odd[0])} to load; if they are a feature, pass ids=False."
            + " Or make the identifiers the DataFrame's index."
            * (table.lines is None)
        )


def _distinct_columns(table: Table, among: list[int]) -> list[int]:
    """Return the columns of whole numbers, none negative, that hardly repeat."""
    columns = sorted(set(table.whole_columns()) & set(among)) if len(table.titles) > 1 else []
    for rows, share in ((min(200, len(table)), 0.5), (len(table), 0.9)):  # the first is quick
        counts = table.n_distinct(columns, rows)
        columns = [c for c, count in zip(columns, counts) if count >= share * rows]
    return [c for c in columns if table.values[:, c].min() >= 0]


def _serial(table: Table, columns: list[int], times: int) -> list[int]:
    """Return the columns that rise, have few gaps, or start at so many `times` their range."""
    values = table.values[:, columns]
    spread, rising = np.ptp(values, axis=0), np.all(np.diff(values, axis=0) > 0, axis=0)
    gapless = spread < len(table) * (1.5 if len(table) > 2 * FEWEST else 1)
    serial = rising | gapless | (times * spread < values.min(axis=0))
    return list(compress(columns, serial))


def has_twin(table: Table, column: int, others: list[int]) -> bool:
    """Tell whether one of the `others` has mostly the same values, as ranks and quantiles do."""
    shares = (np.isin(table.values[:, column], table.values[:, c]).mean() for c in others)
    return any(share > 0.5 for c, share in zip(others, shares) if c != column)
