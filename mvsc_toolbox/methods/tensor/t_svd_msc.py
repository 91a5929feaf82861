"""t-SVD-MSC: multi-view self-representation with a low tubal rank (Xie et al., IJCV 2018)."""

import numpy as np

from ...core.loop import Passes
from ...core.registry import register
from ...core.solution import Solution
from ...core.views import Views
from ...ops.lowrank.tubal_model import TUBAL_TRAITS, solve_tubal_model


@register("t_svd_msc", "t-SVD-MSC", **TUBAL_TRAITS)
def t_svd_msc(
    views: Views,
    n_clusters: int,
    *,
    lam: float | None = None,
    max_iter: int = 202,
    tol: float | None = None,
    variant: str = "corrected",
) -> Solution:
    """Minimise the rotated Z's tensor nuclear norm + λ‖E‖₂,₁ subject to X_v = X_v Z_v + E_v.

    Parameters
    ----------
    lam : float, optional
        The weight of the error. By default 0.7/√N: from 1/√N on, wide views of unit-length samples
        can give Z = I, which shows no clusters. The original's default is its demo's 0.2.
    max_iter : int
    tol : float, optional
        The largest absolute row sum of a residual at which to stop: 1e-7, or 1e-4 in float32.
    """
    return solve_tubal_model(
        views,
        0.2 if lam is None and variant == "original" else lam,
        np.ones(len(views)),
        Passes("t-SVD-MSC", max_iter),
        tol,
        original=variant == "original",
        rho_cap=1e13,
        affinity_scale=1,
    )
