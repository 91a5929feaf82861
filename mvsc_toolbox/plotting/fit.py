"""Figures of one fit: its affinity and its convergence."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.arrays import Array, Matrix, to_dense
from ..core.result import Result
from ..core.samples import in_sample_order
from ..core.validation import check_choice, check_labels, check_matrix
from .names import axis_label
from .style import COLOURS, axes_or_new, legend_above, open_frame

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# More rows than this are averaged in blocks, since no page could show them.
_MAX_PIXELS = 1500
_ERRORS = ("RE", "ME")
_DASHES = ("-", "--", "-.", ":")


def plot_affinity(result: Any, labels: Any = None, *, ax: "Axes | None" = None) -> "Axes":
    """Draw an affinity matrix with its samples ordered by cluster.

    The diagonal is left out, and the colours saturate at the 99th percentile of the other
    entries that are not zero, so that a few large ones do not hide the blocks.

    Parameters
    ----------
    result : Result or N x N matrix
    labels : N labels, optional
        What to order by, such as the true classes. The default is the result's clusters. A Series
        is matched to the result's `sample_ids`.
    ax : Axes, optional
    """
    if isinstance(result, Result):
        if result.affinity is None:
            raise ValueError(f"{result.method} forms no affinity. Draw another method's result.")
        result, labels = result.affinity, labels_for(result, labels)
    S = check_matrix(result, "The affinity")
    if labels is None:
        raise ValueError("An affinity alone has no groups. Pass labels too, or a whole result.")
    if S.shape[0] != S.shape[1]:
        raise ValueError(f"The affinity has shape {S.shape}. Pass an N x N matrix.")
    groups = np.unique(check_labels(labels, n_samples=S.shape[0]), return_inverse=True)[1]
    return draw_affinity(affinity_image(S, groups), np.bincount(groups), ax)


def labels_for(result: Result, labels: Any) -> Any:
    """Return `labels` in the order of the result's samples, or its own if they are None."""
    return result.labels if labels is None else in_sample_order(labels, "labels", result.sample_ids)


def affinity_image(S: Matrix, groups: Array) -> Array:
    """Return the pixels of an affinity whose samples are ordered by group."""
    from scipy.sparse import csr_array, diags_array

    n = len(groups)
    pixels = np.arange(n) * min(n, _MAX_PIXELS) // n
    pool = csr_array((1 / np.bincount(pixels)[pixels], (pixels, np.argsort(groups, kind="stable"))))
    return to_dense(pool @ abs(S - diags_array(S.diagonal())) @ pool.T)


def draw_affinity(image: Array, sizes: Array, ax: "Axes | None") -> "Axes":
    """Draw an `affinity_image`, with a frame around each group."""
    n, top = sizes.sum(), np.percentile(image[image > 0], 99) if image.any() else 1.0
    ax = axes_or_new(ax)
    drawn = ax.imshow(image, cmap="Blues", vmin=0, vmax=top, extent=(0, n, n, 0))
    for start, end in zip(np.cumsum(sizes) - sizes, np.cumsum(sizes)):
        corners = [start, end, end, start, start], [start, start, end, end, start]
        ax.plot(*corners, color=COLOURS[1], linewidth=0.4)
    ax.set(xlabel="Sample", ylabel="Sample", xlim=(0, n), ylim=(n, 0))
    ax.locator_params(nbins=5, integer=True)
    ax.figure.colorbar(drawn, cax=ax.inset_axes((1.04, 0, 0.04, 1)), extend="max", label="Affinity")
    return ax


def plot_convergence(
    result: Result | Mapping[str, Any],
    measures: Sequence[str] | None = None,
    *,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw the residuals against passes, and the objective's value on an axis of its own.

    Models record their true residuals and their objective with ``exact_history=True``. Without
    it they record upper bounds, and the legend says so.

    Parameters
    ----------
    result : Result, or its history
    measures : list of str, optional
        Keys of the history. The default is RE and ME, the reconstruction and matching errors, and
        the objective, where the method records the errors. Otherwise it is everything.
    ax : Axes, optional
    """
    history: Any = getattr(result, "history", result)
    if not history:
        raise ValueError("There is no history to draw. Pass the result of an iterative method.")
    errors = [name for name in _ERRORS if name in history]
    usual = errors + ["objective"] * ("objective" in history) if errors else list(history)
    curves = {
        n: np.asarray(history[check_choice(n, "measure", history)]) for n in measures or usual
    }
    bounds = not getattr(result, "params", {}).get("exact_history", True)

    ax, lines = axes_or_new(ax), []
    beside = ax.twinx() if "objective" in curves and len(curves) > 1 else ax
    for (name, curve), colour, dashes in zip(curves.items(), cycle(COLOURS), cycle(_DASHES)):
        label = f"{name} (upper bound)" if bounds and name in _ERRORS else axis_label(name)
        passes = np.arange(1, len(curve) + 1)
        style: Any = {"color": colour, "label": label, "marker": "." if len(curve) < 8 else None}
        lines += (beside if name == "objective" else ax).plot(passes, curve, dashes, **style)
    for side in dict.fromkeys([ax, beside]):
        names = [name for name, line in zip(curves, lines) if line.axes is side]
        values = np.concatenate([curves[name] for name in names])
        if values.min() >= 0 and values.any() and values.max() > 100 * values[values > 0].min():
            side.set_yscale("log", nonpositive="mask")
        what = "Objective" if names == ["objective"] else "Value"
        side.set_ylabel("Error" if {*names} <= {*_ERRORS} else what)
        side.spines["top"].set_visible(False)
    ax.set_xlabel("Iteration")
    ax.locator_params(axis="x", integer=True)
    legend = legend_above(ax, lines, [str(line.get_label()) for line in lines])
    if bounds and {*curves} & {*_ERRORS}:
        legend.set_title("For the true errors, fit with exact_history=True")
    open_frame(ax)
    return ax
