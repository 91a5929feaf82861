"""Improve a partition with what the views can predict of it.

A graph sees only a few neighbours of each sample. A regression learns from all samples which
features matter, and it needs no view that a sample lacks.
"""

import numpy as np

from ....core.arrays import Array, Matrix
from ....ops.graph.partitions import covering_argmax, one_hot
from ....ops.linalg.thin_products import multiplier
from .association import rate
from .regression import Regression

_ROUNDS = 5
_NEIGHBOURS = 2  # the log odds for a cluster with all of a sample's neighbours, times the share cut
_KEPT_FIT = 0.9  # a larger loss on the graph shows that straight borders do not suit the data


class Relabeller:
    """Moves samples to the clusters that their views, and their neighbours in `graph`, point to."""

    def __init__(self, graph: Matrix, regressions: list[Regression]) -> None:
        self._graph, self._regressions, self._times = graph, regressions, multiplier(graph)
        self._degrees = graph.sum(axis=1).clip(1e-30)[:, None].astype(np.float32)

    def __call__(self, labels: Array) -> Array:
        """Return the new labels, or the given ones if the graph contradicts those."""
        shares = one_hot(labels, labels.max() + 1).astype(np.float32)
        cut, fit = self._measure(labels)
        for _ in range(_ROUNDS):
            evidence = self._times(shares) / self._degrees * (_NEIGHBOURS / cut)
            for view in self._regressions:
                members = shares[view.rows]
                evidence[view.rows] += _log_densities(view.predict(members), members)
            # The floor avoids subnormal numbers, which are slow.
            shares = np.exp((evidence - evidence.max(axis=1, keepdims=True)).clip(-30))
            shares /= shares.sum(axis=1, keepdims=True)
        moved = covering_argmax(evidence)
        return moved if self._measure(moved)[1] >= _KEPT_FIT * fit else labels

    def _measure(self, labels: Array) -> tuple[float, float]:
        """Return the share of cut edges, and the score over it: if few are cut, each matters."""
        rating = rate(self._graph, labels)
        cut = 1.001 - rating.cohesion
        return cut, rating.association / cut


def _log_densities(points: Array, members: Array) -> Array:
    """Fit Gaussians of one covariance, in which each point has the shares `members`.

    The result leaves out a constant for each point, as in linear discriminant analysis.
    """
    sizes = members.sum(axis=0) + 1e-6  # a whole cluster may be absent from a view
    centres, moments = points.T @ members / sizes, points.T @ points
    scatter = moments - centres * sizes @ centres.T
    ridge = (0.1 * scatter.trace() + 1e-5 * moments.trace()) / len(sizes) + 1e-12
    scatter.flat[:: len(sizes) + 1] += ridge
    normals = np.linalg.solve(scatter, centres) * len(points)
    return points @ normals - (centres * normals).sum(axis=0) / 2
