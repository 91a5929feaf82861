"""The picture of a fit's samples in two dimensions."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ..core.arrays import Array, Matrix, to_dense
from ..core.result import Result
from ..core.validation import check_choice, check_labels, check_matrix
from .fit import labels_for
from .names import plain
from .style import COLOURS, MARKERS, axes_or_new

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_LEGEND_ROWS, _LEGEND_COLUMNS = 14, 3


def plot_embedding(
    result: Any,
    labels: Any = None,
    *,
    projection: str = "tsne",
    legend_title: str | None = None,
    random_state: int = 0,
    ax: "Axes | None" = None,
) -> "Axes":
    """Draw an embedding in two dimensions, with a colour and a marker for each group.

    Graph methods embed a whole cluster as one point. Its samples are then spread out by their
    links in the affinity, or at random if there is none, and the axes say so.

    Parameters
    ----------
    result : Result or N x m matrix
    labels : N labels, optional
        What to colour by, such as the true classes. The default is the result's clusters. A Series
        is matched to the result's `sample_ids`.
    projection : {"tsne", "pca"}
        How more than two dimensions become two. Distances between t-SNE's groups mean little.
    legend_title : str, optional
        What the colours mean. The default is "Cluster", or "Class" if `labels` are given.
    random_state : int
    ax : Axes, optional
    """
    check_choice(projection, "projection", ("tsne", "pca"))
    title = legend_title or ("Cluster" if labels is None else "Class")
    if isinstance(result, Result):
        embedding, affinity = result.embedding, result.affinity
        labels = labels_for(result, labels)
        if embedding is None and affinity is None:
            raise ValueError(f"{result.method} forms no embedding. Draw another method's result.")
    else:
        embedding, affinity = check_matrix(result, "The embedding"), None
        if labels is None:
            raise ValueError("An embedding alone has no groups. Pass labels too, or a result.")
    drawn: Any = affinity if embedding is None else embedding
    labels = check_labels(labels, n_samples=drawn.shape[0])
    points, name = lay_out(embedding, affinity, projection, random_state)
    return draw_points(points, name, labels, title, ax)


def lay_out(
    embedding: Matrix | None, affinity: Matrix | None, projection: str = "tsne", seed: int = 0
) -> tuple[Array, str]:
    """Return N x 2 points, and what they show."""
    rng, name = np.random.default_rng(seed), "the embedding"
    parts = [] if embedding is None else [to_dense(embedding)]
    if affinity is not None and (not parts or _is_collapsed(parts[0])):
        parts, name = [*map(_standard, parts), _standard(_diffused(affinity, rng))], "the graph"
    points = np.hstack(parts)
    if _is_collapsed(points):
        noise = rng.standard_normal((len(points), points.shape[1] + 2))
        points = np.pad(_standard(points), ((0, 0), (0, 2))) + 0.1 * _standard(noise)
        name += ", with jitter"
    if points.shape[1] <= 2 or len(points) <= 2:
        return np.pad(points, ((0, 0), (0, 1)))[:, :2], name.capitalize()

    from sklearn.decomposition import PCA
    from sklearn.manifold import TSNE

    if projection == "pca":
        return PCA(2, random_state=seed).fit_transform(points), f"PCA of {name}"
    # A perplexity near the size of a cluster would draw that cluster as a dot.
    perplexity = min(30, max(5, len(points) / 30), len(points) / 3)
    model = TSNE(perplexity=perplexity, max_iter=500, random_state=seed)
    return model.fit_transform(points), f"t-SNE of {name}"


def draw_points(points: Array, name: str, labels: Array, title: str, ax: "Axes | None") -> "Axes":
    """Draw what `lay_out` returns, with a legend that has this `title`."""
    from matplotlib import colormaps

    ax = axes_or_new(ax)
    values, groups = np.unique(labels, return_inverse=True)
    names = [plain(f"{v:g}" if isinstance(v, float) else str(v)) for v in values.tolist()]
    colours = COLOURS if len(names) <= len(COLOURS) else colormaps["tab10"](range(10))
    size = float(np.clip(3000 / len(points), 1, 14))
    marks = [
        ax.scatter(
            points[groups == group, 0],
            points[groups == group, 1],
            s=size,
            color=colours[group % len(colours)],
            marker=MARKERS[(group + group // len(MARKERS)) % len(MARKERS)],
            linewidths=0,
            alpha=0.85,
            rasterized=len(points) > 5000,
        )
        for group in range(len(names))
    ]
    ax.set(xlabel=name, xticks=[], yticks=[])
    shown = min(len(names), _LEGEND_ROWS * _LEGEND_COLUMNS)
    ax.legend(
        marks[:shown],
        names[:shown],
        title=plain(title) + f"\n({shown} of {len(names)})" * (shown < len(names)),
        loc="center left",
        bbox_to_anchor=(1, 0.5),
        ncols=-(-shown // _LEGEND_ROWS),
        markerscale=(20 / size) ** 0.5,
        frameon=False,
        borderaxespad=0.2,
        handlelength=0.8,
        handletextpad=0.3,
        labelspacing=0.25,
        columnspacing=0.6,
    )
    return ax


def _is_collapsed(points: Array) -> bool:
    """Tell whether more than a tenth of the samples would hide behind others."""
    return len(np.unique(_standard(points).round(4) + 0.0, axis=0)) < 0.9 * len(points)


def _diffused(affinity: Matrix, rng: np.random.Generator) -> Array:
    """Average random features over each sample's neighbours, so that linked samples are alike."""
    links = abs(affinity) + abs(affinity).T
    degrees = np.asarray(links.sum(axis=1)).reshape(-1, 1)
    features = rng.standard_normal((len(degrees), 50))
    for _ in range(3):
        features = (features + links @ features / np.where(degrees > 0, degrees, 1)) / 2
    return features


def _standard(points: Array) -> Array:
    """Centre the points, and give them a mean square length of 1."""
    centred = points - points.mean(axis=0)
    return centred / (np.linalg.norm(centred) / len(points) ** 0.5 or 1)
