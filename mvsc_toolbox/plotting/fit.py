"""Figures of one fit: its affinity, its convergence and its embedding."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.arrays import Array, to_dense
from ..core.result import Result
from ..core.validation import check_choice, check_labels, check_matrix
from .style import COLOURS, MARKERS, axes_or_new, open_frame

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# More rows than this are averaged in blocks, since no page could show them.
_MAX_PIXELS = 1500


def plot_affinity(result: Any, labels: Any = None, *, ax: "Axes | None" = None) -> "Axes":
    """Draw an affinity matrix with its samples ordered by cluster.

    The diagonal is left out, and the colours saturate at the 99th percentile of the other
    entries that are not zero, so that a few large ones do not hide the blocks.

    Parameters
    ----------
    result : Result or N x N matrix
    labels : N labels, optional
        What to order by, such as the true classes. The default is the result's clusters.
    ax : Axes, optional
    """
    from scipy.sparse import csr_array, diags_array

    S, groups = _matrix_and_groups(result, "affinity", labels)
    n = len(groups)
    if S.shape != (n, n):
        raise ValueError(f"The affinity has shape {S.shape}. Pass an N x N matrix.")
    pixels = np.arange(n) * min(n, _MAX_PIXELS) // n
    pool = csr_array((1 / np.bincount(pixels)[pixels], (pixels, np.argsort(groups, kind="stable"))))
    image = to_dense(pool @ abs(S - diags_array(S.diagonal())) @ pool.T)
    top = np.percentile(image[image > 0], 99) if image.any() else 1.0

    ax = axes_or_new(ax)
    drawn = ax.imshow(image, cmap="Blues", vmin=0, vmax=top, extent=(0, n, n, 0))
    sizes = np.bincount(groups)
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
    """Draw residuals against passes, on a logarithmic scale unless one is negative.

    Parameters
    ----------
    result : Result, or its history
    measures : list of str, optional
        Keys of the history. The default is RE and ME, the reconstruction and matching errors,
        where the method records them, and otherwise everything.
    ax : Axes, optional
    """
    history = result.history if isinstance(result, Result) else result
    if not history:
        raise ValueError("There is no history to draw. Pass the result of an iterative method.")
    measures = measures or [name for name in ("RE", "ME") if name in history] or list(history)
    curves = {
        name: np.asarray(history[check_choice(name, "measure", history)]) for name in measures
    }
    ax = axes_or_new(ax)
    for (name, curve), colour, dashes in zip(
        curves.items(), cycle(COLOURS), cycle(["-", "--", ":"])
    ):
        ax.plot(np.arange(1, len(curve) + 1), curve, dashes, color=colour, label=name)
    values = np.concatenate(list(curves.values()))
    if values.min() >= 0 and values.any():
        ax.set_yscale("log", nonpositive="mask")
    ax.set(xlabel="Iteration", ylabel="Error" if {*curves} <= {"RE", "ME"} else "Value")
    ax.locator_params(axis="x", integer=True)
    ax.legend(frameon=False)
    open_frame(ax)
    return ax


def plot_embedding(
    result: Any,
    labels: Any = None,
    *,
    projection: str = "tsne",
    random_state: int = 0,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw an embedding in two dimensions, with a colour and a marker for each group.

    Parameters
    ----------
    result : Result or N x m matrix
    labels : N labels, optional
        What to colour by, such as the true classes. The default is the result's clusters.
    projection : {"tsne", "pca"}
        How more than two dimensions become two. Distances between t-SNE's groups mean little.
    random_state : int
    ax : Axes, optional
    """
    from matplotlib import colormaps

    check_choice(projection, "projection", ("tsne", "pca"))
    points, groups = _matrix_and_groups(result, "embedding", labels)
    points, name = to_dense(points), "Dimension"
    if points.shape[1] > 2 and len(points) > 2:
        from sklearn.decomposition import PCA
        from sklearn.manifold import TSNE

        name, model = "Component", PCA(2, random_state=random_state)
        if projection == "tsne":
            perplexity = min(30, len(points) / 3)
            name, model = "t-SNE", TSNE(perplexity=perplexity, random_state=random_state)
        points = model.fit_transform(points)
    points = np.pad(points, ((0, 0), (0, 1)))  # a one-dimensional embedding lies on a line

    ax = axes_or_new(ax)
    colours = COLOURS if groups.max() < len(COLOURS) else colormaps["tab10"](range(10))
    for group in range(groups.max() + 1):
        ax.scatter(
            points[groups == group, 0],
            points[groups == group, 1],
            s=np.clip(3000 / len(points), 1, 14),
            color=colours[group % len(colours)],
            marker=MARKERS[(group + group // len(MARKERS)) % len(MARKERS)],
            linewidths=0,
            alpha=0.85,
            rasterized=len(points) > 5000,
        )
    ax.set(xlabel=f"{name} 1", ylabel=f"{name} 2", xticks=[], yticks=[])
    return ax


def _matrix_and_groups(result: Any, part: str, labels: Any) -> tuple[Any, Array]:
    """Return the matrix to draw, and each sample's group numbered from 0."""
    matrix = result
    if isinstance(result, Result):
        if (matrix := getattr(result, part)) is None:
            raise ValueError(f"{result.method} forms no {part}. Draw another method's result.")
        labels = result.labels if labels is None else labels
    matrix = check_matrix(matrix, f"The {part}")
    if labels is None:
        raise ValueError(f"An {part} alone has no groups. Pass labels too, or a whole result.")
    labels = check_labels(labels, n_samples=matrix.shape[0])
    return matrix, np.unique(labels, return_inverse=True)[1]
