"""How far each view's nearest neighbours agree with a partition."""

import numpy as np

from ..core.arrays import Array
from ..core.scaling import row_norms
from ..core.views import Views
from ..ops.anchors.anchor_map import draw_samples
from ..ops.anchors.directions import apply_directions, choose_directions
from ..ops.graph.neighbours import fastest_storage, nearest_neighbours, strongest_links

_NEIGHBOURS = 10
_SEARCHED = 3000  # samples among which neighbours are sought, so that the time is linear in N


def neighbour_agreement(
    views: Views, labels: Array, rng: np.random.Generator
) -> tuple[Array, Array]:
    """Return the share of each sample's neighbours that are in its cluster, and that of chance.

    Both are N x V, and NaN where a view says nothing about a sample.
    """
    k = int(labels.max()) + 1
    found, chance = np.full((2, *views.mask.shape), np.nan)
    scaled = views
    if not views.precomputed:
        directions = [choose_directions(X, k) for X in views.present()]
        scaled = views.like(apply_directions(directions, views))
    for v, X in enumerate(scaled):
        rows = np.flatnonzero(row_norms(X) > 0)
        if len(rows) < 2:
            continue
        chosen = draw_samples(len(rows), max(_SEARCHED, _NEIGHBOURS * k), rng)
        if views.precomputed:
            chosen = np.arange(len(rows))
        own = np.full(len(rows), -1, np.intp)
        own[chosen] = np.arange(len(chosen))
        sizes = np.bincount(labels[rows[chosen]], minlength=k)
        count = int(np.clip(len(chosen) // (2 * k), 1, _NEIGHBOURS))
        if views.precomputed:
            indices, strengths = strongest_links((X + X.T)[rows][:, rows], count)
            real = strengths > min(X.min(), 0)
        else:
            X = fastest_storage(X[rows])
            indices, squared = nearest_neighbours(X[chosen], count, X, skipped=own)
            real = abs(squared - 2) > 1e-5  # texts without a common word are not neighbours
        same = real & (labels[rows[chosen]][indices] == labels[rows, None])
        linked = real.any(axis=1)
        found[rows[linked], v] = same[linked].sum(axis=1) / real[linked].sum(axis=1)
        chance[rows[linked], v] = ((sizes[labels[rows]] - (own >= 0)) / (len(chosen) - 1))[linked]
    return found, chance


def support(found: Array, chance: Array) -> Array:
    """Rescale each view's mean agreement over some samples, so that chance is 0 and all is 1."""
    gained, possible = np.nansum(found - chance, axis=0), np.nansum(1 - chance, axis=0)
    return np.divide(gained, possible, out=np.full(len(gained), np.nan), where=possible > 1e-12)
