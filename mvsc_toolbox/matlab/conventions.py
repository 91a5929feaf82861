"""What the MATLAB-named adapters share."""

from typing import Any

import numpy as np

from ..core.arrays import Array, to_dense
from ..core.order_warning import warn_if_grouped
from ..core.registry import get_method
from ..core.validation import check_integer, check_labels, check_matrix, check_views
from ..metrics import evaluate
from ..pipeline import draw_seed, prepare

FourScores = tuple[float, float, float, float]


def dense_matrix(matrix: Any, name: str) -> Array:
    """Return any real matrix as finite dense float64; a flat array counts as a row."""
    return to_dense(check_matrix(matrix if np.ndim(matrix) == 2 else np.atleast_2d(matrix), name))


def switch(value: Any, name: str) -> bool:
    """Return an argument that is 0 or 1, as a number, a logical or a 1 x 1 array of either."""
    array = np.asarray(value)
    return bool(check_integer(array.astype(int) if array.dtype == bool else value, name, 0, 1))


def optional(value: Any) -> Any:
    """Return None for MATLAB's [], which stands for an omitted argument."""
    return None if 0 in np.shape(value) else value


def run_original(
    method: str, X: Any, gt: Any, random_state: Any, *, sample_axis: int = 1, **params: Any
) -> FourScores:
    """Run the original variant with as many clusters as `gt` has classes: (acc, nmi, f, ri)."""
    views = check_views(X, sample_axis=sample_axis)
    gt = check_labels(gt, "gt", views[0].shape[0])
    if get_method(method).order_sensitive:
        warn_if_grouped(gt, get_method(method).title)
    seed = draw_seed(random_state)
    problem = prepare(views, len(np.unique(gt)), method, variant="original")
    scores = evaluate(gt, problem.labels(problem.solve(params, seed), seed))
    return scores["acc"], scores["nmi"], scores["f"], scores["ri"]
