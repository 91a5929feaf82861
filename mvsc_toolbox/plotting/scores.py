"""What the figures of scores share: means, deviations and the range of the axis.

A score is a number, or the list of its values over repeats, which is drawn as mean ± std. The axis
of scores covers the range of the data, and at least 0.1, so that noise looks like noise.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.validation import check_choice

Scores = Mapping[str, Any]

LEAST_RANGE = 0.1


def score_table(scores: Mapping[Any, Scores], metrics: Sequence[str]) -> Array:
    """Return the means and the deviations, each with a row per item and a column per score."""
    if not scores:
        raise ValueError("There are no scores to draw. Pass at least one set.")
    return np.stack([mean_and_std(list(scores.values()), m) for m in metrics], axis=2)


def score_limits(means: Array, stds: Array, margin: float = 0.06) -> tuple[float, float]:
    """Return limits around the scores, which do not run far past 0 or 1."""
    low, high = np.nanmin(means - stds), np.nanmax(means + stds)
    room = max(high - low, LEAST_RANGE) * (1 + 2 * margin)
    top = min((low + high + room) / 2, max(high, 1) + 0.03 * room)
    return max(top - room, 0) if low >= 0 else top - room, top


def mean_and_std(scores: Sequence[Scores], metric: str) -> Array:
    """Return a row of the means and one of the deviations, with an entry for each of `scores`."""
    runs = [item[check_choice(metric, "score", item)] for item in scores]
    return np.array([(np.mean(run), np.std(run, ddof=int(np.size(run) > 1))) for run in runs]).T
