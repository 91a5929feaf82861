"""Solvers of low-rank representation: min ‖Z‖_* + lam·‖E‖ subject to X = AZ + E.

The minimiser lies in A's row space, so both solvers iterate on the rank x N matrix QᵀZ.
"""

import numpy as np

from ...core.arrays import Array, to_dense
from ...core.loop import Passes
from ...core.scaling import row_norms
from ...core.solution import Solution
from ...core.validation import check_number
from ...ops.graph.spectral import summed_affinity
from ...ops.linalg.factor import Factor
from ...ops.proximal import shrink_columns, soft, svt
from ...ops.schedule import Schedule
from ._cutoff import error_weight
from ._weighted_shrinkage import shrink_weighted_columns

_RELAXATION = 1.6


def represent_views(
    factors: list[Factor],
    n_clusters: int,
    lam: float | None,
    tol: float | None,
    max_iter: int,
    variant: str,
) -> Solution:
    """Run LRR on each view and sum the affinities. The history is the slowest view's."""
    solver, usual_tol = (inexact_alm, 1e-8) if variant == "original" else (weighted_admm, 1e-3)
    tol = usual_tol if tol is None else check_number(tol, "tol")
    if lam is None:
        weights = [error_weight(factor, n_clusters) for factor in factors]
    else:
        weights = [check_number(lam, "lam", above=True)] * len(factors)
    n = len(factors[0].Q)
    Z, errors, runs = np.empty((len(factors), n, n)), [], []
    for factor, weight, Z_v in zip(factors, weights, Z):
        runs.append(Passes("LRR", max_iter))
        reduced, E = solver(factor, weight, tol, runs[-1])
        np.matmul(factor.Q, reduced, out=Z_v)
        errors.append(E)
    return Solution(
        affinity=summed_affinity(Z),
        passes=max(runs, key=lambda run: (not run.converged, run.n_iter)),
        variables={"Z": Z.transpose(1, 2, 0), "E": np.vstack(errors), "lam": np.array(weights)},
        sample_axes={"Z": (0, 1), "E": (1,)},
    )


def inexact_alm(
    dictionary: Factor,
    lam: float,
    tol: float,
    passes: Passes,
    X: Array | None = None,
    entrywise: bool = False,
) -> tuple[Array, Array]:
    """Follow the released inexact ALM; return QᵀZ and E.

    `X` (d x N) defaults to the dictionary itself. E is measured by the ℓ2,1 norm, or by ℓ1 if
    `entrywise`.
    """
    from scipy.sparse import diags_array

    A, s = dictionary.view.T, dictionary.s
    rotated = X is None and not entrywise
    if rotated:
        X, B = dictionary.coordinates, diags_array(s).tocsr()
    else:
        X, B = to_dense(A) if X is None else X, A @ dictionary.Q
    expand = dictionary.expand if rotated else np.asarray
    shrink = soft if entrywise else shrink_columns
    E, Y1 = np.zeros((2, *X.shape))
    Z, Y2 = np.zeros((2, len(s), X.shape[1]))
    penalty = Schedule(1e-6, 1.1, 1e10)
    fit_tol = max(tol, 1e-13 * abs(X).max(initial=0))  # rounding leaves this much of large data
    for _ in passes:  # Y1 and Y2 are the multipliers divided by mu
        mu, decay = penalty.value, penalty.value / penalty.upcoming
        J = svt(Z + Y2, 1 / mu)
        target = X + Y1
        Z = (B.T @ (target - E) + J - Y2) / (1 + s**2)[:, None]
        target -= B @ Z
        E = shrink(target, lam / mu)
        target -= E
        mismatch = Z - J
        gap = abs(mismatch).max(initial=0)
        converged = gap < tol and abs(expand(target - Y1)).max() < fit_tol
        passes.record(converged, ME=gap)
        penalty.grow()
        Y1, Y2 = decay * target, decay * (Y2 + mismatch)
    return Z, expand(E)


def weighted_admm(factor: Factor, lam: float, tol: float, passes: Passes) -> tuple[Array, Array]:
    """Solve the ℓ2,1 model with A = X in tens of passes; return QᵀZ and E.

    With X = U diag(s) Qᵀ the model is min ‖Z‖_* + lam·‖diag(s) R‖_2,1 subject to Z + R = Qᵀ.
    That constraint is perfectly conditioned, so two-block ADMM needs no growing penalty. It
    stops when the primal and dual residuals, relative to Z and the multiplier, are below `tol`.
    """
    Qt, s = np.ascontiguousarray(factor.Q.T), factor.s
    # Start from the solution and multiplier that errors of equal length would give.
    kept = _uniform_solution(s, Qt.shape[1], lam)[:, None]
    Z, R, mu = kept * Qt, (1 - kept) * Qt, 2.0
    lengths = row_norms(R.T * s)
    gradient = lam * s[:, None] ** 2 / (np.sqrt(np.mean(lengths**2)) or np.inf)
    Y = np.where(kept > 0, 1, np.minimum(gradient, 1)) * Qt / mu  # the multiplier divided by mu
    for _ in passes:
        Y += Qt - _RELAXATION * Z - (1 - _RELAXATION) * (Qt - R)
        R, lengths = shrink_weighted_columns(Y, s, lam / mu, lengths)
        Y -= R
        fit, previous = Qt - R, Z
        Z = svt(fit + Y, 1 / mu)
        primal = float(np.linalg.norm(fit - Z) / np.linalg.norm(Z).clip(1))
        dual = float(np.linalg.norm(Z - previous) / (np.linalg.norm(Y) or 1.0))
        passes.record(max(primal, dual) <= tol, primal=primal, dual=dual)
        # Balance the residuals, but only for a while: convergence needs a final penalty.
        if max(primal, dual) > 3 * min(primal, dual) and passes.n_iter < 100:
            step = 2.0 if primal > dual else 0.5
            mu, Y = mu * step, Y / step
    return Z, factor.expand(s[:, None] * (Qt - Z))


def _uniform_solution(s: Array, n: int, lam: float) -> Array:
    """Return the share of each singular direction in Z if all errors had the same length."""
    length = np.linalg.norm(s) / np.sqrt(n)
    for _ in range(50):
        lost = np.minimum(length / (lam * s**2), 1)
        length = np.linalg.norm(s * lost) / np.sqrt(n)
    return 1 - lost
