"""The views that users pass: a list or dict of matrices and DataFrames, matched by identifier."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..absence import check_mask
from ..arrays import Array
from ..samples import is_pandas
from ..validation import check_views, list_views, view_name
from ..views import Affinities, NamedViews, Names
from .classes import check_no_classes
from .identifiers import take_ids
from .masks import has_flags, masked, trusts_ids
from .sheets import Sheet, check_positional, match_sheets, sort_columns, to_sheet
from .table import Table


def gather_views(
    views: Any, precomputed: bool = False, labelled: bool = False, mask: Any = None
) -> NamedViews:
    """Return checked matrices with the same sample in each row, and the names that they had.

    Absent samples are rows of NaN; `mask` is as in `cluster`. `labelled` says that the caller has
    the labels, and will take their copies out.
    """
    views, names = unpack(views, precomputed)
    tables = as_tables(views, names)
    if not tables:
        return masked(check_views(views, finite=False), names, mask, precomputed)
    if not precomputed:
        sort_columns(list(tables.values()), warn=not labelled)
        for table in () if labelled else tables.values():
            check_no_classes(table, ask=False)
    else:
        square = [table for table in tables.values() if len(table) == len(table.titles)]
        for table in square:
            table.free = []  # every column is a sample, so only the index can name the rows
        take_ids(list(tables.values()), None, ask=False)
        for table in square:
            table.free = list(range(len(table)))
    return joined(as_sheets(views, names, tables, mask), names, mask, precomputed)


def gather_like(views: Any, fitted: Names, widths: Sequence[int], mask: Any = None) -> NamedViews:
    """Return new samples with the views and features in the order of a fit, matched by name."""
    by_name = isinstance(views, Mapping)
    views, names = unpack(views)
    if names.views and fitted.views and set(names.views) == set(fitted.views):
        order = [names.views.index(name) for name in fitted.views]
        views = [views[v] for v in order]
        features = names.features and [names.features[v] for v in order]
        if has_flags(mask) and not is_pandas(mask):
            mask = check_mask(mask, np.size(mask) // len(order), len(order))[:, order]
        names = Names(names.samples, fitted.views, features)
    elif by_name and fitted.views:
        raise ValueError(f"The new views are {names.views} but the fit had {fitted.views}.")
    if len(views) != len(widths):
        raise ValueError(f"There are {len(views)} new views but the fit had {len(widths)}.")
    titles = fitted.features or [None] * len(views)
    tables, known = as_tables(views, names), {}
    for v, table in tables.items():
        if columns := _columns_titled(table.titles, titles[v], table.name):
            known[table] = columns
        elif len(table.titles) == widths[v] and not table.words:
            known[table] = table.free
        table.free = sorted(set(table.free) - set(known.get(table, ())))
    take_ids(list(tables.values()), None, ask=False, featureless=known)
    for table in tables.values():
        table.free = known.get(table) or [c for c in table.free if c not in table.words]
    sheets = as_sheets(views, names, tables, mask)
    for v, sheet in enumerate(sheets):
        if v not in tables and (columns := _columns_titled(sheet.titles, titles[v], sheet.name)):
            sheet.take_columns(np.array(columns))
    return joined(sheets, names, mask, linked=False, widths=widths)


def unpack(views: Any, precomputed: bool = False) -> tuple[list[Any], Names]:
    """Return the items of a list, dict or Dataset, and the names that come with them."""
    if is_pandas(views):
        return [views], Names()
    if isinstance(views, Mapping):
        return list_views(list(views.values())), Names(views=[str(name) for name in views])
    views = getattr(views, "views", views)
    return list_views(views, precomputed), views.names if isinstance(views, NamedViews) else Names()


def are_affinities(views: Any) -> bool:
    """Tell whether `views`, or those of a Dataset, say that they are graphs or kernels."""
    return isinstance(getattr(views, "views", views), Affinities)


def as_tables(views: list[Any], names: Names) -> dict[int, Table]:
    """Return the views that are DataFrames or Series, by their position."""
    return {
        v: Table(_name(names, v), view if view.ndim == 2 else view.to_frame())
        for v, view in enumerate(views)
        if is_pandas(view)
    }


def as_sheets(
    views: list[Any], names: Names, tables: Mapping[int, Table], mask: Any
) -> list[Sheet]:
    """Return a sheet for each view, given the `tables` among them with their columns sorted."""
    for table in tables.values():
        if not table.free:
            raise ValueError(f"{table.name} has no numeric column that could be a feature.")
        if not has_flags(mask):  # a mask may hide the bad cells
            table.check_numbers()
    titles = names.features or [None] * len(views)
    return [
        to_sheet(tables[v]) if v in tables else Sheet(_name(names, v), X, names.samples, titles[v])
        for v, X in enumerate(views)
    ]


def joined(
    sheets: Sequence[Sheet],
    names: Names,
    mask: Any,
    precomputed: bool = False,
    linked: bool = True,
    widths: Sequence[int] = (),
) -> NamedViews:
    """Match the sheets, unless all have the same row numbers that `pandas.concat` repeats.

    If the views' `widths` are known, one that is None has no sample.
    """
    given = [sheet for sheet in sheets if sheet.features is not None]
    listed, ids = [sheet.ids for sheet in given if sheet.ids is not None], None
    if not (listed and _restarts(listed[0]) and all(np.array_equal(x, listed[0]) for x in listed)):
        ids = match_sheets(given, precomputed, trusts_ids(mask), linked)
    if ids is not None and has_flags(mask) and not is_pandas(mask):
        check_positional("the mask", list(map(len, listed)), len(ids))
    for sheet, width in zip(sheets, widths):
        if sheet.features is None and given:
            sheet.features = np.full((np.shape(given[0].features)[0], width), np.nan)
    views = check_views([sheet.features for sheet in sheets], finite=False)
    return masked(views, Names(ids, names.views, [x.titles for x in sheets]), mask, precomputed)


def _name(names: Names, v: int) -> str:
    return f"view {names.views[v]!r}" if names.views else view_name(v)


def _restarts(ids: Array) -> bool:
    """Tell whether whole numbers count up from 0 several times."""
    if ids.dtype.kind not in "iu" or ids[0] != 0 or np.count_nonzero(ids == 1) < 2:
        return False
    return bool(np.all((np.diff(ids) == 1) | (ids[1:] == 0)))


def _columns_titled(titles: list[str] | None, wanted: list[str] | None, name: str) -> list[int]:
    """Return the position of each `wanted` title; none if one side only numbers its columns."""
    if not titles or not wanted:
        return []
    if titles == wanted:
        return list(range(len(titles)))
    positions = {title: c for c, title in enumerate(titles)}
    if missing := [title for title in wanted if title not in positions]:
        if any(side == list(map(str, range(len(side)))) for side in (titles, wanted)):
            return []
        raise ValueError(
            f"The new {name} lacks {len(missing)} of the fit's columns, such as {missing[0]!r}. "
            "Pass the same views with the same column names or, to go by position, arrays."
        )
    kept = set(wanted)
    if not len(kept) == len(wanted) == sum(title in kept for title in titles):
        raise ValueError(f"{name} repeats a column name. Keep the columns in the fit's order.")
    return [positions[title] for title in wanted]
