"""Empty rows in tables without identifiers: layout to skip, or samples that a view lacks."""

from collections.abc import Collection, Sequence

import numpy as np

from ...core.frames.sheets import Sheet, take_rows
from ...core.frames.table import Table

_FEWEST = 3  # so many empty rows in each table, all in other places, are not layout


def restore_empty_rows(
    tables: Sequence[Table], sheets: Sequence[Sheet], n_labels: Collection[int]
) -> None:
    """Make rows of bare delimiters absent samples, if only that lines the tables up.

    pandas writes a row of NaN in this way. If it cannot be told, raise ValueError.
    """
    if (
        len(tables) < 2
        or not all(t.lines for t in tables)
        or all(t.ids is not None for t in tables)
    ):
        return
    filled = [np.isin(np.union1d(t.lines or [], t.empty_lines), t.lines or []) for t in tables]
    if len({len(x) for x in filled}) == 1 and np.any(filled != filled[0]):
        many = min(len(table.empty_lines) for table in tables) >= _FEWEST
        uneven = len({len(table) for table in tables}) > 1
        if (many or uneven or len(filled[0]) in n_labels) and np.any(filled, axis=0).all():
            for sheet, present in zip(sheets, filled):
                sheet.ids = sheet.ids if present.all() else None
                take_rows(sheet, np.where(present, present.cumsum() - 1, -1))
                sheet.notes += [f"the empty rows of {sheet.name} are absent samples"] * (
                    not present.all()
                )
            return
    gaps = {t.name: tuple(np.flatnonzero(np.diff(t.lines or []) > 1)) for t in tables}
    spaced = [places for places in gaps.values() if places]
    ends = {bool(t.empty_lines) for t in tables} == {True} and len(set(gaps.values())) > 1
    if len({len(table) for table in tables}) == 1 and (len(set(spaced)) > 1 or ends):
        raise ValueError(
            f"{' and '.join(gaps)} have empty rows in different places. If those are samples that "
            "are absent from a view, write NaN in their cells, or give the tables identifiers. If "
            "not, remove the empty rows."
        )
