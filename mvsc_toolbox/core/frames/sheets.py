"""Sort tables into features, labels and identifiers, and bring their samples into one order."""

import warnings
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..absence import padded
from ..arrays import Array, Matrix
from ..samples import all_samples, check_matchable, id_keys, id_texts, match_samples
from ..validation import missing_labels
from .classes import take_labels, take_words, titled_labels
from .identifiers import take_ids
from .table import Table


@dataclass(eq=False)
class Sheet:
    """The samples of one source: their features, labels or both, and their identifiers."""

    name: str
    features: Matrix = None
    ids: Array | None = None
    titles: list[str] | None = None
    labels: dict[str, Array] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def transpose(self) -> None:
        """Take the columns for the samples, and their titles for identifiers."""
        self.features = self.features.T
        named = self.titles is not None and all(self.titles)
        ids = np.array(self.titles) if named else None
        self.ids, self.titles = ids, None if self.ids is None else id_keys(self.ids)

    def take_columns(self, columns: Array) -> None:
        """Keep these features, in this order."""
        self.features = self.features[:, columns]
        self.titles = self.titles and [self.titles[c] for c in columns]


def sort_columns(
    tables: Sequence[Table],
    labels: Any = False,
    ids: Any = None,
    *,
    warn: bool = False,
    label_files: Collection[Table] = (),
) -> None:
    """Give the columns their roles; those that stay free are the features.

    `labels` names the column of labels. With None it is inferred, and with False the views'
    likely columns are only set aside. `warn` is for callers who will not show the tables' notes.
    """
    unused = []
    for table in tables:
        inferred = (labels is None or table in label_files) and not table.labels
        if labels is not None and labels is not False and (c := table.find(labels)) is not None:
            take_labels(table, c)
        for c in titled_labels(table):
            if inferred:
                take_labels(table, c)
            else:
                table.free.remove(c)
                table.notes.append(f"{table.title(c)} is not used")
                unused += [table.title(c)] * warn
    take_ids(tables, ids, True, label_files)
    for table in tables:
        inferred = (labels is None or table in label_files) and not table.labels
        words = [table.title(c) for c in take_words(table, inferred)]
        table.notes += [f"{title} is not used" for title in words]
        unused += words * (table not in label_files)
    if unused:
        warnings.warn(f"Not used as features or labels: {', '.join(unused)}.", stacklevel=4)


def to_sheet(table: Table) -> Sheet:
    """Return a table whose columns are sorted, with the free ones as features."""
    titles = [table.titles[c] for c in table.free] if any(table.titles) else None
    features = table.numbers() if table.free else None
    return Sheet(table.name, features, table.ids, titles, table.labels, table.notes)


def match_sheets(
    sheets: Sequence[Sheet], precomputed: bool = False, trusted: bool = False, linked: bool = True
) -> Array | None:
    """Bring the sheets' samples into one order, and return their identifiers.

    A sample that a view lacks gets a row of NaN there; `trusted` and `linked` are as in
    `all_samples`. A sheet without identifiers goes by position, if that can have only one meaning.
    """
    sources = [(sheet, sheet.ids) for sheet in sheets if sheet.ids is not None]
    unnamed = [sheet for sheet in sheets if sheet.ids is None]
    views = [(sheet.name, ids) for sheet, ids in sources if sheet.features is not None]
    if not views:
        for sheet, ids in sources:
            check_matchable(ids, sheet.name, None)
        return None
    wanted = all_samples(views, trusted, linked)
    owner = next((name for name, ids in views if ids is wanted), "the views")
    listed = [(owner, wanted), *((sheet.name, ids) for sheet, ids in sources)]
    for (sheet, ids), order in zip(sources, match_samples(listed, partial=True)[1:]):
        if precomputed and sheet.features is not None and sheet.features.shape == (len(ids),) * 2:
            _order_columns(sheet, ids)
        if order is None:
            continue
        if sheet.features is None:
            _check_labelled(sheet.name, ids, wanted, order, trusted)
        elif unnamed:
            how = "different samples" if order.min() < 0 else "the samples in different orders"
            raise ValueError(
                f"{owner} and {sheet.name} list {how}, and {unnamed[0].name} has no identifiers. "
                "Give it some, or give all of them the same rows."
            )
        take_rows(sheet, order, precomputed)
        sheet.notes.append(f"the rows of {sheet.name} were matched to {owner} by identifier")
    for sheet in unnamed:
        sheet.notes.append(f"{sheet.name} has no identifiers, so its rows are taken in order")
    return wanted


def check_positional(name: str, sizes: Collection[int], n_samples: int) -> None:
    """Refuse what goes by position if none of the tables, of these `sizes`, lists every sample."""
    if n_samples not in sizes:
        raise ValueError(
            f"No table lists all {n_samples} samples, so {name} cannot go by position. Pass a "
            "Series or a table with the samples' identifiers."
        )


def merged_labels(sheets: Sequence[Sheet]) -> dict[str, Array]:
    """Return the matched sheets' columns of labels. One with gaps is completed from the others."""
    found = {name: vector for sheet in sheets for name, vector in sheet.labels.items()}
    for name, vector in found.items():
        for other in (other for other in found.values() if len(other) == len(vector)):
            gaps, others = missing_labels(vector), missing_labels(other)
            if np.any(gaps & ~others):
                texts = np.array([id_texts(vector), id_texts(other)])
                if np.array_equal(*texts[:, ~gaps & ~others]):
                    alike = vector.dtype.kind == other.dtype.kind
                    vector = np.where(gaps, *((other, vector) if alike else texts[::-1]))
        found[name] = vector
    return found


def take_rows(sheet: Sheet, order: Array, precomputed: bool = False) -> None:
    """Reorder a sheet. Where `order` is −1, the features are NaN and the labels are missing."""
    present = order >= 0
    if (X := sheet.features) is not None:
        square = precomputed and X.shape[0] == X.shape[1]
        if square:
            sheet.take_columns(order[present])
            sheet.titles = sheet.titles if present.all() else None
        sheet.features = padded(sheet.features[order[present]], present, square, np.nan)
    for name, vector in sheet.labels.items():
        gap = np.nan if vector.dtype.kind in "biuf" else ""
        sheet.labels[name] = (
            vector[order] if present.all() else np.where(present, vector[order], gap)
        )


def _check_labelled(name: str, ids: Array, wanted: Array, order: Array, trusted: bool) -> None:
    """Raise ValueError if the labels `name` lack a sample, or have one that is in no view."""
    if order.min() < 0:
        match_samples([("the views", wanted), (name, ids)])
    if len(order) < len(ids) and not trusted:
        extra = np.delete(ids, order)
        raise ValueError(
            f"The views and {name} list different samples: {len(extra)} only in {name}, such as "
            f"{id_texts(extra)[0]!r}, are in no view. To leave them out, pass mask='ids'."
        )


def _order_columns(sheet: Sheet, ids: Array) -> None:
    """Order a graph's columns like its rows, if their titles name the same samples."""
    titles = np.array(sheet.titles or [])
    if set(id_keys(titles)) == set(id_keys(ids)):
        order = match_samples([("the rows", ids), (sheet.name, titles)])[1]
        if order is not None:
            sheet.take_columns(order)
