"""The solver of RMSC: one low-rank random walk behind the walks of all views."""

import numpy as np

from ....core.arrays import Array
from ....core.loop import Passes
from ....ops.graph.partitions import check_start, per_view
from ....ops.linalg.norms import max_row_sum
from ....ops.proximal import project_simplex, svt_into
from ....ops.schedule import Schedule

_WIDEST = 5  # a subspace of over a fifth of the dimensions saves nothing


def shared_walk(
    T: Array, E: Array, lam: float, tol: float, penalty: Schedule, passes: Passes, *, strict: bool
) -> Array:
    """Minimise ‖P‖_* + lam·Σ_v ‖E_v‖_1 subject to T_v = P + E_v, P ≥ 0 and P1 = 1; return P.

    T and E are V x N x N; E is the start and is updated in place. The released code never tests
    whether P has met its low-rank copy Q; `strict` does. It also lets the first passes, in which
    Q has a low rank, find Q in a random subspace.
    """
    V, n = T.shape[:2]
    Y, (Q, Lambda) = np.zeros_like(T), np.zeros((2, n, n))  # multipliers are divided by mu
    total = T.sum(axis=0) - E.sum(axis=0)  # Σ_v T_v − E_v − Y_v
    clipped, rank = np.empty((n, n)), 0 if strict else n
    for _ in passes:
        mu, decay = penalty.value, penalty.value / penalty.upcoming
        P = project_simplex((total + Q - Lambda) / (V + 1))
        Lambda += P
        rank = _shrink(Lambda, 1 / mu, Q, rank)
        Lambda -= Q
        Lambda *= decay
        total, error = V * P, 0.0
        for T_v, E_v, Y_v in zip(T, E, Y):
            np.subtract(T_v, P, out=E_v)
            E_v -= Y_v
            E_v -= np.clip(E_v, -lam / mu, lam / mu, out=clipped)
            Y_v += clipped  # T_v − E_v − P
            error = max(error, max_row_sum(Y_v))
            total += Y_v
            total -= np.multiply(clipped, -decay, out=Y_v)
        gap = max_row_sum(P - Q)
        passes.record(error < tol and (gap < tol or not strict), RE=error, ME=gap)
        penalty.grow()
    return P


def _shrink(A: Array, tau: float, out: Array, rank: int) -> int:
    """Write the SVT of A into `out` and return its rank, given the last pass's.

    While that is low, A's range is found by a randomised SVD with ample room, in N² time.
    """
    while _WIDEST * (width := 3 * rank + 32) < len(A):
        basis = np.linalg.qr(A @ np.random.default_rng(0).standard_normal((len(A), width)))[0]
        basis = np.linalg.qr(A @ (A.T @ basis))[0]
        shrunk = np.empty((width, len(A)))
        rank = int(np.count_nonzero(svt_into(basis.T @ A, tau, shrunk)))
        if 3 * rank < 2 * width:
            np.matmul(basis, shrunk, out=out)
            return rank
    return int(np.count_nonzero(svt_into(A, tau, out)))


def starting_errors(E0: Array | None, shape: tuple[int, ...]) -> Array:
    """Return a V x N x N copy of the N x N x V start `E0`, or zeros."""
    if E0 is None:
        return np.zeros(shape)
    return np.array([check_start(E, "E0", shape[1:]) for E in per_view(E0, "E0", shape[0])])
