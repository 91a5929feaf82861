"""Sort tables into features, labels and identifiers, and bring their samples into one order."""

import warnings
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..arrays import Array, Matrix
from ..samples import check_matchable, id_keys, match_samples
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
    features = table.numbers(table.free) if table.free else None
    return Sheet(table.name, features, table.ids, titles, table.labels, table.notes)


def match_sheets(sheets: Sequence[Sheet], precomputed: bool = False) -> Array | None:
    """Put every sheet in the order of the first that has identifiers, and return those.

    A sheet without identifiers goes by position, if that can have only one meaning.
    """
    sources = [(sheet, sheet.ids) for sheet in sheets if sheet.ids is not None]
    unnamed = [sheet for sheet in sheets if sheet.ids is None]
    if all(sheet.features is None for sheet, _ in sources):
        for sheet, ids in sources:
            check_matchable(ids, sheet.name, None)
        return None
    orders = match_samples([(sheet.name, ids) for sheet, ids in sources])
    first, wanted = sources[0]
    for (sheet, ids), order in zip(sources, orders):
        if precomputed and sheet.features is not None and sheet.features.shape == (len(ids),) * 2:
            _order_columns(sheet, wanted, order)
        if order is None:
            continue
        if unnamed and sheet.features is not None:
            raise ValueError(
                f"{first.name} and {sheet.name} list the samples in different orders, and "
                f"{unnamed[0].name} has no identifiers. Give it some, or sort all of them alike."
            )
        sheet.features = None if sheet.features is None else sheet.features[order]
        sheet.labels = {name: vector[order] for name, vector in sheet.labels.items()}
        sheet.notes.append(f"the rows of {sheet.name} were matched to {first.name} by identifier")
    for sheet in unnamed:
        sheet.notes.append(f"{sheet.name} has no identifiers, so its rows are taken in order")
    return wanted


def _order_columns(sheet: Sheet, wanted: Array, order: Array | None) -> None:
    """Order a graph's columns like the samples: by their titles, or else as its rows."""
    titles = np.array(sheet.titles or [])
    if set(id_keys(titles)) == set(id_keys(wanted)):
        order = match_samples([("the rows", wanted), (sheet.name, titles)])[1]
    if order is not None:
        sheet.take_columns(order)
