"""What a worker keeps of a solution for the figures of a single fit."""

from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.solution import Solution
from ..pipeline import Problem
from ..plotting.embedding import lay_out
from ..plotting.fit import affinity_image

DETAILS = ("convergence", "affinity", "embedding")

Detail = dict[str, Any]


def detail(kind: str, problem: Problem, solution: Solution, labels: Array) -> Detail:
    """Return the arrays behind one of the `DETAILS`; none if the method does not form them."""
    if kind == "convergence":
        history = solution.passes.history if solution.passes else {}
        return {name: np.array(values) for name, values in history.items()}
    if kind == "affinity" and solution.affinity is not None:
        image = affinity_image(problem.restore(solution.affinity, (0, 1)), labels)
        return {"image": image.astype(np.float32), "sizes": np.bincount(labels)}
    if kind == "embedding" and not (solution.embedding is None and solution.affinity is None):
        points, name = lay_out(solution.embedding, solution.affinity)
        return {"points": problem.restore(points, (0,)), "name": name}
    return {}
