"""Stand-ins for the samples that are absent from a view."""

import numpy as np

from ....core.arrays import Array, Matrix
from ....ops.graph.graphs import graph_from_rows, pkn_weights
from ....ops.graph.neighbours import nearest_neighbours

_DONORS = 20


def completed(X: Matrix, present: Array, embedding: Array) -> Matrix:
    """Give each absent sample the mean of the present ones that are nearest in `embedding`."""
    absent, donors = np.flatnonzero(~present), np.flatnonzero(present)
    if not (len(absent) and len(donors)):
        return X
    count = int(np.clip(len(donors) // embedding.shape[1], 2, _DONORS))
    nearest, squared = nearest_neighbours(embedding[donors], count + 1, embedding[absent])
    indices = np.repeat(np.arange(len(present))[:, None], nearest.shape[1], axis=1)
    weights = np.zeros(indices.shape)
    weights[donors, 0] = 1
    indices[absent], weights[absent] = donors[nearest], pkn_weights(squared)
    mixing = graph_from_rows(indices, weights).astype(X.dtype)
    return mixing @ X
