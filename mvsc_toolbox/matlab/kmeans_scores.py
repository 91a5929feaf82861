"""The scores that Kumar's spectral functions return: means over single-start k-means runs."""

from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.validation import check_integer, check_labels
from ..metrics import contingency, entropies, pair_counts, table_scores
from .kmeans import single_starts
from .stream import stream_for

# The order in which those functions return them.
SCORE_NAMES = ("f", "precision", "recall", "nmi", "avgent", "ari")


def matlab_scores(table: Array) -> dict[str, float]:
    """Return `table_scores` as the MATLAB functions define them.

    They add ``avgent``, the entropy of the classes given the clusters in bits, and their
    adjusted Rand index is 0 where its denominator is.
    """
    scores = table_scores(table)
    h_truth, _, information = entropies(table)
    scores["avgent"] = max(h_truth - information, 0.0)
    _, in_truth, in_labels, pairs = pair_counts(table)
    if in_truth == in_labels and in_truth in (0, pairs):
        scores["ari"] = 0.0
    return scores


class KMeansScorer:
    """Score embeddings against `truth` by repeated k-means with a single start.

    Examples
    --------
    >>> scorer = KMeansScorer([1, 1, 2, 2], n_samples=4, n_clusters=2, random_state=0)
    >>> F, P, R, nmi, avgent, AR = scorer.means(np.array([[0.0], [0], [1], [1]]), runs=20)
    >>> F
    1.0
    """

    def __init__(self, truth: Any, n_samples: int, n_clusters: Any, random_state: Any) -> None:
        self.truth = check_labels(truth, "truth", n_samples)
        self.n_clusters = check_integer(n_clusters, "numClust", 1, n_samples)
        self.stream = stream_for(random_state)

    def runs(
        self, points: Array, runs: int, names: tuple[str, ...] = SCORE_NAMES
    ) -> tuple[Array, Array]:
        """Return the named `matlab_scores`, and the labels from 1, with one row per run."""
        labelings = single_starts(points, self.n_clusters, self.stream, runs)
        scores = (matlab_scores(contingency(self.truth, labels)) for labels in labelings)
        rows = [[run[name] for name in names] for run in scores]
        return np.array(rows), np.array(labelings)

    def means(self, points: Array, runs: int, names: tuple[str, ...] = SCORE_NAMES) -> list[float]:
        """Return the mean of each score."""
        return self.runs(points, runs, names)[0].mean(axis=0).tolist()

    def spreads(
        self, points: Array, runs: int, names: tuple[str, ...] = SCORE_NAMES
    ) -> tuple[list[Array], Array]:
        """Return [mean, standard deviation] of each score, and each run's labels from 1."""
        table, labels = self.runs(points, runs, names)
        return list(np.column_stack([table.mean(axis=0), table.std(axis=0, ddof=1)])), labels
