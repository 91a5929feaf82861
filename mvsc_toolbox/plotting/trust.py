"""The figure of `assess`."""

from typing import TYPE_CHECKING

import numpy as np

from ..trust.report import STABLE, Trust
from .names import plain
from .style import COLOURS, axes_or_new, legend_above

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_NAMES = 25  # more rows or columns than this are not all labelled


def plot_trust(trust: Trust, ax: "Axes | None" = None) -> "Axes":
    """Draw each cluster's confidence and stability, and beside them the support of each view.

    A cluster is one row. Its samples are stacked from the most to the least confident, so a full
    block is a cluster without doubtful members.

    Parameters
    ----------
    trust : Trust
        From `assess`.
    ax : Axes, optional
        Both panels are drawn inside it.

    Returns
    -------
    Axes
    """
    ax, share = axes_or_new(ax), min(0.1 + 0.07 * len(trust.view_support), 0.5)
    ax.set_axis_off()
    _draw_clusters(trust, ax.inset_axes((0, 0, 0.96 - share, 1)))
    _draw_support(trust, ax.inset_axes((1 - share, 0, share, 1)))
    if not trust.has_clusters:
        ax.set_title("These data split no better than noise", color=COLOURS[1], pad=22, y=1)
    return ax


def _draw_clusters(trust: Trust, ax: "Axes") -> None:
    labels, k = trust.result.labels, len(trust.stability)
    for c in range(k):
        inside = np.sort(trust.confidence[labels == c])[::-1]
        inside = inside[:: len(inside) // 300 + 1]
        edges = c + np.linspace(-0.42, 0.42, len(inside) + 1)
        block = ax.stairs(inside, edges, orientation="horizontal", fill=True, color=COLOURS[4])
    size = 5 if k <= _MOST_NAMES else 2
    (dots,) = ax.plot(trust.stability, range(k), "o", color="k", markersize=size, clip_on=False)
    limit = ax.axvline(STABLE, color="0.3", linestyle=":", linewidth=0.8)
    shown, sizes = range(0, k, -(-k // _MOST_NAMES)), np.bincount(labels, minlength=k)
    ax.set_yticks(shown, [f"{c} ({sizes[c]})" for c in shown])
    ax.set(xlim=(0, 1), ylim=(k - 0.5, -0.5), ylabel="Cluster (size)")
    ax.set_xlabel("Confidence and stability")
    ax.spines[["top", "right"]].set_visible(False)
    legend_above(ax, [block, dots, limit], ["confidence", "stability", "stable"])


def _draw_support(trust: Trust, ax: "Axes") -> None:
    k, n_views = trust.cluster_support.shape
    cells = ax.imshow(trust.cluster_support, cmap="Greens", vmin=0, vmax=1, aspect="auto")
    shown = range(0, n_views, -(-n_views // (_MOST_NAMES // 2)))
    names = [f"{plain(trust.view_names[v])} ({trust.view_support[v]:.2f})" for v in shown]
    ax.set_xticks(shown, names, rotation=45, ha="right", rotation_mode="anchor")
    ax.set_yticks([])
    ax.set_title("Support by view")
    if k <= _MOST_NAMES and n_views <= 6:
        for (c, v), value in np.ndenumerate(trust.cluster_support):
            text = "" if np.isnan(value) else f"{round(value, 2) + 0:.2f}"
            colour = "w" if value > 0.6 else "k"
            ax.text(v, c, text, ha="center", va="center", color=colour, fontsize="x-small")
    else:
        ax.figure.colorbar(cells, cax=ax.inset_axes((1.03, 0, 0.04, 1)))
