"""MATLAB's ``quadprog``, for programs on a simplex."""

from typing import Any

import numpy as np
from scipy.linalg.lapack import dpotrf

from .._ext.simplex_qp import solve_simplex_programs
from ..core.arrays import Array
from ..ops.graph.graphs import symmetrized
from ..ops.proximal import project_simplex
from .conventions import dense_matrix, optional

_OTHER_SOLVER = "For other programs, use a general solver such as CVXPY."


def quadprog(
    H: Any,
    f: Any,
    A: Any = None,
    b: Any = None,
    Aeq: Any = None,
    beq: Any = None,
    lb: Any = None,
    ub: Any = None,
    x0: Any = None,
    options: Any = None,
) -> tuple[Array, float]:
    """Minimise ½xᵀHx + fᵀx over vectors with a given sum and lower bounds.

    The result is exact. MATLAB's interior-point method stops near it, with about 1e-8 for zeros.

    Parameters
    ----------
    H : n x n matrix
        It is symmetrised. The objective must be convex.
    f : n values, or []
    A, b
        Ax ≤ b. Rows that bound one variable from below count as `lb`. Other rows are only
        checked: it is an error if they would change the result.
    Aeq, beq
        One row of equal numbers, and one number: usually ``ones(1, n)`` and 1.
    lb : n values
    ub : n values, optional
        Only checked, like the other rows of `A`.
    x0, options
        Ignored.

    Returns
    -------
    x : flat array
    fval : float
    """
    H = dense_matrix(H, "H")
    n = len(H)
    if H.shape != (n, n):
        raise ValueError(f"H has shape {H.shape}. Pass a square matrix.")
    H, f = symmetrized(H), _vector(f, "f", n, 0.0)
    A = np.empty((0, n)) if optional(A) is None else dense_matrix(A, "A")
    if A.shape[1] != n:
        raise ValueError(f"A has shape {A.shape}. Give it one column for each of {n} variables.")
    b = _vector(b, "b", len(A), np.inf)
    lower = _lower_bounds(A, b, _vector(lb, "lb", n, -np.inf))
    room = _total(Aeq, beq, n) - lower.sum()
    if room < -1e-12 * abs(lower).sum():
        raise ValueError("The lower bounds add up to more than beq allows. Lower them.")
    x = lower + room * _on_simplex(room * H, f + H @ lower) if room > 0 else lower
    tolerance = 1e-9 * abs(x).sum()
    above = x > _vector(ub, "ub", n, np.inf) + tolerance
    if above.any() or (A @ x > b + tolerance * abs(A).max(axis=1)).any():
        cause = "ub cuts" if above.any() else "A and b cut"
        raise ValueError(f"{cause} off the best point of the simplex. {_OTHER_SOLVER}")
    return x, float(x @ (0.5 * (H @ x) + f))


def _vector(values: Any, name: str, size: int, default: float) -> Array:
    """Return `size` numbers, of which only those equal to `default` may be infinite."""
    if optional(values) is None:
        return np.full(size, default)
    if hasattr(values, "toarray"):
        values = values.toarray()
    values = np.asarray(values).ravel()
    if len(values) != size:
        raise ValueError(f"{name} has {len(values)} values. Pass {size}.")
    if values.dtype.kind not in "biuf" or not (np.isfinite(values) | (values == default)).all():
        raise ValueError(f"{name} has values that are not finite real numbers. Replace them.")
    return values.astype(float)


def _total(Aeq: Any, beq: Any, n: int) -> float:
    row = np.zeros((1, n)) if optional(Aeq) is None else dense_matrix(Aeq, "Aeq")
    if row.shape != (1, n) or row[0, 0] == 0 or (row != row[0, 0]).any() or optional(beq) is None:
        raise ValueError(
            f"quadprog needs the sum of x: pass Aeq = ones(1, {n}) and beq. {_OTHER_SOLVER}"
        )
    return _vector(beq, "beq", 1, 0.0)[0] / row[0, 0]


def _lower_bounds(A: Array, b: Array, lower: Array) -> Array:
    if len(A):
        rows = np.flatnonzero((np.count_nonzero(A, axis=1) == 1) & (A.min(axis=1) < 0))
        columns = A[rows].argmin(axis=1)
        np.maximum.at(lower, columns, b[rows] / A[rows, columns])
    if np.isinf(lower).any():
        raise ValueError(f"quadprog needs a lower bound on each x: pass lb. {_OTHER_SOLVER}")
    return lower


def _on_simplex(H: Array, f: Array) -> Array:
    """Return the z ≥ 0 with Σz = 1 that minimises ½zᵀHz + fᵀz."""
    # Constants in H and f do not matter. Without them, every term lies between 0 and about 1.
    G = H - H.min()
    spread = G.max()
    if spread == 0:
        return (best := f == f.min()) / best.sum()
    G /= spread
    slopes = np.minimum((f - f.min()) / spread, 2.0)  # beyond 1 a variable is 0 anyway
    if G.diagonal().min() == 1 and np.count_nonzero(G) == len(G):
        return project_simplex(-slopes[None])[0]
    curvature = G[1:, 1:] - G[1:, :1] - G[:1, 1:] + G[0, 0]  # along the simplex
    curvature.flat[:: len(G)] += 1e-9 + 1e-14 * len(G) * abs(H).max() / spread
    if dpotrf(curvature.T, overwrite_a=True, clean=False)[1]:
        raise ValueError(
            "The objective is not convex, so it can have several minima. Make H positive "
            "semi-definite, and check its sign."
        )
    return solve_simplex_programs(np.ascontiguousarray(G), -slopes[None], np.ones(1))[0]
