"""What the adapters of Kumar's spectral packages share: their arguments and one solve."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.validation import check_integer, check_views
from ..pipeline import prepare
from .kmeans_scores import KMeansScorer

# (F, P, R, nmi, avgent, AR), each with one entry per embedding that the function scores.
ScoreRows = tuple[Array, Array, Array, Array, Array, Array]


class KernelProblem:
    """N x d views with their widths `sigma`, or N x N kernels, and the truth to score against.

    As in MATLAB, only the first `num_views` views and their parameters count.
    """

    def __init__(
        self,
        views: Any,
        numClust: Any,
        truth: Any,
        random_state: Any,
        *,
        num_views: Any = None,
        sigma: Any = None,
        precomputed: bool = False,
    ) -> None:
        self.views = check_views(views)
        if num_views is not None:
            self.views = self.views[: check_integer(num_views, "num_views", 1, len(self.views))]
        self.n_samples = self.views[0].shape[0]
        self.scorer = KMeansScorer(truth, self.n_samples, numClust, random_state)
        self.sigma = None if sigma is None else self.per_view(sigma)
        self.precomputed = precomputed

    def per_view(self, values: Any) -> Array:
        """Return the entries of a vector, or of a list of 1 x 1 arrays, for the views in use."""
        items = values if isinstance(values, list | tuple) else [values]
        return np.concatenate([np.ravel(item) for item in items])[: len(self.views)]

    def solve(self, method: str, count: int | None = None, **params: Any) -> Mapping[str, Any]:
        """Return the original variant's variables, for `count` eigenvectors if not `numClust`."""
        problem = prepare(
            self.views,
            count or self.scorer.n_clusters,
            method,
            variant="original",
            precomputed=self.precomputed,
        )
        return problem.solve({"sigma": self.sigma, **params}).variables

    def scores(self, embeddings: list[Array], runs: int) -> ScoreRows:
        """Return each score's means over `runs` runs of k-means, one for each embedding."""
        F, P, R, nmi, avgent, AR = np.transpose([self.scorer.means(E, runs) for E in embeddings])
        return F, P, R, nmi, avgent, AR
