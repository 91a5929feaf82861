"""The scikit-learn estimator."""

from collections.abc import Mapping
from typing import Any, Self

from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted

from .core.arrays import Array
from .pipeline import cluster


class MultiViewClustering(ClusterMixin, BaseEstimator):
    """`cluster` as a scikit-learn estimator, fitted on a list of views.

    Parameters
    ----------
    n_clusters, method, variant, normalize, precomputed, random_state, device, dtype
        As in `cluster`.
    method_params : dict, optional
        The method's own parameters. The arguments above are not among them.

    Attributes
    ----------
    result_ : Result
    labels_, sample_ids_, affinity_matrix_, embedding_, n_iter_, n_clusters_
        The same as the result's attributes.
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        method: Any = "auto",
        method_params: Mapping[str, Any] | None = None,
        *,
        variant: str = "corrected",
        normalize: str | None = None,
        precomputed: bool = False,
        random_state: Any = 0,
        device: str = "cpu",
        dtype: Any = "float64",
    ) -> None:
        self.n_clusters = n_clusters
        self.method = method
        self.method_params = method_params
        self.variant = variant
        self.normalize = normalize
        self.precomputed = precomputed
        self.random_state = random_state
        self.device = device
        self.dtype = dtype

    def fit(self, X: Any, y: Any = None) -> Self:
        """Cluster the views `X`, which are as in `cluster`. `y` is ignored."""
        arguments = self.get_params(deep=False)
        params = arguments.pop("method_params") or {}
        for name in (name for name in params if name in arguments):
            raise ValueError(
                f"{name!r} is not a parameter of the method, so it cannot be in method_params. "
                f"Pass MultiViewClustering({name}={params[name]!r})."
            )
        self.result_ = cluster(X, **arguments, **params)
        self.sample_ids_ = self.result_.sample_ids
        self.labels_ = self.result_.labels
        self.affinity_matrix_ = self.result_.affinity
        self.embedding_ = self.result_.embedding
        self.n_iter_ = self.result_.n_iter
        self.n_clusters_ = self.result_.n_clusters
        return self

    def predict(self, X: Any) -> Array:
        """Assign new samples to the clusters; see `Result.predict`."""
        check_is_fitted(self)
        return self.result_.predict(X)
