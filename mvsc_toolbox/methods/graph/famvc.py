"""FAMvC: multi-view clustering on the consistent parts of the views' graphs."""

from typing import Any

import numpy as np

from ...core.arrays import Array
from ...core.loop import Passes
from ...core.registry import register
from ...core.solution import Solution
from ...core.validation import check_number
from ...core.views import Views
from ...ops.graph.distinct import on_distinct_samples
from ...ops.graph.edges import Edges
from ...ops.graph.graphs import EPS
from ...ops.graph.partitions import (
    check_start,
    consensus_labels,
    covering_argmax,
    per_view,
    scaled_indicator,
)
from ...ops.graph.view_graphs import neighbour_count, normalized_graphs, view_embeddings
from ...ops.linalg.eigen import dominant_eigenpairs, polar

_PATIENCE = 100  # clipping F is no descent step, so the objective may never converge


@register("famvc", "FAMvC", sparse=True, precomputed=True, sample_params={"Q0": (0,)})
@on_distinct_samples("Q0")
def famvc(
    views: Views,
    n_clusters: int,
    *,
    alpha: float = 10.0,
    beta: float = 1e4,
    n_neighbours: int | None = None,
    Q0: Any = None,
    max_iter: int | None = None,
    tol: float = 1e-6,
    variant: str = "corrected",
) -> Solution:
    """Split each graph as S_v = A_v + E_v, and factor every A_v as FQ_vᵀ with one F ≥ 0.

    Parameters
    ----------
    alpha : float
        The penalty on inconsistent parts E_v that overlap between views.
    beta : float
        The penalty on the size of each inconsistent part.
    n_neighbours : int, optional
        By default 10, or fewer if the clusters are small.
    Q0 : list of N x c arrays, optional
        The starting Q_v. By default they come from the consensus of the views' embeddings. The
        original variant takes each graph's singular vectors, so their signs decide its result.
    max_iter : int, optional
        The cap on passes: 1000, or 200 in the original variant.
    tol : float
        Stop when the objective changes by less than this share or, in the corrected variant,
        has reached no new low in 100 passes.
    """
    original, n, c, n_views = variant == "original", views.n_samples, n_clusters, len(views)
    alpha, beta = check_number(alpha, "alpha"), check_number(beta, "beta")
    tol = check_number(tol, "tol")
    passes = Passes("famvc", (200 if original else 1000) if max_iter is None else max_iter)
    count = neighbour_count(n_neighbours, 10, n, c, original)
    graphs = views.cached(normalized_graphs, count, original)
    if Q0 is None:
        Q = views.cached(_start, c, count, original)
    else:
        Q = np.array([check_start(Q_v, "Q0", (n, c)) for Q_v in per_view(Q0, "Q0", n_views)])
    edges = Edges(graphs)
    S, mirror = np.array([edges.vector(graph) for graph in graphs]), edges.mirror()
    B = np.where(np.eye(n_views, dtype=bool), beta, alpha)
    w = np.full(n_views, 1 / n_views)
    # A view that links few samples has a small residual, which must not earn it a large weight.
    coverage = np.array([original or (graph.sum(axis=0) > 0).mean() for graph in graphs], float)
    F = np.maximum(polar(np.sum([S_v @ Q_v for S_v, Q_v in zip(graphs, Q)], axis=0)), 0)

    for _ in passes:
        coupling = B * np.outer(w, w)
        inverse = np.linalg.pinv(coupling + 2 * np.diag(w), hermitian=True)
        A = inverse @ coupling @ S
        A += [edges.products(F, Q_v) for Q_v in np.tensordot(2 * inverse * w, Q, 1)]
        A = np.minimum(np.maximum(A, A[:, mirror]).clip(0), S)
        parts = [edges.graph(A_v) for A_v in A]
        scores = polar(np.tensordot(w, [A_v @ Q_v for A_v, Q_v in zip(parts, Q)], 1))
        F = np.maximum(scores, 0)
        AF, gram = np.array([A_v.T @ F for A_v in parts]), F.T @ F
        Q = AF @ np.linalg.pinv(gram, hermitian=True)
        fitted = AF if original else Q  # released code measures ‖A − FFᵀA‖, not ‖A − FQᵀ‖
        squares = (A**2).sum(axis=1) + (fitted * (fitted @ gram - 2 * AF)).sum(axis=(1, 2))
        r = np.sqrt(np.maximum(squares, EPS))
        w, E = 0.5 * coverage / r, S - A
        fit = coverage @ r
        overlap = w @ (B * (E @ E.T)) @ w
        objective = fit + overlap
        values = [*passes.history.get("objective", []), objective]
        settled = len(values) > 1 and abs(objective - values[-2]) <= tol * values[-2]
        settled = settled or (not original and len(values) - int(np.argmin(values)) > _PATIENCE)
        passes.record(settled, objective=objective, fit=fit, inconsistency=overlap)

    return Solution(
        affinity=edges.graph(w @ A / (w.sum() or 1)),
        embedding=F,
        labels=F.argmax(axis=1) if original else covering_argmax(scores),
        passes=passes,
        variables={"S": graphs, "A": parts, "E": list(map(edges.graph, E)), "Q": list(Q), "w": w},
        sample_axes={"S": (0, 1), "A": (0, 1), "E": (0, 1), "Q": (0,)},
    )


def _start(views: Views, n_clusters: int, count: int, original: bool) -> Array:
    graphs = views.cached(normalized_graphs, count, original)
    if original:
        return np.array([dominant_eigenpairs(S_v, n_clusters)[1] for S_v in graphs])
    labels = consensus_labels(views.cached(view_embeddings, n_clusters, count, original))
    F = scaled_indicator(labels, n_clusters)
    return np.array([S_v @ F for S_v in graphs])
