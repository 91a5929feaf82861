"""Robust tensor clustering (after Cao and others, IEEE Transactions on Cybernetics 2015)."""

from collections.abc import Sequence
from math import ceil, isqrt
from typing import Any

import numpy as np

from ...core.arrays import Array
from ...core.loop import Passes
from ...core.registry import register
from ...core.solution import Solution
from ...core.validation import check_integer, check_number, check_per_item, view_name
from ...core.views import Views
from ...ops.linalg.eigen import polar, top_eigenpairs
from ...ops.linalg.factor import factor_view

_VALUES_PER_CLUSTER = 4
_SMALLEST_SIDE = 8
_NEIGHBOUR_CORRELATION = 0.5


@register("rtc", "RTC", dense_arrays=(1, 3), data_copies=2, normalize="unit", threaded_from=400)
def rtc(
    views: Views,
    n_clusters: int,
    *,
    image_shape: Sequence[int] | None = None,
    rank: int | Sequence[int] | None = None,
    tol: float = 1e-4,
    max_iter: int = 300,
) -> Solution:
    """Cluster images by their ℓ1-maximal projections. A reconstruction: we have seen no code.

    Maximises Σ_i ‖UᵀX_i V‖_1 over orthonormal U and V for the centred images X_i, and runs
    k-means on the sample-mode factor of the projected stack. It is built from that objective,
    and claims no parity. The paper has one view: further views are projected likewise and join
    the stack. Samples that are not images count as single columns, which gives ℓ1 PCA.

    Parameters
    ----------
    image_shape : (int, int), optional
        Height and width of the first view's images, stored column by column (swap the two for
        row by row). By default a view is folded if a near-square shape gives smooth images.
    rank : int or (int, int), optional
        Columns of U and V, at most the images' sides. The default gives each sample about four
        values per cluster.
    tol : float
        Stop once a pass raises the objective by less than this share.
    max_iter : int
        Cap on the passes.
    """
    tol, passes = check_number(tol, "tol"), Passes("RTC", max_iter)
    stacks = []
    for v, X in enumerate(views):
        X = X - X.mean(axis=0)
        given = v == 0 and image_shape is not None
        height, width = _checked_shape(image_shape, X.shape[1]) if given else _smoothest_shape(X)
        images = X.reshape(len(X), width, height)
        stacks.append(_Stack(images, *_ranks(rank, height, width, n_clusters)))
    for _ in passes:
        for stack in stacks:
            if not stack.settled:
                stack.ascend(tol)
        objective = sum(stack.objective for stack in stacks)
        passes.record(all(stack.settled for stack in stacks), objective=objective)

    factor = factor_view(np.hstack([stack.core.reshape(views.n_samples, -1) for stack in stacks]))
    embedding = factor.Q[:, :n_clusters] if len(factor.s) else np.zeros((views.n_samples, 1))
    return Solution(
        embedding=embedding,
        passes=passes,
        variables={"U": [stack.U for stack in stacks], "V": [stack.V for stack in stacks]},
    )


class _Stack:
    """Transposed images (N x width x height), their projections U and V, and the cores."""

    def __init__(self, images: Array, p: int, q: int) -> None:
        self.images = images
        self.columns = images.reshape(-1, images.shape[2])
        self.U = _leading_axes(self.columns, p)
        self.V = _leading_axes(images.transpose(0, 2, 1).reshape(-1, images.shape[1]), q)
        self.core = self.V.T @ self._reduced()
        self.objective, self.settled = abs(self.core).sum(), False

    def _reduced(self) -> Array:
        return (self.columns @ self.U).reshape(*self.images.shape[:2], -1)

    def ascend(self, tol: float) -> None:
        """Maximise over U and then V, each against the present signs of the cores."""
        self.U = polar(
            self.columns.T @ (self.V @ np.sign(self.core)).reshape(len(self.columns), -1)
        )
        reduced = self._reduced()
        self.V = polar(np.tensordot(reduced, np.sign(self.V.T @ reduced), ((0, 2), (0, 2))))
        self.core = self.V.T @ reduced
        previous, self.objective = self.objective, abs(self.core).sum()
        self.settled = self.objective - previous <= tol * previous


def _leading_axes(rows: Array, count: int) -> Array:
    """Return at most `count` orthonormal principal axes of `rows`, and at least one."""
    if len(rows) >= rows.shape[1]:
        return top_eigenpairs(rows.T @ rows, count)[1]
    return np.linalg.qr(rows.T @ top_eigenpairs(rows @ rows.T, count)[1])[0]


def _ranks(rank: int | Sequence[int] | None, height: int, width: int, k: int) -> list[int]:
    if rank is not None:
        return [check_integer(size, "rank") for size in check_per_item(rank, "rank", 2).tolist()]
    values = _VALUES_PER_CLUSTER * k
    q = min(ceil(values**0.5), width)
    return [ceil(values / q), q]


def _checked_shape(image_shape: Any, d: int) -> tuple[int, int]:
    sides = [check_integer(side, "image_shape") for side in np.ravel(image_shape).tolist()]
    if len(sides) != 2 or sides[0] * sides[1] != d:
        raise ValueError(
            f"image_shape={image_shape!r} does not fit the {d} features of {view_name(0)}. Pass "
            "(height, width) with that product."
        )
    return sides[0], sides[1]


def _smoothest_shape(X: Array) -> tuple[int, int]:
    """Return the near-square shape in which neighbouring pixels agree best, or one column."""
    d, energy = X.shape[1], np.vdot(X, X)

    def agreement(lag: int) -> float:
        return np.einsum("ij,ij->", X[:, lag:], X[:, :-lag]) * d / (d - lag)

    sides = range(max(_SMALLEST_SIDE, isqrt(d // 2)), min(d // _SMALLEST_SIDE, isqrt(2 * d)) + 1)
    heights = [side for side in sides if d % side == 0]
    if heights:
        height = max(heights, key=agreement)
        if min(agreement(height), agreement(1)) > _NEIGHBOUR_CORRELATION * energy:
            return height, d // height
    return d, 1
