"""Cluster many candidate graphs, score the partitions, and combine the best."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ....core.arrays import Array, Matrix
from ....core.scaling import unit_rows
from ....ops.anchors.rough_spectral import discriminant_labels, rough_eigenpairs, round_embedding
from .association import association, cohesion, fuse, move_samples
from .consensus import consensus

# Graphs by (scaling, name), each with weights that sum to 1.
Graphs = dict[tuple[str, str], Matrix]

_COMBINED = 8  # partitions
_SHARPNESS = 10  # a partition that scores 7 % below the best gets half a vote
_SUBSPACES, _CLEAN = 0.8, 0.9  # the cohesion from which ridge graphs, and single edges, count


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


def search_graphs(graphs: Graphs, n_clusters: int, rng: np.random.Generator) -> Outcome:
    """Combine the best of the graphs' spectral partitions."""
    embeddings, partitions, start = [], [], None

    def add(graph: Matrix) -> None:
        nonlocal start
        start = rough_eigenpairs(graph, n_clusters, start)[1]
        embeddings.append(unit_rows(start[:, :n_clusters]))
        partitions.append(round_embedding(start[:, :n_clusters]))

    for graph in graphs.values():
        add(graph)
    subspaces = _holds_subspaces(graphs, partitions)
    mean = (
        _mean(graphs, lambda name: name == "ridge near") if subspaces else _neighbour_mean(graphs)
    )
    add(mean)
    # A clump in one view can dominate the joint graphs, but not the views one by one.
    has_separate = not subspaces and any("per-view" in name for _, name in graphs)
    separate = _mean(graphs, lambda name: "per-view" in name) if has_separate else None

    def rank(indices: list[int]) -> tuple[list[int], Array]:
        scores = np.array([_score(partitions[i], mean, separate) for i in indices])
        best = np.argsort(-scores.round(9), kind="stable")[:_COMBINED]
        return [indices[i] for i in best], scores[best]

    ranked, _ = rank(list(range(len(partitions))))
    if subspaces or cohesion(mean, partitions[ranked[0]]) >= _CLEAN:
        labels = fuse(mean, [partitions[i] for i in ranked], rng)
        step = "the best partition, improved with parts of the others"
    else:  # a higher score would only fit chance edges
        voters = [i for i, (_, name) in enumerate(graphs) if "ridge" not in name] + [len(graphs)]
        for i in voters:
            partitions[i] = discriminant_labels(embeddings[i], partitions[i])
        ranked, scores = rank(voters)
        votes = (scores.clip(1e-9) / max(scores[0], 1e-9)) ** _SHARPNESS
        labels = move_samples(mean, consensus([partitions[i] for i in ranked], votes), rng)
        points = np.hstack([embeddings[i] * vote**0.5 for i, vote in zip(ranked, votes)])
        points = points @ np.linalg.eigh(points.T @ points)[1][:, -n_clusters:]
        labels, step = discriminant_labels(points, labels), "consensus of the best partitions"
    first = next(i for i in ranked if i < len(graphs))
    account = f"scored on the {'ridge' if subspaces else 'neighbour'} graphs; {step}"
    return Outcome(list(graphs)[first], mean, embeddings[first], labels, account)


def _neighbour_mean(graphs: Graphs) -> Matrix:
    """Average the neighbour graphs. Per-view ones count double, as there are fewer."""
    return _mean(graphs, lambda name: 0 if "ridge" in name else 1 + ("per-view" in name))


def _score(labels: Array, mean: Matrix, separate: Matrix | None) -> float:
    held = 1.0 if separate is None else max(cohesion(separate, labels), 0)
    return float(association(mean, labels) * held**0.25)


def _mean(graphs: Graphs, share: Callable[[str], float]) -> Matrix:
    total = sum(share(name) for _, name in graphs)
    return sum(graph * (share(name) / total) for (_, name), graph in graphs.items() if share(name))


def _holds_subspaces(graphs: Graphs, partitions: list[Array]) -> bool:
    """Tell whether the ridge graphs split cleanly, and better than the near joint graphs."""

    def best(kind: str) -> tuple[float, float]:
        graph = _mean(graphs, lambda name: name == kind)
        scores = [association(graph, labels) for labels in partitions]
        return max(scores), cohesion(graph, partitions[int(np.argmax(scores))])

    if all(name != "ridge near" for _, name in graphs):
        return False
    score, clean = best("ridge near")
    return clean >= _SUBSPACES and score > best("joint near")[0]
