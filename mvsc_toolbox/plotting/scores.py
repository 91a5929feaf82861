"""Figures of scores: comparisons, sensitivity to parameters, single views and ablations.

A score is a number, or the list of its values over repeats, which is drawn as mean ± std. The axis
of scores covers the range of the data, and at least 0.1, so that noise looks like noise.
"""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.arrays import Array
from ..core.validation import check_choice
from .names import axis_label, plain, score_name, tick_label
from .style import COLOURS, MARKERS, axes_or_new, legend_above, open_frame

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Scores = Mapping[str, Any]

_LEAST_RANGE = 0.1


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
    means, stds = _table(scores, metrics)
    order, ax, dots = np.argsort(-means[:, 0], kind="stable"), axes_or_new(ax), []
    shifts = (np.arange(len(metrics)) - (len(metrics) - 1) / 2) * 0.6 / len(metrics)
    for j, (shift, colour, marker) in enumerate(zip(shifts, cycle(COLOURS), cycle(MARKERS))):
        places = np.arange(len(order)) + shift
        style: Any = {"color": colour, "markersize": 3.5, "elinewidth": 0.7}
        dots.append(ax.errorbar(means[order, j], places, None, stds[order, j], marker, **style)[0])
    for line in range(0, len(order), 2):
        ax.axhspan(line - 0.5, line + 0.5, color="0.95", linewidth=0, zorder=0)
    ax.set_yticks(range(len(order)), [plain(list(scores)[i]) for i in order])
    ax.set(xlabel="Score", xlim=_limits(means, stds), ylim=(len(order) - 0.5, -0.5))
    ax.tick_params(axis="y", length=0)
    legend_above(ax, dots, [score_name(metric) for metric in metrics])
    open_frame(ax, rules="x")
    return ax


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
    means, stds = _table(dict(enumerate(scores)), metrics)
    for mean, std, colour, marker in zip(means.T, stds.T, cycle(COLOURS), cycle(MARKERS)):
        ax.fill_between(places, mean - std, mean + std, color=colour, alpha=0.2, linewidth=0)
        ax.plot(places, mean, color=colour, marker=marker, markersize=3.5)
    ax.set_xticks(*_ticks(values, 8))
    ax.set(xlabel=axis_label(parameter), ylabel="Score", ylim=_limits(means, stds))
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
    means, stds = np.stack([_mean_and_std(own, metric) for own in scores.values()], axis=1)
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
    ax.set(xlabel=plain(label), ylabel=score_name(metric), ylim=_limits(means, stds))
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
    means = np.array([_mean_and_std(row, metric)[0] for row in scores])
    axes: Any = axes_or_new(ax)
    if axes.name == "3d":
        return _solid_bars(x_values, y_values, means, parameters, metric, axes)
    high = np.nanmax(means)
    low = min(np.nanmin(means), high - _LEAST_RANGE)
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
    means, stds = _table(scores, metrics)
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
    low, high = _limits(means, stds, margin=0.15)
    ax.set(ylabel="Score", ylim=(low, max(high, np.nanmax(means + stds) + 0.12 * (high - low))))
    ax.tick_params(axis="x", length=0)
    legend_above(ax, bars, [plain(name) for name in scores])
    open_frame(ax)
    return ax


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

    low, high = _limits(means, 0 * means, margin=0.15)
    x, y = np.nonzero(np.isfinite(means))
    heights = means[x, y] - low
    colours = colormaps["viridis"](
        1 - (heights.max() - heights) / max(np.ptp(heights), _LEAST_RANGE)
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


def _table(scores: Mapping[Any, Scores], metrics: Sequence[str]) -> Array:
    """Return the means and the deviations, each with a row per item and a column per score."""
    if not scores:
        raise ValueError("There are no scores to draw. Pass at least one set.")
    return np.stack([_mean_and_std(list(scores.values()), m) for m in metrics], axis=2)


def _limits(means: Array, stds: Array, margin: float = 0.06) -> tuple[float, float]:
    """Return limits around the scores, which do not run far past 0 or 1."""
    low, high = np.nanmin(means - stds), np.nanmax(means + stds)
    room = max(high - low, _LEAST_RANGE) * (1 + 2 * margin)
    top = min((low + high + room) / 2, max(high, 1) + 0.03 * room)
    return max(top - room, 0) if low >= 0 else top - room, top


def _ticks(values: Sequence[Any], most: int) -> tuple[range, list[str]]:
    places = range(0, len(values), -(-len(values) // most))
    return places, [tick_label(values[place]) for place in places]


def _mean_and_std(scores: Sequence[Scores], metric: str) -> Array:
    runs = [item[check_choice(metric, "score", item)] for item in scores]
    return np.array([(np.mean(run), np.std(run, ddof=int(np.size(run) > 1))) for run in runs]).T


def _check_count(items: Sequence[Any], values: Sequence[Any], name: str) -> None:
    if len(items) != len(values) or not len(values):
        raise ValueError(
            f"{name} has {len(items)} entries for {len(values)} values. Pass one for each value."
        )
