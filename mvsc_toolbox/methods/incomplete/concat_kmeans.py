"""Concat: the baseline that fills in absent samples, and ignores which view a feature is from."""

import numpy as np

from ...core.registry import register
from ...core.solution import Solution
from ...core.views import Views
from ...ops.kmeans import kmeans
from ._shared.filled_kmeans import filled_points


@register(
    "concat_kmeans",
    "Concat",
    incomplete=True,
    sparse=True,
    data_copies=3,
    original_normalize="unit",
)
def concat_kmeans(
    views: Views, n_clusters: int, *, rng: np.random.Generator, variant: str = "corrected"
) -> Solution:
    """Replace each absent sample by its view's mean, join the views, and run k-means.

    The original variant takes one start of k-means, and the corrected one the best of 20.
    """
    n_init = 1 if variant == "original" else 20
    return Solution(labels=kmeans(views.cached(filled_points), n_clusters, rng, n_init))
