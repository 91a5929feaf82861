"""Run a graph method on the distinct, non-blank samples only."""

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


def on_distinct_samples(*starts: str) -> Callable[[Solver], Solver]:
    """Make a solver's corrected variant leave out copies, and samples that are 0 in every view.

    Copies fill each other's neighbour lists and so would take a cluster for themselves. They get
    the outputs of their first copy; blank samples get zeros and join the largest cluster.
    `starts` names the parameters that have one row per sample.
    """

    def decorate(solver: Solver) -> Solver:
        @wraps(solver)
        def solve(views: Views, n_clusters: int, **params: Any) -> Solution:
            reduction = None if params["variant"] == "original" else views.cached(_reduce)
            if reduction is None or len(reduction[1]) < n_clusters:
                return solver(views, n_clusters, **params)
            reduced, kept, spread = reduction
            for name in starts:
                if params[name] is not None:
                    params[name] = _each(params[name], lambda start: start[kept])
            return _expand(solver(reduced, n_clusters, **params), spread)

        return cast(Solver, solve)

    return decorate


def _reduce(views: Views) -> tuple[Views, Array, Matrix] | None:
    """Return the distinct samples, their positions and the N x n matrix that copies them back."""
    first = first_copies(views)
    present = np.any([row_norms(X) > 0 for X in views], axis=0)
    kept = np.unique(first[present])
    if len(kept) in (0, views.n_samples):
        return None
    reduced = [X[kept][:, kept] if views.precomputed else X[kept] for X in views]
    source = np.searchsorted(kept, first) * present
    spread = graph_from_rows(source[:, None], present[:, None], len(kept))
    return Views(reduced, precomputed=views.precomputed), kept, spread


def _expand(solution: Solution, spread: Matrix) -> Solution:
    def expanded(value: Any, axes: tuple[int, ...]) -> Any:
        return _each(value, lambda M: spread @ M @ spread.T if 1 in axes else spread @ M)

    assert solution.labels is not None
    labels = np.full(spread.shape[0], np.bincount(solution.labels).argmax())
    labels[np.diff(spread.indptr) > 0] = solution.labels[spread.indices]
    solution.labels = labels
    solution.embedding = expanded(solution.embedding, (0,))
    if solution.affinity is not None:
        solution.affinity = expanded(solution.affinity, (0, 1))
    for name, axes in solution.sample_axes.items():
        solution.variables[name] = expanded(solution.variables[name], axes)
    return solution


def _each(value: Any, function: Callable[[Any], Any]) -> Any:
    return [function(item) for item in value] if isinstance(value, list) else function(value)
