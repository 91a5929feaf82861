"""A data set from one CSV or TSV file per view."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ...core.arrays import Array
from ..dataset import Dataset
from ..layout.inference import as_views
from ..layout.labels import choose_labels, has_label_name, read_labels
from ..layout.orientation import find_sample_axes
from .delimited import read_table
from .table_columns import Sheet, is_label_file, label_sheet, sort_columns


def load_tables(
    paths: Sequence[Path], labels: Any, sample_axis: Any, precomputed: bool | None, decimal: Any
) -> Dataset:
    """Build the data set. The arguments are those of `load`; `labels` may be a Path to a table."""
    column = labels if isinstance(labels, str | int) and labels is not False else None
    label_file = labels if isinstance(labels, Path) else None
    paths = [path for path in paths if not (label_file and path.samefile(label_file))]
    sheets = [
        label_sheet(path, decimal)
        if len(paths) > 1 and has_label_name(path.stem) and is_label_file(path, decimal)
        else sort_columns(read_table(path, decimal), column, decimal)
        for path in paths
    ]
    if column is not None and not any(sheet.labels for sheet in sheets):
        raise ValueError(
            f"labels={labels!r} is neither a file nor a column. Pass a label file, a column's "
            "title, or its number (from 1; -1 is the last)."
        )
    if column is None and labels is not None:
        for sheet in sheets:
            sheet.notes += [f"{name} is not used" for name in sheet.labels]
            sheet.labels = {} if label_file else sheet.labels
    if label_file:
        sheets.append(label_sheet(label_file, decimal))

    filled = [(path, sheet) for path, sheet in zip(paths, sheets) if sheet.features.size]
    if len({sheet.name for _, sheet in filled}) < len(filled):  # equal names in two folders
        for position, (path, sheet) in enumerate(filled, 1):
            sheet.name = f"{path} (view {position})"
    views = {sheet.name: sheet.features for _, sheet in filled}
    if not views:
        raise ValueError(f"There is no column of numbers in {', '.join(s.name for s in sheets)}.")
    given = (
        {}
        if isinstance(labels, str | int | Path | None)
        else {"given": read_labels(labels, "labels")}
    )
    found = given or _labels_of(sheets)
    lengths = {len(v) - cut for v in found.values() for cut in range(_titles(v) + 1)}
    heights = {len(view) for view in views.values()}
    widths = {view.shape[1] for view in views.values()}
    if sample_axis is None and len(heights) == 1 and (heights & lengths or not widths & lengths):
        sample_axis = 0
    elif sample_axis is None and not all(lengths & set(view.shape) for view in views.values()):
        raise ValueError(
            "The files differ in their number of rows: "
            f"{', '.join(f'{len(view)} in {name}' for name, view in views.items())}. Every view "
            "needs every sample, and empty rows are skipped. If the samples are the columns, pass "
            "sample_axis=1."
        )
    if not heights & lengths:
        _check_gaps([sheet for _, sheet in filled])
    axes = find_sample_axes(views, lengths, sample_axis)
    for (_, sheet), axis in zip(filled, axes):
        if axis:
            sheet.transpose()
    _align(sheets)
    rows = {sheet.name: sheet.features for _, sheet in filled}
    data = Dataset(as_views(rows, precomputed), view_names=list(rows), sample_axes=axes)
    data.notes = [note for sheet in sheets for note in sheet.notes]
    ids: list[str] = next((sheet.ids.tolist() for sheet in sheets if sheet.ids is not None), [])
    data.sample_names = ids if len(ids) == data.n_samples else []
    if labels is False or not found:
        return data
    found = given or _labels_of(sheets)  # now in the matched order
    found = {name: _fit_labels(vector, data.n_samples, name) for name, vector in found.items()}
    name = choose_labels(found)
    assert name is not None
    return data.with_labels(found[name], name)


def read_label_file(path: Path, decimal: Any = None) -> Array:
    """Return the labels in a text file: a column, a row, a one-hot matrix, or ids and a column."""
    return next(iter(label_sheet(path, decimal).labels.values()))


def _fit_labels(labels: Array, n: int, name: str) -> Array:
    """Return N labels, without the titles that a column of words may have."""
    if 0 < len(labels) - n <= _titles(labels):
        return labels[-n:]
    if len(labels) != n:
        raise ValueError(
            f"{name} has {len(labels)} labels but the views have {n} samples. Give one label per "
            "sample, with no empty lines among them and no notes above or below. A title must be "
            "a word, not the 0 that pandas writes."
        )
    return labels


def _labels_of(sheets: list[Sheet]) -> dict[str, Array]:
    return {name: vector for sheet in sheets for name, vector in sheet.labels.items()}


def _titles(labels: Array) -> int:
    """Count the first few entries that could be titles: words that never recur."""
    count = 0
    while (
        labels.dtype.kind == "U"
        and count < min(3, len(labels))
        and labels[count] not in labels[count + 1 :]
    ):
        count += 1
    return count


def _check_gaps(sheets: list[Sheet]) -> None:
    """Raise ValueError if empty rows could be samples that each view lacks in other places."""
    if len(sheets) < 2 or len({(len(s.rows), s.rows[-1]) for s in sheets}) > 1:
        return
    for sheet in sheets[1:]:
        if sheet.rows != sheets[0].rows and (sheet.ids is None or sheets[0].ids is None):
            raise ValueError(
                f"{sheets[0].name} and {sheet.name} have empty rows in different places. If those "
                "are missing samples, these are incomplete views: keep the complete samples. If "
                "not, remove the empty rows."
            )


def _align(sheets: list[Sheet]) -> None:
    """Check that files which identify their samples list the same ones, and match their orders."""
    identified = [(sheet, sheet.ids) for sheet in sheets if sheet.ids is not None]
    for sheet, ids in identified[1:]:
        first, wanted = identified[0]
        if np.array_equal(ids, wanted):
            continue
        if odd := sorted(set(ids.tolist()) ^ set(wanted.tolist())):
            raise ValueError(
                f"{first.name} and {sheet.name} list different samples: {len(odd)}, such as "
                f"{odd[0]!r}, are in only one. Every view needs every sample. If the samples "
                "are the columns, pass sample_axis=1."
            )
        if len(identified) < len(sheets):
            raise ValueError(
                f"{first.name} and {sheet.name} list the samples in different orders, and another "
                "file does not identify its rows. Sort all the files alike."
            )
        order = np.argsort(ids)[np.argsort(np.argsort(wanted))]
        sheet.features = sheet.features[order]
        sheet.labels = {name: vector[order] for name, vector in sheet.labels.items()}
        sheet.notes.append(f"the rows of {sheet.name} were matched to {first.name} by identifier")
