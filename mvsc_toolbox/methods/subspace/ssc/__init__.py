"""Sparse subspace clustering (Elhamifar and Vidal, TPAMI 2013)."""

from collections.abc import Sequence

import numpy as np

from ....core.loop import Passes
from ....core.registry import register
from ....core.solution import Solution
from ....core.validation import check_choice, check_integer, check_number
from ....core.views import Views
from ....ops.linalg.stacking import stacked
from ....ops.ordering import first_copies
from .sparse_representation import adjacency, keep_largest, project, sparse_representation


@register("ssc", "SSC", dense_arrays=(1, 8), data_copies=1, sparse=True)
def ssc(
    views: Views,
    n_clusters: int,
    *,
    r: int = 0,
    affine: bool = False,
    alpha: float | Sequence[float] = 20.0,
    outlier: bool = False,
    rho: float = 1.0,
    thr: float | Sequence[float] = 2e-4,
    max_iter: int | None = None,
    variant: str = "corrected",
) -> Solution:
    """Write each sample of the concatenated views as a sparse combination of the others.

    Minimises ‖C‖_1 + (μ/2)‖Y − YC‖² over C with a zero diagonal. The original variant stops
    at its cap without a warning, and its handling of the diagonal misses the optimum. The
    corrected one also bars a sample's copies, which would link to nothing but each other.

    Parameters
    ----------
    r : int
        Project on this many singular vectors first; 0 keeps the data.
    affine : bool
        Whether each column of C must sum to 1.
    alpha : float or up to three floats
        μ over the least value at which every sample gets a neighbour; the ADMM penalty; the
        weight of outliers. A short list repeats its last entry.
    outlier : bool
        Model the error as sparse entries instead of dense noise.
    rho : float
        Keep in each column of C the largest entries that make up this share of its mass.
    thr : float or two floats
        Bounds on the constraints' residuals and, with `outlier`, on the relative fit.
    max_iter : int, optional
        Cap on the passes: 5000; in the original variant 199, or 149 with `outlier`.
    """
    affine = bool(check_choice(affine, "affine", (False, True)))
    outlier = bool(check_choice(outlier, "outlier", (False, True)))
    rho = check_number(rho, "rho", above=True)
    exact = variant == "corrected"
    if max_iter is None:
        max_iter = 5000 if exact else 149 if outlier else 199
    passes = Passes("SSC", max_iter, warn=exact)
    Y = project(stacked(views).T, check_integer(r, "r", 0))
    groups = first_copies(views)
    if not exact or len(np.unique(groups)) < 2 * n_clusters:  # too few others to represent it
        groups = np.arange(views.n_samples)
    CMat = sparse_representation(Y, affine, outlier, alpha, thr, passes, exact=exact, groups=groups)
    C, E = np.split(CMat, [views.n_samples])
    return Solution(
        affinity=adjacency(keep_largest(C, rho)),
        passes=passes,
        variables={"C": C, "E": E} if outlier else {"C": C},
        sample_axes={"C": (0, 1), "E": (1,)},
    )
