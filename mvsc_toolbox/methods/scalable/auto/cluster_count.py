"""Estimate the number of clusters from the graphs' spectra."""

from collections.abc import Iterable

import numpy as np

from ....core.arrays import Array, Matrix
from ....ops.anchors.rough_spectral import rough_eigenpairs

_USUAL, _MOST = 50, 150
_FIRST = 20  # eigenvalues that show how easily a graph splits anywhere


def count_evidence(graphs: list[Matrix], mask: Array, most: int | None) -> tuple[Array, Array]:
    """Return the numbers of clusters from 2 to `most`, and the graphs' mean eigengap after each.

    Without `most` they end at 50, unless the mean graph has its widest gap between 50 and 150.
    """
    limit = max(graphs[0].shape[0] // 3, 2)
    if most is None:
        most = _USUAL
        if limit > most and _gaps([sum(graphs)], mask, min(_MOST, limit)).argmax() + 2 > most:
            most = _MOST
    gaps = _gaps(graphs, mask, min(most, limit))
    return np.arange(2, len(gaps) + 2), gaps


def _gaps(graphs: Iterable[Matrix], mask: Array, most: int) -> Array:
    """Return the log ratios of Laplacian eigenvalues, times √k since chance gaps narrow with k."""
    gaps, start = [], None
    for graph in graphs:
        values, start = rough_eigenpairs(graph, most + 1, start, mask)
        cuts = 1 - values[1 : most + 1]
        # Without a floor, one far group would outweigh the gaps among all the others. With few
        # features all eigenvalues are small, and so must it be.
        floor = 0.003 + min(0.1, 4 * cuts[:_FIRST].mean() ** 2)
        gaps.append(np.diff(np.log(cuts + floor)))
    return np.mean(gaps, axis=0) * np.sqrt(np.arange(2, most + 1))
