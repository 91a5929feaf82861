"""The search that compares every sample with every other."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ....core.arrays import Array, Matrix, is_sparse
from ....core.views import Views
from ....ops.anchors.directions import (
    Directions,
    apply_directions,
    choose_directions,
    discount_thin_rows,
    fit_directions,
)
from ....ops.anchors.similarity import similarities_of
from ....ops.graph.distinct import Distinct
from .candidates import candidate_graphs, leading_components
from .cluster_count import count_evidence
from .graph_search import Candidates, Graphs, search_graphs
from .regression import Regression

# For each scaling, the views' maps and the weights of their similarities.
Scalings = dict[str, tuple[list[Directions], Array]]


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
            trial = _candidates(views, max(int(np.sqrt(n) / 2), 2), copies, large, ridge=False)[0]
            counts, evidence = count_evidence(list(trial.graphs.values()), trial.mask, max_clusters)
        n_clusters = min(int(counts[evidence.argmax()]), max_clusters or n)
        variables = {"k_candidates": counts, "k_evidence": evidence}

    candidates, scalings = _candidates(
        views, n_clusters, copies, large, ridge=not views.precomputed
    )
    outcome = search_graphs(candidates, n_clusters, rng)
    scaling, name = outcome.best
    variables["choice"] = f"{name} graph of the {scaling} views; {outcome.account}"
    directions, variables["view_weights"] = scalings[scaling]
    graph, shares = outcome.graph, 1 / np.sqrt(copies)
    if copies.max() > 1:
        graph = distinct.expand(graph * shares * shares[:, None], (0, 1)).tocsr()
    embedding, labels = distinct.expand(outcome.embedding), distinct.expand_labels(outcome.labels)
    return Found(graph, embedding, labels, scaling, directions, variables)


def _candidates(
    views: Views, n_clusters: int, copies: Array, large: bool, *, ridge: bool
) -> tuple[Candidates, Scalings]:
    """Build the candidates; a sample with many copies gets stronger edges.

    Without `ridge` there are no ridge graphs and no regressions.
    """
    graphs: Graphs = {}
    scalings: Scalings = {}
    mask, regressions = views.mask, []
    for scaling in ("given",) if views.precomputed else ("standardised", "centred"):
        if views.precomputed:
            directions, matrices = [], [_comparable(A) for A in views]
            if (links := _given_links(matrices)) is not None:
                graphs[scaling, "mean"] = links
        else:
            directions = [
                fit_directions(X, True)
                if scaling == "standardised"
                else choose_directions(X, n_clusters)
                for X in (part if part.shape[0] else X for X, part in zip(views, views.present()))
            ]
            matrices = [discount_thin_rows(U) for U in apply_directions(directions, views)]
        weights = np.full(len(views), 1 / len(views))
        if not (large and graphs):
            similarities = similarities_of(matrices, views.precomputed)
            components = leading_components(similarities, n_clusters)
            found, weights = candidate_graphs(similarities, components, n_clusters, ridge=ridge)
            mask = np.column_stack([s.present for s in similarities])
            if ridge and scaling == "standardised":
                regressions = [
                    Regression(scores, present, X if is_sparse(X) else None)
                    for scores, present, X in zip(components, mask.T, matrices)
                    if scores.size
                ]
            graphs |= {(scaling, name): graph for name, graph in found.items()}
            # Anchors and new samples have unit rows, so their weights must hold the discount.
            weights *= [
                np.mean(s.lengths[s.present] ** 2) if s.present.any() else 1 for s in similarities
            ]
        scalings[scaling] = directions, weights / weights.sum()
    root = np.sqrt(copies)
    for graph in graphs.values():
        graph.data *= np.repeat(root, np.diff(graph.indptr)) * root[graph.indices]
        graph.data /= graph.data.sum() or 1.0
    return Candidates(graphs, mask, regressions), scalings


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
