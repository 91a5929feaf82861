"""A data set from one table per view, and perhaps one of labels."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...core.frames.classes import check_no_classes, take_labels
from ...core.frames.masks import has_flags, trusts_ids
from ...core.frames.sheets import (
    Sheet,
    check_positional,
    match_sheets,
    merged_labels,
    sort_columns,
    to_sheet,
)
from ...core.frames.table import Table
from ...core.samples import id_keys, id_texts, is_pandas, overlap
from ...core.validation import check_not_triplets
from ...core.views import Names
from ..dataset import Dataset
from ..label_file import CLUSTER_TITLE, SAVED_TITLES
from ..layout.inference import as_views
from ..layout.labels import choose_labels, is_label_matrix, read_labels
from ..layout.orientation import are_graphs, find_sample_axes
from ..mask_source import MaskSource
from .empty_rows import restore_empty_rows


def load_tables(
    tables: Sequence[Table],
    labels: Any,
    ids: Any,
    sample_axis: Any,
    precomputed: bool | None,
    mask: MaskSource,
) -> Dataset:
    """Build the data set. The arguments are those of `load`; `labels` may be a Table."""
    label_file = labels if isinstance(labels, Table) else None
    column = labels if isinstance(labels, str | int | None) else False
    given = None if label_file or column is labels else read_labels(labels, "labels")
    if sample_axis is None and column in (None, False):
        counts = [len(source) for source in (label_file, given) if source is not None]
        if len(tables[0]) not in counts:
            check_not_triplets({table.name: table.values for table in tables})
    everything = [*tables, label_file] if label_file else list(tables)
    sort_columns(everything, column, ids, label_files=everything[len(tables) :])
    if column is not None and column is not False and not any(t.labels for t in tables):
        raise ValueError(
            f"labels={labels!r} is neither a file nor a column. Pass a label file, a column's "
            "title, or its number (from 1; -1 is the last)."
        )
    in_columns = sample_axis is not None and np.any(sample_axis)
    if labels is None and not (precomputed or in_columns or any(t.labels for t in tables)):
        for table in tables:
            check_no_classes(table, ask=True)
    sheets = [*map(to_sheet, tables), *([label_sheet(label_file)] if label_file else [])]
    views = [sheet for sheet in sheets if sheet.features is not None]
    if not views:
        raise ValueError(f"There is no column of numbers in {', '.join(s.name for s in sheets)}.")

    lengths = {len(vector) for sheet in sheets for vector in sheet.labels.values()}
    lengths = lengths if given is None else {len(given)}
    if not lengths & {len(table) for table in tables}:
        restore_empty_rows(tables, sheets, lengths)
    axes = _sample_axes(views, lengths, sample_axis)
    graphs = bool(precomputed) or (precomputed is None and all(map(_is_graph, views)))
    for table, axis in zip((table for table in tables if table.free), axes):
        if not (mask.hides or graphs):  # these are checked once the absent samples are known
            table.check_numbers(axis)
    for sheet in (sheet for sheet, axis in zip(views, axes) if axis):
        sheet.transpose()
    sizes = [len(sheet.features) for sheet in views]
    sample_ids = match_sheets(sheets, graphs, trusts_ids(mask.given))
    if sample_ids is not None:
        unnamed = [sheet.name for sheet in sheets if sheet.ids is None]
        unnamed += ["the labels"] * (given is not None and not is_pandas(labels))
        unnamed += ["the mask"] * (has_flags(mask.given) and not is_pandas(mask.given))
        for name in unnamed:
            check_positional(name, sizes, len(sample_ids))
    matrices = as_views({sheet.name: sheet.features for sheet in views}, precomputed)
    names = Names(sample_ids, [sheet.name for sheet in views], [sheet.titles for sheet in views])
    data = Dataset(type(matrices)(matrices, names), sample_axes=axes)
    data.notes = [note for table in tables for note in _line_notes(table)]
    data.notes += [note for sheet in sheets for note in sheet.notes]
    if given is not None:
        return data.with_labels(given if ids is False else labels, "given")
    found = merged_labels(sheets)
    for name in (name for name in found if len(found[name]) != data.n_samples):
        raise ValueError(
            f"{name} has {len(found[name])} labels but the views have {data.n_samples} samples. "
            "Give one label per sample, under a title such as 'label' (not the 0 that pandas "
            "writes), with no notes below. If a view's titles are numbers, pass header=True."
        )
    chosen = choose_labels(found)
    return data if chosen is None else data.with_labels(found[chosen], chosen)


def holds_labels(table: Table, name: str) -> bool:
    """Tell a file of labels from a view that is named like one."""
    numbers = np.delete(table.values, list(table.words), axis=1)
    if min(numbers.shape) < 2:
        return True
    return is_label_matrix(name, numbers) or (numbers.shape[1] == 2 and not np.any(numbers % 1))


def as_label_table(table: Table, column: str | None) -> Table:
    """Prepare a file of labels for `sort_columns`, taking the `column` if the user names one."""
    if len(table) == 1 and not any(table.titles):  # all the labels on one line
        table = Table(
            table.name,
            table.frame.T.reset_index(drop=True).set_axis([""], axis=1),
            [1] * table.frame.size,
        )
    table.prefix = f"{table.name}:"
    if column is None and table.titles in SAVED_TITLES:
        column = CLUSTER_TITLE
    if column is not None:
        if (found := table.find(column)) is None:
            raise ValueError(f"{table.name} has no column {column!r}. It has {table.titles}.")
        take_labels(table, found)
    elif len(table.titles) == 1 or (table.words == {0, 1} == set(table.free) and _repeats(table)):
        take_labels(table, table.free[-1])
    return table


def label_sheet(table: Table) -> Sheet:
    """Return the labels of a file whose columns are sorted: one column, or a one-hot matrix."""
    if len(table.free) == 1 and not table.labels:
        take_labels(table, table.free[0])
    if name := choose_labels(table.labels):
        labels = table.labels[name]
    elif table.free and np.isin(table.values[:, table.free], (-1, 0, 1)).all():
        labels = read_labels(table.values[:, table.free], table.name)
    else:
        raise ValueError(
            f"Cannot tell which column of {table.name} holds the labels. Name it, as in "
            f"labels={table.argument(len(table.titles) - 1, table.prefix)}."
        )
    if labels.dtype.kind == "U" and len(set(labels)) == len(labels) > 9:
        raise ValueError(f"No label in {table.name} occurs twice. Add the column of the classes.")
    return Sheet(table.name, ids=table.ids, labels={table.name: labels})


def _repeats(table: Table) -> bool:
    """Tell whether the second column has fewer distinct values than the first."""
    return len(set(table.texts(1))) < len(set(table.texts(0)))


def _is_graph(sheet: Sheet) -> bool:
    if sheet.ids is not None and sheet.titles and len(sheet.titles) == len(sheet.ids):
        return set(id_keys(np.array(sheet.titles))) == set(id_keys(sheet.ids)) or are_graphs(
            [sheet.features]
        )
    return are_graphs([sheet.features])


def _sample_axes(views: list[Sheet], lengths: set[int], sample_axis: Any) -> list[int]:
    """Samples are rows, unless the number of labels says columns."""
    matrices = {sheet.name: sheet.features for sheet in views}
    heights, widths = (set(sizes) for sizes in zip(*(X.shape for X in matrices.values())))
    ids = [sheet.ids for sheet in views if sheet.ids is not None]
    shared = len(ids) == len(views) > 1 and any(overlap(ids[0], other) for other in ids[1:])
    if sample_axis is not None:
        if shared and not np.any(sample_axis):
            return [0] * len(views)
        if np.all(np.equal(sample_axis, 1)) and all(x.titles and all(x.titles) for x in views):
            return [1] * len(views)
        return find_sample_axes(matrices, lengths, sample_axis)
    in_rows = heights & lengths if len(heights) == 1 else shared and len(widths) > 1
    if not in_rows and all(lengths & set(X.shape) for X in matrices.values()):
        return find_sample_axes(matrices, lengths)
    if len(heights) > 1 and not shared and (len(ids) < len(views) or _titles_agree(views)):
        raise ValueError(
            "The tables differ in their number of rows: "
            f"{', '.join(f'{len(X)} in {name}' for name, X in matrices.items())}. If samples are "
            "absent from some views, give the tables identifiers, or write NaN in those rows. If "
            "the samples are the columns, pass sample_axis=1. If a first row is misread, pass "
            "header=True or header=False."
        )
    alike = len(widths) == 1 or _titles_agree(views)
    if len(ids) > 1 and alike and not any(overlap(ids[0], other) for other in ids[1:]):
        raise ValueError(
            f"The rows of the tables have different names, such as {id_texts(ids[0])[0]!r} and "
            f"{id_texts(ids[1])[0]!r}. If the samples are the columns, pass sample_axis=1. To pair "
            "the rows by position, pass ids=False."
        )
    return [0] * len(views)


def _titles_agree(views: list[Sheet]) -> bool:
    """Tell whether the first two tables share column titles, as they would for samples."""
    first, second = (np.array(sheet.titles or [sheet.name]) for sheet in views[:2])
    return overlap(first, second) > 0


def _line_notes(table: Table) -> list[str]:
    lines, notes = table.lines or [1], []
    if lines[0] > 1:
        notes.append(f"the data of {table.name} start at line {lines[0]}")
    if skipped := lines[-1] - lines[0] + 1 - len(lines):
        notes.append(f"{skipped} line(s) without data among the rows of {table.name}")
    return notes
