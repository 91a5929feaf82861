"""What methods do about exact copies of a sample.

Copies fill each other's neighbour lists, and so would take a cluster for themselves.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

import numpy as np

from ...core.arrays import Array, Matrix
from ...core.registry import Solver
from ...core.scaling import row_norms
from ...core.solution import Solution
from ...core.views import Views
from ..ordering import first_copies
from .graphs import graph_from_rows


class Distinct:
    """The first of each sample's copies, or all samples if that leaves fewer than `fewest`.

    Attributes
    ----------
    views : Views
        The samples that are kept. With `drop_blanks`, none is 0 in every view.
    kept, counts : arrays
        Their positions, and how many samples each stands for.
    source : N array
        The kept sample that stands for each sample, or −1 for a blank.
    """

    def __init__(self, views: Views, fewest: int, drop_blanks: bool = False) -> None:
        first = first_copies(views.with_flags())
        if drop_blanks:
            first[~np.any([row_norms(X) > 0 for X in views], axis=0)] = -1
        self.kept, self.counts = np.unique(first[first >= 0], return_counts=True)
        self.source = np.where(first < 0, -1, self.kept.searchsorted(first))
        self.views = views.like(views)
        if len(self.kept) < fewest:
            self.kept = self.source = np.arange(views.n_samples)
            self.counts = np.ones_like(self.kept)
        elif len(self.kept) < views.n_samples:
            self.views = views.take(self.kept)

    def expand(self, value: Matrix, axes: tuple[int, ...] = (0,)) -> Matrix:
        """Give every sample the row (and the column) of its first copy, and a blank zeros."""
        if len(self.kept) == len(self.source):
            return value
        source = self.source[:, None]
        spread = graph_from_rows(source.clip(0), source >= 0, len(self.kept))
        return spread @ value @ spread.T if 1 in axes else spread @ value

    def expand_labels(self, labels: Array) -> Array:
        """Give every sample the label of its first copy, and a blank the commonest."""
        return np.append(labels, np.bincount(labels).argmax())[self.source]


def on_distinct_samples(*starts: str) -> Callable[[Solver], Solver]:
    """Make a solver's corrected variant leave out copies, and samples that are 0 in every view.

    `starts` names the parameters that have one row per sample.
    """

    def decorate(solver: Solver) -> Solver:
        @wraps(solver)
        def solve(views: Views, n_clusters: int, **params: Any) -> Solution:
            if params["variant"] == "original":
                return solver(views, n_clusters, **params)
            distinct = views.cached(Distinct, n_clusters, True)
            if len(distinct.kept) == views.n_samples:
                return solver(views, n_clusters, **params)
            for name in starts:
                if params[name] is not None:
                    params[name] = _each(params[name], lambda start: start[distinct.kept])
            return _expand(solver(distinct.views, n_clusters, **params), distinct)

        return cast(Solver, solve)

    return decorate


def thin_copies(views: Views, fewest: int) -> Array:
    """Return the positions of √c of each sample's c copies, or of all if that leaves too few.

    This is for a method that cannot weigh samples: a cluster may consist of copies alone.
    """
    first, rows = first_copies(views), np.arange(views.n_samples)
    kept = rows[(rows - first) ** 2 < np.bincount(first)[first]]
    return kept if len(kept) >= fewest else rows


def shared_labels(labels: Array, copies: Array, n_clusters: int | None) -> Array:
    """Give copies one label, as it is arbitrary which comes first, unless a cluster would empty.

    `copies` holds the position of one representative of each sample's copies.
    """
    distinct, groups = np.unique(copies, return_inverse=True)
    if np.isin(labels, labels[distinct]).all():
        return labels[copies]
    return groups if len(distinct) == n_clusters else labels


def _expand(solution: Solution, distinct: Distinct) -> Solution:
    def expanded(value: Any, axes: tuple[int, ...]) -> Any:
        return _each(value, lambda M: distinct.expand(M, axes))

    assert solution.labels is not None
    solution.labels = distinct.expand_labels(solution.labels)
    solution.embedding = expanded(solution.embedding, (0,))
    if solution.affinity is not None:
        solution.affinity = expanded(solution.affinity, (0, 1))
    for name, axes in solution.sample_axes.items():
        solution.variables[name] = expanded(solution.variables[name], axes)
    return solution


def _each(value: Any, function: Callable[[Any], Any]) -> Any:
    return [function(item) for item in value] if isinstance(value, list) else function(value)
