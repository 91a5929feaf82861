"""What the user gets from a fit."""

from dataclasses import dataclass, field
from typing import Any

from .arrays import Array, Matrix, to_dense
from .registry import get_method
from .scaling import apply_scaling
from .validation import check_views


@dataclass(repr=False, eq=False)
class Result:
    """The outcome of `cluster`, with samples in the order that they were given.

    Attributes
    ----------
    labels : ndarray of shape (N,)
        Cluster numbers from 0.
    affinity : ndarray or sparse array of shape (N, N), or None
        The learned similarity, if the method forms one.
    embedding : ndarray of shape (N, m), or None
        The points that were clustered, if the method forms them.
    history : dict of ndarray
        One value per pass for each residual or objective that the method tracks.
    n_iter : int
        Passes made; 0 for a direct method.
    converged : bool
        Whether the stopping test was met; True for a direct method.
    variables : dict
        The model's variables under the paper's symbols, such as Z (N x N x V) and E.
    method, n_clusters, params, variant, normalize, random_state
        How the result was made, with defaults filled in.
    model : dict
        What `predict` needs.
    """

    labels: Array
    affinity: Matrix | None
    embedding: Array | None
    history: dict[str, Array]
    n_iter: int
    converged: bool
    variables: dict[str, Any]
    method: str
    n_clusters: int
    params: dict[str, Any]
    variant: str
    normalize: str
    random_state: int
    model: dict[str, Any] = field(default_factory=dict)

    def predict(self, views: Any) -> Array:
        """Assign new samples to the clusters (methods "auto" and "anchor_tensor").

        Parameters
        ----------
        views : list of (n, d_v) matrices
            The same views and features as in the fit, unscaled.

        Returns
        -------
        ndarray of shape (n,)
        """
        method = get_method(self.method)
        if method.predict is None or not self.model:
            raise ValueError(
                f"This {self.method} result labels only the samples that it was fitted on. For "
                "new samples, fit method='auto' or 'anchor_tensor' on features."
            )
        views = check_views(views)
        widths, fitted = [x.shape[1] for x in views], [int(d) for d in self.model["n_features"]]
        if widths != fitted:
            raise ValueError(
                f"The new views have {widths} features but the fit had {fitted}. Pass the same "
                "views in the same order, with samples in rows."
            )
        if not method.sparse:
            views = [to_dense(view) for view in views]
        return method.predict(self.model, apply_scaling(views, self.normalize, self.model))

    def __repr__(self) -> str:
        return (
            f"Result(method={self.method!r}, n_samples={len(self.labels)}, "
            f"n_clusters={self.n_clusters}, n_iter={self.n_iter}, converged={self.converged})"
        )
