"""Tune a penalty until a learned graph falls into exactly c connected components."""

import numpy as np

from ...core.arrays import Array, Matrix
from ..linalg.eigen import bottom_eigenpairs
from .graphs import components, laplacian
from .partitions import one_hot, pivoted_labels
from .spectral import spectral_embedding

_FINEST_FACTOR = 1.02
_SATURATED = 1e6  # penalties are scaled to be of order 1, so beyond this the graph stays as it is


class RankSearch:
    """The penalty on links between samples that lie apart in the Laplacian embedding F.

    After each new graph the penalty rises if there are too few components. If there are too
    many it falls, and F stays as it was.

    Released code counts eigenvalues below `tolerance` and always steps by a factor of 2. The
    corrected search (no `tolerance`) counts the components themselves, does not take those of
    fewer than `n_neighbours`/3 samples for clusters, and refines its step whenever it overshoots.
    Its F is the degree-normalised embedding, because the plain Laplacian's lowest eigenvectors
    tend to cut off a few weakly linked samples.

    Attributes
    ----------
    F : N x m array
        c columns, plus one for each small component. Its rows are about √(c/N) long.
    strength : float
        The penalty.
    reachable : bool
        False if the first graph has too many components already, which no penalty joins, or too
        few samples to give each component two.
    """

    def __init__(
        self,
        graph: Matrix,
        n_clusters: int,
        strength: float,
        *,
        tolerance: float | None = None,
        n_neighbours: int,
    ) -> None:
        self.n_clusters, self.strength = n_clusters, strength
        self._tolerance = tolerance
        self._smallest = max(2, min(n_neighbours // 3, graph.shape[0] // (10 * n_clusters)))
        self._factor, self._rising, self.reachable = 2.0, False, True
        if tolerance is None:
            parts = components(graph)[1]
            self._embed(graph, parts)
            self.reachable = bool(self._count(parts) <= n_clusters <= len(parts) // 2)
        else:
            self.F = bottom_eigenpairs(laplacian(graph), n_clusters)[1]

    def update(self, graph: Matrix) -> bool:
        """Take the next symmetric graph, and tell whether the search is over.

        It is when there are c components. The corrected search also ends when no penalty gives
        that many, since `labels` then makes up the difference.
        """
        c, hopeless = self.n_clusters, False
        if self._tolerance is None:
            parts = components(graph)[1]
            excess = self._count(parts) - c
            if excess <= 0:
                self._embed(graph, parts)
            elif self._rising:
                self._factor **= 0.5
            hopeless = self._factor < _FINEST_FACTOR or (
                self.strength > _SATURATED if excess < 0 else self.strength < 1 / _SATURATED
            )
        else:
            values, vectors = bottom_eigenpairs(laplacian(graph), c + 1)
            too_many = len(values) > c and values.sum() < self._tolerance
            excess = -1 if values[:c].sum() > self._tolerance else int(too_many)
            if excess <= 0:
                self.F = vectors[:, :c]
        if excess == 0 or hopeless:
            self._factor, self._rising = 2.0, False
            return True
        self._rising = excess < 0
        self.strength *= self._factor if self._rising else 1 / self._factor
        return False

    def labels(self, graph: Matrix, links: Matrix) -> Array:
        """Return the components of `graph`; the corrected search makes exactly c clusters of them.

        Beyond the c largest, each component joins the cluster that it has the most `links` to.
        If there are too few, the embedding is rounded instead.
        """
        count, parts = components(graph)
        if self._tolerance is not None:
            return parts
        c, sizes = self.n_clusters, np.bincount(parts)
        if self._count(parts) < c:
            return pivoted_labels(self.F[:, :c])
        largest = np.argsort(-sizes, kind="stable")[:c]
        rank = np.full(count, c)
        rank[largest] = np.arange(c)
        votes = np.zeros((count, c))
        np.add.at(votes, parts, links @ one_hot(rank[parts], c + 1)[:, :c])
        return np.where(rank < c, rank, votes.argmax(axis=1))[parts]

    def _count(self, parts: Array) -> int:
        return int(np.count_nonzero(np.bincount(parts) >= self._smallest))

    def _embed(self, graph: Matrix, parts: Array) -> None:
        sizes = np.bincount(parts)
        width = self.n_clusters + int(((sizes > 1) & (sizes < self._smallest)).sum())
        if np.count_nonzero(sizes > 1) == width:  # the eigenvectors are the components themselves
            self.F = 1.0 * (parts[:, None] == np.argsort(-sizes, kind="stable")[:width])
        else:
            self.F = spectral_embedding(graph, width)
        self.F *= np.sqrt(self.n_clusters / len(parts))
