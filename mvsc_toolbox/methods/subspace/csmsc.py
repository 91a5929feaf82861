"""Consistent and specific multi-view subspace clustering (Luo and others, AAAI 2018)."""

import numpy as np

from ...core.arrays import Array
from ...core.loop import Passes
from ...core.registry import register
from ...core.result import Solution
from ...core.scaling import unit_rows
from ...core.validation import check_number
from ...core.views import Views
from ...ops.eigen import top_eigenpairs
from ...ops.factor import factor_view, factor_views
from ...ops.proximal import shrink_columns, svt
from ...ops.spectral import degree_scales, normalized_affinity
from ...ops.tensor_solution import summed_affinity


@register("csmsc", "CSMSC", dense_arrays=(17, 6), sparse=True, original_normalize="unit")
def csmsc(
    views: Views,
    n_clusters: int,
    *,
    lambda_c: float = 0.1,
    lambda_d: float = 1.0,
    tol: float = 1e-7,
    max_iter: int = 100,
) -> Solution:
    """A low-rank self-representation C that all views share, plus a specific D_v for each.

    Works towards the minimum of lambda_c·‖C‖_* + Σ_v (lambda_d·‖D_v‖² + ‖E_v‖_2,1) subject to
    X_v = X_v(C + D_v) + E_v. The authors stop long before the constraints hold. That early stop
    regularises C and is part of the method, so reaching `max_iter` raises no warning.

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
    passes = Passes("CSMSC", max_iter, warn=False)

    # Each view is in its own singular coordinates, and C in those of the stacked views.
    factors = views.cached(factor_views)
    X = np.vstack([factor.coordinates for factor in factors])
    s = np.concatenate([factor.s for factor in factors])[:, None]
    splits = np.cumsum([len(factor.s) for factor in factors])[:-1]
    joint = factor_view(X.T if len(X) else views[0])  # all-zero views have no coordinates
    M = X @ joint.Q
    E, W, Y, R, XC = np.zeros((5, *X.shape))  # the multipliers Y, R, Lambda are divided by mu
    C, Lambda = np.zeros((2, len(joint.s), views.n_samples))
    mu, error = 1e-6, np.vdot(X, X)
    for _ in passes:
        target = X + Y
        unexplained = target - XC
        XD = (unexplained - E) * (mu * s**2 / (mu * s**2 + 2 * lambda_d))
        E = (unexplained - XD + W - R) / 2
        R += E
        W = np.vstack([shrink_columns(part, 1 / mu) for part in np.split(R, splits)])
        K = svt(C + Lambda, lambda_c / mu)
        C = (M.T @ (target - XD - E) + K - Lambda) / (1 + joint.s**2)[:, None]
        XC = M @ C
        residual = X - XC - XD
        previous, error = error, np.vdot(residual, residual)
        passes.record(abs(error - previous) < tol, error=error)
        decay = mu / (mu := min(1.1 * mu, 1e6))
        Y, R, Lambda = decay * (Y + residual - E), decay * (R - W), decay * (Lambda + C - K)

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
