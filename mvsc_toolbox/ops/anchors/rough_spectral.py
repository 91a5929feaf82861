"""Spectral clustering to a few digits, for comparing many sparse graphs."""

import numpy as np

from ...core.arrays import Array, Matrix, to_dense
from ...core.scaling import row_norms, squared_norms, unit_rows
from ..graph.graphs import graph_from_rows
from ..graph.partitions import pivoted_labels
from ..kmeans import euclidean, lloyd
from ..linalg.eigen import top_eigenpairs
from ..linalg.thin_products import multiplier
from .components import orthonormal

_REGULARISER = 1e-3  # of the mean degree: keeps faint fragments out of the leading vectors
_DIRECT_UP_TO = 100
_DEGREE, _ROUNDS = 24, 12
_TOLERANCE = 0.02  # of the distance from the last eigenvalue wanted to the last one carried
_PASSES = 30


def rough_eigenpairs(
    graph: Matrix, count: int, start: Array | None = None, mask: Array | None = None
) -> tuple[Array, Array]:
    """Return leading eigenpairs of the normalised graph, by Chebyshev subspace iteration.

    A few more than `count` are returned; they make a good `start` for a similar graph. With
    the N x V `mask` of incomplete views, the graph gets the `_chance_links` that it lacks.
    """
    n = graph.shape[0]
    degrees = graph.sum(axis=1)
    scale = 1 / np.sqrt(degrees + (_REGULARISER * degrees.mean() or 1.0))
    A = graph.tocsr().astype(np.float32)
    A.data *= np.repeat(scale, np.diff(A.indptr)) * scale[A.indices]
    left, right = (_chance_links(degrees, mask) * scale[:, None]).astype(np.float32)
    width = count + max(6, count // 5)
    if n <= max(_DIRECT_UP_TO, 3 * width):
        return top_eigenpairs((A.toarray() + left @ right.T).astype(float), width)

    linked = multiplier(A)

    def times(U: Array) -> Array:
        return linked(U) + left @ (right.T @ U) if left.size else linked(U)

    U = np.random.default_rng(0).standard_normal((n, width)) * (0.1 / np.sqrt(n))
    if start is not None:  # the noise lets in components that the other graph lacked
        U[:, : start.shape[1]] += start[:, :width]
    for step in range(_ROUNDS + 1):
        U = orthonormal(U)
        image = times(U)
        values, mixes = np.linalg.eigh(U.T @ image)
        values, mixes = values[::-1], mixes[:, ::-1].copy()
        U, image = U @ mixes, image @ mixes
        residual = row_norms((image - U * values).T)[:count].max()
        if step == _ROUNDS or residual < max(_TOLERANCE * (values[count - 1] - values[-1]), 1e-4):
            break
        # Damp the spectrum from −1 to the last value, amplifying the rest by at most e¹⁰.
        radius = float(np.clip(values[-1] + 1, 0.5, 1.999)) / 2
        degree = int(np.clip(10 / np.arccosh(2 / radius - 1), 2, _DEGREE))
        previous, U = U, (image + (1 - radius) * U) / radius
        for _ in range(degree - 1):
            previous, U = U, (times(U) + (1 - radius) * U) * (2 / radius) - previous
    return values.astype(float), U.astype(float)


def _chance_links(degrees: Array, mask: Array | None) -> Array:
    """Stack L and R such that adding L Rᵀ spreads a graph's chance links over all samples.

    Only samples that share a view can be linked, so those with the same views look like a
    cluster. This takes away the links that each view has by chance, as multilayer modularity
    does, and puts back those of complete views. The degrees stay as they are.
    """
    if mask is None or mask.all():
        return np.empty((2, len(degrees), 0))
    parts = mask * (degrees / mask.sum(axis=1).clip(1))[:, None]
    left = np.column_stack([parts.sum(axis=1), parts])
    signs = np.r_[1, -np.ones(mask.shape[1])]
    return np.array([left, left * signs / left.sum(axis=0).clip(1e-30)])


def round_embedding(vectors: Array) -> Array:
    """Return as many clusters as there are eigenvectors: k-means from `pivoted_labels`."""
    labels, points = pivoted_labels(vectors), unit_rows(vectors)
    return lloyd(euclidean(points), cluster_centres(points, labels), _PASSES).labels


def cluster_centres(points: Matrix, labels: Array, count: int = 0) -> Array:
    """Return the mean of each cluster, or zeros if it is empty; at least `count` of them."""
    sizes = np.bincount(labels, minlength=count)
    return to_dense(indicator(labels, len(sizes)).T @ points) / sizes.clip(1)[:, None]


def closeness(points: Array, centres: Array) -> Array:
    """Return scores that are largest for each point's nearest centre."""
    scores = points @ centres.T
    scores -= squared_norms(centres) / 2
    return scores


def indicator(labels: Array, n_clusters: int) -> Matrix:
    """Return the sparse N x k indicator matrix."""
    return graph_from_rows(labels[:, None], np.ones(len(labels)), n_clusters)
