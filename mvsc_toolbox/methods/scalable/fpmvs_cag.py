"""FPMVS-CAG (Wang et al., TIP 2022): a reconstruction, as its source code is not public."""

import numpy as np

from ...core.loop import Passes
from ...core.registry import register
from ...core.solution import Solution
from ...core.views import Views
from ._shared.unified_anchors import TRAITS, learn_unified_anchors


@register("fpmvs_cag", "FPMVS-CAG", **TRAITS)
def fpmvs_cag(
    views: Views,
    n_clusters: int,
    *,
    max_iter: int = 21,
    tol: float = 1e-3,
    rng: np.random.Generator,
    variant: str = "corrected",
) -> Solution:
    """Fit Σ_v α_v²‖X_v − W_v A Z‖² with one anchor per cluster. A reconstruction of FPMVS-CAG.

    The paper's model and updates are those of `smvsc` with λ = 0 and m = d = c. Its start and its
    stopping rule are not known, so both variants use those of `smvsc`.

    Parameters
    ----------
    max_iter, tol
        As in `smvsc`.
    """
    return learn_unified_anchors(
        views,
        n_clusters,
        Passes("fpmvs_cag", max_iter),
        lam=0,
        m=n_clusters,
        d=n_clusters,
        tol=tol,
        rng=rng,
        original=variant == "original",
    )
