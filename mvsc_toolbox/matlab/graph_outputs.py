"""Run a graph method as released, and give its outputs MATLAB's form."""

from typing import Any

import numpy as np

from ..core.arrays import Array, Matrix
from ..core.memory import check_memory
from ..core.registry import get_method
from ..core.solution import Solution
from ..metrics import evaluate
from ..pipeline import prepare
from .scores import ClusteringMeasure

Cell = list[Array]


def solve_original(
    method: str, views: list[Matrix], c: int, n_dense: int, **params: Any
) -> Solution:
    """Run the original variant, if `n_dense` outputs of N x N will fit."""
    check_room(method, views, n_dense)
    return prepare(views, c, method, variant="original").solve(params)


def check_room(method: str, views: list[Matrix], n_dense: int) -> None:
    """Refuse at once if `n_dense` arrays of N x N, which the signature returns, will not fit."""
    n = views[0].shape[0]
    check_memory(get_method(method), n, len(views), 8 * n**2 * n_dense)


def seven_scores(truth: Array, y: Array) -> list[float]:
    """Return [ACC, NMI over the larger entropy, purity, F, precision, recall, ARI]."""
    scores = evaluate(truth, y)
    pairwise = [scores[key] for key in ("f", "precision", "recall", "ari")]
    return [*map(float, ClusteringMeasure(truth, y)), *pairwise]


def labels_from_1(solution: Solution) -> Array:
    """Return the labels that the solver assigned."""
    assert solution.labels is not None
    return solution.labels + 1


def history_of(solution: Solution, key: str) -> Array:
    """Return one measure after each pass."""
    assert solution.passes is not None
    return np.array(solution.passes.history[key])


def dense_cell(graphs: list[Matrix]) -> Cell:
    """Return sparse graphs as a list of dense ones."""
    return [graph.toarray() for graph in graphs]
