"""Figures of scores: sensitivity to parameters, single views and ablations.

A score is a number, or the list of its values over repeats, which is drawn as mean ± std.
"""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.arrays import Array
from ..core.validation import check_choice
from .style import COLOURS, MARKERS, SCORE_NAMES, axes_or_new, open_frame, plain, symbol, tick_label

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Scores = Mapping[str, Any]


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
    for metric, colour, marker in zip(metrics, cycle(COLOURS), cycle(MARKERS)):
        mean, std = _mean_and_std(scores, metric)
        ax.fill_between(places, mean - std, mean + std, color=colour, alpha=0.2, linewidth=0)
        ax.plot(places, mean, color=colour, marker=marker, markersize=3.5, label=_name(metric))
    step = -(-len(values) // 8)
    ax.set_xticks(places[::step], [tick_label(value) for value in values[::step]])
    ax.set(xlabel=symbol(parameter), ylabel="Score", ylim=(min(0, ax.get_ylim()[0]), 1.02))
    ax.legend(frameon=False, ncols=2)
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
    """
    from matplotlib import colormaps

    _check_count(scores, x_values, "scores")
    for row in scores:
        _check_count(row, y_values, "A row of scores")
    means = np.array([_mean_and_std(row, metric)[0] for row in scores])
    axes: Any = axes_or_new(ax)
    if axes.name == "3d":
        x, y = np.nonzero(np.isfinite(means))
        colours = colormaps["viridis"](means[x, y])
        axes.bar3d(x - 0.35, y - 0.35, 0, 0.7, 0.7, means[x, y], color=colours)
        axes.set(zlabel=_name(metric), zlim=(0, 1))
    else:
        # A range of at least 0.1, so that noise does not look like sensitivity.
        high = np.nanmax(means)
        low = min(np.nanmin(means), high - 0.1)
        drawn = axes.imshow(means.T, origin="lower", aspect="auto", vmin=low, vmax=high)
        axes.figure.colorbar(drawn, ax=axes, label=_name(metric))
        if max(means.shape) <= 10:
            for i, j in np.argwhere(np.isfinite(means)):
                ink = "black" if means[i, j] > (low + high) / 2 else "white"
                axes.text(i, j, f"{means[i, j]:.2f}", ha="center", va="center", c=ink, size=7)
    axes.set_xticks(range(len(x_values)), map(tick_label, x_values))
    axes.set_yticks(range(len(y_values)), map(tick_label, y_values))
    axes.tick_params(axis="x", labelrotation=45 if len(x_values) > 5 else 0)
    axes.set(xlabel=symbol(parameters[0]), ylabel=symbol(parameters[1]))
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
    if not scores:
        raise ValueError("There are no scores to draw. Pass at least one set.")
    means, stds = np.stack([_mean_and_std(list(scores.values()), m) for m in metrics], axis=2)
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
    ax.set_xticks(range(len(metrics)), map(_name, metrics))
    ax.set(ylabel="Score", ylim=(min(0, np.nanmin(means)), 1.02))
    ax.tick_params(axis="x", length=0)
    ax.legend(
        bars,
        map(plain, scores),
        loc="lower center",
        bbox_to_anchor=(0.5, 1),
        ncols=max(1, 56 // (max(map(len, scores)) + 5)),
        frameon=False,
        handlelength=1,
        handletextpad=0.4,
        columnspacing=1,
    )
    open_frame(ax)
    return ax


def _mean_and_std(scores: Sequence[Scores], metric: str) -> Array:
    runs = [item[check_choice(metric, "score", item)] for item in scores]
    return np.array([(np.mean(run), np.std(run, ddof=int(np.size(run) > 1))) for run in runs]).T


def _check_count(items: Sequence[Any], values: Sequence[Any], name: str) -> None:
    if len(items) != len(values) or not len(values):
        raise ValueError(
            f"{name} has {len(items)} entries for {len(values)} values. Pass one for each value."
        )


def _name(metric: str) -> str:
    return SCORE_NAMES.get(metric, metric)
