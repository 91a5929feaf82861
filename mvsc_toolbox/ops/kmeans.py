"""The final k-means step."""

import warnings

import numpy as np

from ..core.arrays import Array
from ..core.threads import single_thread


def kmeans(points: Array, n_clusters: int, rng: np.random.Generator, n_init: int = 20) -> Array:
    """Return labels from 0 of the best of `n_init` k-means++ starts."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    model = KMeans(n_clusters, n_init=n_init, max_iter=1000, random_state=int(rng.integers(2**31)))
    with single_thread(), warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # fewer distinct points than clusters
        return model.fit_predict(points).astype(np.int64)
