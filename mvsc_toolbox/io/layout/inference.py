"""Decide which of a file's arrays are the views and which the labels."""

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from ...core.arrays import Array, Matrix, is_sparse
from ...core.frames.titles import has_label_name
from ...core.validation import as_matrix, check_matrix, check_not_triplets
from ...core.views import Affinities, NamedViews
from ..dataset import Dataset
from ..images.reading import natural_key
from ..mask_source import MaskSource
from .labels import (
    choose_labels,
    find_labels,
    is_indicator,
    is_label_matrix,
    read_labels,
    same_partition,
)
from .marks import find_marks
from .orientation import are_graphs, find_sample_axes, known_part
from .presence import Presence, find_presence, own_mask
from .unsupported import (
    check_aligned,
    check_similarities,
    split_error,
    split_parts,
)
from .variables import Variables, is_matrix, is_numeric, is_square


def infer_dataset(
    variables: Variables,
    views: str | Sequence[str] | None,
    labels: Any,
    sample_axis: Any,
    precomputed: bool | None,
    mask: MaskSource,
) -> Dataset:
    """Build the data set. The arguments are those of `load`, with a label file already read."""
    marked, marks = _marks(variables, views, mask)
    named = {} if views is None else variables.select(views)
    if views is not None and not named:
        raise ValueError(f"views is empty. Name some of: {variables.listing()}.")
    possible, unusable = _label_candidates(variables, {*named, *marks})
    if isinstance(labels, str):
        found = {name: read_labels(a, name) for name, a in variables.select(labels).items()}
    elif labels is None or labels is False:
        found = possible
    else:
        found = {"given": read_labels(labels, "labels")}
    likely = {name: found[name] for name in found if has_label_name(name)} or found
    lengths = {len(vector) for vector in likely.values()}
    lengths = lengths or {max(variables.arrays[name].shape) for name in unusable}

    not_views = {*possible, *found, *unusable, *marks}
    chosen = named or {
        name: variables.arrays[name] for name in _choose_views(variables, not_views, lengths)
    }
    for name, view in chosen.items():
        if not is_numeric(view) or view.dtype.kind == "c" or 0 in view.shape:
            check_matrix(view, name)
    chosen = {name: view.astype(np.float64, copy=False) for name, view in chosen.items()}
    if precomputed and sample_axis is None:
        sample_axis = 0
    if sample_axis is None and not all(max(view.shape) in lengths for view in chosen.values()):
        check_not_triplets(chosen)
    axes = find_sample_axes(chosen, lengths or {len(x.mask) for x in marked}, sample_axis)
    rows = {name: view.T if axis else view for (name, view), axis in zip(chosen.items(), axes)}
    n = next(iter(rows.values())).shape[0]
    if views is None:
        check_aligned(variables, list(chosen), n)
    flags, notes = own_mask(marked, rows, mask)
    data = Dataset(
        as_views(rows, precomputed), view_names=list(rows), sample_axes=axes, notes=notes
    )
    data = data if flags is None else data.with_mask(flags)

    if labels is not False:
        fitting = {name: vector for name, vector in found.items() if len(vector) == n}
        expected = [name for name in found if labels is not None or has_label_name(name)]
        if expected and not fitting:
            raise ValueError(
                f"The labels ({expected[0]}) have {len(found[expected[0]])} entries but the views "
                f"have {n} samples. Pass sample_axis=, views= or labels= (False for no "
                f"labels). There are: {variables.listing()}."
            )
        if unusable and not fitting:
            read_labels(variables.arrays[unusable[0]], unusable[0])
        if (label_name := choose_labels(fitting)) is not None:
            data = data.with_labels(fitting[label_name], label_name)
    if views is None:
        if labels is None and data.labels is not None:
            declined = {name for name in found if same_partition(found[name], data.labels)}
        else:
            declined = {*possible, *unusable} if labels is not None else set()
        _warn_of_unused(variables, data, declined | marks)
    return data


def as_views(rows: Mapping[str, Matrix], precomputed: bool | None) -> NamedViews:
    """Return float64 views, marked as `Affinities` if they are graphs or kernels.

    Their values are checked later, when it is known which of them a mask hides.
    """
    views = [as_matrix(view, name) for name, view in rows.items()]
    views = [view if is_sparse(view) else np.ascontiguousarray(view) for view in views]
    if precomputed is None and (precomputed := are_graphs(views)):
        for name, view in zip(rows, views):
            check_similarities(name, known_part(view))
    if precomputed and not all(map(is_square, views)):
        raise ValueError(
            f"precomputed=True needs N x N matrices, and these are {[v.shape for v in views]}."
        )
    return Affinities(views) if precomputed else NamedViews(views)


def _marks(variables: Variables, views: Any, mask: MaskSource) -> tuple[list[Presence], set[str]]:
    """Return the marks of absence that fit some views, and the arrays that are no views for it."""
    marks = find_marks(variables)
    if not marks:
        return [], set()
    named = [] if views is None else list(variables.select(views))
    marks = [mark for mark in marks if not {*mark.members} & {*named}]
    labels = {*find_labels(variables.arrays)}
    families = [named, *_collections(variables).values(), *_loose(variables, labels, set())]
    families = [[name for name in family if name not in labels] for family in families]
    found, members = find_presence(variables, marks, families, mask)
    masks = {name for mark in marks if mark.is_named for name in mark.members}
    if masks and not any(is_matrix(variables.arrays[x]) for x in variables.arrays.keys() - masks):
        raise ValueError(
            f"This file holds a mask ({marks[0].name}) and no views. Load the data file, and pass "
            "this one as mask=."
        )
    return found, members


def _label_candidates(
    variables: Variables, named: Collection[str]
) -> tuple[dict[str, Array], list[str]]:
    """Return the possible labels, and the matrices that are named as labels but cannot be."""
    arrays = {name: array for name, array in variables.arrays.items() if name not in named}
    among_views = {name for group in _collections(variables).values() for name in group}
    found = find_labels(arrays)
    taken = {len(found[name]) for name in found if name not in among_views}
    # A vector kept with the views is the labels only if the file has no others.
    found = {
        name: vector
        for name, vector in found.items()
        if name not in among_views or not (is_matrix(arrays[name]) or len(vector) in taken)
    }
    unusable = [
        name
        for name, array in arrays.items()
        if name not in found
        and name not in among_views
        and is_label_matrix(name, array)
        and not (found and name[-1] in "yY")  # X and Y, beside the labels, are two views
    ]
    return found, unusable


def _collections(variables: Variables) -> dict[str, list[str]]:
    """Return the cells, stacks and numbered families (X1, X2, ...) that hold a matrix."""
    grouped = {name for members in variables.groups.values() for name in members}
    families = defaultdict(list)
    for name, array in variables.arrays.items():
        if name not in grouped and "/" not in name and array.shape != (1, 1):
            families[re.sub(r"\d+", "#", name)].append(name)
    groups = variables.groups | {
        pattern: sorted(members, key=natural_key)
        for pattern, members in families.items()
        if len(members) > 1
    }
    numeric = {
        group: [name for name in members if is_numeric(variables.arrays[name])]
        for group, members in groups.items()
    }
    return {
        group: members
        for group, members in numeric.items()
        if any(is_matrix(variables.arrays[name]) for name in members)
        and not (has_label_name(group) and all(is_indicator(variables.arrays[m]) for m in members))
    }


def _choose_views(variables: Variables, not_views: set[str], lengths: set[int]) -> list[str]:
    """Return the one plausible set of views, or raise ValueError that lists the sets."""
    arrays = variables.arrays
    parts = split_parts(variables)
    in_split = {*parts, *(name for others in parts.values() for name in others)}
    groups = _collections(variables).values()
    candidates = [
        members
        for group in (*groups, *_loose(variables, not_views, lengths))
        if (members := [name for name in group if name not in not_views | in_split])
    ]
    labelled = [c for c in candidates if any(lengths & set(arrays[name].shape) for name in c)]
    if not labelled and any(is_matrix(arrays[name]) for name in parts):
        raise split_error(variables, parts)
    candidates = labelled or candidates
    if not candidates:
        raise ValueError(
            f"There is no matrix that could be a view. The file holds: {variables.listing()}. "
            "Name the views with views=, or save each as a matrix with a row for each sample."
        )
    # A cell or family of features outranks graphs and lone matrices, as their likely source.
    features = [sum(not is_square(arrays[name]) for name in c) for c in candidates]
    collected = [len(c) > 1 and any({*c} <= {*group} for group in groups) for c in candidates]
    if any(count and whole for count, whole in zip(features, collected)):
        candidates = [
            c for c, count, whole in zip(candidates, features, collected) if count + whole > 1
        ]
    distinct: list[list[str]] = []
    for members in candidates:
        if not any(_all_equal(arrays, members, other) for other in distinct):
            distinct.append(members)
    if len(distinct) > 1:
        cells = {tuple(members): group for group, members in variables.groups.items()}
        options = [f"views={cells.get(tuple(c), c)!r} for {variables.listing(c)}" for c in distinct]
        raise ValueError(f"Several sets of views fit. Pass {'; or '.join(options)}.")
    return distinct[0]


def _loose(variables: Variables, not_views: set[str], lengths: set[int]) -> Iterable[list[str]]:
    """Yield the freely named matrices of the file, and of each struct, that share a size."""
    arrays = variables.arrays
    grouped = {name for members in variables.groups.values() for name in members}
    numbered = {name for members in _collections(variables).values() for name in members}
    scopes = defaultdict(list)
    for name, array in arrays.items():
        if is_matrix(array) and name not in grouped and name not in not_views:
            scopes[name.rpartition("/")[2].rpartition(".")[0]].append(name)
    for names in scopes.values():
        sizes = Counter(size for name in names for size in set(arrays[name].shape))
        n = max(lengths & set(sizes) or sizes, key=lambda size: (sizes[size], size))
        if n in lengths or sizes[n] > 1:
            # A matrix that misses by a little is a damaged view: keep it, so that it is reported.
            names = [m for m in names if any(abs(size - n) <= n / 10 for size in arrays[m].shape)]
        extra = [name for name in names if name not in numbered]
        if extra == names or not all(is_square(arrays[name]) for name in extra):
            yield names


def _all_equal(arrays: Mapping[str, Matrix], these: list[str], those: list[str]) -> bool:
    return len(these) == len(those) and all(
        _equal(arrays[a], arrays[b]) for a, b in zip(these, those)
    )


def _equal(a: Matrix, b: Matrix) -> bool:
    """Tell whether `a` is a copy of `b` or of its transpose."""
    # NaN differs from itself, so the copies may differ in as many places as each has NaN.
    return any(
        a.shape == c.shape and (a != c).sum() == (a != a).sum() == (c != c).sum() for c in (b, b.T)
    )


def _warn_of_unused(variables: Variables, data: Dataset, declined: set[str]) -> None:
    """Name whatever has about one row per sample and became neither a view nor the labels."""
    used = {*data.view_names, *declined, data.label_name}
    for _, groups in variables.readings.values():
        sliced = {name for group in groups for name in variables.groups[group]}
        used |= sliced if sliced & used else set()
    n = data.n_samples
    unused = [
        name
        for name, array in variables.arrays.items()
        if name not in used
        and is_numeric(array)
        and not any(_equal(array, view) for view in data.views)
        and (max(array.shape) >= n / 2 if is_matrix(array) else n in array.shape)
    ]
    unread = [name for name, (shape, groups) in variables.readings.items() if not groups]
    if unused or unread:
        listed = ", ".join(([variables.listing(unused)] if unused else []) + unread)
        warnings.warn(f"Not used: {listed}. Choose with views= and labels=.", stacklevel=4)
