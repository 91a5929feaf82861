"""AWP: Nie, Tian and Li, "Multiview clustering via adaptively weighted Procrustes"."""

from typing import Any

import numpy as np

from ...core.arrays import Array
from ...core.loop import Passes
from ...core.registry import register
from ...core.solution import Solution
from ...core.views import Views
from ...ops.graph.distinct import on_distinct_samples
from ...ops.graph.graphs import EPS
from ...ops.graph.partitions import (
    check_start,
    check_start_labels,
    consensus_labels,
    covering_argmax,
    one_hot,
    per_view,
    pivoted_labels,
)
from ...ops.graph.view_graphs import neighbour_count, view_embeddings
from ...ops.linalg.eigen import polar


@register("awp", "AWP", sparse=True, precomputed=True, sample_params={"Fs": (0,), "y0": (0,)})
@on_distinct_samples("Fs", "y0")
def awp(
    views: Views,
    n_clusters: int,
    *,
    n_neighbours: int | None = None,
    Fs: Any = None,
    y0: Any = None,
    max_iter: int | None = None,
    variant: str = "corrected",
) -> Solution:
    """Rotate each view's spectral embedding onto one indicator matrix: min Σ‖Y − F_v R_v‖.

    Parameters
    ----------
    n_neighbours : int, optional
        By default 20, or fewer if the clusters are small.
    Fs : list of N x c arrays, optional
        The views' embeddings, in place of those of their neighbour graphs.
    y0 : N labels, optional
        The starting partition. By default the roundings of each embedding and of their consensus
        are all tried, and the best objective wins. The original variant adds the unaligned
        embeddings instead, so their signs decide its result.
    max_iter : int, optional
        The cap on passes, 200. The original variant makes exactly this many, by default 20.
    """
    original, n = variant == "original", views.n_samples
    count = neighbour_count(n_neighbours, 20, n, n_clusters, original)
    max_iter = (20 if original else 200) if max_iter is None else max_iter
    if Fs is None:
        Fs = views.cached(view_embeddings, n_clusters, count, original)
    else:
        Fs = [check_start(F, "Fs", (n, n_clusters)) for F in per_view(Fs, "Fs", len(views))]
    if y0 is not None:
        starts = [check_start_labels(y0, "y0", n, n_clusters)]
    elif original:
        starts = [np.sum(Fs, axis=0).argmax(axis=1)]
    else:
        starts = [consensus_labels(Fs), *map(pivoted_labels, Fs)]
    runs = (_align(np.array(Fs), labels, max_iter, original) for labels in starts)
    return min(runs, key=lambda run: run.variables["p"].sum())


def _align(Fs: Array, following: Array, max_iter: int, original: bool) -> Solution:
    passes = Passes("awp", max_iter, warn=not original)
    for _ in passes:
        labels = following
        Y = one_hot(labels, Fs.shape[2])
        R = polar(Fs.transpose(0, 2, 1) @ Y)
        rotated = Fs @ R
        p = np.linalg.norm((rotated - Y).reshape(len(Fs), -1), axis=1)
        scores = np.tensordot(1 / np.maximum(p, EPS), rotated, 1)
        following = scores.argmax(axis=1) if original else covering_argmax(scores)
        settled = np.array_equal(following, labels)
        passes.record(settled and not original, objective=p.sum(), p_norm=np.sqrt(p @ p))
    passes.converged = settled
    variables = {"Fs": list(Fs), "R": list(R), "p": p}
    return Solution(None, scores, labels, passes, variables, {"Fs": (0,)})
