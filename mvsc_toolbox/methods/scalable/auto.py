"""The default method, which needs no tuning."""

import numpy as np

from ...core.arrays import to_dense
from ...core.registry import register
from ...core.result import Solution
from ...core.scaling import unit_rows
from ...core.views import Views


@register("auto", "Auto", normalize="none", sparse=True, precomputed=True, estimates_k=True)
def auto(views: Views, n_clusters: int | None) -> Solution:
    """Cluster the neighbour graph of the views' summed cosine similarities."""
    n = views.n_samples
    units = [unit_rows(X) for X in views]
    similarity = sum(to_dense(X if views.precomputed else U @ U.T) for X, U in zip(views, units))
    count = min(10, max(n // 3, 1))
    graph = np.zeros((n, n))
    graph[np.arange(n)[:, None], np.argpartition(-similarity, count - 1, axis=1)[:, :count]] = 1
    from ...ops.eigen import top_eigenpairs
    from ...ops.kmeans import kmeans
    from ...ops.spectral import normalized_affinity

    values, vectors = top_eigenpairs(normalized_affinity(graph + graph.T), n_clusters or 20)
    k = n_clusters or (int(np.argmin(np.diff(values))) + 1 if n > 1 else 1)
    embedding = unit_rows(vectors[:, :k])
    labels = kmeans(embedding, k, np.random.default_rng(0))
    return Solution(graph + graph.T, embedding, labels, variables={"choice": "cosine graph"})
