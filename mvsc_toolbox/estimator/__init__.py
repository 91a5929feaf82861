"""The scikit-learn estimator."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Self

from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from ..core.arrays import Array
from ..core.frames.gather import are_affinities, gather_like, gather_views
from ..core.registry import get_method
from ..core.samples import as_ids, in_sample_order, is_pandas, overlap
from ..core.validation import check_choice
from ..core.views import NamedViews, Names
from ..metrics import evaluate
from ..pipeline import cluster
from .columns import column_positions, is_one_matrix, plain, split_columns
from .new_samples import label_free_score, labels_by_affinity, labels_by_neighbours

_OF_ONE_MATRIX = ("n_features_in_", "feature_names_in_")


class MultiViewClustering(ClusterMixin, BaseEstimator):
    """`cluster` as a scikit-learn estimator.

    It is fitted on the views as `cluster` takes them, or on one matrix that holds them side by
    side. Pipelines, `GridSearchCV` and `cross_validate` need the one matrix.

    Parameters
    ----------
    n_clusters, method, fill, variant, normalize, precomputed, random_state, device, dtype
        As in `cluster`.
    method_params : dict, optional
        The method's own parameters, or an objective's weights. The arguments above are not among
        them. In `set_params` and in grids, the parameter `lam` is ``method__lam``.
    view_columns : list or dict, optional
        Where the views lie in one matrix. Either their widths, as in ``[20, 30]``, or each view's
        columns: a slice, a list of positions or names, a boolean mask, or a function of the matrix
        that returns one of these. A dict also names the views. Other columns are not used. Without
        `view_columns`, one matrix is one view.

    Attributes
    ----------
    result_ : Result
    labels_, sample_ids_, affinity_matrix_, embedding_, n_iter_, n_clusters_
        The same as the result's attributes.
    n_features_in_, feature_names_in_
        The number of columns of one matrix, and their names in a DataFrame.
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        method: Any = "auto",
        method_params: Mapping[str, Any] | None = None,
        *,
        view_columns: Any = None,
        fill: str | None = None,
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
        self.view_columns = view_columns
        self.fill = fill
        self.variant = variant
        self.normalize = normalize
        self.precomputed = precomputed
        self.random_state = random_state
        self.device = device
        self.dtype = dtype

    def fit(self, X: Any, y: Any = None, mask: Any = None) -> Self:
        """Cluster `X`: views, or one matrix. `y` is ignored, and `mask` is as in `cluster`."""
        arguments = self.get_params(deep=False)
        params = arguments.pop("method_params") or {}
        for name in (name for name in params if name in {*arguments, "mask"}):
            raise ValueError(
                f"{name!r} is not a parameter of the method, so it cannot be in method_params. "
                f"Pass it to {'fit' if name == 'mask' else 'MultiViewClustering'} itself."
            )
        columns = arguments.pop("view_columns")
        arguments["precomputed"] = self._precomputed = self.precomputed or are_affinities(X)
        if columns is not None and (self._precomputed or not is_one_matrix(X)):
            raise ValueError(
                "view_columns is for one matrix of features, but X holds separate views or "
                "affinities. Omit view_columns, or pass the features side by side."
            )
        for name in ("result_", *_OF_ONE_MATRIX):
            with suppress(AttributeError):
                delattr(self, name)
        self._columns = None
        if is_one_matrix(X):
            X = self._checked(X, reset=True)
            self._columns = None if columns is None else column_positions(X, columns)
        views = gather_views(self._split(X), self._precomputed, mask=mask)
        self.result_ = cluster(views, **arguments, **params)
        self._fitted_views = None if self.result_.model or self._precomputed else views
        self._widths = [view.shape[1] for view in views]
        self.sample_ids_ = self.result_.sample_ids
        self.labels_ = self.result_.labels
        self.affinity_matrix_ = self.result_.affinity
        self.embedding_ = self.result_.embedding
        self.n_iter_ = self.result_.n_iter
        self.n_clusters_ = self.result_.n_clusters
        return self

    def predict(self, X: Any, mask: Any = None) -> Array:
        """Assign new samples to the clusters.

        A method that can do that itself does it: see `Result.predict`. After any other, a sample
        gets the commonest label of its nearest fitted samples, and a fitted sample its own. With
        `precomputed`, `X` holds the n x N affinities to the fitted samples, and a sample joins the
        cluster of the highest mean affinity.
        """
        return self._labels(self._new_views(X, mask))

    def score(self, X: Any, y: Any = None) -> float:
        """Score the labels that `predict` gives; higher is better, and chance is 0.

        With true labels `y` this is the adjusted Rand index. Without them it is the modularity of
        the clusters in the neighbour graph of `X`.
        """
        views = self._new_views(X)
        if y is not None:
            # A fold of a Series that only counts its rows no longer starts at 0.
            if is_pandas(y) and (ids := views.names.samples) is not None:
                y = in_sample_order(y, "y", ids) if overlap(as_ids(y.index), ids) else y
            return evaluate(y, self._labels(views))["ari"]
        if self._precomputed:
            raise ValueError("Affinities to the fitted samples cannot be scored alone. Pass y.")
        return label_free_score(views, self._labels(views))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the arguments and, if `deep`, the method's parameters as ``method__name``."""
        params = super().get_params(deep)
        if deep:
            with suppress(TypeError, ValueError):  # a wrong method is reported by `fit`
                own = {**get_method(self.method).defaults, **(self.method_params or {})}
                params |= {f"method__{name}": value for name, value in own.items()}
        return params

    def set_params(self, **params: Any) -> Self:
        """Set arguments, and the method's parameters as ``method__name`` or by their bare names."""
        arguments = self.get_params(deep=False).keys()
        super().set_params(**{name: params.pop(name) for name in arguments & params.keys()})
        if params:
            method = get_method(self.method)
            own = {
                name.removeprefix("method_params__").removeprefix("method__"): value
                for name, value in params.items()
            }
            for name in own.keys() - method.defaults.keys():
                check_choice(name, f"{method.name} parameter", [*method.defaults, *arguments])
                raise ValueError(f"{name!r} is not a parameter of the method. Omit its prefix.")
            self.method_params = {**(self.method_params or {}), **own}
        return self

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "result_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.pairwise = bool(self.precomputed)
        return tags

    def _checked(self, X: Any, reset: bool) -> Any:
        """Validate one matrix. A DataFrame stays one, as it may also hold text and identifiers."""
        options = {"accept_sparse": "csr", "ensure_all_finite": False}  # NaN marks absent samples
        return validate_data(self, plain(X), reset=reset, skip_check_array=is_pandas(X), **options)

    def _split(self, X: Any) -> Any:
        if self._columns is None or not is_one_matrix(X):
            return X
        return split_columns(X, self._columns)

    def _new_views(self, X: Any, mask: Any = None) -> NamedViews:
        check_is_fitted(self)
        if is_one_matrix(X) and hasattr(self, "n_features_in_"):
            X = self._checked(X, reset=False)
        names = Names(None, self.result_.view_names, self.result_.feature_names)
        views = gather_like(self._split(X), names, self._widths, mask)
        if (widths := [view.shape[1] for view in views]) != self._widths:
            raise ValueError(
                f"The new views have {widths} columns but the fit had {self._widths}. Pass the "
                "same views in the same order, with samples in rows."
            )
        return views

    def _labels(self, views: NamedViews) -> Array:
        if self._precomputed:
            return labels_by_affinity(self.labels_, views)
        if self._fitted_views is None:
            return self.result_.predict(views)
        return labels_by_neighbours(self.result_, self._fitted_views, views)
