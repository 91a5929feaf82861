"""SMVSC, FPMVS-CAG, OPMC and BMVC under their MATLAB names. Views are N x d.

Labels and positions count from 1, and a cell comes back as a list.
"""

from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.solution import Solution
from ..core.threads import one_pool
from ..core.validation import check_integer, check_labels, check_number, check_views
from ..core.views import Views
from ..methods.scalable._shared.anchor_graphs import given_anchors
from ..methods.scalable._shared.starts import given_matrices
from ..methods.scalable.bmvc import SAMPLED, kernel_features, learn_codes, released_codes
from ..methods.scalable.opmc import Start, factorise
from .bipartite_helpers import sample_positions
from .graph_outputs import Cell, history_of, labels_from_1, solve_original
from .stream import SHARED, stream_for

_BMVC_SEEDS = 100, 500


def smvsc_algo_qp(
    X: Any, Y: Any, lam: float, d: int, numanchor: int, *, W0: Any = None
) -> tuple[Array, Array, Array, Cell, Array, int, Array]:
    """Run SMVSC's `algo_qp`. Other packages have other functions of that name.

    The features are standardised. The demo scores `U` by ``myNMIACCwithmean(..., copy="max")``.

    Parameters
    ----------
    X : cell of N x d_v views
    Y : vector of N labels
        Only its length is used.
    lam : float
        The ridge weight.
    d, numanchor : int
        The dimension of the anchors, and their number m.
    W0 : cell of d_v x d matrices, optional
        The first projections, in place of the identity's leading block.

    Returns
    -------
    U, R
        The singular vectors of Zᵀ, N x m and m x m. If some anchors are unused, as is usual, the
        last columns are arbitrary and differ from MATLAB's.
    A, W, Z
        The anchors (d x m), the projections (d_v x d) and the graph (m x N).
    iter, obj
        The number of passes, and the objective after each.
    """
    solution = _unified_anchors(X, Y, lam, d, numanchor, W0)
    U, R, A, W, Z = (solution.variables[name] for name in "URAWZ")
    return U, R, A, W, Z, solution.n_iter, history_of(solution, "objective")


def fpmvs_algo_qp(
    X: Any, Y: Any, lam: float, d: int, numanchor: int
) -> tuple[Array, Array, Cell, Array, int, Array, Array, None]:
    """Run our reconstruction of FPMVS-CAG's `algo_qp`, whose source code is not public.

    It is `smvsc_algo_qp` with λ = 0, and claims no parity. The demo sets `d` and `numanchor` to the
    number of clusters.

    Returns
    -------
    U, A, W, Z, iter, obj
        As in `smvsc_algo_qp`.
    alpha : ndarray of shape (V,)
        The views' weights.
    P : None
        What the original returns here is not known.
    """
    if check_number(lam, "lam"):
        raise ValueError(f"lam={lam!r}, but FPMVS-CAG has no λ. Pass 0, or use smvsc_algo_qp.")
    solution = _unified_anchors(X, Y, 0, d, numanchor, None)
    U, A, W, Z, alpha = (solution.variables[name] for name in (*"UAWZ", "alpha"))
    return U, A, W, Z, solution.n_iter, history_of(solution, "objective"), alpha, None


def opmc(
    X: Any, k: int, *, Y0: Any = None, C0: Any = None, W0: Any = None, random_state: Any = None
) -> tuple[Array, Cell, Cell, Array, Array]:
    """Run OPMC from one random start. This is k-means on the concatenated views.

    The demo first standardises each sample of each view, and keeps the lowest ``obj[-1]`` of 100
    calls.

    Parameters
    ----------
    X : cell of N x d_v views
    k : int
        The number of clusters.
    Y0, C0, W0 : optional
        Starting labels and factors, in place of the random ones.
    random_state : int or generator, optional
        Draw from a private stream, not from the shared one (see `rng`).

    Returns
    -------
    Y : labels
        A cluster can be empty.
    C, W : lists of k x k and k x d_v arrays
        ``C[v] @ W[v]`` holds the clusters' means.
    beta : ndarray of shape (V,)
        Always 1/V.
    obj : the objective before each pass
    """
    views = Views(check_views(X))
    n, V, stream = views.n_samples, len(views), stream_for(random_state)
    k = check_integer(k, "k", 1, n)
    labels = stream.integers(k, n)
    drawn = [(stream.uniform(k, k), stream.uniform(k, view.shape[1])) for view in views]
    C, W = map(list, zip(*drawn))
    if Y0 is not None:
        labels = sample_positions(check_labels(Y0, "Y0", n), "Y0", k)
    C = C if C0 is None else given_matrices(C0, "C0", [C_v.shape for C_v in C])
    W = W if W0 is None else given_matrices(W0, "W0", [W_v.shape for W_v in W])
    with one_pool(n):
        solution = factorise(views, [Start(labels, C, W)], original=True)
    C, W = solution.variables["C"], solution.variables["W"]
    return labels_from_1(solution), C, W, np.full(V, 1 / V), history_of(solution, "objective")


def bmvc(
    X: Any,
    c: int,
    Anchor: Any,
    L: int = 128,
    start_view: int = 4,
    *,
    pca_idx: Any = None,
    center_idx: Any = None,
    random_state: Any = None,
) -> Array:
    """Run BMVC's script, and return the labels.

    Parameters
    ----------
    X : cell of N x d_v views
    c : int
        The number of clusters.
    Anchor : cell of m x d_v matrices
    L : int
        The length of a code, at most m.
    start_view : int
        The view, from 1, whose principal components give the first codes.
    pca_idx, center_idx : vectors, optional
        The positions of the samples that give those components, and of the c first centres. By
        default 1000 (or all, if there are fewer) and c are drawn. As in the script, each draw first
        seeds the shared stream (see `rng`).
    random_state : int or generator, optional
        Draw from a private stream instead.
    """
    views = check_views(X)
    n, anchors, stream = (
        views[0].shape[0],
        given_anchors(Anchor, views, "Anchor"),
        stream_for(random_state),
    )
    c, L = check_integer(c, "c", 1, n), check_integer(L, "L", 1, len(anchors[0]))
    first = check_integer(start_view, "start_view", 1, len(views)) - 1

    def choose(given: Any, name: str, count: int, seed: int) -> Array:
        if given is not None:
            return sample_positions(given, name, n)
        if stream is SHARED:
            stream.restart(seed, legacy=True)
        return stream.sample(n, count)

    sampled = choose(pca_idx, "pca_idx", min(SAMPLED, n), _BMVC_SEEDS[0])
    centres = choose(center_idx, "center_idx", c, _BMVC_SEEDS[1])
    if len(centres) != c:
        raise ValueError(f"center_idx has {len(centres)} entries. Pass one per cluster, {c}.")
    with one_pool(n):
        Phi = kernel_features(views, anchors, c, original=True)[0]
        B = released_codes(Phi[first], L, sampled)
        return labels_from_1(learn_codes(Phi, B, B[:, centres], original=True))


def _unified_anchors(X: Any, Y: Any, lam: float, d: int, numanchor: int, W0: Any) -> Solution:
    views = check_views(X)
    check_labels(Y, "Y", n := views[0].shape[0])
    m = check_integer(numanchor, "numanchor", 1, n)
    return solve_original("smvsc", views, 1, 0, lam=lam, d=d, n_anchors=m, W0=W0)
