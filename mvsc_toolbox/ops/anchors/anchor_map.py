"""Describe samples by their nearest anchors, which all views share, in time linear in N."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..._ext.selection import select_nearest
from ...core.arrays import Array, Matrix
from ...core.scaling import row_norms, unit_rows
from ...core.views import Views
from ..graph.graphs import graph_from_rows, pkn_weights
from ..graph.neighbours import row_blocks
from ..graph.partitions import covering_argmax
from ..kmeans import Spherical, lloyd
from .directions import Directions, apply_directions
from .rough_spectral import closeness

_LLOYD_PASSES = 8
_CHUNK = 2**23  # stored entries of the views that are scaled at a time


def draw_samples(n_samples: int, count: int, rng: np.random.Generator) -> Array:
    """Return the ascending positions of `count` random samples, or of all if there are no more."""
    return np.sort(rng.choice(n_samples, min(count, n_samples), replace=False))


def place_anchors(
    units: list[Matrix],
    weights: Array,
    count: int,
    rng: np.random.Generator,
    starts: list[Matrix] | None = None,
) -> list[Matrix]:
    """Run a few passes of spherical k-means on the weighted views, and return each view's centres.

    Plain means of many noisy samples would be short, and so near to every sample. The first
    centres are drawn from `starts`, or else from the samples.
    """
    starts = starts or units
    seeds = draw_samples(starts[0].shape[0], count, rng)
    start = [U[seeds] for U in starts]
    return lloyd(Spherical(units, weights), start, _LLOYD_PASSES).centres


def nearest_anchors(
    units: list[Matrix], anchors: list[Matrix], weights: Array, count: int
) -> tuple[Array, Array, Array]:
    """Return the nearest anchors and their squared distances, up to a constant per sample.

    Rows have length 1, and distances are summed over the views with `weights`. The third result
    marks the samples that are present in a view that counts.
    """
    n, m = units[0].shape[0], anchors[0].shape[0]
    geometry = Spherical(units, weights / -2)  # so that its products are the inner products
    geometry.place(anchors)
    indices, squared = np.empty((n, min(count, m)), np.intp), np.empty((n, min(count, m)))
    offsets, skipped = np.zeros(m), np.full(n, -1, np.intp)
    for rows in row_blocks(n, 8 * m):  # blocks that stay in the cache
        products = geometry.products(rows.start, rows.stop)
        select_nearest(products, offsets, skipped[rows], indices[rows], squared[rows])
    return indices, squared, np.any([row_norms(U) > 0 for U, w in zip(units, weights) if w], axis=0)


def anchor_graph(indices: Array, squared: Array, present: Array, count: int, m: int) -> Matrix:
    """Weigh the first `count` of `nearest_anchors`: a sparse N x m array whose rows sum to 1."""
    weights = pkn_weights(squared[:, : count + 1]) * present[:, None]
    return graph_from_rows(indices[:, : count + 1], weights, m)


@dataclass
class AnchorMap:
    """A fitted map from raw views to an embedding and to labels.

    Attributes
    ----------
    directions, anchors : list
        One item per view.
    mixes : (G, V) array
        The views' weights in each of G anchor graphs.
    count : int
        Anchors per sample in each graph.
    coordinates : list of G (m, k) arrays
        What each anchor adds to the embedding.
    centres : (k, k) array
        The clusters in the embedding.
    zeros_absent : bool
        Whether a row of zeros in a wide view counts as absent, as in a fit without a mask.
    """

    directions: list[Directions]
    anchors: list[Matrix]
    mixes: Array
    count: int
    coordinates: list[Array]
    centres: Array
    zeros_absent: bool = True

    def embed(self, views: Views) -> Array:
        """Return the samples' unit-length embedding, working through them in chunks."""
        n = views[0].shape[0]
        step = max(_CHUNK * n // max(sum(X.size for X in views), 1), 1)
        embedding = np.zeros((n, len(self.centres)))
        for rows in (slice(start, start + step) for start in range(0, n, step)):
            units = apply_directions(self.directions, views.take(rows), self.zeros_absent)
            for mix, coordinates in zip(self.mixes, self.coordinates):
                found = nearest_anchors(units, self.anchors, mix, self.count + 1)
                embedding[rows] += anchor_graph(*found, self.count, len(coordinates)) @ coordinates
        return unit_rows(embedding)

    def assign(self, embedding: Array) -> Array:
        """Label the samples that the map was made for, leaving no cluster empty."""
        return covering_argmax(closeness(embedding, self.centres))

    def to_model(self) -> dict[str, Any]:
        """Flatten the map to what a saved result can hold."""
        root, offset, scale, lift = zip(*self.directions)
        model = vars(self) | {"offset": list(offset), "scale": list(scale)}
        del model["directions"]
        return model | {"root": np.array(root, dtype=float), "lift": np.array(lift)}


def predict_from_anchors(model: Mapping[str, Any], views: Views) -> Array:
    """Label new samples with the result of `AnchorMap.to_model`."""
    directions = map(Directions, model["root"] > 0, model["offset"], model["scale"], model["lift"])
    names = ("anchors", "mixes", "count", "coordinates", "centres")
    fitted = AnchorMap(list(directions), *(model[name] for name in names))
    fitted.zeros_absent = bool(model.get("zeros_absent", True))  # 0.1.0 saved none
    return closeness(fitted.embed(views), fitted.centres).argmax(axis=1)
