"""SFMC and TBGL under their MATLAB names. Views are N x d, and are used as they are.

Labels and positions count from 1, graphs come back dense, and a cell comes back as a list.
"""

from typing import Any

import numpy as np

from ..core.arrays import Array, Matrix, to_dense
from ..core.loop import Passes
from ..core.threads import one_pool
from ..core.validation import check_integer, check_number, check_views
from ..methods.scalable._shared.anchor_graphs import ScoreRule, best_scored, released_graphs
from ..methods.scalable._shared.coclustering import SEARCH_PASSES, bipartite_components
from ..methods.scalable.sfmc import alternate_scores, fuse_graphs
from ..methods.scalable.tbgl import MAX_PASSES, check_room, learn_graphs, variance_scores
from ..ops.graph.partitions import per_view
from .bipartite_helpers import anchor_graph_of, sample_positions
from .conventions import optional, switch
from .graph_outputs import Cell, dense_cell
from .litekmeans import litekmeans
from .stream import stream_for
from .structs import struct_fields


def FastmultiCLR(
    X: Any,
    c: int,
    anchor_rate: float,
    opts: Any = None,
    Iter: int = 10,
    isGraph: Any = 0,
    *,
    anchors: Any = None,
    random_state: Any = None,
) -> tuple[Array, Array, Array]:
    """Cluster by SFMC. Its demo first divides each view by its largest entry.

    Parameters
    ----------
    X : cell of N x d views, or of N x m anchor graphs if `isGraph` is 1
    c : int
        The number of clusters.
    anchor_rate : float
        There are m = ⌊N·anchor_rate⌋ anchors.
    opts : struct or dict, optional
        ``k`` (10) is the number of anchors per sample, and ``IterMax`` (50) the `NITER` of
        `coclustering_bipartite_fast1`. ``style`` chooses the anchors: 1 (the default),
        `graphgen_anchor`; 2, random samples; 3, the samples nearest to `litekmeans`' centres;
        4, those centres.
    Iter : int
        How often the views' weights are updated.
    isGraph : {0, 1}
    anchors : vector, optional
        The positions of the anchors, from 1. `graphgen_anchor` is chaotic, so above about 35
        anchors only this gives you MATLAB's.
    random_state : int or generator, optional
        Draw from a private stream, not from the shared one (see `rng`).

    Returns
    -------
    P : N x m array
        The fused graph.
    alpha : V x (Iter + 1) array
        The views' weights at the start and after each round.
    label : ndarray of shape (N,)
        The components of `P`. As in the original, their number is not checked.
    """
    B = _graphs(X, anchor_rate, opts, isGraph, anchors, random_state, alternate_scores)[1]
    c, rounds = check_integer(c, "c", 1, min(B[0].shape)), check_integer(Iter, "Iter")
    search = check_integer(struct_fields(opts, "opts").get("IterMax", SEARCH_PASSES), "IterMax")
    with one_pool(B[0].shape[1]):
        found, alphas = fuse_graphs(B, c, Passes("sfmc", rounds), search, True)
    alphas += alphas[-1:] * (rounds + 1 - len(alphas))  # the rounds after α repeats change nothing
    return found.P.toarray(), np.column_stack(alphas), bipartite_components(found.P)[0] + 1


def My_Bipartite_Con(
    X: Any,
    c: int,
    anchor_rate: float,
    opts: Any = None,
    Iter: int = 10,
    isGraph: Any = 0,
    *,
    anchors: Any = None,
    random_state: Any = None,
) -> tuple[Cell, Cell]:
    """Build the anchor graphs that `FastmultiCLR` starts from, but with `VDA` for style 1.

    The arguments are those of `FastmultiCLR`. `c` and `Iter` are not used.

    Returns
    -------
    centers, B
        Each view's anchors (m x d; none if `isGraph` is 1) and its graph (N x m).
    """
    centers, B = _graphs(X, anchor_rate, opts, isGraph, anchors, random_state, variance_scores)
    return centers, dense_cell(B)


def Train_TBGL(
    X: Any,
    cls_num: int,
    M: Any,
    weight_vector: Any,
    p: float,
    alpha: float,
    beta: float,
    gama: float,
    *,
    anchors: Any = None,
) -> tuple[Cell, Array]:
    """Learn TBGL's anchor graphs. Its demo first divides each view by its largest entry.

    The demo's labels are ``my_graphconncomp(Common_C, cls_num, 50)``, where `Common_C` is the mean
    of the graphs with weights 1/kesai. **Samples that are sorted by class inflate the scores**,
    because a DFT runs along them.

    Parameters
    ----------
    X : cell of N x d views
    cls_num : int
        The number of clusters.
    M
        Ignored, as in the original: there are ⌊N/2⌋ anchors.
    weight_vector, p, alpha, beta, gama
        `omega`, `p`, `alpha`, `beta` and `gamma` of the method "tbgl".
    anchors : vector, optional
        The positions of the anchors, from 1. `VDA` is chaotic, so above about 35 anchors only this
        gives you MATLAB's.

    Returns
    -------
    C : list of N x m arrays
    kesai : ndarray of shape (V,)
        A large value means a low weight.
    """
    views = check_views(X)
    n = views[0].shape[0]
    check_room(len(views), n, n // 2 if anchors is None else np.size(anchors))
    B = _graphs(views, 0.5, None, 0, anchors, None, variance_scores)[1]
    c, passes = (
        check_integer(cls_num, "cls_num", 1, B[0].shape[1]),
        Passes("tbgl", MAX_PASSES, warn=False),
    )
    with one_pool(B[0].shape[1]):
        C, xi = learn_graphs(B, c, passes, weight_vector, p, alpha, beta, gama, original=True)
    return list(C), xi


def _graphs(
    X: Any, rate: Any, opts: Any, isGraph: Any, anchors: Any, random_state: Any, rule: ScoreRule
) -> tuple[Cell, list[Matrix]]:
    """Return each view's anchors and its sparse graph."""
    if switch(isGraph, "isGraph"):
        B = [anchor_graph_of(graph, "X") for graph in per_view(X, "X")]
        if len(shapes := {graph.shape for graph in B}) != 1:
            raise ValueError(f"The graphs have the shapes {shapes}. Pass N x m for every view.")
        return [], B
    views = [to_dense(view) for view in check_views(X)]
    joined, fields = np.hstack(views), {"style": 1, "k": 10} | struct_fields(opts, "opts")
    n, style = len(joined), check_integer(fields["style"], "style", 1, 4)
    m = max(int(n * check_number(rate, "anchor_rate", high=1, above=True)), 1)
    if optional(anchors) is not None:
        centers = joined[sample_positions(anchors, "anchors", n)]
    elif style == 1:
        centers = joined[best_scored(rule(joined), m)]
    elif style == 2:
        centers = joined[stream_for(random_state).permutation(n)[:m]]
    else:
        _, centers, _, _, D = litekmeans(joined, m, random_state=random_state)
        centers = joined[np.sort(D.argmin(axis=0))] if style == 3 else centers
    parts = np.split(centers, np.cumsum([view.shape[1] for view in views[:-1]], dtype=int), axis=1)
    return parts, released_graphs(views, parts, check_integer(fields["k"], "k"))
