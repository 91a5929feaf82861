"""BSV, the best single view: the baseline that uses one view alone."""

import numpy as np

from ...core.arrays import Array, Matrix
from ...core.registry import register
from ...core.scaling import squared_norms
from ...core.solution import Solution
from ...core.validation import check_integer
from ...core.views import Views
from ...ops.graph.partitions import one_hot, scaled_indicator
from ...ops.kmeans import kmeans
from ._shared.filled_kmeans import filled_points


@register("bsv", "BSV", incomplete=True, sparse=True, data_copies=3, original_normalize="unit")
def bsv(
    views: Views,
    n_clusters: int,
    *,
    view: int | None = None,
    rng: np.random.Generator,
    variant: str = "corrected",
) -> Solution:
    """Run k-means on each view, and keep the partition that explains the other views best.

    A view's absent samples stand at its mean, so they share one cluster. In the original variant
    they take part in k-means, which has one start. The released code chooses the view by the true
    labels: only the function `BSV` does that. ``variables["view"]`` is the chosen view, from 0.

    Parameters
    ----------
    view : int, optional
        The one view to use, counting from 0.
    """
    tried = range(len(views)) if view is None else [check_integer(view, "view", 0, len(views) - 1)]
    partitions = [_partition(views, v, n_clusters, rng, variant == "original") for v in tried]
    explained = [
        [_explained(X, labels[m], n_clusters) * (v != u) for v, labels in zip(tried, partitions)]
        for u, (X, m) in enumerate(zip(views.present(), views.mask.T))
    ]
    best = int(np.sum(explained, axis=0).argmax())
    choice = f"view {tried[best] + 1} (views[{tried[best]}])"
    return Solution(labels=partitions[best], variables={"view": tried[best], "choice": choice})


def _partition(views: Views, v: int, c: int, rng: np.random.Generator, original: bool) -> Array:
    present = views.mask[:, v]
    if original or present.sum() < c:
        points = filled_points(Views([views[v]], mask=present[:, None]))
        return kmeans(points, c, rng, 1 if original else 20)
    points = filled_points(Views([views[v][present]]))
    found = kmeans(points, c, rng)
    G = one_hot(found, c)
    centres = (G / G.sum(axis=0) - 1 / len(G)).T @ points  # measured from the mean
    labels = np.full(len(present), squared_norms(centres).argmin())
    labels[present] = found
    return labels


def _explained(X: Matrix, labels: Array, c: int) -> float:
    """Return the share of the variance of X's rows that lies between the clusters."""
    offset = np.sum(X.sum(axis=0) ** 2) / len(labels)
    total = squared_norms(X).sum() - offset
    between = np.sum((scaled_indicator(labels, c).T @ X) ** 2) - offset
    return between / total if total > 1e-12 * offset else 0.0
