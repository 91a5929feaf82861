"""SPC: normalised spectral clustering (Ng, Jordan and Weiss, NIPS 2001)."""

from typing import Any

from ...core.registry import register
from ...core.scaling import unit_rows
from ...core.solution import Solution
from ...core.validation import check_integer
from ...core.views import Views
from ...ops.graph.kernels import Kernel, view_kernels


@register("spc", "SPC", dense_arrays=(1, 4), sparse=True, precomputed=True)
def spc(
    views: Views,
    n_clusters: int,
    *,
    view: int | None = None,
    sigma: Any = None,
    variant: str = "corrected",
) -> Solution:
    """Spectral clustering of one view's Gaussian kernel, or of the mean of all the kernels.

    Parameters
    ----------
    view : int, optional
        The one view to use, counting from 0. By default the views' kernels are averaged.
    sigma : float or one per view, optional
        The width of the Gaussian kernel; by default each view's median distance.
    """
    if view is not None:
        view = check_integer(view, "view", 0, len(views) - 1)
    kernel, *others = view_kernels(views, sigma, variant, only=view)
    if others:
        total = sum((other.matrix for other in others), start=kernel.matrix)
        kernel = Kernel.of(total / len(views), kernel.tolerance)
    eigenvalues, U = kernel.leading(n_clusters)
    return Solution(
        affinity=kernel.matrix,
        embedding=unit_rows(U),
        variables={"U": U, "eigenvalues": eigenvalues},
        sample_axes={"U": (0,)},
    )
