"""The figure of which samples each view has."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.absence import check_mask, describe_shares
from .names import plain
from .style import COLOURS, axes_or_new

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot_mask(data: Any, *, ax: "Axes | None" = None) -> "Axes":
    """Draw a band for each view, filled where it has the sample.

    Samples with the same views stand together, and those with the most views come first.

    Parameters
    ----------
    data : Dataset, Result or (N, V) mask
    ax : Axes, optional
    """
    mask = getattr(data, "mask", data) if not hasattr(data, "columns") else data
    if mask is None:
        raise ValueError("This result has no mask, as its views were complete.")
    if np.ndim(mask) != 2:
        raise ValueError("Pass a Dataset, a Result or an N x V mask.")
    mask, ax = check_mask(mask, *np.shape(mask)), axes_or_new(ax)
    names = getattr(data, "view_names", None) or list(getattr(data, "columns", []))
    names = names or [f"view {v + 1}" for v in range(mask.shape[1])]
    ordered = mask[np.lexsort([*~mask.T[::-1], -mask.sum(axis=1)])]
    for v, present in enumerate(ordered.T):
        starts, stops = (
            np.flatnonzero(np.diff(present, prepend=False, append=False)).reshape(-1, 2).T
        )
        ax.broken_barh([(0, len(mask))], (v - 0.4, 0.8), facecolor="0.9")
        ax.broken_barh(list(zip(starts, stops - starts)), (v - 0.4, 0.8), facecolor=COLOURS[0])
    ax.set_yticks(range(len(names)), [plain(str(name)) for name in names])
    ax.set(xlim=(0, len(mask)), ylim=(len(names) - 0.5, -0.5), xlabel="Samples, sorted by pattern")
    ax.set_title(describe_shares(mask))
    counts = ax.secondary_yaxis("right")
    counts.set_ticks(range(len(names)), [str(count) for count in mask.sum(axis=0)])
    counts.set_ylabel("Samples present (blue)")
    for axes in (ax, counts):
        axes.tick_params(axis="y", length=0)
        axes.spines[["left", "top", "right"]].set_visible(False)
    return ax
