"""Consistent and specific multi-view subspace clustering (Luo and others, AAAI 2018)."""

import numpy as np

from ...core.arrays import Array
from ...core.loop import Passes
from ...core.registry import register
from ...core.scaling import row_norms, unit_rows
from ...core.solution import Solution
from ...core.validation import check_number
from ...core.views import Views
from ...ops.graph.spectral import degree_scales, normalized_affinity, summed_affinity
from ...ops.linalg.accuracy import rough_precision
from ...ops.linalg.eigen import top_eigenpairs
from ...ops.linalg.factor import factor_view, factor_views
from ...ops.proximal import column_scales, svt
from ...ops.schedule import Schedule

_AUTHORS_PASSES = 100


@register("csmsc", "CSMSC", dense_arrays=(17, 6), sparse=True, original_normalize="unit")
def csmsc(
    views: Views,
    n_clusters: int,
    *,
    lambda_c: float = 0.1,
    lambda_d: float = 1.0,
    tol: float = 1e-7,
    max_iter: int = _AUTHORS_PASSES,
    variant: str = "corrected",
) -> Solution:
    """A low-rank self-representation C that all views share, plus a specific D_v for each.

    Works towards the minimum of lambda_c·‖C‖_* + Σ_v (lambda_d·‖D_v‖² + ‖E_v‖_2,1) subject to
    X_v = X_v(C + D_v) + E_v. The authors stop long before the constraints hold. That early stop
    regularises C and is part of the method, so their 100 passes count as convergence. The
    schedule suits samples of length 1, so the corrected variant divides a view by its longest.

    Parameters
    ----------
    lambda_c : float
        Weight of the shared part's nuclear norm.
    lambda_d : float
        Weight of the specific parts' squared norms.
    tol : float
        Stop once the squared reconstruction error changes by less than this.
    max_iter : int
        Cap on the passes. The penalty grows with each, so this changes the answer.
    """
    lambda_c = check_number(lambda_c, "lambda_c")
    lambda_d = check_number(lambda_d, "lambda_d", above=True)
    tol = check_number(tol, "tol")
    passes = Passes("CSMSC", max_iter)
    last = max(passes.max_iter, _AUTHORS_PASSES)

    # Each view is in its own singular coordinates, and C in those of the stacked views.
    factors = views.cached(factor_views)
    units = [1.0 if variant == "original" else row_norms(view).max() for view in views]
    s = np.concatenate([factor.s / unit for factor, unit in zip(factors, units)])[:, None]
    X = np.vstack([factor.coordinates / unit for factor, unit in zip(factors, units)])
    splits = np.cumsum([len(factor.s) for factor in factors])[:-1]
    joint = factor_view(X.T if len(X) else views[0])  # all-zero views have no coordinates
    real = np.float64 if variant == "original" else rough_precision(views.n_samples)
    X, M, squares, divisor = (
        A.astype(real) for A in (X, X @ joint.Q, s**2, 1 + joint.s[:, None] ** 2)
    )
    E, W, Y, R, XD, work = np.zeros((6, *X.shape), real)  # Y, R and Lambda are divided by mu
    C, Lambda = np.zeros((2, len(joint.s), views.n_samples), real)
    rest, penalty, error = X.copy(), Schedule(1e-6, 1.1, 1e6), np.vdot(X, X)  # rest is X − XC
    for _ in passes:
        mu, decay = penalty.value, penalty.value / penalty.upcoming
        rest += Y
        np.subtract(rest, E, out=XD)
        XD *= mu * squares / (mu * squares + 2 * lambda_d)
        np.subtract(rest, XD, out=E)
        E += W
        E -= R
        E *= 0.5
        R += E
        for R_v, W_v in zip(np.split(R, splits), np.split(W, splits)):
            np.multiply(R_v, column_scales(row_norms(R_v.T), 1 / mu), out=W_v)
        R -= W
        R *= decay
        Y -= XD
        Y -= E
        K = svt(C + Lambda, lambda_c / mu)
        C = (M.T @ np.add(X, Y, out=work) + K - Lambda) / divisor
        Lambda = decay * (Lambda + C - K)
        np.subtract(X, np.matmul(M, C, out=rest), out=rest)
        Y += rest
        Y *= decay
        np.subtract(rest, XD, out=work)
        previous, error = error, np.vecdot(work, work).sum(dtype=float)
        passes.record(abs(error - previous) < tol or passes.n_iter == last, error=error)
        penalty.grow()

    C = joint.Q @ C
    D = np.stack([factor.Q @ part for factor, part in zip(factors, np.split(XD / s, splits))])
    S = (summed_affinity(C[None]) + summed_affinity(D) / len(views)) / 2
    return Solution(
        affinity=S,
        embedding=_random_walk_embedding(S, n_clusters),
        passes=passes,
        variables={"C": C, "D": D.transpose(1, 2, 0)},
        sample_axes={"C": (0, 1), "D": (0, 1)},
    )


def _random_walk_embedding(S: Array, n_clusters: int) -> Array:
    """Return the leading eigenvectors of D⁻¹S, each of length 1, with rows then scaled to 1."""
    vectors = top_eigenpairs(normalized_affinity(S), n_clusters)[1]
    vectors = vectors * degree_scales(S.sum(axis=1, keepdims=True))
    return unit_rows(unit_rows(vectors.T).T)
