"""Score and improve partitions of a sparse symmetric graph whose weights sum to 1.

A cluster that has the share e of the weight inside it, and the share p of the degrees, scores
(e − p²)/√p. Dividing by 1 would give modularity, which prefers equal sizes, and dividing by p the
normalised cut, which prefers tiny fragments.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ....core.arrays import Array, Matrix
from ....ops.anchors.rough_spectral import indicator

_MOVE_PASSES = 12
MOST_PIECES = 1500  # merging holds several tables of their square


class Rating(NamedTuple):
    """How well a partition fits a graph.

    Attributes
    ----------
    total : float
        The sum of the clusters' scores.
    cohesion : float
        The share of the weight inside clusters, rescaled so that chance is 0 and all is 1.
    """

    total: float
    cohesion: float

    @property
    def association(self) -> float:
        """Halving a large cluster can raise the total, but the edges it cuts lower this."""
        return self.total * self.cohesion**0.5


def rate(graph: Matrix, labels: Array) -> Rating:
    """Return the `Rating` of a partition. A cohesion below chance counts as 0."""
    return _rate(_flows(graph, labels))


def fuse(graph: Matrix, partitions: list[Array], rng: np.random.Generator) -> Array:
    """Improve the first partition by crossing it with each other one, keeping what scores more."""
    best = _move_samples(graph, partitions[0], rng)
    score, k = rate(graph, best).association, int(best.max()) + 1
    for other in partitions[1:]:
        pieces = np.unique(best * k + other, return_inverse=True)[1]
        if k <= pieces.max() < MOST_PIECES:
            child = _move_samples(graph, merge_pieces(graph, pieces, k), rng)
            if (child_score := rate(graph, child).association) > score:
                best, score = child, child_score
    return best


def merge_greedily(
    flows: Array, sizes: Array, k: int, gains: Callable[[Array, Array, Array | int], Array]
) -> Array:
    """Join the two groups that gain most by it until `k` are left, and return each one's cluster.

    `flows` between the groups and their `sizes` add up as they join. ``gains(flows, sizes, i)``
    rates joining group i, or a column of groups, with every group.
    """
    flows, sizes, group = flows.copy(), sizes.copy(), np.arange(len(flows))
    table, merged = gains(flows, sizes, group[:, None]), group.copy()
    np.fill_diagonal(table, -np.inf)
    partners = table.argmax(axis=1)
    for _ in range(len(flows) - k):
        i = int(table[group, partners].argmax())
        j = int(partners[i])
        flows[i] += flows[j]
        flows[:, i] += flows[:, j]
        sizes[i] += sizes[j]
        merged[merged == j] = i
        row = np.where((merged == group) & (group != i), gains(flows, sizes, i)[0], -np.inf)
        table[i] = table[:, i] = row
        table[j] = table[:, j] = -np.inf
        # Each pair is found from the side that changed last, so only these rows need a new search.
        stale = (merged == group) & ((partners == i) | (partners == j))
        partners[stale] = table[stale].argmax(axis=1)
    return np.unique(merged, return_inverse=True)[1]


def merge_pieces(graph: Matrix, pieces: Array, k: int, power: float = 0) -> Array:
    """Join the `pieces` of a partition to `k` clusters, where that raises the score most.

    The score is the total times the cohesion to the `power`, to first order in the cohesion.
    """
    flows = _flows(graph, pieces)
    volumes, (total, cohesion) = flows.sum(axis=0), _rate(flows)
    worth = power * total / max(cohesion, 1e-3) / max(1 - volumes @ volumes, 1e-3)

    def gains(flows: Array, volumes: Array, i: Array | int) -> Array:
        inside, between = flows.diagonal(), flows[np.ravel(i)]
        scores = _score(inside, volumes)
        joined = _score(inside[i] + inside + 2 * between, volumes[i] + volumes)
        kept = 2 * (between - (1 - cohesion) * volumes[i] * volumes)
        return joined - scores[i] - scores + worth * kept

    return merge_greedily(flows, volumes, k, gains)[pieces]


def _move_samples(graph: Matrix, labels: Array, rng: np.random.Generator) -> Array:
    """Move samples to the clusters where they score most, leaving no cluster empty."""
    k, samples = int(labels.max()) + 1, np.arange(len(labels))
    links = (graph @ indicator(labels, k)).toarray()
    degrees, labels = links.sum(axis=1), labels.copy()
    for _ in range(_MOVE_PASSES):
        own = links[samples, labels]
        inside, volumes = np.bincount(labels, own, k), np.bincount(labels, degrees, k)
        scores = _score(inside, volumes)
        loss = scores[labels] - _score(inside[labels] - 2 * own, volumes[labels] - degrees)
        border = np.flatnonzero(own < 0.8 * degrees)
        gains = _score(inside + 2 * links[border], volumes + degrees[border, None]) - scores
        gains[np.arange(len(border)), labels[border]] = -np.inf
        willing = gains.max(axis=1) > loss[border]
        if not willing.any():
            break
        willing &= rng.random(len(border)) < 0.6  # neighbours that move together could swap forever
        moved, targets = border[willing], gains.argmax(axis=1)[willing]
        emptied = np.bincount(labels, minlength=k) == np.bincount(labels[moved], minlength=k)
        moved, targets = moved[~emptied[labels[moved]]], targets[~emptied[labels[moved]]]
        links += graph[moved].T @ (np.eye(k)[targets] - np.eye(k)[labels[moved]])
        labels[moved] = targets
    return labels


def _score(inside: Array, volume: Array) -> Array:
    return (inside - volume**2) / np.sqrt(np.maximum(volume, 1e-12))


def _rate(flows: Array) -> Rating:
    volumes = flows.sum(axis=0)
    chance = volumes @ volumes
    cohesion = max(flows.trace() - chance, 0) / max(1 - chance, 1e-12)
    return Rating(float(_score(flows.diagonal(), volumes).sum()), float(cohesion))


def _flows(graph: Matrix, labels: Array) -> Array:
    """Return the total weight between each pair of clusters."""
    k, graph = int(labels.max()) + 1, graph.tocsr()
    pairs = np.repeat(labels * k, np.diff(graph.indptr)) + labels.take(graph.indices)
    return np.bincount(pairs, graph.data, k * k).astype(float, copy=False).reshape(k, k)
