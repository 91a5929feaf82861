"""The default method: try many graphs, and choose among them without labels."""

from typing import Any

import numpy as np

from ....core.registry import register
from ....core.solution import Solution
from ....core.validation import check_integer
from ....core.view_kinds import is_mostly_zero
from ....core.views import Views
from ....ops.anchors.anchor_map import AnchorMap, predict_from_anchors
from ....ops.anchors.clusterability import beats_noise
from ....ops.anchors.directions import apply_directions
from ....ops.graph.partitions import one_hot
from ....ops.linalg.distances import compressed
from .all_pairs import search_all_pairs
from .on_anchors import NEAR, search_on_anchors


@register(
    "auto",
    "Auto",
    data_copies=3,
    normalize="none",
    sparse=True,
    precomputed=True,
    incomplete=True,
    estimates_k=True,
    predict=predict_from_anchors,
)
def auto(
    views: Views,
    n_clusters: int | None,
    *,
    max_clusters: int | None = None,
    anchors_from: int = 12_000,
    rng: np.random.Generator,
) -> Solution:
    """Cluster several scalings and fusions of the views, and keep what they support best.

    ``variables["choice"]`` says what was chosen, and ``variables["view_weights"]`` how far the
    other views confirm each view. ``variables["has_clusters"]`` is False if the data split no
    better than noise; ``n_clusters=None`` then gives one cluster. Otherwise it gives the one of
    ``variables["k_candidates"]`` with the most ``variables["k_evidence"]``.

    Parameters
    ----------
    max_clusters : int, optional
        The largest number of clusters to consider when it is estimated. By default 50, or 150 if
        the data point to more than 50.
    anchors_from : int
        The number of samples from which anchors replace the exact neighbour search, whose time
        is quadratic. Precomputed sparse graphs are then averaged as they are.
    """
    if max_clusters is not None:
        max_clusters = check_integer(max_clusters, "max_clusters", 2)
    large = views.n_samples >= check_integer(anchors_from, "anchors_from")
    if not (large or views.precomputed):  # every later step would convert these again
        views = views.like(compressed(X) if is_mostly_zero(X) else X for X in views)
    variables: dict[str, Any] = {"has_clusters": beats_noise(views)}
    if n_clusters is None and not variables["has_clusters"]:
        n_clusters = 1
        variables |= {"k_candidates": np.array([1]), "k_evidence": np.array([0.0])}
    if large and not views.precomputed:
        solution = search_on_anchors(views, n_clusters, max_clusters, rng)
        solution.variables.update(variables)
        return solution

    found = search_all_pairs(views, n_clusters, max_clusters, rng, large)
    solution = Solution(
        found.graph, found.embedding, found.labels, variables=found.variables | variables
    )
    if not views.precomputed:  # each sample is an anchor that votes for its own cluster
        k, weights = found.embedding.shape[1], found.variables["view_weights"]
        units, votes = apply_directions(found.directions, views), [one_hot(found.labels, k)]
        fitted = AnchorMap(
            found.directions, units, weights[None], NEAR, votes, np.eye(k), views.is_complete
        )
        solution.model = fitted.to_model()
    return solution
