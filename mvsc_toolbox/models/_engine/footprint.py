"""Refuse a problem before it allocates more than the machine or the GPU has."""

from typing import Any

import numpy as np

from ...core.memory import shortage
from ...core.views import Views
from ..errors import Error
from ..landmarks import LARGEST_RETURNED, kept_rank
from ..objective import Objective
from ..penalties import Penalty
from ..smooth import Smooth
from .setup import is_compressed

_SUGGESTED = (500, 300, 200, 100, 50, 20)


def check_footprint(
    name: str,
    objective: Objective,
    views: Views,
    dictionary: Any,
    m: int,
    keep_copies: bool,
    *,
    suggest: bool = True,
) -> None:
    """Raise MemoryError if `m` columns of Z will not fit, and name a number that will."""

    def problem(columns: int) -> str:
        needs = footprint(objective, views, dictionary, columns, keep_copies)
        return shortage(name, views.n_samples, needs)

    if not (report := problem(m)):
        return
    fitting = next((count for count in _SUGGESTED if count < m and not problem(count)), None)
    if fitting is None:
        raise MemoryError(f"{report} Use method='auto', which needs far less.")
    variant = "" if suggest else " with the corrected variant"
    raise MemoryError(f"{report} Pass n_landmarks={fitting}{variant}, or use method='auto'.")


def footprint(
    objective: Objective, views: Views, dictionary: Any, m: int, keep_copies: bool = False
) -> dict[str, float]:
    """Estimate the peak bytes on each device, beyond the views, with `m` columns of Z."""
    n, V, widths = views.n_samples, len(views), [X.shape[1] for X in views]
    if isinstance(dictionary, str):
        length, ranks = widths[0], widths
    elif dictionary is not None:
        length = dictionary[0].shape[0]
        ranks = [min(length, d) for d in widths]
    else:
        length, ranks = n, [min(n, d if m == n else kept_rank(d, m)) for d in widths]
    rows = sum(ranks) if is_compressed(objective, length, sum(ranks)) else length
    copies, smooth = len(objective.of_kind(Penalty)), len(objective.of_kind(Smooth))
    is_plain = not objective.of_kind(Error)[0].scales_columns or isinstance(dictionary, list)

    factors = 0 if isinstance(dictionary, str) else length * sum(ranks)
    tensors = 4 + copies + (copies - 1) * keep_copies + 0.5 * smooth
    steps = (
        m * (tensors * V * rows + 2 * rows + 3 * sum(ranks) + (2 + V * smooth) * m) + 2 * factors
    )
    steps += is_plain * (4 * m * sum(widths) + np.dot(ranks, widths))
    # At the end Z and E exist in two orders, beside the affinity and the work on it.
    Z, E = V * length * m, m * sum(widths)
    if m < n:
        Z, E = (size * (size <= LARGEST_RETURNED) for size in (Z, E))
    outcome = m * V * rows + 2 * (Z + E) + length * m * (5 if m == n else 3)

    itemsize = np.dtype(views.dtype).itemsize
    if views.device == "cpu":
        return {"cpu": 8 * factors + max(itemsize * steps, 8 * outcome)}
    return {"cpu": 8 * (factors + outcome), views.device: itemsize * max(steps, Z + 5 * length * m)}
