"""Run a method as released, and end it as its script does: with MATLAB's k-means."""

from collections.abc import Callable
from statistics import fmean
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.order_warning import warn_if_grouped
from ..core.registry import get_method
from ..core.solution import Solution
from ..core.validation import check_labels, check_views
from ..metrics import evaluate
from ..pipeline import prepare
from .kmeans import kmeans, single_starts
from .stream import stream_for

FourScores = tuple[float, float, float, float]


def spectral_labels(
    embedding: Array, c: int, random_state: Any, replicates: int = 20, start: str = "plus"
) -> Array:
    """Return labels from 1 by the call of `kmeans` that ends `SpectralClustering`."""
    options = {"MaxIter": 1000, "Replicates": replicates, "Start": start}
    return kmeans(embedding, c, **options, random_state=random_state)[0]


def single_start_labels(embedding: Array, c: int, random_state: Any) -> Array:
    """Return labels from 1 by the call of `kmeans` that Kumar's functions repeat and average."""
    return single_starts(embedding, c, stream_for(random_state), 1)[0]


def run_original(
    method: str,
    X: Any,
    gt: Any,
    random_state: Any,
    *,
    sample_axis: int = 1,
    assign: Callable[[Array, int, Any], Array] = spectral_labels,
    runs: int = 1,
    **params: Any,
) -> FourScores:
    """Run the original variant with as many clusters as `gt` has classes: (acc, nmi, f, ri).

    The scores are means over `runs` calls of `assign` on the method's embedding.
    """
    views = check_views(X, sample_axis=sample_axis)
    gt = check_labels(gt, "gt", views[0].shape[0])
    if get_method(method).order_sensitive:
        warn_if_grouped(gt, get_method(method).title)
    c, stream = len(np.unique(gt)), stream_for(random_state)
    embedding = embedding_of(prepare(views, c, method, variant="original").solve(params))
    scores = [evaluate(gt, assign(embedding, c, stream)) for _ in range(runs)]
    acc, nmi, f, ri = (fmean(run[name] for run in scores) for name in ("acc", "nmi", "f", "ri"))
    return acc, nmi, f, ri


def embedding_of(solution: Solution) -> Array:
    """Return the solver's embedding."""
    assert solution.embedding is not None
    return solution.embedding
