"""Rows of totals and means, which people put above or below the samples of a table."""

import re

import numpy as np

from ...core.frames.table import Table

_NAME = re.compile(r"(grand |sub)?(totals?|sum|mean|average)\W*", re.I)
_LAST = 5  # rows in which a block of summaries can start
_FEWEST_ROWS, _COLUMNS = 10, 50  # from which the values tell a summary


def check_no_summary(table: Table) -> None:
    """Raise ValueError if a row sums up the others, by its name or by its values."""
    n, names = len(table), table.frame.iloc[:, 0]
    for row in (0, *range(max(1, n - _LAST), n)):
        name = str(names.iat[row]).strip()
        named = len(table.titles) > 1 and _NAME.fullmatch(name) and (names == name).sum() < 2
        if (named and row == n - 1) or _sums_up(table, row, or_mean=bool(named)):
            raise ValueError(
                f"{table.name}, line {(table.lines or [])[row]}, is a summary of the other rows. "
                "Remove it, or start it with '# '."
            )


def _sums_up(table: Table, row: int, or_mean: bool) -> bool:
    """Tell whether a row is the sum of those above it; for the first row, of those below."""
    values = table.values[:, :_COLUMNS]
    own, others = values[row], values[:row] if row else values[1:]
    filled = np.isfinite(own) & np.isfinite(others).all(axis=0)
    own, others = own[filled], others[:, filled]
    if len(others) < _FEWEST_ROWS or len(own) < 2:
        return False
    if or_mean and np.all(abs(own - others.mean(axis=0)) <= 0.1 * others.std(axis=0)):
        return True
    # In centred data, a sample of zeros equals the sum too.
    large = np.count_nonzero(abs(own) > abs(others).max(axis=0)) >= 2
    return bool(large and np.all(abs(own - others.sum(axis=0)) <= 1e-3 * abs(others).sum(axis=0)))
