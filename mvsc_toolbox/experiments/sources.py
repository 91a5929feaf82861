"""The data sets of a comparison, with their true labels set apart."""

import warnings
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ..core.absence import check_clusterable, linked_views, mask_of, with_absent
from ..core.arrays import Array, Matrix
from ..core.validation import check_labels, check_views
from ..io.catalogue import dataset_title, open_dataset
from ..io.dataset import Dataset
from ..ops.graph.modularity import reference_graph
from .cells import Data
from .conditions import Condition
from .entries import as_list
from .repeats import Draw


@dataclass(frozen=True, eq=False, repr=False)
class Labelled:
    """A data set with its name, its true labels from 0, and what each label stands for.

    With a `condition`, each run gets its own mask or noise on top of the `data`.
    """

    set_name: str
    data: Data
    truth: Array
    classes: Array
    condition: Condition | None = None
    remarks: tuple[str, ...] = ()
    _graphs: dict[int, Matrix] = field(default_factory=dict, init=False)

    @property
    def name(self) -> str:
        """The name in a report, such as "msrc" or "msrc, missing 0.3"."""
        return self.set_name + f", {self.condition}" * bool(self.condition)

    @property
    def set_title(self) -> str:
        """The data set's name in tables and figures."""
        return dataset_title(self.set_name)

    @property
    def title(self) -> str:
        """The same with the condition."""
        return self.set_title + f", {self.condition}" * bool(self.condition)

    @cached_property
    def mask(self) -> Array:
        """The data set's own mask."""
        return mask_of(self.data.views)

    def graph(self, draw: Draw) -> Matrix:
        """Return what the label-free criterion measures on: the views as the run had them."""
        seed = draw.seed if self.condition else 0
        if seed not in self._graphs:
            views = draw.damaged(self.data.views, self.data.precomputed)
            self._graphs[seed] = reference_graph(views, self.data.precomputed)
        return self._graphs[seed]

    def shares(self, draw: Draw) -> tuple[float, float]:
        """Return the share of the samples that a run lacks per view, and the share complete."""
        mask, kept = self._mask_under(self.condition, draw.seed), draw.kept(self.data.n_samples)
        mask = mask if kept is None else mask[kept]
        return 1 - mask.mean(), mask.all(axis=1).mean()

    def under(self, conditions: Sequence[Condition], seed: int) -> list["Labelled"]:
        """Return the data set under each condition, or as it is if there are none.

        A rate that leaves the views without a common sample is left out, with a warning.
        """
        kept, remarks = [], []
        for condition in conditions:
            condition.check(self.title, self.data.views, self.data.precomputed)
            if linked_views(self._mask_under(condition, seed)).all():
                kept.append(condition)
            else:
                remarks.append(
                    f"The rate {condition.level:g} is left out for {self.title}: its views would "
                    "share no sample, so no method could match their clusters."
                )
        if remarks and not kept:
            raise ValueError(f"{remarks[0]} Pass another rate.")
        for remark in remarks:
            warnings.warn(remark, stacklevel=4)
        return [replace(self, condition=x, remarks=tuple(remarks)) for x in kept] or [self]

    def _mask_under(self, condition: Condition | None, seed: int) -> Array:
        if condition is None or condition.name != "missing":
            return self.mask
        return condition.mask(self.data.n_samples, len(self.data.views), seed)


def labelled_all(datasets: Any, out: Path | None = None) -> list[Labelled]:
    """Open and check Datasets, files or names of the catalogue; a dict gives them new names."""
    named = isinstance(datasets, Mapping)
    items = list(datasets.items()) if named else [(None, item) for item in as_list(datasets)]
    if not items:
        raise ValueError("There are no data sets. Pass a list of files, names or Datasets.")
    for _, item in items:
        if out and isinstance(item, str | PathLike) and _same(Path(item).expanduser(), out):
            raise ValueError(
                f"{out} is a data set, and the tables would be read as its views. Choose another "
                "folder for the results."
            )
    sources = [_labelled(item, name) for name, item in items]
    titles = (source.title for source in sources)
    check_distinct(titles, "data sets are named", "Give each its own file name or Dataset.name")
    return sources


def check_distinct(names: Iterable[str], what: str, remedy: str) -> None:
    """Raise an error if a name occurs twice."""
    for name, count in Counter(names).items():
        if count > 1:
            raise ValueError(f"{count} {what} {name!r}. {remedy}.")


def _labelled(item: Any, name: str | None) -> Labelled:
    if not isinstance(item, Dataset | str | PathLike):
        raise ValueError(
            f"A {type(item).__name__} is not a data set. Pass files, names, or "
            "Dataset(views, labels, name)."
        )
    dataset = item if isinstance(item, Dataset) else open_dataset(item)
    if dataset.labels is None:
        raise ValueError(
            f"{dataset.name} has no true labels, so it cannot be scored. Add them, or cluster it "
            "with `mvsc run`."
        )
    views = with_absent(check_views(dataset.views, finite=False), None, dataset.precomputed)
    check_clusterable(mask_of(views), dataset.view_names, dataset.sample_ids)
    truth = check_labels(dataset.labels, f"The labels of {dataset.name}", views[0].shape[0])
    classes, truth = np.unique(truth, return_inverse=True)
    if dataset.classes is not None and len(dataset.classes) == len(classes):
        classes = np.asarray(dataset.classes)
    data = Data(views, dataset.precomputed, len(classes))
    return Labelled(str(dataset.name if name is None else name), data, truth, classes)


def _same(source: Path, out: Path) -> bool:
    return source.is_dir() and out.is_dir() and source.samefile(out)
