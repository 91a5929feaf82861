"""SFMC: scalable and parameter-free fusion of bipartite graphs (Li et al., TPAMI 2022)."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ..._ext.simplex_qp import solve_simplex_programs
from ...core.arrays import Array, Matrix
from ...core.loop import Passes
from ...core.registry import register
from ...core.solution import Solution
from ...core.views import Views
from ...ops.graph.distinct import on_distinct_samples
from ...ops.proximal import project_simplex
from ._shared.anchor_graphs import corrected_graphs, demo_graphs
from ._shared.coclustering import SEARCH_PASSES, Coclustering, cocluster, component_labels


@register("sfmc", "SFMC", sparse=True, data_copies=2)
@on_distinct_samples()
def sfmc(
    views: Views,
    n_clusters: int,
    *,
    n_anchors: int | None = None,
    n_neighbours: int | None = None,
    anchors: Any = None,
    max_iter: int | None = None,
    rng: np.random.Generator,
    variant: str = "corrected",
) -> Solution:
    """Minimise ‖Σ_v α_v B_v − P‖² over the views' weights α and a graph P with c components.

    B_v links each sample to its nearest anchors in view v. The components of P are the clusters.
    Time and memory are linear in N for a fixed number of anchors.

    Parameters
    ----------
    n_anchors : int, optional
        m. By default 200 k-means centres or ten per cluster, but at most N/2. With sparse views,
        those that few samples use are dropped. The original variant takes N/2 of the samples.
    n_neighbours : int, optional
        Anchors per sample. By default 15 but at most 1.5·m/c, or 10 in the original variant.
    anchors : list of m x d_v arrays, optional
        Your own anchors, scaled as the views are by `normalize`.
    max_iter : int, optional
        How often α is updated, at most: 3 times, or 10 in the original variant.
    """
    original = variant == "original"
    passes = Passes("sfmc", (10 if original else 3) if max_iter is None else max_iter)
    if original:
        anchors, B = demo_graphs(views, alternate_scores, n_anchors, anchors, n_neighbours)
    else:
        anchors, B = corrected_graphs(views, n_clusters, n_anchors, anchors, n_neighbours, 200, rng)
    found, alphas = fuse_graphs(B, n_clusters, passes, SEARCH_PASSES, original)
    return Solution(
        embedding=found.U,
        labels=component_labels(found, views, n_clusters, rng, original),
        passes=passes,
        variables={"P": found.P, "B": B, "alpha": alphas[-1], "anchors": anchors},
        sample_axes={"P": (0,), "B": (0,)},
    )


def fuse_graphs(
    B: list[Matrix], c: int, passes: Passes, search_passes: int, original: bool
) -> tuple[Coclustering, list[Array]]:
    """Update P and α in turn. Return the last P, and α at the start and after each pass."""
    A = np.array([[(B_u * B_v).sum() for B_v in B] for B_u in B])
    alphas = [np.full(len(B), 1 / len(B))]

    def cut(alpha: Array) -> Coclustering:
        G = sum(a * B_v for a, B_v in zip(alpha, B))
        return cocluster(G, c, search_passes, original=original)

    found = cut(alphas[0])
    for t in passes:
        h = np.array([2 * (B_v * found.P).sum() for B_v in B])
        size = found.P.data @ found.P.data
        alpha = accelerated_simplex_qp(A, h, alphas[0])[0] if original else _exact_qp(A, h, size)
        settled = abs(alpha - alphas[-1]).max() <= (0 if original else 1e-3)
        objective = alpha @ A @ alpha - h @ alpha + size
        if not settled:
            found = cut(alpha)
        alphas.append(alpha)
        done = settled or t == passes.max_iter
        passes.record(done, objective=objective, lam=found.lam, search_passes=found.n_iter)
    return found, alphas


def alternate_scores(X: Array) -> Iterator[Array]:
    """Yield the scores by which the paper picks anchors: the row sums, and then s(1 − s)."""
    # The map is chaotic, so the sums must round as MATLAB's do: from first to last.
    s = np.cumsum(X - X.min(axis=0), axis=1)[:, -1]
    while True:
        s = s / (s.max() or 1.0)
        yield s
        s = s * (1 - s)


def accelerated_simplex_qp(A: Array, h: Array, x: Array) -> tuple[Array, list[float]]:
    """Lower xᵀAx − hᵀx on the simplex as released, and return the value after each step too.

    This is Nesterov's method, but it gives up when no step size beats the last point.
    """

    def f(x: Array) -> float:
        return x @ A @ x - h @ x

    last, t, last_t, rate, values = x, 1.0, 0.0, 0.5, [f(x)]
    for _ in range(500):
        s, last = x + (last_t - 1) / t * (x - last), x
        gradient = 2 * A @ s - h
        for _ in range(19):
            z = project_simplex((s - rate * gradient)[None])[0]
            if (value := f(z)) <= values[-1]:
                break
            rate /= 2
        else:
            break
        x, last_t, t = z, t, (1 + np.sqrt(1 + 4 * t * t)) / 2
        values.append(value)
    return x, values[1:]


def _exact_qp(A: Array, h: Array, size: float) -> Array:
    """Minimise αᵀAα − hᵀα + `size`, a squared norm. A view without edges gets no weight."""
    used, alpha = A.diagonal() >= min(A.diagonal().max(), 1e-12), np.zeros(len(h))
    unit = A.max() or 1.0
    program = A[np.ix_(used, used)] / unit, h[None, used] / (2 * unit), np.array([1 + size / unit])
    alpha[used] = solve_simplex_programs(*program)[0]
    return alpha
