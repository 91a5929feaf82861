"""Fit again on subsamples, and see what stays."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np

from ..core.arrays import Array, Matrix
from ..core.frames.gather import are_affinities, gather_views
from ..core.registry import get_method
from ..core.result import Result
from ..core.samples import in_sample_order
from ..core.threads import one_pool
from ..core.validation import check_integer
from ..core.views import NamedViews, Views, solver_views
from ..ops.anchors.clusterability import beats_noise
from ..ops.ordering import content_order
from ..pipeline import cluster
from .report import Trust
from .support import neighbour_agreement, support

REPEATS = 20
_PARTS = 5  # each refit leaves out one of so many parts


def assess(
    views: Any,
    n_clusters: int | None = None,
    method: Any = "auto",
    *,
    repeats: int = REPEATS,
    **options: Any,
) -> Trust:
    """Cluster the views, and measure without true labels how far the result can be trusted.

    The method is fitted once on all samples, and `repeats` times on four fifths of them.

    Parameters
    ----------
    views, n_clusters, method
        As in `cluster`. An estimated number of clusters is kept for the refits.
    repeats : int
        The number of refits, 2 or more.
    **options
        Any other argument of `cluster`, and the method's parameters.

    Returns
    -------
    Trust
        The `result`, each cluster's `stability`, each sample's `confidence`, each view's support,
        and whether the data differ from noise. `plot_trust` draws it.
    """
    repeats = check_integer(repeats, "repeats", 2)
    result = cluster(views, n_clusters, method, **options)
    return assess_result(result, views, method, options, range(repeats))


def assess_result(
    result: Result, views: Any, method: Any, options: Mapping[str, Any], rounds: Iterable[int]
) -> Trust:
    """Assess what `cluster` gave for these arguments. `rounds` counts the refits from 0."""
    given, ordered, order = _prepare(views, options)
    labels, k, n = result.labels, result.n_clusters, len(order)
    if n - -(-n // _PARTS) < k:
        raise ValueError(
            f"Four fifths of {n} samples are too few for {k} clusters. Ask for fewer clusters."
        )
    refit = _refitter(given, ordered.precomputed, k, method, options)
    rng = np.random.default_rng([result.random_state, 2])
    overlaps, kept, drawn = [], np.zeros(n), np.zeros(n)
    for number in rounds:
        if number % _PARTS == 0:  # so that all samples are left out equally often
            parts = np.array_split(order[rng.permutation(n)], _PARTS)
        rows = np.setdiff1d(order, parts[number % _PARTS])
        again = refit(rows, int(rng.integers(2**31)))
        table = np.bincount(labels[rows] * k + again, minlength=k * k).reshape(k, k)
        before, after = table.sum(axis=1, keepdims=True), table.sum(axis=0)
        jaccard = table / np.maximum(before + after - table, 1)
        overlaps.append(np.where(before[:, 0] > 0, jaccard.max(axis=1), np.nan))
        kept[rows] += jaccard[labels[rows], again]
        drawn[rows] += 1

    with one_pool(n):
        found, chance = neighbour_agreement(ordered, labels[order], rng)
    found, chance = found[order.argsort()], chance[order.argsort()]
    view_support = support(found, chance)
    weights = np.isfinite(found) * (np.nan_to_num(view_support).clip(0) + 1e-6)
    neighbours = (np.nan_to_num(found) * weights).sum(axis=1) / weights.sum(axis=1).clip(1e-12)
    return Trust(
        result,
        has_clusters=_has_clusters(result, lambda: ordered),
        stability=np.nanmean(overlaps, axis=0),
        confidence=(kept / drawn + neighbours) / 2,
        view_support=view_support,
        cluster_support=np.array(
            [support(found[labels == c], chance[labels == c]) for c in range(k)]
        ),
        repeats=len(overlaps),
    )


def has_clusters(result: Result, views: Any, options: Mapping[str, Any]) -> bool:
    """Tell whether the views of a fit by any method split more easily than noise."""
    return _has_clusters(result, lambda: _prepare(views, options)[1])


def _has_clusters(result: Result, views: Callable[[], Views]) -> bool:
    if "has_clusters" in result.variables:
        return bool(result.variables["has_clusters"])
    with one_pool(len(result.labels)):
        return beats_noise(views())


def _prepare(views: Any, options: Mapping[str, Any]) -> tuple[NamedViews, Views, Array]:
    """Return the views as given, the same sorted by their content, and that order."""
    precomputed = bool(options.get("precomputed")) or are_affinities(views)
    given = gather_views(views, precomputed, mask=options.get("mask"))
    zeroed = solver_views(given, precomputed)
    order = content_order(zeroed if precomputed else zeroed.with_flags(), precomputed)
    return given, zeroed.take(order), order


def _refitter(
    views: NamedViews, precomputed: bool, k: int, method: Any, options: Mapping[str, Any]
) -> Callable[[Array, int], Array]:
    """Return the function from some rows and a seed to their labels."""
    starts = {
        name: (in_sample_order(options[name], name, views.names.samples), axes)
        for name, axes in get_method(method).sample_params.items()
        if not isinstance(options.get(name), str | None)
    }

    def refit(rows: Array, seed: int) -> Array:
        changed = {name: _rows_of(value, rows, axes) for name, (value, axes) in starts.items()}
        changed |= {"mask": None, "precomputed": precomputed, "random_state": seed}
        some = _rows_of(list(views), rows, (0, 1) if precomputed else (0,))
        try:
            return cluster(some, k, method, **{**options, **changed}).labels
        except ValueError as error:
            raise ValueError(
                f"The fit on {len(rows)} of the samples failed: {error} An objective that holds a "
                "matrix over the samples must be given as a function of `views`."
            ) from error

    return refit


def _rows_of(value: Matrix | list[Matrix], rows: Array, axes: tuple[int, ...]) -> Any:
    if isinstance(value, list | tuple) and all(getattr(item, "ndim", 0) for item in value):
        return [_rows_of(item, rows, axes) for item in value]
    value = value.tocsr() if hasattr(value, "tocsr") else np.asarray(value)
    for axis in axes:
        value = value[(slice(None),) * axis + (rows,)]
    return value
