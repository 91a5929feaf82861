"""MCGC, GBS and GMC, whose clusters are a learned graph's components, under their MATLAB names.

Labels count from 1, graphs come back dense, and a cell comes back as a list.
"""

from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.memory import check_memory
from ..core.registry import get_method
from ..core.threads import one_pool
from ..core.validation import check_integer, check_labels, check_views
from ..core.views import Views
from ..methods.graph.gbs import GRAPHS, METRICS
from ..methods.graph.mcgc import released_view_graph
from ..ops.graph.partitions import per_view
from ..ops.graph.view_graphs import standardized_if
from ..ops.linalg.distances import squared_distances
from ..pipeline import prepare
from .conventions import switch
from .graph_helpers import columns_and_count
from .graph_outputs import (
    Cell,
    dense_cell,
    history_of,
    labels_from_1,
    seven_scores,
    solve_original,
)
from .original import embedding_of
from .stream import stream_for


def Updata_Sv(X: Any, c: int, k: int = 15, islocal: int = 0) -> Array:
    """Learn MCGC's graph with `c` components for one d x N view.

    With `islocal` = 1 each sample is linked only among its `k` nearest neighbours.
    """
    samples, k = columns_and_count(X, k)
    n = samples.shape[0]
    check_memory(get_method("mcgc"), n, 1)
    with one_pool(n):
        return released_view_graph(
            samples, check_integer(c, "c", 1, n), k, switch(islocal, "islocal")
        ).toarray()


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
    y = labels_from_1(solution)
    acc, nmi, purity, f, precision, recall, ari = seven_scores(truth, y)
    OBJ = np.append(solution.variables["first_objective"], history_of(solution, "objective"))
    return y, acc, nmi, purity, precision, recall, f, ari, OBJ


def GBS(
    X: Any,
    c: int,
    choice_graph: int = 2,
    choice_metric: int = 4,
    lam: float = 1,
    normData: int = 1,
    *,
    random_state: Any = None,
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
    random_state : int or generator, optional
        Only the Gaussian metric draws (see `rng`): 3000 samples for its width, if there are more.

    Returns
    -------
    F, y, U, S0, evs
        The embedding, the components (not always `c` of them), the unified graph, the view graphs
        and the Laplacian's spectrum at the start and after each pass.
    """
    views = check_views(X, sample_axis=1)
    graph = GRAPHS[check_integer(choice_graph, "choice_graph", 1, 2) - 1]
    metric = METRICS[check_integer(choice_metric, "choice_metric", 1, 4) - 1]
    options: dict[str, Any] = {
        "graph": graph,
        "metric": metric,
        "lam": lam,
        "norm_data": switch(normData, "normData"),
    }
    if metric == "gaussian" and (n := views[0].shape[0]) > 3000:
        stream = stream_for(random_state)
        samples = [Views([X[stream.sample(n, 3000)]]) for X in views]
        scaled = (standardized_if(sample, options["norm_data"])[0] for sample in samples)
        options["sigma"] = [np.sqrt(squared_distances(X)).mean() or 1.0 for X in scaled]
    solution = solve_original("gbs", views, c, len(views) + 3, spectra=True, **options)
    found = solution.variables
    return (
        embedding_of(solution),
        labels_from_1(solution),
        found["U"].toarray(),
        dense_cell(found["S"]),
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
    options = {"lam": lam, "norm_data": switch(normData, "normData")}
    solution = solve_original("gmc", views, c, 2 * len(views) + 3, spectra=True, **options)
    found = solution.variables
    graphs = found["U"].toarray(), dense_cell(found["S"]), dense_cell(found["S_initial"])
    return labels_from_1(solution), *graphs, embedding_of(solution), found["evs"]
