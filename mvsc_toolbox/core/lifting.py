"""Give points coordinates in which each cluster has a direction of its own.

Subspace methods tell clusters apart by their directions from the origin, and k clusters need k
independent ones. Points on one ray, opposite each other or in a plane do not have them.
"""

from typing import NamedTuple

import numpy as np

from .arrays import Array, Matrix, to_dense
from .view_kinds import feature_units, is_present

_KERNEL_WEIGHT = 3.0
_NEAR_CLUSTERS = 1.25  # the kernel's width takes in so many average clusters around a sample
_BLOCK_ROWS = 512


class Lift(NamedTuple):
    """The map x → [p, 1, the k leading components of a Gaussian kernel], p = (x − centre)/scale.

    The points p have a root mean square length of 1. The kernel's components are those of the
    `landmarks`, a sample of the points (Nyström's method).
    """

    centre: Array
    scale: Array
    landmarks: Array
    squared_width: Array
    projection: Array

    def apply(self, X: Matrix) -> Array:
        """Return the lifted samples at length 1, and zeros for those missing from the view."""
        n, d = X.shape
        lifted = np.ones((n, d + 1 + self.projection.shape[1]))
        for start in range(0, n, _BLOCK_ROWS):
            block, out = (
                to_dense(X[start : start + _BLOCK_ROWS]),
                lifted[start : start + _BLOCK_ROWS],
            )
            points = np.subtract(block, self.centre, out=out[:, :d])
            points /= self.scale
            kernel = _squared_distances(points, self.landmarks)
            kernel *= -0.5 / self.squared_width
            # A product's last digits depend on the row's position, and copies must stay copies.
            out[:, d + 1 :] = (np.exp(kernel, out=kernel) @ self.projection).round(11)
            out *= (is_present(block) / np.sqrt(np.einsum("ij,ij->i", out, out)))[:, None]
        return lifted


def fit_lift(sample: Array, n_clusters: int) -> Lift:
    """Fit the map to a sample of a view, which it overwrites with the landmarks."""
    units, first, points = feature_units(sample, n_clusters), sample[0].copy(), sample
    points -= first  # exact for a constant feature, as the mean alone would not be
    mean = points.mean(axis=0)
    points -= mean
    points /= units
    radius = np.sqrt(np.vdot(points, points) / len(points)) or 1.0
    points /= radius
    squared = _squared_distances(points, points)
    apart = squared[squared > 1e-12]
    width = np.quantile(apart, min(_NEAR_CLUSTERS / n_clusters, 0.75)) if len(apart) else 1.0
    values, vectors = np.linalg.eigh(np.exp(squared * (-0.5 / width)))
    kept = np.flatnonzero(values > 1e-8 * values[-1])[::-1][:n_clusters]
    projection = vectors[:, kept] * (_KERNEL_WEIGHT / np.sqrt(values[kept]))
    return Lift(first + mean, units * radius, points, np.array([width]), projection)


def _squared_distances(A: Array, B: Array) -> Array:
    squared = A @ B.T
    squared *= -2
    squared += np.vecdot(A, A)[:, None]
    squared += np.vecdot(B, B)
    return squared
