"""From views to a result: validate, order, scale, solve and assign labels."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .core.absence import check_clusterable, describe_shares
from .core.arrays import Array, Matrix, device_namespace, is_sparse, to_dense
from .core.feature_parts import feature_parts
from .core.filling import FILLS, fill_rows, filled, scale_present
from .core.frames.gather import are_affinities, gather_views
from .core.loop import Progress, reporting
from .core.memory import check_fit, shortage
from .core.registry import Method, get_method, list_methods
from .core.result import Result
from .core.samples import in_sample_order
from .core.scaling import SCALINGS, fit_scaling
from .core.solution import Solution
from .core.threads import one_pool
from .core.validation import check_choice, check_integer, view_name
from .core.views import Names, Views, solver_views
from .ops.graph.distinct import shared_labels
from .ops.graph.spectral import spectral_embedding
from .ops.kmeans import kmeans
from .ops.ordering import content_order, first_copies, neighbour_order, take_samples

VARIANTS = ("corrected", "original")


def cluster(
    views: Any,
    n_clusters: int | None = None,
    method: Any = "auto",
    *,
    mask: Any = None,
    fill: str | None = None,
    variant: str = "corrected",
    normalize: str | None = None,
    precomputed: bool = False,
    random_state: int | np.random.Generator | np.random.RandomState | None = 0,
    device: str = "cpu",
    dtype: Any = "float64",
    progress: Progress | None = None,
    **params: Any,
) -> Result:
    """Cluster samples that are described by several views.

    Parameters
    ----------
    views : list or dict of (N, d_v) matrices or DataFrames, or a Dataset
        Samples in rows; dense or sparse, of any real type. They are never modified. The rows of
        DataFrames are matched by their index, or by a column of identifiers. A sample is absent
        from a view if its row there is all NaN, or if that DataFrame does not list it.
    n_clusters : int, optional
        From 1 to N. Only "auto" can estimate it.
    method : str, objective or function
        One of `list_methods`, an objective of `models`, or a function that returns one.
    mask : (N, V) array or DataFrame, "zeros" or "ids", optional
        True or 1 where a sample is present in a view. The other rows are never read. "zeros" makes
        every all-zero row absent. "ids" accepts DataFrames whose identifiers differ suspiciously.
    fill : {"mean", "zero"}, optional
        Put the mean of the scaled present samples, or zeros, in the place of the absent ones. This
        runs a method for complete views as a baseline. It usually lowers the accuracy.
    variant : {"corrected", "original"}
        "original" keeps the released code's defects, its scaling and the given sample order.
        With "corrected" the partition does not depend on the order of the rows.
    normalize : {"auto", "unit", "zscore", "none"}, optional
        "unit" scales each sample of each view to length 1. "auto" first centres and extends the
        views in which that could merge clusters. "zscore" standardises each feature, and then
        does as "auto". The default is "auto", except that the methods "auto" and "anchor_tensor"
        scale for themselves and the original variant does what its released code does.
    precomputed : bool
        Whether the views are N x N affinities. Those that `load` returns say so themselves.
    random_state : int, generator or None
        The seed. With None or a generator one is drawn, and recorded in the result.
    device : {"cpu", "cuda"}
        "cuda" runs a tensor method on the GPU through CuPy.
    dtype : {"float64", "float32"}
        The precision in which a tensor method iterates.
    progress : callable, optional
        Called after each pass with the running `Passes`.
    **params
        The method's parameters; ``mvsc methods NAME`` describes them.

    Returns
    -------
    Result
    """
    params = get_method(method).with_defaults(params)
    seed = draw_seed(random_state)
    problem = prepare(
        views,
        n_clusters,
        method,
        mask=mask,
        fill=fill,
        variant=variant,
        normalize=normalize,
        precomputed=precomputed,
        device=device,
        dtype=dtype,
    )
    with reporting(progress):
        solution = problem.solve(params, seed)
    return problem.result(solution, params, seed)


@dataclass
class Problem:
    """Views made ready for one method. One problem serves a whole grid of parameters.

    Attributes
    ----------
    views : Views
        Ordered and scaled.
    order : array or None
        The given position of each sample of `views`; None if they are as given.
    copies : array or None
        The position in `views` of a representative of each sample's exact duplicates.
    scaling : dict
        The statistics of `normalize` and `fill`.
    names : Names
        Those of the samples, in the given order, and of the views and features.
    mask : array or None
        In the given order; None if the views are complete.
    """

    method: Method
    views: Views
    n_clusters: int | None
    variant: str
    normalize: str
    order: Array | None
    copies: Array | None
    scaling: dict[str, Any]
    names: Names = field(default_factory=Names)
    mask: Array | None = None
    fill: str | None = None

    def solve(self, params: Mapping[str, Any], seed: int = 0) -> Solution:
        """Run the solver and the spectral step. `seed` matters only if ``method.is_random``."""
        supplied = {
            "rng": np.random.default_rng([seed, 0]),
            "variant": self.variant,
            "order": self.order,
        }
        arguments = self.method.with_defaults(params)
        arguments |= {key: supplied[key] for key in supplied if key in self.method.keywords}
        for name, axes in self.method.sample_params.items():
            arguments[name] = in_sample_order(arguments[name], name, self.names.samples)
            if self.order is not None and not isinstance(arguments[name], str | None):
                arguments[name] = take_samples(arguments[name], self.order, axes, name)
        with one_pool(self.views.n_samples, self.method.threaded_from):
            solution = self.method.solver(self.views, self.n_clusters, **arguments)
            if solution.embedding is None and solution.labels is None:
                assert self.n_clusters is not None
                solution.embedding = spectral_embedding(solution.affinity, self.n_clusters)
        return solution

    def labels(self, solution: Solution, seed: int = 0) -> Array:
        """Return labels in the given order, by k-means unless the solver assigned them."""
        labels = solution.labels
        if labels is None:
            assert solution.embedding is not None and self.n_clusters is not None
            labels = kmeans(solution.embedding, self.n_clusters, np.random.default_rng([seed, 1]))
        if self.copies is not None:
            labels = shared_labels(labels, self.copies, self.n_clusters)
        return self.restore(np.asarray(labels, dtype=np.int64), (0,))

    def restore(self, value: Any, axes: tuple[int, ...]) -> Any:
        """Put the samples along `axes` of an array, or of each in a list, in the given order."""
        if self.order is None or value is None or not axes:
            return value
        return take_samples(value, np.argsort(self.order), axes)

    def _variable(self, solution: Solution, name: str) -> Any:
        value = solution.variables[name]
        if name in solution.positions and self.order is not None:
            return self.order[value]
        return self.restore(value, solution.sample_axes.get(name, ()))

    def result(self, solution: Solution, params: Mapping[str, Any], seed: int = 0) -> Result:
        """Assign labels and gather everything, in the given order."""
        labels, model = self.labels(solution, seed), solution.model
        if callable(model):
            model = model(labels if self.order is None else labels[self.order])
        if model:
            model = {**model, **self.scaling}
        result = Result(
            labels=labels,
            affinity=self.restore(solution.affinity, (0, 1)),
            embedding=self.restore(solution.embedding, (0,)),
            history=solution.history,
            n_iter=solution.n_iter,
            converged=solution.converged,
            variables={name: self._variable(solution, name) for name in solution.variables},
            method=self.method.name,
            n_clusters=self.n_clusters or int(labels.max()) + 1,
            params=self.method.with_defaults(params),
            variant=self.variant,
            normalize=self.normalize,
            random_state=seed,
            model=model,
            sample_ids=self.names.samples,
            view_names=self.names.views,
            feature_names=self.names.features,
            mask=self.mask,
            fill=self.fill,
        )
        features = () if self.views.precomputed else self.views
        result.feature_parts = feature_parts(
            result, len(self.views), features, self.order, solution.sample_axes
        )
        return result


def prepare(
    views: Any,
    n_clusters: int | None,
    method: Any,
    *,
    mask: Any = None,
    fill: str | None = None,
    variant: str = "corrected",
    normalize: str | None = None,
    precomputed: bool = False,
    device: str = "cpu",
    dtype: Any = "float64",
    some_views: bool = False,
) -> Problem:
    """Validate, order and scale the views. The arguments are those of `cluster`.

    With `some_views` they are a part of a data set's views, so `fill` may stand in for a sample
    that is in none of them.
    """
    chosen = get_method(method)
    corrected = check_choice(variant, "variant", VARIANTS) == "corrected"
    precomputed = precomputed or are_affinities(views)
    dtype = check_choice(getattr(dtype, "__name__", str(dtype)), "dtype", ("float64", "float32"))
    if (device, dtype) != ("cpu", "float64"):
        device_namespace(device)
        _require(chosen, "accelerated", f"device={device!r} with dtype={dtype!r}")
    if normalize is None:
        default = chosen.normalize if corrected else chosen.original_normalize
        normalize = "none" if precomputed else default
    check_choice(normalize, "normalize", SCALINGS)

    if fill is not None:
        check_choice(fill, "fill", FILLS)

    views = gather_views(views, precomputed, mask=mask)
    names, n = views.names, views[0].shape[0]
    if precomputed:
        _check_affinities(chosen, views, normalize)
    views = solver_views(views, precomputed, device=device, dtype=dtype)
    mask = None if views.is_complete else views.mask
    if mask is not None:
        if not (some_views and fill):
            check_clusterable(mask, names.views, names.samples)
        _check_takes_absent(chosen, views, fill)
    if n_clusters is None:
        _require(chosen, "estimates_k", "n_clusters=None (pass the number of clusters)")
    else:
        n_clusters = check_integer(n_clusters, "n_clusters", 1, n)
    check_fit(chosen, views)
    if not chosen.sparse:
        views = views.like(map(to_dense, views))

    order = copies = None
    with one_pool(n):
        if corrected:
            order = content_order(views if precomputed else views.with_flags(), precomputed)
            views = _reordered(views, order)
            copies = first_copies(views.with_flags())
        scaling = fit_scaling(views.present(), normalize, n_clusters)
        views = scale_present(views, normalize, scaling)
        if fill is not None:
            scaling["fill_rows"] = fill_rows(views, fill)
            views = filled(views, scaling["fill_rows"])
        if order is not None and copies is not None and chosen.order_sensitive is not False:
            chain = neighbour_order(views, n_clusters or 1)
            views = _reordered(views, chain)
            order, copies = order[chain], np.argsort(chain)[copies[chain]]
    return Problem(
        chosen, views, n_clusters, variant, normalize, order, copies, scaling, names, mask, fill
    )


def _reordered(views: Views, order: Array) -> Views:
    axes = (0, 1) if views.precomputed else (0,)
    return views.like((take_samples(X, order, axes) for X in views), order)


def draw_seed(random_state: Any) -> int:
    """Return the whole-number seed that stands for `random_state`."""
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(2**31))
    if random_state is None or isinstance(random_state, np.random.Generator):
        return int(np.random.default_rng(random_state).integers(2**31))
    return check_integer(random_state, "random_state", 0)


def _require(method: Method, trait: str, request: str, remedy: str = "") -> None:
    if not getattr(method, trait):
        able = [name for name in list_methods() if getattr(get_method(name), trait)]
        raise ValueError(
            f"{method.name} does not take {request}. The methods that do: {', '.join(able)}."
            + remedy
        )


def _check_takes_absent(method: Method, views: Views, fill: str | None) -> None:
    if fill is None:
        _require(
            method,
            "incomplete",
            f"incomplete views (these are {describe_shares(views.mask)})",
            f" To run {method.name} as a baseline, pass fill='mean' or fill='zero' (--fill).",
        )
    elif fill == "mean":  # the mean of a sparse view is dense
        entries = np.sum(~views.mask, axis=0) @ [X.shape[1] * is_sparse(X) for X in views]
        if report := shortage("fill='mean'", views.n_samples, {"cpu": 32.0 * entries}):
            raise MemoryError(f"{report} Use fill='zero', or a method for incomplete views.")


def _check_affinities(method: Method, matrices: list[Matrix], normalize: str) -> None:
    _require(method, "precomputed", "precomputed affinities")
    if normalize != "none":
        raise ValueError(f"normalize={normalize!r} is for features. Omit it for affinities.")
    for v, matrix in enumerate(matrices):
        if matrix.shape[0] != matrix.shape[1]:
            raise ValueError(
                f"{view_name(v)} has shape {matrix.shape}, but an affinity is N x N. "
                "For features, omit precomputed=True."
            )
