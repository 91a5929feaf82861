"""Test whether data hold clusters, against reference data of the same spread that hold none.

The data are reduced to their leading principal components. The reference is uniform in a box with
the same variances, as for the gap statistic: no other distribution with one peak splits so easily.
The box is bent along the first component, to follow a smooth factor. A neighbour graph splits the
more easily, the smaller its Laplacian eigenvalues are, so these are compared.
"""

import numpy as np

from ...core.arrays import Array, Matrix, is_sparse, to_dense
from ...core.scaling import squared_norms, unit_rows
from ...core.view_kinds import SAMPLES, feature_units, is_mostly_zero, is_present
from ...core.views import Views
from ..graph.graphs import graph_from_rows
from ..graph.neighbours import fastest_storage, nearest_neighbours
from ..linalg.distances import compressed
from .components import principal_scores, rough_components
from .directions import discount_thin_rows, fit_directions
from .rough_spectral import rough_eigenpairs

_REDUCED, _COMPARED = 3000, 1200  # samples for the components, and for the graphs
_ENTRIES = 2**22  # wider views give fewer samples to the components
_PROBED = 2**18  # entries from which the features' steps and units are measured
_COMPONENTS = 16
_SPLITS = (4, 16, 1, 2, 8)  # eigenvalues and components of each comparison, likeliest first
_DRAWS, _DEVIATIONS = 8, 3
_MARGIN, _SMALL_SAMPLE = 0.02, 0.7
_NEIGHBOURS, _FLOOR = 8, 0.003
_BEND = 3  # the degree of the polynomial
_CO_OCCURRENCE = 1.25  # the variance of sparse views' components, over that of shuffled ones


def beats_noise(views: Views) -> bool:
    """Tell whether the views split more easily than data without clusters."""
    rng = np.random.default_rng(0)
    views = views.take(rng.choice(views.n_samples, min(_REDUCED, views.n_samples), replace=False))
    entries = sum((X != 0).sum() for X in views)
    views = views.take(slice(max(_ENTRIES * views.n_samples // max(entries, 1), _COMPARED // 2)))
    flags = list(views.mask.T)
    if views.is_complete and not views.precomputed:  # `auto` takes these rows of zeros as absent
        flags = [p if is_mostly_zero(X) else is_present(to_dense(X)) for X, p in zip(views, flags)]
    pairs = [(X, p) for X, p in zip(views, flags) if p.any()]
    if not views.precomputed:  # from here on, a view is stored as sparse if it is mostly zeros
        pairs = [(compressed(X) if is_mostly_zero(X[p]) else to_dense(X), p) for X, p in pairs]
        sparse = [(X, p) for X, p in pairs if is_sparse(X)]
        if sparse and not _features_co_occur(sparse, rng):
            pairs = [(X, p) for X, p in pairs if not is_sparse(X)]
    parts = [_reduce(X, p, views.precomputed, rng) for X, p in pairs]
    parts = [part for part in parts if part[0].size]
    if not parts:
        return False
    rows = slice(_COMPARED)
    for whitened in (False, True):
        points = _joint_scores(parts, whitened, rows, rng)
        for splits in _SPLITS:
            if 3 * (splits + 1) <= len(points) and _splits_better(points[:, :splits], splits, rng):
                return True
    return False


def _features_co_occur(views: list[tuple[Matrix, Array]], rng: np.random.Generator) -> bool:
    """Compare sparse views with copies whose features are each rolled along the present samples.

    Short rows gather on the features' axes even in noise, which no box imitates.
    """
    from scipy.sparse import coo_array, hstack

    parts = [(coo_array(X[present]), np.flatnonzero(present)) for X, present in views]
    maps = [fit_directions(entries.tocsr(), standardised=True) for entries, _ in parts]
    n = len(views[0][1])

    def variances(rolled: bool) -> Array:
        units = []
        for (entries, rows), directions in zip(parts, maps):
            shifts = rng.integers(len(rows), size=entries.shape[1]) * rolled
            moved = rows[(entries.row + shifts[entries.col]) % len(rows)]
            X = coo_array((entries.data, (moved, entries.col)), (n, entries.shape[1]))
            units.append(directions.apply(X))
        found = np.zeros((2, _COMPONENTS))
        for row, blocks in zip(found, (units, [discount_thin_rows(U) for U in units])):
            scores = principal_scores(hstack(blocks, "csr"), _COMPONENTS)
            row[: scores.shape[1]] = squared_norms(scores.T)
        return found.cumsum(axis=1)

    chance = np.maximum(variances(rolled=True), variances(rolled=True))
    return bool(np.any(variances(rolled=False) > _CO_OCCURRENCE * chance))


def _reduce(
    X: Matrix, present: Array, precomputed: bool, rng: np.random.Generator
) -> tuple[Array, Array, Array]:
    """Return a view's scores, how far each word of a sparse view moves them, and `present`."""
    if precomputed:
        gram = (X + X.T) / (abs(X).max() or 1.0)
        scores = rough_components(gram.dot, present, _COMPONENTS)
    elif is_sparse(X):
        X = fit_directions(X, standardised=True).apply(X)
        steps = abs(X).sum(axis=0) / np.maximum((X != 0).sum(axis=0), 1)
        scores = principal_scores(fastest_storage(X), _COMPONENTS, present)
        return scores, X.T @ scores / squared_norms(scores.T) * steps[:, None], present
    else:
        rows, count = np.flatnonzero(present), max(_PROBED // X.shape[1], SAMPLES // 4)
        rows = rows[:: -(-len(rows) // min(count, SAMPLES))]
        if (steps := _steps(X[rows])).any():  # or each count would be a cluster
            X = X + steps * rng.random(X.shape, np.float32)
        X = np.sqrt(X) if X.min() >= 0 else X
        sample = X[rows]
        X = ((X - sample.mean(axis=0)) / feature_units(sample, 5)).astype(np.float32)
        scores = principal_scores(X, _COMPONENTS, present)
    return scores, np.zeros((1, scores.shape[1])), present


def _steps(sample: Array) -> Array:
    """Return the gap between each feature's two lowest values, or 0 if few values repeat."""
    ranked = np.sort(np.ascontiguousarray(sample.T))
    rises = ranked[:, 1:] > ranked[:, :-1]
    second = (ranked > ranked[:, :1]).argmax(axis=1)
    gaps = ranked[np.arange(len(ranked)), second] - ranked[:, 0]
    return gaps * (2 * np.count_nonzero(rises, axis=1) < len(sample))


def _joint_scores(
    parts: list[tuple[Array, Array, Array]], whitened: bool, rows: slice, rng: np.random.Generator
) -> Array:
    """Return the scores of `rows` on the views' joint components.

    Unwhitened views put first what is large in any of them, and whitened views what they share.
    """
    scales = []
    for scores, _, present in parts:
        variances = squared_norms(scores.T) / np.float32(present.sum())
        penalty = variances[:6].min() + 0.1 * variances[0]  # small components stay small
        scales.append((variances + penalty if whitened else variances.sum()) ** -0.5)
    blocks = [scores * scale for (scores, _, _), scale in zip(parts, scales)]
    joint = principal_scores(np.hstack(blocks), _COMPONENTS).astype(float)
    axes = [block.T @ joint / squared_norms(joint.T) for block in blocks]
    mask = np.column_stack([present for *_, present in parts])
    points = joint[rows] if mask.all() else _completed(joint, axes, mask, rows, rng)
    # Blur as rounding would, or the texts that share one word would be a cluster.
    moves = [abs(part[1] * scale @ A).max(axis=0) for part, scale, A in zip(parts, scales, axes)]
    return points + rng.standard_normal(points.shape) * np.max(moves, axis=0) / 12**0.5


def _completed(
    joint: Array, axes: list[Array], mask: Array, rows: slice, rng: np.random.Generator
) -> Array:
    """Draw the scores that incomplete samples might have had, as in probabilistic PCA.

    Otherwise those samples would lie nearer to the centre, and form clusters by their masks.
    """
    seen = np.tensordot(mask, [A.T @ A for A in axes], 1)
    prior = joint.var(axis=0) / seen.mean(axis=0).diagonal() ** 2
    noise = 0.1 * prior.min()
    covariances = np.linalg.inv(seen[rows] / noise + np.diag(1 / prior))
    draws = np.linalg.cholesky(covariances) @ rng.standard_normal((len(covariances), len(prior), 1))
    return (covariances @ joint[rows, :, None] / noise + draws)[..., 0]


def _splits_better(points: Array, splits: int, rng: np.random.Generator) -> bool:
    """Draw references until the points are clearly ahead of them, or fall short."""
    points = points - points.mean(axis=0)
    observed, references = _log_cuts(points, splits), []
    # No reference is the exact distribution. That matters most where it splits easily itself.
    margin = _MARGIN + _SMALL_SAMPLE / np.sqrt(len(points))
    for count in range(1, _DRAWS + 1):
        references.append(_log_cuts(_reference(points, rng), splits))
        lead = np.mean(references, axis=0) * (1 + margin) - observed
        if lead.max() < 0:
            break
        if count > 2:  # few draws must show a larger lead, as with Student's t
            needed = _DEVIATIONS * (_DRAWS - 2) / (count - 2) * np.std(references, axis=0, ddof=1)
            if np.any(lead > needed):
                return True
    return False


def _reference(points: Array, rng: np.random.Generator) -> Array:
    """Draw from a uniform box that has the spread and the bend of the centred points."""
    box = (rng.random(points.size).reshape(points.shape) - 0.5) * 12**0.5
    first = points[:, 0].std()
    terms = min(_BEND + 1, len(points) // 10)
    powers = np.vander((points[:, 0] / first).clip(-2, 2), terms)
    bend = np.linalg.lstsq(powers, points[:, 1:], rcond=None)[0]
    spreads = np.sqrt(squared_norms((points[:, 1:] - powers @ bend).T) / (len(points) - terms))
    others = np.vander(box[:, 0], terms) @ bend + box[:, 1:] * spreads
    return np.column_stack([box[:, 0] * first, others])


def _log_cuts(points: Array, splits: int) -> Array:
    """Return the logs of the running means of the neighbour graph's first Laplacian eigenvalues."""
    n, width = points.shape
    if width > 1:  # on a sphere, the long arms that the topics of texts form become clumps
        points = unit_rows(np.column_stack([points, np.full(n, np.sqrt(np.mean(points**2)))]))
    size = n // (splits + 1)
    indices = nearest_neighbours(points, max(size // 4, min(2 * size // 3, _NEIGHBOURS), 3))[0]
    graph = graph_from_rows(np.sort(indices), np.ones(indices.shape))  # SciPy sorts more slowly
    values = rough_eigenpairs(graph + graph.T, splits + 1)[0][1 : splits + 1]
    return np.log(np.cumsum(1 + _FLOOR - values) / np.arange(1, splits + 1))
