"""The critical-difference diagram of Demšar (JMLR 7, 2006)."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from .names import plain
from .style import COLOURS, axes_or_new

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot_critical_difference(
    mean_ranks: Mapping[str, float],
    critical_difference: float,
    *,
    significant: bool = True,
    label: str = "Mean rank",
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw methods on an axis of mean ranks. A bar joins those that the test cannot tell apart.

    Parameters
    ----------
    mean_ranks : dict
        Each method's mean rank by its name; 1 is best.
    critical_difference : float
        The least difference of mean ranks that is significant.
    significant : bool
        Whether the test of all methods together found a difference. If not, one bar joins all.
    label : str
        The axis's label.
    ax : Axes, optional
    """
    if len(mean_ranks) < 2:
        raise ValueError("A diagram of ranks needs at least two methods.")
    names = sorted(mean_ranks, key=mean_ranks.__getitem__)
    ranks, count = np.array([mean_ranks[name] for name in names]), len(names)
    ends = np.searchsorted(ranks, ranks + (critical_difference if significant else np.inf)) - 1
    groups = [(i, end) for i, end in enumerate(ends) if end > max(i, ends[i - 1] if i else 0)]

    ax, margin, half = axes_or_new(ax), 0.03 * (count - 1), (count + 1) // 2
    for level, (first, last) in enumerate(groups):
        span = ranks[first] - margin / 3, ranks[last] + margin / 3
        ax.plot(span, [0.5 + level / 2] * 2, color=COLOURS[1], linewidth=2.5, zorder=3, gid="group")
    for place, (name, rank) in enumerate(zip(names, ranks)):
        left = place < half
        depth = len(groups) / 2 + 1 + (place if left else count - 1 - place)
        edge = 1 - margin if left else count + margin
        ax.plot([rank, rank, edge], [0, depth, depth], color="black", linewidth=0.6)
        ax.annotate(
            f"{plain(name)} ({rank:.2f})",
            (edge, depth),
            (-2 if left else 2, 0),
            textcoords="offset points",
            ha="right" if left else "left",
            va="center",
            size=8,
            annotation_clip=False,
        )
    ax.set(xlim=(1 - margin, count + margin), ylim=(len(groups) / 2 + half + 0.5, 0), yticks=[])
    ax.set_xticks(range(1, count + 1, -(-count // 12)))
    ax.xaxis.set(ticks_position="top", label_position="top")
    ax.set_xlabel(f"{label}; critical difference {critical_difference:.2f}")
    ax.spines[["left", "right", "bottom"]].set_visible(False)
    ax.spines["top"].set_bounds(1, count)
    return ax
