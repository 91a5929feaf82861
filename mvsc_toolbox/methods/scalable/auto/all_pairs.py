"""The search that compares every sample with every other."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ....core.arrays import Array, Matrix
from ....core.scaling import unit_rows
from ....core.views import Views
from ....ops.anchors.directions import (
    Directions,
    apply_directions,
    choose_directions,
    fit_directions,
)
from ....ops.anchors.rough_spectral import rough_eigenpairs
from ....ops.anchors.similarity import similarities_of
from ....ops.graph.distinct import Distinct
from .candidates import candidate_graphs
from .cluster_count import count_evidence
from .completion import completed
from .graph_search import Graphs, neighbour_mean, search_graphs


@dataclass
class Found:
    """The mean graph, the partition, and the best candidate's embedding and scaling."""

    graph: Matrix
    embedding: Array
    labels: Array
    scaling: str
    directions: list[Directions]
    variables: dict[str, Any]


def search_all_pairs(
    views: Views,
    n_clusters: int | None,
    max_clusters: int | None,
    rng: np.random.Generator,
    large: bool = False,
) -> Found:
    """Search the graphs of the distinct samples: copies would fill each other's neighbourhoods.

    Precomputed graphs that are `large` are used as they are given.
    """
    distinct = Distinct(views, n_clusters or 1)
    views, copies, n = distinct.views, distinct.counts, len(distinct.kept)

    variables: dict[str, Any] = {}
    if n_clusters is None:
        counts, evidence = np.array([n]), np.array([0.0])
        if n > 3:
            guess = _Candidates(views, max(int(np.sqrt(n) / 2), 2), copies, large, ridge=False)
            counts, evidence = count_evidence(list(guess.graphs.values()), max_clusters)
        n_clusters = min(int(counts[evidence.argmax()]), max_clusters or n)
        variables = {"k_candidates": counts, "k_evidence": evidence}

    candidates = _Candidates(views, n_clusters, copies, large, ridge=not views.precomputed)
    if not (views.is_complete or large):
        candidates.add_completed()
    outcome = search_graphs(candidates.graphs, n_clusters, rng)
    scaling, name = outcome.best
    variables["choice"] = f"{name} graph of the {scaling} views; {outcome.account}"
    variables["view_weights"] = candidates.weights[scaling]
    graph, shares = outcome.graph, 1 / np.sqrt(copies)
    if copies.max() > 1:
        graph = distinct.expand(graph * shares * shares[:, None], (0, 1)).tocsr()
    embedding, labels = distinct.expand(outcome.embedding), distinct.expand_labels(outcome.labels)
    directions = candidates.directions[scaling]
    return Found(graph, embedding, labels, scaling.removeprefix("filled, "), directions, variables)


class _Candidates:
    """The `graphs`, and for each scaling the views' maps and the weights of their similarities."""

    def __init__(
        self, views: Views, n_clusters: int, copies: Array, large: bool, *, ridge: bool
    ) -> None:
        self.views, self.n_clusters, self.copies = views, n_clusters, copies
        self.graphs: Graphs = {}
        self.weights: dict[str, Array] = {}
        self.directions: dict[str, list[Directions]] = {"given": []}
        if views.precomputed:
            if (links := _given_links(self._matrices("given"))) is not None:
                self._keep("given", {"mean": links}, np.full(len(views), 1 / len(views)))
                if large:
                    return
        else:
            parts = [part if part.shape[0] else X for X, part in zip(views, views.present())]
            self.directions = {
                "standardised": [fit_directions(X, standardised=True) for X in parts],
                "centred": [choose_directions(X, n_clusters) for X in parts],
            }
        for scaling in self.directions:
            self._add(scaling, self._matrices(scaling), ridge)

    def add_completed(self) -> None:
        """Add the graphs of views in which the graphs so far have filled the gaps.

        They link samples that have no view in common, which would otherwise form separate clusters.
        """
        vectors = rough_eigenpairs(neighbour_mean(self.graphs), self.n_clusters)[1]
        embedding = unit_rows(vectors[:, : self.n_clusters])
        for scaling, directions in list(self.directions.items()):
            pairs = zip(self._matrices(scaling), self.views.mask.T)
            filled = [completed(*pair, embedding, self.views.precomputed) for pair in pairs]
            self.directions[f"filled, {scaling}"] = directions
            self._add(f"filled, {scaling}", filled, ridge=False)

    def _matrices(self, scaling: str) -> list[Matrix]:
        if self.views.precomputed:
            return [_comparable(A) for A in self.views]
        return apply_directions(self.directions[scaling], self.views)

    def _add(self, scaling: str, matrices: list[Matrix], ridge: bool) -> None:
        similarities = similarities_of(matrices, self.views.precomputed)
        self._keep(scaling, *candidate_graphs(similarities, self.n_clusters, ridge=ridge))

    def _keep(self, scaling: str, graphs: dict[str, Matrix], weights: Array) -> None:
        """Give a sample with many copies stronger edges, and each graph the total weight 1."""
        root, self.weights[scaling] = np.sqrt(self.copies), weights
        for name, graph in graphs.items():
            graph.data *= np.repeat(root, np.diff(graph.indptr)) * root[graph.indices]
            graph.data /= graph.data.sum() or 1.0
            self.graphs[scaling, name] = graph


def _comparable(A: Matrix) -> Matrix:
    """Symmetrise an affinity, and give it a typical largest entry of 1 in each row."""
    A = A + A.T
    return A / (abs(A).max(axis=1).mean() or 1.0)


def _given_links(affinities: list[Matrix]) -> Matrix | None:
    """Sum the affinities' positive off-diagonal entries, if all are graphs and none a kernel."""
    from scipy.sparse import csr_array, triu

    if any((A != 0).sum() > A.shape[0] ** 2 / 4 for A in affinities):
        return None
    uppers = [triu(csr_array(A), 1, format="csr").maximum(0) for A in affinities]
    return sum((upper + upper.T) / (upper.sum() or 1.0) for upper in uppers)
