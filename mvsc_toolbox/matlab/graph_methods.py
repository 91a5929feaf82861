"""AWP, UOMvSC, FAMvC and LMVSC under their MATLAB names.

Labels count from 1, graphs come back dense, and a cell comes back as a list.
"""

from functools import partial
from time import perf_counter
from typing import Any

import numpy as np

from ..core.arrays import Array, Matrix
from ..core.threads import one_pool
from ..core.validation import check_integer, check_labels, check_matrix, check_views
from ..methods.graph.uomvsc import graph_pairs, unify
from ..ops.graph.partitions import per_view
from ..pipeline import prepare
from .graph_outputs import (
    Cell,
    check_room,
    dense_cell,
    history_of,
    labels_from_1,
    seven_scores,
    solve_original,
)
from .litekmeans import litekmeans
from .original import embedding_of, spectral_labels
from .stream import SHARED, stream_for
from .structs import struct_fields


def AWP(Fs: Any, opts: Any = None) -> tuple[Array, Array, Array]:
    """Cluster by adaptively weighted Procrustes.

    Parameters
    ----------
    Fs : cell of N x c embeddings
        Their columns' signs decide the result, and a cluster can end up empty.
    opts : struct or dict, optional
        `NITER`, the number of passes (20).

    Returns
    -------
    Y : labels
    p : the residual of each view; a large one means a low weight
    obj : ‖p‖₂ after each pass
    """
    Fs = check_views(per_view(Fs, "Fs"))
    niter = struct_fields(opts, "opts").get("NITER", 20)
    solution = solve_original(
        "awp", Fs, Fs[0].shape[1], 0, Fs=Fs, max_iter=check_integer(niter, "NITER")
    )
    return labels_from_1(solution), solution.variables["p"], history_of(solution, "p_norm")


def PreProcess(fea: Any, num_cluster: int) -> tuple[Array, Array, float]:
    """Build the graphs that `UOMvSC` takes from a cell of N x d views.

    Returns
    -------
    A_x, A_h : N x N x (V + 1) arrays
        The graphs of the views and of their concatenation, and those of their embeddings.
    runtime1 : float
        Seconds elapsed.
    """
    began = perf_counter()
    problem = prepare(fea, num_cluster, "uomvsc", variant="original")
    views = problem.views
    check_room("uomvsc", views, 2 * len(views) + 2)
    with one_pool(views.n_samples):
        pair = graph_pairs(views, check_integer(num_cluster, "num_cluster"), 15, True)
    return _stack(pair[0]), _stack(pair[1]), perf_counter() - began


def UOMvSC(
    A_x: Any,
    A_h: Any,
    num_cluster: int,
    lam: float,
    *,
    H0: Any = None,
    y0: Any = None,
    random_state: Any = None,
) -> tuple[Array, Array, Array, Array]:
    """Cluster the graphs of `PreProcess` in one step; `lam` is the share of `A_h`.

    `H0` and `y0` replace the starting embedding and its k-means labels. The result depends on
    the signs of the one and the numbering of the other. As in the original, the random stream is
    reset first (see `rng`), unless `random_state` gives a private one.

    Returns
    -------
    H_star, F, A_star, Obj
        The embedding, the scaled indicator (the labels are its row arg max), the fused graph and
        the objective after each pass.
    """
    first = _graphs(per_view(A_x, "A_x"), "A_x")
    second = _graphs(per_view(A_h, "A_h", len(first)), "A_h")
    n = first[0].shape[0]
    if (shapes := {graph.shape for graph in first + second}) != {(n, n)}:
        raise ValueError(f"A_x and A_h have slices of shapes {shapes}. Pass N x N x V stacks.")
    c = check_integer(num_cluster, "num_cluster", 1, n)
    stream = stream_for(random_state)
    stream.reset()
    first_labels = partial(spectral_labels, c=c, random_state=stream)
    with one_pool(n):
        solution = unify(first, second, c, lam, H0, y0, first_labels, original=True)
    assert solution.affinity is not None
    fused, objective = solution.affinity.toarray(), history_of(solution, "objective")
    return embedding_of(solution), solution.variables["F"], fused, objective


def FAMvC(
    data: Any, labels: Any, alpha: float, beta: float, knn: int, *, Q0: Any = None
) -> tuple[Array, Array, Cell, Cell, Cell, Array, Array, Array, Array]:
    """Cluster a cell of N x d views on the consistent parts of their `knn`-neighbour graphs.

    `labels` gives the number of clusters and the scores. `Q0` replaces the starting singular
    vectors, whose signs decide the result.

    Returns
    -------
    res : [ACC, NMI over the larger entropy, purity, F, precision, recall, ARI]
    Obj : obj1 + obj3 after each pass
    E, A, S : the inconsistent parts, the consistent parts and the graphs
    w, obj1, obj3, y : the view weights, the fit, the penalty on E, and the labels
    """
    views = check_views(data)
    labels = check_labels(labels, "labels", views[0].shape[0])
    options = {"alpha": alpha, "beta": beta, "n_neighbours": knn, "Q0": Q0}
    solution = solve_original("famvc", views, len(np.unique(labels)), 3 * len(views), **options)
    y, found = labels_from_1(solution), solution.variables
    Obj, obj1, obj3 = (history_of(solution, key) for key in ("objective", "fit", "inconsistency"))
    E, A, S = (dense_cell(found[key]) for key in "EAS")
    return np.array(seven_scores(labels, y)), Obj, E, A, S, found["w"], obj1, obj3, y


def lmv(X: Any, y: Any, H: Any, alpha: float, *, random_state: Any = None) -> tuple[Array, Array]:
    """Cluster a cell of N x d views by LMVSC, given a cell `H` of m x d anchors.

    `y` gives only the number of clusters. As in the original, the random stream is seeded with
    5489 (see `rng`), unless `random_state` gives a private one.

    Returns
    -------
    U, labels
        The leading singular vectors of the anchor graphs, and `litekmeans`' labels for them.
    """
    views = check_views(X)
    c = len(np.unique(check_labels(y, "y", views[0].shape[0])))
    U = embedding_of(solve_original("lmvsc", views, c, 0, anchors=H, alpha=alpha))
    if random_state is None:
        SHARED.restart(5489)
    return U, litekmeans(U, c, "MaxIter", 100, "Replicates", 10, random_state=random_state)[0]


def _stack(graphs: list[Matrix]) -> Array:
    stack = np.zeros((*graphs[0].shape, len(graphs)), order="F")
    for v, graph in enumerate(graphs):
        graph.toarray(out=stack[:, :, v])
    return stack


def _graphs(slices: list[Any], name: str) -> list[Matrix]:
    from scipy.sparse import csr_array

    return [csr_array(check_matrix(graph, name)) for graph in slices]
