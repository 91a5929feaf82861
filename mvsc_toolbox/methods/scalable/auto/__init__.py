"""The default method: try many graphs, and choose among them without labels."""

from typing import Any

import numpy as np

from ....core.arrays import Array, Matrix
from ....core.registry import register
from ....core.scaling import unit_rows
from ....core.solution import Solution
from ....core.validation import check_integer
from ....core.views import Views
from ....ops.anchors.anchor_map import (
    AnchorMap,
    anchor_graph,
    draw_samples,
    nearest_anchors,
    place_anchors,
    predict_from_anchors,
)
from ....ops.anchors.directions import (
    Directions,
    apply_directions,
    choose_directions,
    fit_directions,
)
from ....ops.anchors.rough_spectral import (
    cluster_centres,
    rough_eigenpairs,
    round_embedding,
)
from ....ops.anchors.similarity import similarities_of
from ....ops.graph.distinct import Distinct
from ....ops.graph.partitions import one_hot
from ....ops.linalg.distances import inner_products
from .association import association
from .candidates import candidate_graphs
from .graph_search import Graphs, Verdict, count_evidence, search_graphs

_NEAR, _WIDE = 5, 30  # anchors per sample
_PILOT, _ANCHORS, _SAMPLES_PER_ANCHOR = 2000, 1000, 30

# For each scaling, the views' maps and the weights of their similarities.
Scalings = dict[str, tuple[list[Directions], Array]]


@register(
    "auto",
    "Auto",
    data_copies=3,
    normalize="none",
    sparse=True,
    precomputed=True,
    incomplete=True,
    estimates_k=True,
    predict=predict_from_anchors,
)
def auto(
    views: Views,
    n_clusters: int | None,
    *,
    max_clusters: int = 50,
    anchors_from: int = 12_000,
    rng: np.random.Generator,
) -> Solution:
    """Cluster several scalings and fusions of the views, and keep what they support best.

    ``variables["choice"]`` says what was chosen, and ``variables["view_weights"]`` how far the
    other views confirm each view. With ``n_clusters=None``, ``variables["k_evidence"]`` scores
    each of ``variables["k_candidates"]``.

    Parameters
    ----------
    max_clusters : int
        The largest number of clusters to consider when it is estimated.
    anchors_from : int
        The number of samples from which anchors replace the exact neighbour search, whose time
        is quadratic. Precomputed sparse graphs are then averaged as they are.
    """
    max_clusters = check_integer(max_clusters, "max_clusters", 2)
    large = views.n_samples >= check_integer(anchors_from, "anchors_from")
    if large and not views.precomputed:
        return _on_anchors(views, n_clusters, max_clusters, rng)

    verdict, scalings, variables = _search(views, n_clusters, max_clusters, rng, large)
    solution = Solution(verdict.judge, verdict.embedding, verdict.labels, variables=variables)
    if not views.precomputed:  # each sample is an anchor that votes for its own cluster
        directions, weights = scalings[verdict.winner[0]]
        k = verdict.embedding.shape[1]
        units, votes = apply_directions(directions, views), [one_hot(verdict.labels, k)]
        fitted = AnchorMap(directions, units, weights[None], _NEAR, votes, np.eye(k))
        solution.model = fitted.to_model()
    return solution


def _search(
    views: Views, n_clusters: int | None, max_clusters: int, rng: np.random.Generator, large: bool
) -> tuple[Verdict, Scalings, dict[str, Any]]:
    """Search the graphs of the distinct samples: copies would fill each other's neighbourhoods."""
    distinct = Distinct(views, n_clusters or 1)
    views, copies, n = distinct.views, distinct.counts, len(distinct.kept)

    variables: dict[str, Any] = {}
    if n_clusters is None:
        counts, evidence = np.array([1]), np.array([0.0])
        if n > 3:
            graphs = _graphs(views, max(int(np.sqrt(n) / 2), 2), copies, large, ridge=False)[0]
            counts, evidence = count_evidence(graphs, int(np.clip(n // 3, 2, max_clusters)))
        n_clusters = int(counts[evidence.argmax()])
        variables = {"k_candidates": counts, "k_evidence": evidence}

    graphs, scalings = _graphs(views, n_clusters, copies, large, ridge=True)
    verdict = search_graphs(graphs, n_clusters, rng)
    if copies.max() > 1:
        shares = 1 / np.sqrt(copies)
        verdict.judge = distinct.expand(verdict.judge * shares * shares[:, None], (0, 1)).tocsr()
        verdict.embedding = distinct.expand(verdict.embedding)
        verdict.labels = distinct.expand_labels(verdict.labels)
    scaling, name = verdict.winner
    variables["choice"] = f"{name} graph of the {scaling} views; {verdict.account}"
    variables["view_weights"] = scalings[scaling][1]
    return verdict, scalings, variables


def _graphs(
    views: Views, n_clusters: int, copies: Array, large: bool, *, ridge: bool
) -> tuple[Graphs, Scalings]:
    """Build the candidates; a sample with many copies gets stronger edges."""
    graphs: Graphs = {}
    scalings: Scalings = {}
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
            matrices = apply_directions(directions, views)
        weights = np.full(len(views), 1 / len(views))
        if not (large and graphs):  # large graphs are used as they are given
            found, weights = candidate_graphs(
                similarities_of(matrices, views.precomputed),
                n_clusters,
                ridge=ridge and not views.precomputed,
            )
            graphs |= {(scaling, name): graph for name, graph in found.items()}
        scalings[scaling] = directions, weights
    root = np.sqrt(copies)
    for graph in graphs.values():
        graph.data *= np.repeat(root, np.diff(graph.indptr)) * root[graph.indices]
        graph.data /= graph.data.sum() or 1.0
    return graphs, scalings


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


def _on_anchors(
    views: Views, n_clusters: int | None, max_clusters: int, rng: np.random.Generator
) -> Solution:
    """Let a search on a pilot sample settle the scaling and judge the anchor graphs."""
    n, least = views.n_samples, 10 * (n_clusters or 1)
    rows = draw_samples(n, max(_ANCHORS, least) * _SAMPLES_PER_ANCHOR, rng)
    sample = views.take(rows)
    pilot = draw_samples(len(rows), max(_PILOT, least), rng)
    verdict, scalings, variables = _search(sample.take(pilot), n_clusters, max_clusters, rng, False)
    k, scaling = verdict.embedding.shape[1], verdict.winner[0]
    directions, weights = scalings[scaling]
    units = apply_directions(directions, sample)
    count = max(min(max(_ANCHORS, least), len(rows) // 10), k)
    anchors = place_anchors(units, weights, count, rng)

    maps, scores = {}, {}
    judge, size = verdict.judge / (verdict.judge.sum() or 1.0), -(-count // (3 * k))
    fusions = {"joint": (weights[None], np.ones(1)), "per-view": (np.eye(len(views)), weights)}
    for fusion, (mixes, shares) in fusions.items():
        widths = {"near": _NEAR, "wide": min(size, _WIDE)}
        graphs: dict[str, Matrix] = dict.fromkeys(widths, 0)
        for mix, share in zip(mixes, shares):
            found = nearest_anchors(units, anchors, mix, _WIDE + 1)
            for width, links in widths.items():
                graphs[width] = graphs[width] + anchor_graph(*found, links, count) * share
        for width, links in widths.items():
            Z = graphs[width]
            coordinates = _anchor_coordinates(Z, k)
            embedding = Z @ coordinates
            labels = round_embedding(embedding)
            centres = cluster_centres(unit_rows(embedding), labels)
            parts, name = [coordinates * share for share in shares], f"{fusion} {width}"
            maps[name] = AnchorMap(directions, anchors, mixes, links, parts, centres)
            scores[name] = association(judge, labels[pilot])
    name = max(scores, key=scores.__getitem__)
    fitted = maps[name]
    variables["choice"] = f"{name} graph of the {scaling} views on {count} anchors"
    embedding = fitted.embed(views)
    return Solution(
        None, embedding, fitted.assign(embedding), variables=variables, model=fitted.to_model()
    )


def _anchor_coordinates(Z: Matrix, n_clusters: int) -> Array:
    """Return the m x k matrix that takes Z to the left singular vectors of its normalised form."""
    from scipy.sparse import csr_array

    graph = csr_array(inner_products(Z.T))
    values, vectors = rough_eigenpairs(graph, n_clusters)
    lengths = np.sqrt(np.outer(graph.sum(axis=1), values[:n_clusters].clip(1e-6)))
    return vectors[:, :n_clusters] / np.where(lengths > 0, lengths, np.inf)
