"""Label new samples after a method that cannot, and score labels without true ones."""

import numpy as np

from ..core.absence import check_in_some_view
from ..core.arrays import Array, Matrix
from ..core.filling import scale_present
from ..core.result import Result
from ..core.scaling import fit_scaling, squared_norms
from ..core.views import NamedViews, solver_views
from ..ops.anchors.anchor_map import nearest_anchors
from ..ops.graph.graphs import graph_from_rows, pkn_weights
from ..ops.graph.modularity import modularity, reference_graph
from ..ops.graph.partitions import one_hot
from ..ops.graph.view_graphs import directed_graphs
from ..ops.ordering import content_order

_NEIGHBOURS = 10


def labels_by_neighbours(result: Result, fitted: NamedViews, new: NamedViews) -> Array:
    """Let the most similar fitted samples vote, by their cosines summed over the scaled views."""
    known, asked = solver_views(fitted), solver_views(new)
    check_in_some_view(asked.mask, new.names.samples)
    order = content_order(known.with_flags())  # so that the rows' order decides no tie
    known, labels, k = known.take(order), result.labels[order], result.n_clusters
    normalize = "zscore" if result.normalize == "zscore" else "auto"
    scaling = fit_scaling(known.present(), normalize, k)
    known, asked = (scale_present(views, normalize, scaling) for views in (known, asked))

    count = int(np.clip(len(labels) // (2 * k), 1, _NEIGHBOURS))
    nearest, squared, _ = nearest_anchors(asked, known, np.ones(len(known)), count + 1)
    weights = pkn_weights(squared)
    # `squared` is minus twice the sum of the cosines, so only a copy reaches the bound.
    bound = sum(squared_norms(X) for X in asked)
    weights[:, 0] += 2 * (squared[:, 0] < -2 * bound + 1e-12)
    return (graph_from_rows(nearest, weights, len(labels)) @ one_hot(labels, k)).argmax(axis=1)


def labels_by_affinity(labels: Array, affinities: list[Matrix]) -> Array:
    """Give each row of the n x N affinities the cluster of its highest mean affinity."""
    members = one_hot(labels, labels.max() + 1)
    means = np.nan_to_num([A @ (members / members.sum(axis=0).clip(1)) for A in affinities])
    sizes = abs(means).sum(axis=2, keepdims=True)  # each view has one vote
    return (means / np.where(sizes > 0, sizes, 1)).sum(axis=0).argmax(axis=1)


def label_free_score(views: NamedViews, labels: Array) -> float:
    """Return the modularity in the views' neighbour graph, which no parameter of a fit affects."""
    given = solver_views(views)
    scaled = scale_present(given, "auto", fit_scaling(given.present(), "auto"))
    # In a small fold, ten neighbours would reach beyond a cluster, and few clusters would win.
    count = int(np.clip(len(labels) ** 0.5 / 2, 2, _NEIGHBOURS))
    return modularity(reference_graph(directed_graphs(scaled, count, False), True), labels)
