"""Decide which column of a table holds the true classes."""

import unicodedata
import warnings

import numpy as np

from ..absence import absent_rows, present_part
from ..arrays import Array, is_sparse
from ..validation import view_name
from ..views import Affinities, NamedViews
from .table import MISSING, Table
from .titles import is_label_title

_LETTERS = {"na", "-"}  # sodium, or negative: these can name a class, except as "NA"


def take_labels(table: Table, column: int) -> None:
    """Move a column to the table's labels."""
    table.free.remove(column)
    numeric = table.kinds[column] != "b" and np.isfinite(table.values[:, column]).all()
    values = table.values[:, column] if numeric else _class_names(table, column)
    table.labels[table.title(column)] = values


def titled_labels(table: Table) -> list[int]:
    """Return the columns titled as labels, but not the coordinate y or a count of "class"."""
    width, found = len(table.titles), []
    for c in (c for c in table.free if table.titles[c] and is_label_title(table.titles[c])):
        values = table.values[:, c][np.isfinite(table.values[:, c])]
        among_many = width > 50 and 2 <= c < width - 2
        coordinate = table.titles[c].lower() == "y" and "x" in map(str.lower, table.titles)
        discrete = not np.any(values % 1) or 2 * len(np.unique(values)) <= len(values)
        if c in table.words or (discrete and not (among_many or coordinate)):
            found.append(c)
    return found


def take_words(table: Table, as_labels: bool) -> list[int]:
    """Take out the columns of words, and return those that did not become the labels."""
    words = [c for c in table.free if c in table.words]
    cells = {c: [cell for cell in table.texts(c) if cell] for c in words}
    filled = [c for c in words if 2 * len(cells[c]) > len(table) and len(set(cells[c])) > 1]
    if as_labels and len(filled) > 1:
        options = " or ".join(f"labels={table.argument(c, table.prefix)}" for c in filled[:5])
        raise ValueError(
            f"{table.name} has words in {len(filled)} columns, and features must be numbers. For "
            f"the one that holds the classes, pass {options}; if none does, pass labels=False."
        )
    if as_labels and filled:
        take_labels(table, filled[0])
        words.remove(filled[0])
    table.free = [c for c in table.free if c not in words]
    return words


def possible_classes(table: Table) -> list[int]:
    """Return the features that look like numbered classes, where the others do not."""
    columns, codes = table.whole_columns(), []
    for c, count in zip(columns, table.n_distinct(columns)):
        if 2 <= count <= len(table) / 2:
            values = table.values[:, c]
            if count <= 5 or (values.min() in (0, 1) and np.ptp(values) < 1.2 * count):
                codes.append(c)
    counts = len(columns) > max(10, len(table.free) / 2)  # a table of counts has such columns
    if 2 * len(codes) > len(table.free) + 1 or (counts and len(codes) > 1):
        return []
    ends = [c for c in codes if c in (table.free[0], table.free[-1])]
    # Inside a table, one column of two values is most likely a feature such as sex.
    return ends or (codes if len(codes) == 1 and table.n_distinct(codes)[0] > 2 else [])


def check_no_classes(table: Table, ask: bool) -> None:
    """Raise ValueError if a titled feature could be the classes; note an untitled one."""
    for c in reversed(possible_classes(table)):
        doubt = f"The few whole numbers in {table.title(c)} could be the classes or a feature."
        if not table.titles[c] or table.titles[c].isdigit():
            table.notes.append(
                f"{table.title(c)} is read as a feature; if it holds the classes, pass "
                f"labels={table.name if len(table.titles) == 1 else c + 1!r}"
            )
        elif ask:
            raise ValueError(
                f"{doubt} If they are the classes, pass labels={table.argument(c)}; if they are "
                "a feature, pass labels=False."
            )
        else:
            warnings.warn(f"{doubt} It is used as a feature; if not, drop it.", stacklevel=2)


def without_label_copies(views: NamedViews, labels: Array) -> tuple[NamedViews, list[str]]:
    """Take the columns that repeat the labels out of views from tables, and name them."""
    names, kept, notes = views.names, [], []
    if names.features is None or isinstance(views, Affinities):
        return views, []
    for v, (X, titles) in enumerate(zip(views, names.features)):
        copies, present = np.zeros(X.shape[1], dtype=bool), ~absent_rows(X)
        if not is_sparse(X):
            copies = _label_copies(present_part(X, present), labels[present])
        name = names.views[v] if names.views else view_name(v)
        if copies.all():
            raise ValueError(f"{name} holds only the labels. Leave it out of the views.")
        for c in np.flatnonzero(copies):
            title = titles[c] if titles else f"feature {c + 1}"
            notes.append(f"{title} of {name} repeats the labels and is not a feature")
        titles = titles and [title for title, copy in zip(titles, copies) if not copy]
        kept.append((np.ascontiguousarray(X[:, ~copies]) if copies.any() else X, titles))
    features = [titles for _, titles in kept]
    return NamedViews([X for X, _ in kept], names._replace(features=features)), notes


def _label_copies(features: Array, labels: Array) -> Array:
    """Mark the columns that are the labels again, under the same or other whole numbers."""
    _, first, codes = np.unique(labels, return_index=True, return_inverse=True)
    marks = np.zeros(features.shape[1], dtype=bool)
    if 1 < len(first) < len(labels):
        by_class = features[first]
        distinct = np.all(np.diff(np.sort(by_class, axis=0), axis=0) != 0, axis=0)
        coded = np.all(by_class % 1 == 0, axis=0) | np.all(by_class == labels[first, None], axis=0)
        for c in np.flatnonzero(distinct & coded):
            marks[c] = np.array_equal(features[:, c], by_class[codes, c])
    return marks


def _is_gap(cell: str) -> bool:
    failed = cell.startswith("#") and cell.endswith(("!", "?"))  # such as #DIV/0!
    return failed or cell == "NA" or cell.lower() in MISSING - _LETTERS


def _class_names(table: Table, column: int) -> Array:
    """Return a column as text that is empty where it is missing, with one spelling per class."""
    cells = table.texts(column)
    if table.kinds[column] == "b":
        cells = [{"0": "FALSE", "1": "TRUE"}.get(cell, cell) for cell in cells]
    tidy = {cell: " ".join(unicodedata.normalize("NFKC", cell).split()) for cell in set(cells)}
    tidy |= {cell: "" for cell in tidy if _is_gap(cell)}
    spellings: dict[str, str] = {}
    for label in sorted(set(tidy.values())):
        other = spellings.setdefault(label.casefold().rstrip(".,;"), label)
        if other != label and len(label) > 1:  # a and A are two classes of letters
            raise ValueError(
                f"{table.name} has both {other!r} and {label!r} as labels. Spell each class in "
                "one way, or number the classes."
            )
    return np.array([tidy[cell] for cell in cells])
