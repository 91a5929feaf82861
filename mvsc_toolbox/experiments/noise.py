"""Add noise to views, to test how robust a method is."""

from typing import Any

import numpy as np

from ..core.absence import absent_rows, padded, present_part
from ..core.arrays import Array, is_sparse, to_dense
from ..core.frames.gather import are_affinities, gather_views
from ..core.memory import shortage
from ..core.validation import check_choice, check_number
from ..core.views import NamedViews
from ..pipeline import draw_seed

# What the level is, by the name of the kind of noise.
NOISES = {
    "gaussian": "deviation of the Gaussian noise, over that of the feature",
    "salt-and-pepper": "share of the entries set to an extreme",
    "outliers": "share of each view's samples made outliers",
}
_STREAM = 4  # so that the noise differs from data that were drawn with the same seed


def add_noise(
    views: Any, level: float, kind: str = "gaussian", *, random_state: Any = 0
) -> list[Array]:
    """Return dense noisy copies of the views. Absent samples stay absent.

    Parameters
    ----------
    views : list of (N, d_v) matrices, or whatever else `cluster` takes
        Features, not graphs.
    level : float
    kind : str
        What the level is. Each feature is treated in its own units.

        - "gaussian": the noise has `level` times the feature's standard deviation.
        - "salt-and-pepper": this share of the entries becomes the feature's minimum or maximum.
        - "outliers": this share of each view's samples gets values that are uniform between those.
    random_state : int, generator or None

    Returns
    -------
    list of ndarray
    """
    level = check_level(level, kind, are_affinities(views))
    views, rng = gather_views(views), np.random.default_rng([draw_seed(random_state), _STREAM])
    n, widths = views[0].shape[0], [X.shape[1] for X in views]
    need = 8.0 * n * (sum(widths) + 3 * max(widths))
    if any(map(is_sparse, views)) and (report := shortage("Noise", n, {"cpu": need})):
        raise MemoryError(f"{report} It makes sparse views dense. Use fewer samples or features.")
    noisy = []
    for X in views:
        present = ~absent_rows(X)
        part = np.array(to_dense(present_part(X, present)))
        if len(part):
            _corrupt(part, level, kind, rng)
        noisy.append(padded(part, present, value=np.nan))
    return NamedViews(noisy, views.names)


def check_level(level: Any, kind: str, precomputed: bool = False) -> float:
    """Return a level that is possible for this kind of noise."""
    check_choice(kind, "kind of noise", NOISES)
    if precomputed:
        raise ValueError("Noise is added to features. These views are graphs or kernels.")
    return check_number(level, "The noise level", 0, np.inf if kind == "gaussian" else 1)


def _corrupt(X: Array, level: float, kind: str, rng: np.random.Generator) -> None:
    if kind == "gaussian":
        X += rng.standard_normal(X.shape) * (level * X.std(axis=0))
        return
    low, high = X.min(axis=0), X.max(axis=0)
    if kind == "outliers":
        rows = rng.permutation(len(X))[: round(level * len(X))]
        X[rows] = rng.uniform(low, high, (len(rows), X.shape[1]))
    else:
        rows, columns = np.divmod(rng.choice(X.size, round(level * X.size), False), X.shape[1])
        X[rows, columns] = np.where(rng.random(len(rows)) < 0.5, low[columns], high[columns])
