"""Cluster many candidate graphs, score the partitions, and combine the best."""

from collections.abc import Callable
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

import numpy as np

from ....core.arrays import Array, Matrix
from ....core.scaling import unit_rows
from ....ops.anchors.rough_spectral import rough_eigenpairs, round_embedding
from .association import Rating, fuse, merge_pieces, rate
from .consensus import consensus
from .regression import Regression, predictability
from .relabelling import Relabeller

# Graphs by (scaling, name), each with weights that sum to 1.
Graphs = dict[tuple[str, str], Matrix]

_COMBINED = 8  # partitions
_SHARPNESS = 10  # a partition that scores 7 % below the best gets half a vote
_SUBSPACES, _CLEAN = 0.8, 0.9  # the cohesion from which ridge graphs, and single edges, count
_PIECES = (1.5, 2)  # times the number of clusters
_WHOLE = 2  # the power of the cohesion in the score
_SEPARATE = "weighted per-view near"  # curved clusters may be clear only in the single views


class Candidates(NamedTuple):
    """The graphs, the N x V flags of the views that link each sample, and the views' models."""

    graphs: Graphs
    mask: Array
    regressions: list[Regression]


@dataclass
class Outcome:
    """What `search_graphs` found.

    Attributes
    ----------
    best : (str, str)
        The candidate with the best partition.
    graph : sparse array
        The mean graph, on which the partitions were scored.
    embedding : array
        The best candidate's.
    labels : array
        The combined partition.
    account : str
        How the partitions were scored and combined, in words.
    """

    best: tuple[str, str]
    graph: Matrix
    embedding: Array
    labels: Array
    account: str


def search_graphs(candidates: Candidates, n_clusters: int, rng: np.random.Generator) -> Outcome:
    """Combine the best of the graphs' spectral partitions."""
    graphs, mask, regressions = candidates
    embeddings, partitions, start = [], [], None
    for graph in graphs.values():
        start = rough_eigenpairs(graph, n_clusters, start, mask)[1]
        embeddings.append(start[:, :n_clusters])
        partitions.append(round_embedding(embeddings[-1]))

    subspaces = _holds_subspaces(graphs, partitions)
    mean = _mean(graphs, (lambda name: name == "ridge near") if subspaces else _neighbour_share)
    judges = [mean]
    if not subspaces and any(name == _SEPARATE for _, name in graphs):
        judges.append(_mean(graphs, lambda name: name == _SEPARATE))

    def rank(partitions: list[Array]) -> tuple[Array, Array]:
        scores = np.array([_score(labels, judges, regressions) for labels in partitions])
        order = np.argsort(-scores.round(9), kind="stable")
        return order, scores[order].clip(1e-9)

    order, relabel = rank(partitions)[0], Relabeller(mean, regressions)
    leaders = [partitions[i] for i in order[:_COMBINED]]
    if subspaces or not regressions or rate(mean, leaders[0]).cohesion >= _CLEAN:
        labels = fuse(mean, leaders, rng)
        labels = relabel(labels) if regressions else labels
        step = "the best partition, improved with parts of the others"
    else:  # a higher score would only fit chance edges
        vectors = rough_eigenpairs(mean, ceil(max(_PIECES) * n_clusters), start, mask)[1]
        for count in _PIECES:  # with more clusters, classes that touch come apart
            pieces = relabel(round_embedding(vectors[:, : ceil(count * n_clusters)]))
            leaders.append(merge_pieces(mean, pieces, n_clusters))
        leaders.append(merge_pieces(mean, pieces, n_clusters, _WHOLE))  # rejoins a dominant class
        leaders = [relabel(labels) for labels in leaders]
        voters, scores = (part[:_COMBINED] for part in rank(leaders))
        labels = consensus([leaders[i] for i in voters], (scores / scores[0]) ** _SHARPNESS)
        step = "consensus of the best partitions"
    best = order[0]
    account = f"scored on the {'ridge' if subspaces else 'neighbour'} graphs; {step}"
    return Outcome(list(graphs)[best], mean, unit_rows(embeddings[best]), labels, account)


def _neighbour_share(name: str) -> int:
    """Weigh a graph in the mean of the neighbour graphs. There are fewer per-view ones."""
    return 0 if "ridge" in name else 1 + ("per-view" in name)


def _score(labels: Array, judges: list[Matrix], regressions: list[Regression]) -> float:
    """Rate a partition on the first graph, and by how well the views predict it.

    Cut edges count much, in the graph that has fewest, so that large clusters stay whole.
    Fragments beside one giant cluster cut few edges too, but they part few pairs of samples.
    """
    ratings = [rate(graph, labels) for graph in judges]
    whole = max(rating.cohesion for rating in ratings)
    apart = 1 - np.sum((np.bincount(labels) / len(labels)) ** 2)
    score = ratings[0].total * whole**_WHOLE * (apart / (apart + 0.1)) ** 2
    return score * predictability(regressions, labels) ** 0.5


def _mean(graphs: Graphs, share: Callable[[str], float]) -> Matrix:
    total = sum(share(name) for _, name in graphs)
    return sum(graph * (share(name) / total) for (_, name), graph in graphs.items() if share(name))


def _holds_subspaces(graphs: Graphs, partitions: list[Array]) -> bool:
    """Tell whether the ridge graphs split cleanly, and better than the near joint graphs."""

    def best(kind: str) -> Rating:
        graph = _mean(graphs, lambda name: name == kind)
        return max((rate(graph, labels) for labels in partitions), key=lambda x: x.association)

    if all(name != "ridge near" for _, name in graphs):
        return False
    ridge = best("ridge near")
    return ridge.cohesion >= _SUBSPACES and ridge.association > best("joint near").association
