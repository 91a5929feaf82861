"""Figures of scores against parameters, the missing rate or the level of noise."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.arrays import Array
from .names import axis_label, plain, score_name, tick_label
from .scores import LEAST_RANGE, Scores, mean_and_std, score_limits, score_table
from .style import COLOURS, MARKERS, axes_or_new, legend_above, open_frame

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def plot_sensitivity(
    values: Sequence[Any],
    scores: Sequence[Scores],
    parameter: str = "",
    *,
    metrics: Sequence[str] = ("acc", "nmi"),
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw scores against one parameter, whose values are spaced evenly.

    Parameters
    ----------
    values : list
        The parameter's values.
    scores : list of dict
        For each value, what `evaluate` returns, or the same with a list of repeats per score.
    parameter : str
        Its name; "lam", "beta" and the like become Greek letters.
    metrics : list of str
        The scores to draw.
    ax : Axes, optional
    """
    _check_count(scores, values, "scores")
    ax, places = axes_or_new(ax), np.arange(len(values))
    means, stds = score_table(dict(enumerate(scores)), metrics)
    for mean, std, colour, marker in zip(means.T, stds.T, cycle(COLOURS), cycle(MARKERS)):
        ax.fill_between(places, mean - std, mean + std, color=colour, alpha=0.2, linewidth=0)
        ax.plot(places, mean, color=colour, marker=marker, markersize=3.5)
    ax.set_xticks(*_ticks(values, 8))
    ax.set(xlabel=axis_label(parameter), ylabel="Score", ylim=score_limits(means, stds))
    legend_above(ax, ax.lines[-len(metrics) :], [score_name(metric) for metric in metrics])
    open_frame(ax)
    return ax


def plot_rates(
    rates: Sequence[float],
    scores: Mapping[str, Sequence[Scores]],
    label: str = "Missing rate",
    *,
    shares: Sequence[tuple[float, float]] | None = None,
    metric: str = "acc",
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw each method's score against the missing rate, or against the level of noise.

    Parameters
    ----------
    rates : list of float
    scores : dict of list of dict
        By the method's name, its scores at each rate; see `plot_sensitivity`.
    label : str
        What the rates are.
    shares : list of (float, float), optional
        At each rate, the share absent per view and the share complete. They go below the rates.
    metric : str
        The score to draw.
    ax : Axes, optional
    """
    ax, lines = axes_or_new(ax), []
    for own in scores.values():
        _check_count(own, rates, "A method's list of scores")
    means, stds = np.stack([mean_and_std(own, metric) for own in scores.values()], axis=1)
    for i, (mean, std, colour, marker) in enumerate(
        zip(means, stds, cycle(COLOURS), cycle(MARKERS))
    ):
        dashes = ("-", "--", ":")[i // len(COLOURS) % 3]
        style: Any = {"color": colour, "marker": marker, "markersize": 3.5, "elinewidth": 0.6}
        lines.append(ax.errorbar(rates, mean, std, linestyle=dashes, **style)[0])
    ticks = [f"{rate:g}" for rate in rates]
    if shares is not None:
        _check_count(shares, rates, "shares")
        ticks = [
            f"{x}\n{absent:.0%}\n{complete:.0%}" for x, (absent, complete) in zip(ticks, shares)
        ]
        place: Any = {"xycoords": "axes fraction", "textcoords": "offset points", "size": 8}
        ax.annotate(
            "rate\nabsent per view\ncomplete", (0, 0), (-4, -7), ha="right", va="top", **place
        )
    ax.set_xticks(rates, ticks)
    ax.set(xlabel=plain(label), ylabel=score_name(metric), ylim=score_limits(means, stds))
    legend_above(ax, lines, [plain(name) for name in scores])
    open_frame(ax)
    return ax


def plot_sensitivity_2d(
    x_values: Sequence[Any],
    y_values: Sequence[Any],
    scores: Sequence[Sequence[Scores]],
    parameters: Sequence[str] = ("", ""),
    *,
    metric: str = "acc",
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw a score against two parameters: a heat map, or bars if `ax` is three-dimensional.

    Parameters
    ----------
    x_values, y_values : list
        The two parameters' values.
    scores : list of lists of dict
        ``scores[i][j]`` belongs to ``x_values[i]`` and ``y_values[j]``; see `plot_sensitivity`.
    parameters : (str, str)
        Their names.
    metric : str
        The score to draw.
    ax : Axes, optional
        For bars, one from ``paper_figure(path, projection="3d")``.
    """
    _check_count(scores, x_values, "scores")
    for row in scores:
        _check_count(row, y_values, "A row of scores")
    means = np.array([mean_and_std(row, metric)[0] for row in scores])
    axes: Any = axes_or_new(ax)
    if axes.name == "3d":
        return _solid_bars(x_values, y_values, means, parameters, metric, axes)
    high = np.nanmax(means)
    low = min(np.nanmin(means), high - LEAST_RANGE)
    drawn = axes.imshow(means.T, origin="lower", aspect="auto", vmin=low, vmax=high)
    axes.figure.colorbar(drawn, ax=axes, label=score_name(metric))
    if max(means.shape) <= 10:
        for i, j in np.argwhere(np.isfinite(means)):
            ink = "black" if means[i, j] > (low + high) / 2 else "white"
            axes.text(i, j, f"{means[i, j]:.2f}", ha="center", va="center", c=ink, size=7)
    axes.set_xticks(*_ticks(x_values, 12), rotation=45 if len(x_values) > 5 else 0)
    axes.set_yticks(*_ticks(y_values, 12))
    axes.set(xlabel=axis_label(parameters[0]), ylabel=axis_label(parameters[1]))
    return axes


def _solid_bars(
    x_values: Sequence[Any],
    y_values: Sequence[Any],
    means: Array,
    parameters: Sequence[str],
    metric: str,
    ax: Any,
) -> Any:
    from matplotlib import colormaps
    from matplotlib.ticker import MaxNLocator

    low, high = score_limits(means, 0 * means, margin=0.15)
    x, y = np.nonzero(np.isfinite(means))
    heights = means[x, y] - low
    colours = colormaps["viridis"](
        1 - (heights.max() - heights) / max(np.ptp(heights), LEAST_RANGE)
    )
    ax.bar3d(x - 0.3, y - 0.3, low, 0.6, 0.6, heights, color=colours, shade=True)
    ax.set(zlim=(low, high), xlim=(-0.5, len(x_values) - 0.5), ylim=(-0.5, len(y_values) - 0.5))
    # Look from the side of the lower bars, so that they are not hidden.
    if np.nansum(means[0]) > np.nansum(means[-1]):
        ax.invert_xaxis()
    if np.nansum(means[:, 0]) > np.nansum(means[:, -1]):
        ax.invert_yaxis()
    ax.view_init(elev=28, azim=-135)
    ax.set_box_aspect((1, 1, 0.7), zoom=0.95)
    ax.set_xticks(*_ticks(x_values, 5), ha="left", va="center")
    ax.set_yticks(*_ticks(y_values, 5), ha="right", va="center")
    floor = low + 0.08 * (high - low)  # a label below this would meet the first on the ground
    ax.set_zticks([z for z in MaxNLocator(5).tick_values(low, high) if floor < z <= high])
    ax.tick_params(labelsize=7, pad=-2)
    ax.tick_params(axis="z", pad=0)
    for axis, name in zip((ax.xaxis, ax.yaxis), parameters):
        axis.set_rotate_label(False)
        axis.set_label_text(axis_label(name))
        axis.labelpad = 4
    ax.zaxis.set_rotate_label(False)
    ax.set_zlabel(score_name(metric), rotation=90, labelpad=-1)
    return ax


def _ticks(values: Sequence[Any], most: int) -> tuple[range, list[str]]:
    places = range(0, len(values), -(-len(values) // most))
    return places, [tick_label(values[place]) for place in places]


def _check_count(items: Sequence[Any], values: Sequence[Any], name: str) -> None:
    if len(items) != len(values) or not len(values):
        raise ValueError(
            f"{name} has {len(items)} entries for {len(values)} values. Pass one for each value."
        )
