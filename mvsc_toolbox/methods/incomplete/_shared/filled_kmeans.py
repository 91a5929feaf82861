"""k-means on views whose absent samples are replaced by the mean of the present ones."""

import numpy as np

from ....core.arrays import Array, Matrix, is_sparse
from ....core.filling import fill_rows, filled
from ....core.memory import shortage
from ....core.scaling import unit_rows
from ....core.views import Views
from ....ops.kmeans import kmeans
from ....ops.linalg.block_krylov import leading_eigenpairs
from ....ops.linalg.distances import inner_products
from ....ops.linalg.stacking import stacked

_ROUGH = 1e-2  # the tolerance of components that only give a start


def filled_points(views: Views) -> Matrix:
    """Return points as far apart as the filled views' samples are, side by side.

    With far more features than samples, they are the rows of a root of the Gram matrix.
    """
    n, pairs = views.n_samples, list(zip(views, views.mask.T))
    stored = [X.nnz + X.shape[1] * np.sum(~m) if is_sparse(X) else X.size for X, m in pairs]
    if report := shortage("Filling in", n, {"cpu": 32.0 * min(sum(stored), n * n)}):
        raise MemoryError(f"{report} Use auto, daimc, fimvc_via or psimvc_pg.")
    if sum(stored) <= 2 * n * n:
        return stacked(filled(views, fill_rows(views)))
    gram = np.zeros((n, n))
    for X, present in pairs:  # measured from the mean, an absent sample is zero
        rows = np.flatnonzero(present)
        G = inner_products(X[rows] if is_sparse(X) else X[rows] - X[rows[0]])
        G -= G.mean(axis=0)
        gram[np.ix_(rows, rows)] += G - G.mean(axis=1, keepdims=True)
    return np.linalg.cholesky(gram + 1e-12 * (gram.trace() or 1) * np.eye(n))


def start_labels(views: Views, count: int, n_clusters: int, rng: np.random.Generator) -> Array:
    """Split the samples into `count` groups, in time linear in N."""
    return kmeans(views.cached(_directions, n_clusters), count, rng, n_init=10)


def _directions(views: Views, n_clusters: int) -> Array:
    """Return the filled views' leading principal components, as rows of length 1.

    A sample with fewer views lies nearer to the mean, but in the same direction as its cluster.
    """
    means = fill_rows(views)

    def gram_times(Y: Array) -> Array:
        total = np.zeros_like(Y)
        for X, present, mean in zip(views, views.mask.T, means):
            loadings = (Y.T @ X).T - np.outer(mean, present @ Y)
            total += X @ loadings - np.outer(present, mean @ loadings)
        return total

    squares, U = leading_eigenpairs(gram_times, views.n_samples, n_clusters, tolerance=_ROUGH)
    return unit_rows(U * np.sqrt(squares.clip(0)), floor=1e-12)
