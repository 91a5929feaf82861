"""WTNNM: t-SVD-MSC with a weighted tensor nuclear norm (Gao et al., AAAI 2020)."""

from collections.abc import Sequence

import numpy as np

from ...core.loop import Passes
from ...core.registry import register
from ...core.solution import Solution
from ...core.validation import check_per_item
from ...core.views import Views
from ...ops.lowrank.tubal_model import TUBAL_TRAITS, solve_tubal_model


@register("wtnnm", "WTNNM", **TUBAL_TRAITS)
def wtnnm(
    views: Views,
    n_clusters: int,
    *,
    lam: float | None = None,
    beta: float | Sequence[float] | None = None,
    max_iter: int = 202,
    tol: float | None = None,
    variant: str = "corrected",
) -> Solution:
    """Minimise a weighted tensor nuclear norm of Z + λ‖E‖₂,₁ subject to X_v = X_v Z_v + E_v.

    Parameters
    ----------
    lam : float, optional
        The weight of the error: by default 0.7/√N as in t_svd_msc, and 1 in the original.
    beta : one float per view, optional
        The weights of each Fourier slice's singular values, largest value first. By default
        1, 10, and 100 for the rest.
    max_iter, tol
        As in t_svd_msc.
    """
    V = len(views)
    return solve_tubal_model(
        views,
        1.0 if lam is None and variant == "original" else lam,
        10.0 ** np.arange(V).clip(max=2) if beta is None else check_per_item(beta, "beta", V),
        Passes("WTNNM", max_iter),
        tol,
        original=variant == "original",
        rho_cap=1e11,
        affinity_scale=1 / V,
    )
