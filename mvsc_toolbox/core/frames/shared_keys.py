"""Find identifiers of any kind by this: two tables have the same cells in different orders."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from ..arrays import Array
from .serial_numbers import has_twin
from .table import Table

_MOST = 3  # columns of one key, such as site and visit


def take_shared_key(tables: Sequence[Table]) -> dict[Table, Array]:
    """Take the key's columns out of each table that has them, and return its identifiers."""
    titles = next(filter(None, (_key_titles(tables[0], other) for other in tables[1:])), [])
    found = {}
    for table in tables if titles else ():
        columns = [table.titles.index(title) for title in titles if title in table.titles]
        if len(columns) == len(titles) and set(columns) <= set(table.free):
            table.take_identifying(columns)
            joined = np.array(["/".join(row) for row in zip(*map(table.texts, columns))])
            found[table] = joined if len(columns) > 1 else table.cells(columns[0])
    return found


def _key_titles(table: Table, other: Table) -> list[str]:
    theirs = {other.titles[c]: c for c in other.free if other.titles[c]}
    ours = {table.titles[c]: c for c in table.free if table.titles[c] in theirs}
    if len(table) != len(other) or not ours:
        return []
    A, B = table.values[:, list(ours.values())], other.values[:, [theirs[title] for title in ours]]
    same_sum = np.isclose(np.nansum(A, axis=0), np.nansum(B, axis=0), rtol=1e-12)
    if same_sum.sum() > 10 * _MOST or np.all((A == B)[:, same_sum]):  # comparing text is slow
        return []
    alike = compress(ours, same_sum)
    cells = {title: (table.texts(ours[title]), other.texts(theirs[title])) for title in alike}
    titles = [title for title, (a, b) in cells.items() if sorted(a) == sorted(b)]
    # A column with a few repeats is taken too, so that they get their error.
    alone = [title for title in titles if len(set(cells[title][0])) > 0.8 * len(table)]
    if alone and has_twin(table, ours[alone[0]], table.free[:20]):
        return []
    titles = alone[:1] or titles
    a, b = (list(zip(*(cells[title][side] for title in titles))) for side in (0, 1))
    is_key = bool(alone) or (len(titles) <= _MOST and len(set(a)) == len(table))
    return titles if is_key and a != b and set(a) == set(b) else []
