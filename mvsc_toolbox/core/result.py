"""What the user gets from a fit."""

from dataclasses import dataclass, field
from typing import Any

from .absence import check_in_some_view
from .arrays import Array, Matrix, to_dense
from .filling import filled, scale_present
from .frames.gather import gather_like
from .registry import get_method
from .views import Names, solver_views

KEEPING = "save_result(result, path, keep_features=True), or mvsc run --keep-features"
NO_CLUSTERS = "These data split no better than noise, so any clusters may be arbitrary."


@dataclass(repr=False, eq=False)
class Result:
    """The outcome of `cluster`, with samples in the order of the first view.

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
    sample_ids : ndarray of shape (N,), or None
        The identifier of each sample, if the views came as tables or from files that have them.
    view_names, feature_names : list or None
        The names of the views and of each view's columns, by which `predict` matches new ones.
    mask : ndarray of shape (N, V), or None
        True where a sample was present in a view; None if the views were complete.
    fill : str or None
        What stood in for the absent samples, if `cluster` was asked to fill them in.
    feature_parts : list of str
        The parts from which features could be recovered, such as "model" and "variables.E".
        `save_result` leaves them out unless it is asked to keep them.
    left_out : list of str
        The parts that were left out when this result was saved.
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
    sample_ids: Array | None = None
    view_names: list[str] | None = None
    feature_names: list[list[str] | None] | None = None
    feature_parts: list[str] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    mask: Array | None = None
    fill: str | None = None

    def predict(self, views: Any, mask: Any = None) -> Array:
        """Assign new samples to the clusters (after "auto", "anchor_tensor", or `n_landmarks`).

        Parameters
        ----------
        views : list or dict of (n, d_v) matrices or DataFrames
            The same views and features as in the fit, unscaled. Views and columns are matched to
            the fit's by name, and rows to each other by identifier, where they have these. Samples
            may be absent as in `cluster`, and a view that all of them lack may be None.
        mask : optional
            As in `cluster`.

        Returns
        -------
        ndarray of shape (n,)
            For the rows of the view that came first in the fit. If the tables list different
            samples: for the first that lists all, or else for all identifiers in sorted order.
        """
        if "model" in self.left_out:
            raise ValueError(
                "This result cannot predict: it was saved without its model, which holds the "
                f"features. To keep the model, save the fit with {KEEPING}."
            )
        # A model may name another method as the one that reads it.
        if (
            not self.model
            or (method := get_method(self.model.get("reader", self.method))).predict is None
        ):
            raise ValueError(
                f"This {self.method} result labels only the samples that it was fitted on. For "
                "new samples, fit method='auto' or 'anchor_tensor' on features, or a tensor "
                "method with n_landmarks."
            )
        fitted = [int(d) for d in self.model["n_features"]]
        views = gather_like(views, Names(None, self.view_names, self.feature_names), fitted, mask)
        widths = [x.shape[1] for x in views]
        if widths != fitted:
            raise ValueError(
                f"The new views have {widths} features but the fit had {fitted}. Pass the same "
                "views in the same order, with samples in rows."
            )
        ids, views = views.names.samples, solver_views(views)
        check_in_some_view(views.mask, ids)
        if not method.sparse:
            views = views.like(map(to_dense, views))
        views = scale_present(views, self.normalize, self.model)
        if "fill_rows" in self.model:
            views = filled(views, self.model["fill_rows"])
        elif not (views.is_complete or method.incomplete):
            raise ValueError(
                f"Some new samples are absent from a view, and {self.method} needs complete views. "
                "Fit method='auto', or fit again with fill='mean'."
            )
        return method.predict(self.model, views)

    def __repr__(self) -> str:
        text = (
            f"Result(method={self.method!r}, n_samples={len(self.labels)}, "
            f"n_clusters={self.n_clusters}, n_iter={self.n_iter}, converged={self.converged})"
        )
        lines = [text] if self.variables.get("has_clusters", True) else [text, NO_CLUSTERS]
        if self.left_out:
            lines.append(describe_left_out(self.left_out))
        return "\n  ".join(lines)


def describe_left_out(parts: list[str]) -> str:
    """Say which parts a saved result lacks, why, and how to keep them."""
    listed = ", ".join(part + " (needed to predict)" * (part == "model") for part in parts)
    return f"Saved without {listed}, which could reveal the features. To keep all: {KEEPING}."
