"""Decide which axis of each view runs over samples, and whether the views are graphs."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np

from ...core.absence import absent_rows, present_part
from ...core.arrays import Matrix, to_dense
from ...core.validation import check_integer
from .variables import is_square, list_shapes


def find_sample_axes(
    views: Mapping[str, Matrix], lengths: Collection[int], sample_axis: Any = None
) -> list[int]:
    """Return each view's sample axis: as given, or the one that the sizes and labels allow.

    `lengths` are those of the label vectors that are in question.
    """
    shapes = [view.shape for view in views.values()]
    listed = list_shapes(dict(zip(views, shapes)))
    if sample_axis is not None:
        axes = [check_integer(axis, "sample_axis", 0, 1) for axis in np.ravel(sample_axis).tolist()]
        if len(axes) not in (1, len(shapes)):
            raise ValueError(f"sample_axis has {len(axes)} values. Pass one or {len(shapes)}.")
        axes *= len(shapes) // len(axes)
        sizes = {shape[axis] for shape, axis in zip(shapes, axes)}
        if len(sizes) > 1:
            raise ValueError(
                f"With sample_axis={sample_axis} the views differ in their number of samples: "
                f"{listed}. Pass 0 for rows or 1 for columns, once or for each view."
            )
        return axes
    common = set.intersection(*map(set, shapes))
    common = common & set(lengths) or common - {1}
    if not common:
        raise ValueError(
            f"The views differ in their number of samples: {listed}. A sample that a view lacks "
            "needs a row of NaN there. If some of these are not views, name those that are with "
            "views=."
        )
    if len(common) > 1:
        raise ValueError(
            f"The samples could be the rows or the columns of {listed}, and no labels show which. "
            "Pass sample_axis=0 for rows or sample_axis=1 for columns."
        )
    n = common.pop()
    clear = {shape.index(n) for shape in shapes if shape != (n, n)}
    if len(clear) == 1:
        return [clear.pop()] * len(shapes)
    for name, view in views.items():
        if is_square(view) and not _is_symmetric(view) and (clear or not _is_graph(view)):
            raise ValueError(
                f"{name} is square, so its samples could be its rows or its columns. Pass "
                f"sample_axis= (0 for rows, 1 for columns; once, or for each of {listed})"
                + ("." if clear else ", or precomputed=True if these are graphs or kernels.")
            )
    return [shape.index(n) for shape in shapes]


def are_graphs(views: Collection[Matrix]) -> bool:
    """Tell whether every view is an N x N graph or kernel."""
    return all(is_square(view) and _is_graph(view) for view in views)


def known_part(matrix: Matrix) -> Matrix:
    """Return a square matrix without the rows and columns of its absent samples."""
    present = ~absent_rows(matrix)
    return present_part(matrix, present, precomputed=True) if present.any() else matrix


def _is_symmetric(matrix: Matrix) -> bool:
    matrix = known_part(matrix)
    return bool(abs(matrix - matrix.T).max() <= 1e-6 * abs(matrix).max())


def _is_graph(matrix: Matrix) -> bool:
    """Symmetric, or a directed graph: non-negative, with links that tend to be returned."""
    if _is_symmetric(matrix):
        return True
    matrix = known_part(matrix)
    if matrix.min() < 0:
        return False
    corner = to_dense(matrix[:2000, :2000])
    upper = np.triu_indices(len(corner), 1)
    forth, back = (part[upper] - part[upper].mean() for part in (corner, corner.T))
    returned = forth @ back > 0.25 * np.linalg.norm(forth) * np.linalg.norm(back)
    return bool(returned and len(corner) >= 10)
