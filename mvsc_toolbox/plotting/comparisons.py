"""Figures that compare scores: of methods, of single views and of a model's variants."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

from .names import plain, score_name
from .scores import Scores, score_limits, score_table
from .style import COLOURS, MARKERS, axes_or_new, legend_above, open_frame

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot_comparison(
    scores: Mapping[str, Scores],
    *,
    metrics: Sequence[str] = ("acc", "nmi"),
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw many methods' scores as dots: a line for each method, and the best at the top.

    Parameters
    ----------
    scores : dict of dict
        Each method's scores by its name; see `plot_sensitivity`.
    metrics : list of str
        The scores to draw. The first one orders the methods.
    ax : Axes, optional
    """
    means, stds = score_table(scores, metrics)
    order, ax, dots = np.argsort(-means[:, 0], kind="stable"), axes_or_new(ax), []
    shifts = (np.arange(len(metrics)) - (len(metrics) - 1) / 2) * 0.6 / len(metrics)
    for j, (shift, colour, marker) in enumerate(zip(shifts, cycle(COLOURS), cycle(MARKERS))):
        places = np.arange(len(order)) + shift
        style: Any = {"color": colour, "markersize": 3.5, "elinewidth": 0.7}
        dots.append(ax.errorbar(means[order, j], places, None, stds[order, j], marker, **style)[0])
    for line in range(0, len(order), 2):
        ax.axhspan(line - 0.5, line + 0.5, color="0.95", linewidth=0, zorder=0)
    ax.set_yticks(range(len(order)), [plain(list(scores)[i]) for i in order])
    ax.set(xlabel="Score", xlim=score_limits(means, stds), ylim=(len(order) - 0.5, -0.5))
    ax.tick_params(axis="y", length=0)
    legend_above(ax, dots, [score_name(metric) for metric in metrics])
    open_frame(ax, rules="x")
    return ax


def plot_views(
    single: Sequence[Scores] | Mapping[str, Scores],
    combined: Scores,
    *,
    metrics: Sequence[str] = ("acc", "nmi", "ari", "f"),
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw the scores of each single view, in shades of blue, beside those of all views.

    Parameters
    ----------
    single : list of dict, or dict of dict
        Each view's scores, by name if a dict; see `plot_sensitivity`.
    combined : dict
        The scores with all views.
    metrics : list of str
    ax : Axes, optional
    """
    from matplotlib import colormaps

    if not isinstance(single, Mapping):
        single = {f"View {v + 1}": scores for v, scores in enumerate(single)}
    colours = [*colormaps["Blues"](np.linspace(0.3, 0.9, len(single))), COLOURS[1]]
    return _bars({**single, "All views": combined}, metrics, colours, ax)


def plot_ablation(
    scores: Mapping[str, Scores],
    *,
    metrics: Sequence[str] = ("acc", "nmi", "ari", "f"),
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw the scores of a model's variants, or of any few methods, as groups of bars.

    Parameters
    ----------
    scores : dict of dict
        Each variant's scores by its name; see `plot_sensitivity`.
    metrics : list of str
    ax : Axes, optional
    """
    return _bars(scores, metrics, COLOURS, ax)


def _bars(
    scores: Mapping[str, Scores], metrics: Sequence[str], colours: Sequence[Any], ax: "Axes | None"
) -> "Axes":
    means, stds = score_table(scores, metrics)
    ax, width, bars = axes_or_new(ax), 0.8 / len(scores), []
    for i, (mean, std) in enumerate(zip(means, stds)):
        bar = ax.bar(
            np.arange(len(metrics)) - 0.4 + (i + 0.5) * width,
            mean,
            width,
            yerr=std if stds.any() else None,
            color=colours[i % len(colours)],
            hatch=("", "////", "....")[i // len(colours) % 3],
            edgecolor="white",
            linewidth=0.4,
            error_kw={"elinewidth": 0.6},
        )
        bars.append(bar)
        if means.size <= 24:  # the axis may not start at 0, so each bar says its height
            ax.bar_label(bar, fmt="%.2f", size=6, rotation=90, padding=1.5)
    ax.set_xticks(range(len(metrics)), map(score_name, metrics))
    low, high = score_limits(means, stds, margin=0.15)
    ax.set(ylabel="Score", ylim=(low, max(high, np.nanmax(means + stds) + 0.12 * (high - low))))
    ax.tick_params(axis="x", length=0)
    legend_above(ax, bars, [plain(name) for name in scores])
    open_frame(ax)
    return ax
