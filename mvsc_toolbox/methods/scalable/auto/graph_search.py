"""Cluster many candidate graphs, and let the graphs together judge the partitions."""

from dataclasses import dataclass

import numpy as np

from ....core.arrays import Array, Matrix
from ....core.scaling import unit_rows
from ....ops.anchors.rough_spectral import discriminant_labels, rough_eigenpairs, round_embedding
from .association import association, cohesion, fuse

# Graphs by (scaling, name), each with weights that sum to 1.
Graphs = dict[tuple[str, str], Matrix]

# The cohesion from which a graph is trusted edge by edge.
_CLEAN = 2 / 3
_FUSED = 8
_GAP_FLOOR, _GAP_POWER = 0.003, 0.75


@dataclass
class Verdict:
    """The outcome of `search_graphs`.

    Attributes
    ----------
    winner : (str, str)
        The graph with the best partition.
    judge : sparse array
    embedding : array
        The winner's.
    labels : array
        The winner's partition after the finishing step.
    account : str
        The judge and the finishing step, in words.
    """

    winner: tuple[str, str]
    judge: Matrix
    embedding: Array
    labels: Array
    account: str


def search_graphs(graphs: Graphs, n_clusters: int, rng: np.random.Generator) -> Verdict:
    """Pick the best of the graphs' spectral partitions, and finish it."""
    vectors, partitions, start = {}, {}, None
    for key, graph in graphs.items():
        start = rough_eigenpairs(graph, n_clusters, start)[1]
        vectors[key] = start[:, :n_clusters]
        partitions[key] = round_embedding(vectors[key])

    judge, judge_name = _choose_judge(graphs, list(partitions.values()))
    scores = {key: association(judge, labels) for key, labels in partitions.items()}
    ranked = sorted(scores, key=lambda key: -round(scores[key], 9))
    winner = ranked[0]
    if cohesion(judge, partitions[winner]) >= _CLEAN:
        labels = fuse(judge, [partitions[key] for key in ranked[:_FUSED]], rng)
        finish = "fused with the runners-up"
    else:
        # Raising the score further would fit chance edges. A clump in one view can also dominate
        # the joint graphs here, so ask how well each partition holds in the views one by one.
        separate = [graph for key, graph in graphs.items() if "per-view" in key[1]] or [judge]
        views = sum(separate) / len(separate)
        held = {key: max(cohesion(views, partitions[key]), 0) for key in ranked}
        winner = max(ranked, key=lambda key: scores[key] * held[key] ** 0.5)
        labels = discriminant_labels(unit_rows(vectors[winner]), partitions[winner])
        finish = "borders redrawn for noise"
    account = f"judged by {judge_name}; {finish}"
    return Verdict(winner, judge, unit_rows(vectors[winner]), labels, account)


def count_evidence(graphs: Graphs, most: int) -> tuple[Array, Array]:
    """Return the numbers of clusters from 2 to `most`, and the graphs' mean eigengap after each.

    A gap is the log ratio of two Laplacian eigenvalues. Without clusters it falls roughly as 1/k,
    and most of that fall is undone; undoing all of it would favour chance gaps at large k.
    """
    counts, gaps, start = np.arange(2, most + 1), [], None
    for graph in graphs.values():
        values, start = rough_eigenpairs(graph, most + 1, start)
        gaps.append(np.diff(np.log(1 + _GAP_FLOOR - values[1 : most + 1])))
    return counts, np.mean(gaps, axis=0) * counts**_GAP_POWER


def _choose_judge(graphs: Graphs, partitions: list[Array]) -> tuple[Matrix, str]:
    """Use the ridge graphs if they split more cleanly than neighbour graphs of their size."""

    def mean(shares: dict[str, float]) -> Matrix:
        keys = [key for key in graphs if key[1] in shares]
        total = sum(shares[name] for _, name in keys)
        return sum(graphs[key] * (shares[key[1]] / total) for key in keys)

    def best(name: str) -> tuple[float, float]:
        graph = mean({name: 1})
        scores = [association(graph, labels) for labels in partitions]
        return max(scores), cohesion(graph, partitions[int(np.argmax(scores))])

    names = [name for _, name in graphs]
    if "ridge near" in names:
        score, clean = best("ridge near")
        if clean >= _CLEAN and score > max(best("joint near"), best("weighted joint near"))[0]:
            return mean({"ridge near": 1}), "the ridge graphs"
    # There are two joint graphs for each per-view one; this gives both kinds an equal say.
    shares = {name: 1.0 if "joint" in name else 2.0 for name in names if "ridge" not in name}
    return mean(shares), "the neighbour graphs"
