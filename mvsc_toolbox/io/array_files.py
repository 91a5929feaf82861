"""A data set from MATLAB or NumPy files."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..core.arrays import Array, to_dense
from ..core.frames.masks import trusts_ids
from ..core.frames.sheets import Sheet, match_sheets
from ..core.frames.titles import is_id_title
from ..core.samples import as_ids, id_texts, is_pandas
from .dataset import Dataset
from .layout.inference import infer_dataset
from .layout.labels import choose_labels, find_labels, read_labels
from .layout.presence import read_mask
from .layout.variables import Variables
from .mask_source import MaskSource
from .mat.headers import stray_bytes
from .mat.matfile import read_mat
from .numpy_files import NUMPY_SUFFIXES, read_numpy

ARRAY_SUFFIXES = (".mat", *NUMPY_SUFFIXES)


def load_arrays(
    paths: list[Path],
    views: Any,
    labels: Any,
    ids: Any,
    sample_axis: Any,
    precomputed: bool | None,
    mask: MaskSource,
) -> Dataset:
    """Build the data set. The arguments are those of `load`; `labels` may be a Sheet."""
    if len(paths) == 1:
        contents = _read_arrays(paths[0])
    else:
        unique = len({file.stem for file in paths}) == len(paths)
        contents = {
            f"{file.stem if unique else file.as_posix()}/{name}": value
            for file in paths
            for name, value in _read_arrays(file).items()
        }
    if not contents:
        raise ValueError(f"{paths[0].name} is empty or truncated: it holds no variables.")
    if {"format_version", "python_types"} <= contents.keys() and views is None:
        raise ValueError(f"{paths[0].name} is a saved result. Read it with load_result.")
    if sample_axis is None and "view_names" in contents and "sample_axis" in contents:
        sample_axis = contents["sample_axis"]  # save_dataset wrote it
    if is_pandas(labels) and len(labels) > 1:
        values = {"given": read_labels(labels, "labels")}
        labels = Sheet(
            "the labels", ids=None if ids is False else as_ids(labels.index), labels=values
        )
    sheet = labels if isinstance(labels, Sheet) else None
    variables = Variables(contents)
    identifiers = _take_identifiers(variables, ids)
    labels = next(iter(sheet.labels.values())) if sheet else labels
    data = infer_dataset(variables, views, labels, sample_axis, precomputed, mask)
    # Stray bytes may be a variable whose start is damaged. That cannot cost a cell one view.
    damaged = [f for f in paths if f.suffix.lower() not in NUMPY_SUFFIXES and stray_bytes(f)]
    if damaged and views is None and not data.view_names[0].endswith(("}", ")")):
        raise ValueError(
            f"{damaged[0].name} is damaged at its end, where more views may have been. To load "
            f"those that can be read, pass views={data.view_names}."
        )
    data = _matched(data, identifiers, sheet, trusts_ids(mask.given))
    if mask.variable and not mask.file:
        return with_saved_mask(data, variables, paths[0].name, mask)
    return data


def with_saved_mask(data: Dataset, variables: Variables, source: str, mask: MaskSource) -> Dataset:
    """Apply the mask among the `variables` of the file `source`."""
    flags, note = read_mask(variables, source, mask.variable, mask.fold, data.mask.shape)
    data.notes.append(note)
    return data.with_mask(flags)


def variables_in(path: Path) -> Variables:
    """Return the arrays of a MATLAB or NumPy file."""
    return Variables(_read_arrays(path))


def labels_in(path: Path) -> Array:
    """Return the labels in a file of their own."""
    arrays = variables_in(path).arrays
    if len(arrays) == 1:
        return read_labels(next(iter(arrays.values())), path.name)
    found = find_labels(arrays)
    if (name := choose_labels(found)) is None:
        raise ValueError(f"{path.name} holds no vector of labels.")
    return found[name]


def _read_arrays(path: Path) -> dict[str, Any]:
    return read_numpy(path) if path.suffix.lower() in NUMPY_SUFFIXES else read_mat(path)


def _file_of(variable: str) -> str:
    return variable.rpartition("/")[0]


def _take_identifiers(variables: Variables, wanted: Any) -> dict[str, Array]:
    """Return the vectors that may identify samples: those `wanted`, or words under a usual name."""
    if wanted is False:
        return {}
    asked, found = [] if wanted is None else np.ravel(wanted).tolist(), {}
    for name, array in variables.arrays.items():
        own = name.rpartition("/")[2]
        usual = wanted is None and array.dtype.kind == "U" and is_id_title(own)
        if (own in asked or usual) and min(array.shape) == 1:
            ids = as_ids(to_dense(array).ravel())
            if own in asked or len(set(ids.tolist())) == len(ids):
                found[name] = ids
    if asked and not found:
        raise ValueError(f"ids={wanted!r} is not a vector. There are: {variables.listing()}.")
    return found


def _matched(
    data: Dataset, identifiers: dict[str, Array], labels: Sheet | None, trusted: bool
) -> Dataset:
    """Match the views of several files, and labels from a table, by their identifiers."""
    ids = {_file_of(name): x for name, x in identifiers.items() if len(x) == data.n_samples}
    if not ids and labels is None:
        return data
    sheets = [
        Sheet(name, X, ids.get(_file_of(name))) for name, X in zip(data.view_names, data.views)
    ]
    if labels is None and data.labels is not None and data.classes is not None:
        own = ids.get(_file_of(data.label_name)) if data.label_name != "given" else None
        labels = Sheet("the labels", ids=own, labels={"": data.classes[data.labels]})
    found = match_sheets([*sheets, *([labels] if labels else [])], data.precomputed, trusted)
    return replace(
        data,
        views=type(data.views)(sheet.features for sheet in sheets),
        labels=next(iter(labels.labels.values())) if labels else None,
        classes=None,
        sample_names=[] if found is None else id_texts(found),
    )
