"""The data sets of a comparison, with their true labels set apart."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ..core.arrays import Array, Matrix
from ..core.validation import check_labels, check_views
from ..io.catalogue import dataset_title, open_dataset
from ..io.dataset import Dataset
from .cells import Data
from .entries import as_list
from .label_free import reference_graph


@dataclass(frozen=True, eq=False, repr=False)
class Labelled:
    """A data set with its name, its true labels from 0, and what each label stands for."""

    name: str
    data: Data
    truth: Array
    classes: Array

    @property
    def title(self) -> str:
        """The name in tables and figures."""
        return dataset_title(self.name)

    @cached_property
    def graph(self) -> Matrix:
        """What the label-free criterion measures partitions on."""
        return reference_graph(self.data.views, self.data.precomputed)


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
    views = check_views(dataset.views)
    truth = check_labels(dataset.labels, f"The labels of {dataset.name}", views[0].shape[0])
    classes, truth = np.unique(truth, return_inverse=True)
    if dataset.classes is not None and len(dataset.classes) == len(classes):
        classes = np.asarray(dataset.classes)
    data = Data(views, dataset.precomputed, len(classes))
    return Labelled(str(dataset.name if name is None else name), data, truth, classes)


def _same(source: Path, out: Path) -> bool:
    return source.is_dir() and out.is_dir() and source.samefile(out)
