"""OPMC: Liu et al., "One-pass multi-view clustering for large-scale data", ICCV 2021."""

from typing import NamedTuple

import numpy as np

from ...core.arrays import Array, Matrix, is_sparse
from ...core.loop import Passes
from ...core.registry import register
from ...core.scaling import row_norms, squared_norms
from ...core.solution import Solution
from ...core.validation import check_integer, check_number
from ...core.views import Views
from ...ops.anchors.rough_spectral import cluster_centres
from ...ops.graph.graphs import EPS
from ...ops.graph.partitions import one_hot
from ...ops.graph.view_graphs import standardized_if
from ...ops.linalg.eigen import polar
from ._shared.starts import closeness, kmeans_start

_MAX_ITER, _TOL = 1000, 1e-5


class Start(NamedTuple):
    """Labels from 0, and each view's C_v (c x c) and W_v (c x d_v)."""

    labels: Array
    C: list[Array]
    W: list[Array]


@register("opmc", "OPMC", sparse=True, data_copies=2)
def opmc(
    views: Views,
    n_clusters: int,
    *,
    n_init: int = 20,
    max_iter: int = _MAX_ITER,
    tol: float = _TOL,
    rng: np.random.Generator,
    variant: str = "corrected",
) -> Solution:
    """Minimise the mean of ‖X_v − Y C_v W_v‖² over a partition Y, C_v, and orthonormal W_v.

    C_v W_v is the matrix of the clusters' means, so this is k-means on the concatenated views.
    The corrected variant starts from k-means++. The original standardises each sample, and starts
    from random partitions.

    Parameters
    ----------
    n_init : int
        The number of starts, of which the lowest objective wins. The authors' demo makes 100.
    max_iter : int
    tol : float
        Stop once the objective changes by less than this share.
    """
    n_init, c, original = check_integer(n_init, "n_init"), n_clusters, variant == "original"
    views = standardized_if(views, original)
    if original:
        starts = [
            Start(
                rng.integers(c, size=views.n_samples),
                [rng.random((c, c)) for _ in views],
                [rng.random((c, X.shape[1])) for X in views],
            )
            for _ in range(n_init)
        ]
    else:
        labels = kmeans_start(views, c, rng, n_init)
        means = [cluster_centres(X, labels, c) for X in views]
        starts = [Start(labels, [np.eye(c)] * len(views), means)]
    return factorise(views, starts, max_iter, check_number(tol, "tol"), original=original)


def factorise(
    views: Views,
    starts: list[Start],
    max_iter: int = _MAX_ITER,
    tol: float = _TOL,
    *,
    original: bool,
) -> Solution:
    """Run every start, and return the one whose objective ends lowest, with its C_v and W_v."""
    # Dense views are multiplied faster as one matrix, and sparse ones must stay sparse.
    blocks = list(views) if any(map(is_sparse, views)) else [np.hstack(views)]
    squares = np.sum([squared_norms(X) for X in blocks], axis=0)
    runs = (_run(blocks, squares, start, max_iter, tol, original) for start in starts)
    best = min(runs, key=lambda run: run.passes.history["objective"][-1])
    C, columns = best.start.C, _columns(views)
    for sizes, S in best.trail:
        W = [polar((S[:, part] + EPS).T @ C_v).T for C_v, part in zip(C, columns)]
        C = [S[:, part] @ W_v.T / (sizes + EPS) for W_v, part in zip(W, columns)]
    return Solution(labels=best.labels, passes=best.passes, variables={"C": C, "W": W})


class _Run(NamedTuple):
    start: Start
    labels: Array
    passes: Passes
    trail: list[tuple[Array, Array]]  # the clusters' sizes and sums S in each pass


def _run(
    blocks: list[Matrix], squares: Array, start: Start, max_iter: int, tol: float, original: bool
) -> _Run:
    """Update the partition, with the clusters' means in place of the C_v W_v.

    It takes half the time of `lloyd`: a sample is looked at again only when the centres have moved
    far enough to use up its `margin` over the second nearest one (Hamerly's bound).
    """
    labels, c, V, columns = start.labels, len(start.C[0]), len(start.C), _columns(blocks)
    S = np.hstack([one_hot(labels, c).T @ X for X in blocks])
    centres = np.hstack([C_v @ W_v for C_v, W_v in zip(start.C, start.W)])
    total, margin, previous, trail = squares.sum(), np.zeros(len(labels)), np.inf, []
    for t in (passes := Passes("opmc", max_iter)):
        sizes = np.bincount(labels, minlength=c)[:, None]
        S = S * (sizes > 0)  # an empty cluster moves to the origin
        trail.append((sizes, S))
        loss = total + np.vdot(centres, sizes * centres - 2 * S)  # as released, before the pass
        passes.record(t > 2 and abs(loss - previous) <= tol * abs(loss), objective=loss / V)
        means = S / (sizes + EPS)
        shifts, centres, previous = row_norms(means - centres), means, loss
        margin -= shifts[labels] + shifts.max()
        rows = np.flatnonzero(margin <= 0)
        rows = np.arange(len(labels)) if 2 * len(rows) > len(labels) else rows
        some = blocks if len(rows) == len(labels) else [X[rows] for X in blocks]
        scores = closeness(some, [centres[:, part] for part in columns])
        new = labels.copy()
        new[rows] = scores.argmax(axis=1)
        nearest = np.sqrt(np.maximum(squares[rows, None] - np.sort(scores)[:, -2:], 0))
        margin[rows] = nearest[:, 0] - nearest[:, -1]
        if original or np.bincount(new, minlength=c).all():
            moved = np.flatnonzero(new != labels)
            change = (one_hot(new[moved], c) - one_hot(labels[moved], c)).T
            S, labels = S + np.hstack([change @ X[moved] for X in blocks]), new
    return _Run(start, labels, passes, trail)


def _columns(views: list[Matrix]) -> list[slice]:
    """Return where each view lies in their concatenation."""
    ends = np.cumsum([X.shape[1] for X in views])
    return [slice(end - X.shape[1], end) for X, end in zip(views, ends)]
