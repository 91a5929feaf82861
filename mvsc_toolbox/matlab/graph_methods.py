"""AWP, MCGC, GBS, GMC, UOMvSC, FAMvC and LMVSC under their MATLAB names.

Labels count from 1, graphs come back dense, and a cell comes back as a list.
"""

from time import perf_counter
from typing import Any

import numpy as np

from ..core.arrays import Array, Matrix
from ..core.memory import check_memory
from ..core.registry import get_method
from ..core.result import Solution
from ..core.threads import one_pool
from ..core.validation import check_integer, check_labels, check_matrix, check_views
from ..methods.graph.gbs import GRAPHS, METRICS
from ..methods.graph.mcgc import released_view_graph
from ..methods.graph.uomvsc import graph_pairs, unify
from ..metrics import evaluate
from ..ops.partitions import per_view
from ..pipeline import draw_seed, prepare
from .graph_helpers import columns_and_count
from .kmeans import litekmeans
from .scores import ClusteringMeasure
from .structs import struct_fields

Cell = list[Array]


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
    solution = _solve("awp", Fs, Fs[0].shape[1], 0, Fs=Fs, max_iter=check_integer(niter, "NITER"))
    return _labels(solution), solution.variables["p"], _history(solution, "p_norm")


def Updata_Sv(X: Any, c: int, k: int = 15, islocal: int = 0) -> Array:
    """Learn MCGC's graph with `c` components for one d x N view.

    With `islocal` = 1 each sample is linked only among its `k` nearest neighbours.
    """
    samples, k = columns_and_count(X, k)
    n = samples.shape[0]
    check_memory(get_method("mcgc"), n, 1)
    with one_pool(n):
        return released_view_graph(samples, check_integer(c, "c", 1, n), k, islocal == 1).toarray()


def obj_MVCC(
    W: Any, num_views: int, numClust: int, beta: float, truth: Any, numiter: int
) -> tuple[Array, float, float, float, float, float, float, float, Array]:
    """Learn MCGC's consensus of the N x N x V graphs `W` that `Updata_Sv` makes.

    Returns
    -------
    y, acc, nmi, Pu, P, R, F, AR, OBJ
        The components, their scores against `truth` (NMI over the larger entropy), and the
        monitored objective at the start and after each round.
    """
    graphs = per_view(W, "W")
    graphs = check_views(graphs[: check_integer(num_views, "num_views", 1, len(graphs))])
    truth = check_labels(truth, "truth", graphs[0].shape[0])
    problem = prepare(graphs, numClust, "mcgc", variant="original", precomputed=True)
    solution = problem.solve({"beta": beta, "numiter": numiter})
    y = _labels(solution)
    acc, nmi, purity, f, precision, recall, ari = _seven_scores(truth, y)
    OBJ = np.append(solution.variables["first_objective"], _history(solution, "objective"))
    return y, acc, nmi, purity, precision, recall, f, ari, OBJ


def GBS(
    X: Any,
    c: int,
    choice_graph: int = 2,
    choice_metric: int = 4,
    lam: float = 1,
    normData: int = 1,
) -> tuple[Array, Array, Array, Cell, Array]:
    """Cluster a cell of d x N views with the graph-based system.

    Parameters
    ----------
    choice_graph : int
        1 for complete graphs, 2 for nearest neighbours.
    choice_metric : int
        1 binary, 2 cosine, 3 Gaussian, 4 probabilistic neighbours.
    lam : float
        The first weight of the rank penalty.
    normData : int
        1 standardises each sample over its features.

    Returns
    -------
    F, y, U, S0, evs
        The embedding, the components (not always `c` of them), the unified graph, the view graphs
        and the Laplacian's spectrum at the start and after each pass.
    """
    views = check_views(X, sample_axis=1)
    graph = GRAPHS[check_integer(choice_graph, "choice_graph", 1, 2) - 1]
    metric = METRICS[check_integer(choice_metric, "choice_metric", 1, 4) - 1]
    options = {"graph": graph, "metric": metric, "lam": lam, "norm_data": normData == 1}
    solution = _solve("gbs", views, c, len(views) + 3, spectra=True, **options)
    found = solution.variables
    return (
        _embedding(solution),
        _labels(solution),
        found["U"].toarray(),
        _cell(found["S"]),
        found["evs"],
    )


def GMC(
    X: Any, c: int, lam: float = 1, normData: int = 1
) -> tuple[Array, Array, Cell, Cell, Array, Array]:
    """Cluster a cell of d x N views by graph-based multi-view clustering.

    Returns
    -------
    y, U, S0, S0_initial, F, evs
        As in `GBS`, with the view graphs both as learned and as they started.
    """
    views = check_views(X, sample_axis=1)
    options = {"lam": lam, "norm_data": normData == 1}
    solution = _solve("gmc", views, c, 2 * len(views) + 3, spectra=True, **options)
    found = solution.variables
    graphs = found["U"].toarray(), _cell(found["S"]), _cell(found["S_initial"])
    return _labels(solution), *graphs, _embedding(solution), found["evs"]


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
    _check_room("uomvsc", views, 2 * len(views) + 2)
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
    random_state: Any = 0,
) -> tuple[Array, Array, Array, Array]:
    """Cluster the graphs of `PreProcess` in one step; `lam` is the share of `A_h`.

    `H0` and `y0` replace the starting embedding and its k-means labels. The result depends on
    the signs of the one and the numbering of the other.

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
    rng = np.random.default_rng(draw_seed(random_state))
    with one_pool(n):
        solution = unify(first, second, c, lam, H0, y0, rng, original=True)
    assert solution.affinity is not None
    fused, objective = solution.affinity.toarray(), _history(solution, "objective")
    return _embedding(solution), solution.variables["F"], fused, objective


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
    solution = _solve("famvc", views, len(np.unique(labels)), 3 * len(views), **options)
    y, found = _labels(solution), solution.variables
    Obj, obj1, obj3 = (_history(solution, key) for key in ("objective", "fit", "inconsistency"))
    E, A, S = (_cell(found[key]) for key in "EAS")
    return np.array(_seven_scores(labels, y)), Obj, E, A, S, found["w"], obj1, obj3, y


def lmv(X: Any, y: Any, H: Any, alpha: float, *, random_state: Any = 0) -> tuple[Array, Array]:
    """Cluster a cell of N x d views by LMVSC, given a cell `H` of m x d anchors.

    `y` gives only the number of clusters.

    Returns
    -------
    U, labels
        The leading singular vectors of the anchor graphs, and `litekmeans`' labels for them.
    """
    views = check_views(X)
    c = len(np.unique(check_labels(y, "y", views[0].shape[0])))
    U = _embedding(_solve("lmvsc", views, c, 0, anchors=H, alpha=alpha))
    return U, litekmeans(U, c, "MaxIter", 100, "Replicates", 10, random_state=random_state)[0]


def _solve(method: str, views: list[Matrix], c: int, n_dense: int, **params: Any) -> Solution:
    _check_room(method, views, n_dense)
    return prepare(views, c, method, variant="original").solve(params)


def _check_room(method: str, views: list[Matrix], n_dense: int) -> None:
    """Refuse at once if `n_dense` arrays of N x N, which the signature returns, will not fit."""
    n = views[0].shape[0]
    check_memory(get_method(method), n, len(views), 8 * n**2 * n_dense)


def _seven_scores(truth: Array, y: Array) -> list[float]:
    scores = evaluate(truth, y)
    pairwise = [scores[key] for key in ("f", "precision", "recall", "ari")]
    return [*map(float, ClusteringMeasure(truth, y)), *pairwise]


def _labels(solution: Solution) -> Array:
    assert solution.labels is not None
    return solution.labels + 1


def _embedding(solution: Solution) -> Array:
    assert solution.embedding is not None
    return solution.embedding


def _history(solution: Solution, key: str) -> Array:
    assert solution.passes is not None
    return np.array(solution.passes.history[key])


def _cell(graphs: list[Matrix]) -> Cell:
    return [graph.toarray() for graph in graphs]


def _stack(graphs: list[Matrix]) -> Array:
    stack = np.zeros((*graphs[0].shape, len(graphs)), order="F")
    for v, graph in enumerate(graphs):
        graph.toarray(out=stack[:, :, v])
    return stack


def _graphs(slices: list[Any], name: str) -> list[Matrix]:
    from scipy.sparse import csr_array

    return [csr_array(check_matrix(graph, name)) for graph in slices]
