"""A multi-view data set, and an account of what was read."""

from dataclasses import dataclass, field, replace

import numpy as np

from ..core.arrays import Array, Matrix, is_sparse
from ..core.order_warning import is_grouped
from ..core.validation import check_labels, check_views
from ..core.views import Affinities
from .layout.labels import read_labels, tidy_labels


@dataclass(repr=False, eq=False)
class Dataset:
    """Several views of the same samples.

    Attributes
    ----------
    views : list of (N, d_v) float64 matrices
        Samples in rows; sparse views are CSR arrays. Graphs and kernels come as `Affinities`.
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
        if not (isinstance(self.views, list) and all(hasattr(X, "shape") for X in self.views)):
            self.views = check_views(self.views)
        self.view_names = self.view_names or [f"view {v + 1}" for v in range(len(self.views))]
        self.sample_axes = self.sample_axes or [0] * len(self.views)
        if self.labels is not None and self.classes is None:
            name = self.label_name or f"The label vector of {self.name}"
            values = tidy_labels(read_labels(self.labels, name), name)
            check_labels(values, name, self.n_samples)
            self.classes, self.labels = np.unique(values, return_inverse=True)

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

    def with_labels(self, values: Array, label_name: str) -> "Dataset":
        """Return the same views with the classes `values`, of any type, numbered from 0."""
        return replace(self, labels=values, classes=None, label_name=label_name)

    def describe(self) -> str:
        """Say what was read: views, sizes, orientation, classes and their order."""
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
            if blank := np.count_nonzero((view != 0).sum(axis=1) == 0):
                lines.append(f"{name} is all zero for {blank} sample(s)")
        lines += self.notes + ([f"credit: {self.credit}"] if self.credit else [])
        return "\n  ".join(lines)

    def __repr__(self) -> str:
        return (
            f"Dataset(name={self.name!r}, n_samples={self.n_samples}, "
            f"n_features={[view.shape[1] for view in self.views]}, n_classes={self.n_classes})"
        )
