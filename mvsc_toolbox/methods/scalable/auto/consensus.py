"""The partition on which several partitions agree most."""

import numpy as np

from ....core.arrays import Array
from .association import MOST_PIECES, merge_greedily


def consensus(partitions: list[Array], votes: Array) -> Array:
    """Join samples by average linkage on the votes for their being together (Fred and Jain).

    A split that the partitions draw in different places is undone, so a large cluster stays whole.
    If that spends a cluster on a few disputed samples, the first partition is returned instead.
    """
    k = int(partitions[0].max()) + 1
    for used in range(len(partitions), 0, -1):
        table = np.column_stack(partitions[:used])
        rows, pieces, sizes = np.unique(table, axis=0, return_inverse=True, return_counts=True)
        if len(rows) <= MOST_PIECES:
            break
    if used == 1:
        return partitions[0]
    together = sum(vote * (column[:, None] == column) for vote, column in zip(votes, rows.T))
    flows = together * sizes * sizes[:, None]
    labels = merge_greedily(flows, sizes, k, _mean_link)[pieces.ravel()]
    smallest = min(np.bincount(partition).min() for partition in partitions)
    return labels if 2 * np.bincount(labels).min() >= smallest else partitions[0]


def _mean_link(flows: Array, sizes: Array, i: Array | int) -> Array:
    return flows[np.ravel(i)] / (sizes[i] * sizes)
