"""The steps of SFMC and TBGL under their MATLAB names. Labels and positions count from 1."""

from itertools import islice
from typing import Any

import numpy as np

from ..core.arrays import Array, Matrix
from ..core.threads import one_pool
from ..core.validation import check_integer, check_matrix, check_number
from ..methods.scalable._shared.anchor_graphs import ScoreRule, best_scored
from ..methods.scalable._shared.coclustering import Coclustering, bipartite_components, cocluster
from ..methods.scalable.sfmc import accelerated_simplex_qp, alternate_scores
from ..methods.scalable.tbgl import variance_scores
from ..ops.proximal import shrink_squared_l1, soft
from .conventions import dense_matrix, optional, switch


def graphgen_anchor(X: Any, m: int) -> tuple[Array, Array, Array]:
    """Choose `m` rows of `X` as SFMC does.

    A row's first score is its sum, after each column's minimum is subtracted. The best row is
    taken, and every score s, on a scale up to 1, becomes s(1 − s). That map is chaotic: after
    about 35 rows, the last bit of the data decides the choice.

    Returns
    -------
    anchor : m x d array
    ind : ndarray of shape (m,)
        The rows' positions, ascending.
    score : N x m array
        The scores before each choice.
    """
    return _choose(X, m, alternate_scores)


def VDA(X: Any, m: int) -> tuple[Array, Array, Array]:
    """Choose `m` rows of `X` as TBGL does.

    It is `graphgen_anchor` with each row's variance as its first score, and with the update
    s(1 − 1/(1 + √(1 − s))), which is chaotic too.
    """
    return _choose(X, m, variance_scores)


def coclustering_bipartite_fast1(
    G: Any, c: int, NITER: int = 30, islocal: Any = 1
) -> tuple[Array, Array, Array, Array, Array, None]:
    """Find a graph near the N x m graph `G` that has `c` connected components.

    As in the original, a `G` with more components is an error, and the result's components are not
    counted. A `G` with `c` components is returned as `P`, which the original leaves unset.

    Parameters
    ----------
    G : N x m matrix, not negative
    c : int
    NITER : int
        The most values of the penalty that are tried.
    islocal : {0, 1}
        With 1, `P` has only edges of `G`.

    Returns
    -------
    y1, y2
        The component of each sample and of each anchor.
    P : N x m array
    U, R
        The c leading singular vectors of the normalised `P`, divided by √2.
    cs : None
        We do not compute the original's sixth output, which SFMC and TBGL do not use.
    """
    found = _cocluster(G, c, NITER, islocal)
    y1, y2 = bipartite_components(found.P)
    return y1 + 1, y2 + 1, found.P.toarray(), found.U, found.R, None


def my_graphconncomp(G: Any, c: int, NITER: int = 30, islocal: Any = 1) -> Array:
    """Return the first output of `coclustering_bipartite_fast1`: the samples' labels."""
    return bipartite_components(_cocluster(G, c, NITER, islocal).P)[0] + 1


def SimplexQP_acc(A: Any, h: Any, x0: Any = None) -> tuple[Array, Array]:
    """Lower xᵀAx − hᵀx over x ≥ 0 with Σx = 1, by accelerated gradient steps.

    As in the original, it may stop short of the minimum. `quadprog` is exact.

    Parameters
    ----------
    A : n x n matrix
    h : vector of n numbers
    x0 : vector, optional
        The start; by default 1/n everywhere.

    Returns
    -------
    x, obj
        The last point, and the value after each step.
    """
    A, h = dense_matrix(A, "A"), dense_matrix(h, "h").ravel()
    x = np.full(len(h), 1 / len(h)) if optional(x0) is None else dense_matrix(x0, "x0").ravel()
    if A.shape != (len(h), len(h)) or len(x) != len(h):
        raise ValueError(
            f"A has shape {A.shape}, h has {len(h)} entries and x0 has {len(x)}. "
            "Pass n x n, n and n."
        )
    x, values = accelerated_simplex_qp(A, h, x)
    return x, np.array(values)


def solve_L12norm(X: Any, t: float) -> Array:
    """Return, for each column x of `X`, the y that minimises (t/2)‖y‖₁² + ½‖y − x‖²."""
    columns = dense_matrix(X, "X").T if np.ndim(X) == 1 else dense_matrix(X, "X")
    return shrink_squared_l1(columns, check_number(t, "t")).reshape(np.shape(X))


def prox_l1(b: Any, lam: float) -> Array:
    """Move each entry of the array `b` towards 0 by `lam`, stopping at 0."""
    values = np.ravel(b) if np.ndim(b) > 2 else b
    return soft(dense_matrix(values, "b"), check_number(lam, "lam")).reshape(np.shape(b))


def anchor_graph_of(G: Any, name: str) -> Matrix:
    """Validate an N x m graph, and return it as a sparse array of its edges."""
    from scipy.sparse import csr_array

    graph = csr_array(check_matrix(G, name))
    graph.eliminate_zeros()
    if not graph.nnz or graph.data.min() < 0:
        raise ValueError(f"{name} is no anchor graph. Pass N x m weights of at least 0, not all 0.")
    return graph


def sample_positions(given: Any, name: str, n_samples: int) -> Array:
    """Return a vector of positions from 1 as positions from 0."""
    rows = dense_matrix(given, name).ravel(order="F").tolist()
    return np.array([check_integer(row, f"An entry of {name}", 1, n_samples) for row in rows]) - 1


def _choose(X: Any, m: int, rule: ScoreRule) -> tuple[Array, Array, Array]:
    X = dense_matrix(X, "X")
    scores = np.array(list(islice(rule(X), check_integer(m, "m", 1, len(X)))))
    rows = best_scored(iter(scores), len(scores))
    return X[rows], rows + 1, scores.T


def _cocluster(G: Any, c: int, NITER: int, islocal: Any) -> Coclustering:
    G = anchor_graph_of(G, "G")
    c, count = check_integer(c, "c", 1, min(G.shape)), check_integer(NITER, "NITER")
    with one_pool(G.shape[1]):
        return cocluster(G, c, count, original=True, local=switch(islocal, "islocal"))
