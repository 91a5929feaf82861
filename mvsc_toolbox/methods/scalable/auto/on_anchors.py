"""The search whose time is linear in the number of samples."""

import numpy as np

from ....core.arrays import Array, Matrix
from ....core.scaling import unit_rows
from ....core.solution import Solution
from ....core.views import Views
from ....ops.anchors.anchor_map import (
    AnchorMap,
    anchor_graph,
    draw_samples,
    nearest_anchors,
    place_anchors,
)
from ....ops.anchors.directions import apply_directions
from ....ops.anchors.rough_spectral import (
    cluster_centres,
    indicator,
    rough_eigenpairs,
    round_embedding,
)
from ....ops.linalg.distances import inner_products
from .all_pairs import search_all_pairs
from .association import rate
from .completion import completed

NEAR, _WIDE = 5, 30  # anchors per sample
_PILOT, _ANCHORS, _SAMPLES_PER_ANCHOR = 2000, 1000, 30


def search_on_anchors(
    views: Views, n_clusters: int | None, max_clusters: int | None, rng: np.random.Generator
) -> Solution:
    """Let a search on a pilot sample settle the scaling and score the anchor graphs."""
    n, least = views.n_samples, 10 * (n_clusters or 1)
    rows = draw_samples(n, max(_ANCHORS, least) * _SAMPLES_PER_ANCHOR, rng)
    sample = views.take(rows)
    pilot = draw_samples(len(rows), max(_PILOT, least), rng)
    probe = sample.take(pilot)
    trial = search_all_pairs(probe, n_clusters, max_clusters, rng)
    k, directions, variables = trial.embedding.shape[1], trial.directions, trial.variables
    weights = variables["view_weights"]
    units = apply_directions(directions, sample)
    count = max(min(max(_ANCHORS, least), len(rows) // 10), k)
    starts = None
    if not views.is_complete:  # an anchor that lacked a view would gather the samples that do
        pairs = zip(units, sample.mask[pilot].T)
        starts = [unit_rows(completed(U[pilot], m, trial.embedding)) for U, m in pairs]
    anchors = place_anchors(units, weights, count, rng, starts)

    maps, scores = {}, {}
    graph, size = trial.graph / (trial.graph.sum() or 1.0), -(-count // (3 * k))
    fusions = {"joint": (weights[None], np.ones(1)), "per-view": (np.eye(len(views)), weights)}
    for fusion, (mixes, shares) in fusions.items():
        widths = {"near": NEAR, "wide": min(size, _WIDE)}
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
            maps[name] = AnchorMap(
                directions, anchors, mixes, links, parts, centres, views.is_complete
            )
            scores[name] = rate(graph, labels[pilot]).association
    # In weak text the anchor graphs fall into fragments, but the pilot's clusters still hold.
    members = indicator(trial.labels, k).T.tocsr().astype(np.float32)
    starts = [unit_rows(members @ U[pilot]) for U in units]
    means, own = place_anchors(units, weights, k, rng, starts), np.eye(k)
    nearest = AnchorMap(directions, means, weights[None], 1, [own], own, views.is_complete)
    maps["nearest centre"] = nearest
    scores["nearest centre"] = rate(graph, nearest.assign(nearest.embed(probe))).association
    name = max(scores, key=scores.__getitem__)
    fitted = maps[name]
    used = fitted.anchors[0].shape[0]
    variables["choice"] = f"{name} graph of the {trial.scaling} views on {used} anchors"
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
