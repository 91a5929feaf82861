"""A multi-view data set, and an account of what was read."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..core.absence import describe_shares, linked_views, mask_of, zero_rows
from ..core.arrays import Array, Matrix, is_sparse
from ..core.frames.classes import without_label_copies
from ..core.frames.gather import gather_views, unpack
from ..core.frames.masks import masked
from ..core.frames.sheets import check_positional
from ..core.order_warning import is_grouped
from ..core.samples import as_ids, check_matchable, id_texts, in_sample_order, is_pandas
from ..core.validation import check_labels, check_views
from ..core.views import Affinities, NamedViews, Names, Views
from .layout.labels import read_labels, tidy_labels


@dataclass(repr=False, eq=False)
class Dataset:
    """Several views of the same samples.

    The views may be given as `cluster` takes them, and the labels as a Series. They are then
    matched by identifier, and a table's column that repeats the labels is taken out.

    Attributes
    ----------
    views : list of (N, d_v) float64 matrices
        Samples in rows; sparse views are CSR arrays. Graphs and kernels come as `Affinities`.
        A sample that is absent from a view is a row of NaN there; see `mask`.
    labels : ndarray of shape (N,), or None
        Class numbers from 0.
    name : str
    view_names : list of str
        The variable, file or feature behind each view.
    sample_axes : list of int
        For each view, 0 if the source has samples in rows and 1 if in columns.
    label_name : str
        Where the labels came from.
    classes : ndarray or None
        The source's value for each class number: ``classes[labels]`` are the stored labels.
    sample_names : list of str
        The file or identifier of each sample, if the source has them.
    notes : list of str
        What else was decided or noticed while reading.
    credit : str
        Who made the data, for the named sets.
    """

    views: list[Matrix]
    labels: Array | None = None
    name: str = "data"
    view_names: list[str] = field(default_factory=list)
    sample_axes: list[int] = field(default_factory=list)
    label_name: str = ""
    classes: Array | None = None
    sample_names: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    credit: str = ""

    def __post_init__(self) -> None:
        given, kind = self.views, self._kind
        if not isinstance(given, list) or not all(map(_is_matrix, given)):
            sources, labelled = unpack(given, self.precomputed)[0], self.labels is not None
            given = gather_views(given, self.precomputed, labelled)
            if labelled and not is_pandas(self.labels) and given.names.samples is not None:
                check_positional("the labels", [np.shape(X)[0] for X in sources], given[0].shape[0])
        names = (given if isinstance(given, NamedViews) else NamedViews()).names
        self.views = list(given)
        if len(self.sample_names) not in (0, self.n_samples):
            raise ValueError(
                f"There are {len(self.sample_names)} sample_names for {self.n_samples} samples. "
                "Pass one for each, or sample_names=[]."
            )
        ids = names.samples
        if len(self.sample_names) and (ids is None or id_texts(ids) != list(self.sample_names)):
            ids = as_ids(self.sample_names)
        self.sample_names = [] if ids is None else id_texts(ids)
        names = names._replace(samples=ids, views=names.views or self.view_names or None)
        self.views = views = kind(given, names)
        numbered = [f"view {v + 1}" for v in range(len(views))]
        self.view_names = self.view_names or names.views or numbered
        self.sample_axes = self.sample_axes or [0] * len(views)
        if self.labels is not None and self.classes is None:
            values = self._matched(
                self.labels, self.label_name or f"The label vector of {self.name}"
            )
            self.classes, self.labels = np.unique(values, return_inverse=True)
            self.views, notes = without_label_copies(views, values)
            self.notes = [*self.notes, *notes]

    def _matched(self, labels: Any, name: str) -> Array:
        """Return one label for each sample, in the order of the views."""
        if is_pandas(labels) and len(labels) > 1:
            check_matchable(as_ids(labels.index), "the labels", self.sample_ids)
            labels = in_sample_order(labels, "the labels", self.sample_ids)
        return check_labels(tidy_labels(read_labels(labels, name), name), name, self.n_samples)

    @property
    def sample_ids(self) -> Array | None:
        """The identifier of each sample, as in `Result`; None if the source has none."""
        ids = self.views.names.samples if isinstance(self.views, NamedViews) else None
        return np.array(self.sample_names) if ids is None and self.sample_names else ids

    @property
    def n_samples(self) -> int:
        """The number of samples."""
        return self.views[0].shape[0]

    @property
    def n_classes(self) -> int | None:
        """The number of classes, or None without labels."""
        return None if self.labels is None else len(np.unique(self.labels))

    @property
    def precomputed(self) -> bool:
        """Whether the views are N x N graphs or kernels."""
        return isinstance(self.views, Affinities)

    @property
    def mask(self) -> Array:
        """The N x V flags, True where a sample is present in a view."""
        return mask_of(self.views)

    @property
    def _kind(self) -> type[NamedViews]:
        return Affinities if self.precomputed else NamedViews

    @property
    def _names(self) -> Names:
        names = self.views.names if isinstance(self.views, NamedViews) else Names()
        return names._replace(samples=self.sample_ids)

    def with_mask(self, mask: Any) -> "Dataset":
        """Return the data set without the values that `mask` marks as absent; see `cluster`."""
        views = masked(check_views(self.views, finite=False), self._names, mask, self.precomputed)
        return replace(self, views=self._kind(views, views.names))

    def subset(self, rows: Any) -> "Dataset":
        """Return some of the samples, given their positions or one boolean for each sample."""
        rows, names = np.arange(self.n_samples)[rows], self._names
        if not np.size(rows):
            raise ValueError(f"No sample of {self.name} would be left.")
        taken = Views(self.views, precomputed=self.precomputed).take(rows)
        names = names._replace(samples=None if names.samples is None else names.samples[rows])
        labels = (
            None if self.labels is None or self.classes is None else self.classes[self.labels][rows]
        )
        views = self._kind(taken, names)
        return replace(self, views=views, labels=labels, classes=None, sample_names=[])

    def with_labels(self, values: Any, label_name: str) -> "Dataset":
        """Return the same views with the classes `values`, of any type, numbered from 0."""
        return replace(self, labels=values, classes=None, label_name=label_name)

    def describe(self) -> str:
        """Say what was read: views, sizes, orientation, classes, their order and absent samples."""
        kind = "precomputed graph or kernel" if self.precomputed else "view"
        count = len(self.views)
        lines = [f"{self.name}: {self.n_samples} samples, {count} {kind}{'s' * (count != 1)}"]
        for name, view, axis in zip(self.view_names, self.views, self.sample_axes):
            size = f"{view.shape[0]} x {view.shape[1]}" + ", sparse" * is_sparse(view)
            stored = f", stored with samples in {('rows', 'columns')[axis]}"
            lines.append(f"{name}: {size}{'' if self.precomputed else stored}")
        if self.labels is None:
            lines.append("no labels")
        else:
            sizes = np.unique(self.labels, return_counts=True)[1]
            spread = " to ".join(map(str, sorted({sizes.min(), sizes.max()})))
            if np.count_nonzero(np.diff(self.labels)) < len(sizes):
                order = "sorted"
            else:
                order = "largely grouped" if is_grouped(self.labels) else "not sorted"
            lines.append(
                f"labels{f' ({self.label_name})' if self.label_name else ''}: {len(sizes)} "
                f"classes of {spread} samples; rows are {order} by class"
            )
        for name, view in zip(self.view_names, self.views):
            if blank := np.count_nonzero(zero_rows(view)):
                lines.append(f"{name} is all zero for {blank} sample(s); zeros are data")
        lines += _describe_pattern(self.mask, self.view_names)
        lines += self.notes + ([f"credit: {self.credit}"] if self.credit else [])
        return "\n  ".join(lines)

    def __repr__(self) -> str:
        return (
            f"Dataset(name={self.name!r}, n_samples={self.n_samples}, "
            f"n_features={[view.shape[1] for view in self.views]}, n_classes={self.n_classes})"
        )


def _describe_pattern(mask: Array, names: list[str]) -> list[str]:
    if mask.all():
        return []
    present = ", ".join(f"{count} in {name}" for name, count in zip(names, mask.sum(axis=0)))
    counts = reversed(list(enumerate(np.bincount(mask.sum(axis=1)))))
    spread = ", ".join(
        f"{n} in {views or 'no'} view{'s' * (views > 1)}" for views, n in counts if n
    )
    lines = [
        f"incomplete views: {describe_shares(mask)}",
        f"samples present: {present}",
        f"samples by number of views: {spread}",
    ]
    if not (linked := linked_views(mask)).all():
        lines.append(f"no sample links {', '.join(np.array(names)[~linked])} to the other views")
    return lines


def _is_matrix(view: Any) -> bool:
    return hasattr(view, "shape") and not is_pandas(view)
