"""The methods for incomplete views under their MATLAB names.

Views are d x N, with columns of zeros for absent samples, unless a function says otherwise.
"""

from typing import Any

import numpy as np

from ..core.absence import check_mask, present_part
from ..core.arrays import Array, Matrix, to_dense
from ..core.filling import fill_rows, filled
from ..core.solution import Solution
from ..core.validation import check_integer, check_labels, check_matrix, check_views
from ..core.views import Views
from ..methods.incomplete.daimc import start as daimc_start
from ..methods.incomplete.imsc_agl.embeddings import consensus, first_embedding
from ..ops.graph.partitions import per_view
from ..ops.linalg.stacking import stacked
from ..pipeline import Problem, prepare
from .conventions import dense_matrix
from .incomplete_data import selected_samples
from .kmeans import kmeans
from .litekmeans import litekmeans
from .scores import ClusteringMeasure, RandIndex
from .stream import stream_for
from .structs import struct_fields


def missingalgo_qp_pg(X: Any, Y: Any, d: Any, numanchor: Any, ind: Any) -> tuple[Any, ...]:
    """PSIMVC-PG, whose file is named `missingalgo_qp`.

    Parameters
    ----------
    X, ind : cell of d_v x N views, and N x V flags
        As `findindex` returns them.
    Y : vector of N labels
        Only the number of classes is read.
    d, numanchor : int
        The dimension and the number of the anchors.

    Returns
    -------
    U, V : ndarrays
        The first c left singular vectors of Zᵀ, and all the right ones.
    A, W, Z
        The anchors, the list of projections and the m x N graph.
    iter, obj, alpha
        The number of passes, each one's objective, and the weights of the views.
    ts : list of ndarray
        U after each pass.
    """
    found = _solve("psimvc_pg", X, ind, _n_classes(Y), d=d, n_anchors=numanchor)
    U, V, A, W, Z, alpha, ts = (found.variables[x] for x in (*"UVAWZ", "alpha", "U_passes"))
    return U, V, A, W, Z, found.n_iter, found.history["objective"], alpha, ts


def missingalgo_qp_via(
    X: Any, Y: Any, lambda_: Any, numanchor: Any, ind: Any, *, A1: Any = None
) -> tuple[Any, ...]:
    """FIMVC-VIA, whose file is also named `missingalgo_qp`; see `missingalgo_qp_pg`.

    If a view lacks one of the first `numanchor` samples, LAPACK chooses part of the first anchors.
    To follow a MATLAB run then, pass the A of its first pass as `A1`.

    Returns
    -------
    U, V, A, Z, iter, obj
        A is a list with each view's anchors.
    """
    found = _solve("fimvc_via", X, ind, _n_classes(Y), lam=lambda_, n_anchors=numanchor, A1=A1)
    return *(found.variables[x] for x in "UVAZ"), found.n_iter, found.history["objective"]


def newinit(
    X: Any, W: Any, r: Any, viewNum: Any, *, labels: Any = None, random_state: Any = None
) -> tuple[list[Array], Array, list[Array]]:
    """Return DAIMC's start U, H and B, from `litekmeans` on each mean-filled view.

    `W` holds each view's N x N diagonal matrix of flags, and `r` is the number of clusters.
    `labels` (N x V, from 1) takes the place of k-means. `random_state` draws from a private
    stream, not from the shared one (see `rng`).
    """
    X, mask = _weighted_views(X, W, viewNum)
    problem = _problem("daimc", X, mask, r)
    views, c, stream = problem.views, check_integer(r, "r"), stream_for(random_state)
    if labels is None:
        whole = filled(views, fill_rows(views))
        parts = [litekmeans(to_dense(X), c, Replicates=20, random_state=stream)[0] for X in whole]
    else:
        parts = list(dense_matrix(labels, "labels").T.astype(int))
        if np.shape(parts) != mask.T.shape or not np.isin(parts, np.arange(1, c + 1)).all():
            raise ValueError(f"labels must be {mask.shape}, with numbers from 1 to {c}.")
    return daimc_start(views, [part - 1 for part in parts], c)


def DAIMC(
    X: Any, W: Any, U: Any, H: Any, B: Any, label: Any, r: Any, viewNum: Any, options: Any
) -> tuple[Any, ...]:
    """DAIMC from the start that `newinit` gives. `U` and `label` are not read, as in the original.

    `options` is a dict or struct with ``afa`` and ``beta``.

    Returns
    -------
    U, H, B
        The list of bases, the N x c matrix to cluster, and the list of regression matrices.
    F : ndarray
        The objective after each pass.
    P, N : int
        Always 0.
    """
    fields = struct_fields(options, "options")
    if not {"afa", "beta"} <= fields.keys():
        raise ValueError("options needs the fields afa and beta, such as 1e-4 and 1e4.")
    weights = {"alpha": fields["afa"], "beta": fields["beta"]}
    B0 = per_view(B, "B")[: check_integer(viewNum, "viewNum")]
    found = _solve("daimc", *_weighted_views(X, W, viewNum), r, H0=H, B0=B0, **weights)
    return *(found.variables[x] for x in "UHB"), found.history["objective"], 0, 0


def solveF(Z: Any, G: Any, c: Any) -> list[Array]:
    """Return IMSC-AGL's starting embeddings, from the cells `Z` and `G` of `IMSAGL`."""
    graphs, flags = _padded_graphs(Z, G)
    return [
        first_embedding(present_part(Z_v, present, True), present, check_integer(c, "c"), True)
        for Z_v, present in zip(graphs, flags)
    ]


def solveU(F: Any, c: Any) -> Array:
    """Return the `c` leading eigenvectors of Σ_v F_v F_vᵀ."""
    return consensus(list(map(to_dense, check_views(per_view(F, "F")))), check_integer(c, "c"))


def IMSAGL(
    X: Any,
    G: Any,
    Z_ini: Any,
    F_ini: Any,
    invXX: Any,
    c: Any,
    lambda1: Any,
    lambda2: Any,
    lambda3: Any,
    miu: Any,
    rho: Any,
    max_iter: Any,
) -> Array:
    """IMSC-AGL. Returns the N x c embedding U.

    Parameters
    ----------
    X : cell of d_v x n_v matrices
        The present samples alone.
    G : cell of n_v x N matrices
        The rows of the identity for those samples.
    Z_ini, F_ini : cells
        The n_v x n_v starting graphs, and the result of `solveF`.
    invXX : cell or []
        The inverse of each X_vᵀX_v + 2I. It is computed again, so it is not read.
    """
    views, mask = _padded_views(X, G, "X", "G")
    weights = {"lambda1": lambda1, "lambda2": lambda2, "lambda3": lambda3}
    start = {"Z0": _padded_graphs(Z_ini, G)[0], "F0": per_view(F_ini, "F_ini")}
    found = _solve(
        "imsc_agl", views, mask, c, **weights, **start, mu=miu, rho=rho, max_iter=max_iter
    )
    return found.variables["U"]


def HCPIMSC(
    Xo: Any, Po: Any, Xu: Any, Pu: Any, lambda1: Any, lambda2: Any, c: Any
) -> tuple[Any, ...]:
    """HCP-IMSC on what `DataPreparing` returns. `Xu` and `Pu` are not read.

    Returns
    -------
    R : ndarray
        The N x N affinity.
    history : dict
        ``term1`` is Σ_v ‖X_v − X_vZ_v‖² after each pass.
    X : list of ndarray
        The completed d_v x N views.
    omega, G, Z
        The weights of the views, the N x N x V low-rank tensor, and the list of the Z_v.
    """
    views, mask = _padded_views(Xo, Po, "Xo", "Po")
    found = _solve("hcp_imsc", views, mask, c, lambda1=lambda1, lambda2=lambda2)
    X, omega, G, Z = (found.variables[x] for x in ("X", "omega", "G", "Z"))
    history = {"term1": found.history["objective"]}
    return found.affinity, history, [X_v.T for X_v in X], omega, G, per_view(Z, "Z")


def BSV(
    X: Any, ind_folds: Any, truth: Any, c: Any, *, random_state: Any = None
) -> dict[str, float]:
    """Score k-means on each mean-filled view, and return the scores of the best.

    **The true labels choose the view**, so the scores are optimistic; ``cluster(views, k, "bsv")``
    needs none. The arguments and the result are those of `Concat`, and views may also be N x d.
    """
    n, stream = len(check_labels(truth, "truth")), stream_for(random_state)
    views = [X_v if np.shape(X_v)[1] == n else X_v.T for X_v in per_view(X, "X")]
    scores = [_kmeans_scores(X_v, truth, c, stream) for X_v in _filled("bsv", views, ind_folds, c)]
    return max(scores, key=lambda found: found["ACC"])


def Concat(
    X: Any, ind_folds: Any, truth: Any, c: Any, *, random_state: Any = None
) -> dict[str, float]:
    """Score one start of k-means on the joined views, each scaled and then mean-filled.

    Parameters
    ----------
    X : cell of d_v x N views
    ind_folds : N x V flags
        1 where a sample is present. The other columns of `X` are not read.
    truth : vector of N labels
    c : int
    random_state : int or generator, optional
        Draw from a private stream, not from the shared one (see `rng`).

    Returns
    -------
    dict
        ``ACC``, ``NMI`` and ``Purity`` in per cent, and ``ARi`` as a fraction.
    """
    return _kmeans_scores(
        stacked(_filled("concat_kmeans", X, ind_folds, c)), truth, c, random_state
    )


def _problem(
    method: str, X: Any, mask: Any, c: Any, normalize: str = "none", fill: str | None = None
) -> Problem:
    views = check_views(X, sample_axis=1, finite=False)
    return prepare(views, c, method, mask=mask, fill=fill, variant="original", normalize=normalize)


def _solve(method: str, X: Any, mask: Any, c: Any, **params: Any) -> Solution:
    return _problem(method, X, mask, c).solve(params)


def _filled(method: str, X: Any, mask: Any, c: Any) -> Views:
    return _problem(method, X, mask, c, normalize="unit", fill="mean").views


def _kmeans_scores(points: Matrix, truth: Any, c: Any, random_state: Any) -> dict[str, float]:
    labels = kmeans(to_dense(points), c, random_state=random_state)[0]
    scores = dict(zip(("ACC", "NMI", "Purity"), (100 * ClusteringMeasure(truth, labels)).tolist()))
    return scores | {"ARi": RandIndex(truth, labels)[0]}


def _n_classes(Y: Any) -> int:
    return len(np.unique(check_labels(Y, "Y")))


def _weighted_views(X: Any, W: Any, viewNum: Any) -> tuple[list[Any], Array]:
    """Return the first `viewNum` views, and the mask on the diagonals of `W`."""
    X = per_view(X, "X")
    count = check_integer(viewNum, "viewNum", 1, len(X))
    flags = [check_matrix(W_v, "W").diagonal() for W_v in per_view(W, "W")[:count]]
    return X[:count], check_mask(flags, np.shape(X[0])[1], count)


def _padded_views(X: Any, G: Any, name: str, selector: str) -> tuple[list[Matrix], Array]:
    """Return d x N views and their mask, given the present samples and their rows of I."""
    parts = [check_matrix(X_v, name) for X_v in per_view(X, name)]
    picks = [selected_samples(G_v, selector) for G_v in per_view(G, selector, len(parts))]
    for X_v, G_v in zip(parts, picks):
        if X_v.shape[1] != G_v.shape[0]:
            raise ValueError(
                f"{name} holds {X_v.shape[1]} samples where {selector} has {G_v.shape[0]} rows. "
                f"Pass only the present samples, as the columns of {name}."
            )
    mask = np.column_stack([G_v.sum(axis=0) > 0 for G_v in picks])
    return [X_v @ G_v for X_v, G_v in zip(parts, picks)], mask


def _padded_graphs(Z: Any, G: Any) -> tuple[list[Array], list[Array]]:
    """Return N x N graphs, given those of the present samples, and each one's flags."""
    rows, mask = _padded_views(Z, G, "Z", "G")
    whole = _padded_views([Z_v.T for Z_v in rows], G, "Z", "G")[0]
    return [to_dense(Z_v).T for Z_v in whole], list(mask.T)
