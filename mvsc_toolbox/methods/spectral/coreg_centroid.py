"""Centroid-based co-regularised spectral clustering (Kumar, Rai and Daumé, NIPS 2011)."""

from typing import Any

import numpy as np

from ...core.arrays import Array
from ...core.loop import Passes
from ...core.registry import register
from ...core.scaling import unit_rows
from ...core.solution import Solution
from ...core.validation import check_integer, check_per_item
from ...core.views import Views
from ...ops.graph.kernels import view_kernels
from ...ops.linalg.eigen import fix_signs, top_eigenpairs


@register("coreg_centroid", "Co-Reg (centroid)", dense_arrays=(1, 4), sparse=True, precomputed=True)
def coreg_centroid(
    views: Views,
    n_clusters: int,
    *,
    lam: Any = 0.5,
    numiter: int = 5,
    sigma: Any = None,
    weights: Any = None,
    variant: str = "corrected",
) -> Solution:
    """Regularise each view's spectral embedding to agree with a common one.

    Maximises Σ tr(U_vᵀL_vU_v) + Σ λ_v‖U_vᵀU*‖² over orthonormal U_v and U*, and clusters U*.
    The released code leaves the last round's U_v out of U*.

    Parameters
    ----------
    lam : float or one per view
        The weight of agreement with the centroid.
    numiter : int
        The number of rounds; there is no other stopping test.
    sigma : float or one per view, optional
        The width of the Gaussian kernel; by default each view's median distance.
    weights : float or one per view, optional
        The views' shares in the centroid. The objective calls for `lam`, the default; the
        released two-view function uses 1.
    """
    lam = check_per_item(lam, "lam", len(views))
    weights = lam if weights is None else check_per_item(weights, "weights", len(views))
    passes = Passes("coreg_centroid", check_integer(numiter, "numiter"), warn=False)
    kernels = view_kernels(views, sigma, variant)
    U = [kernel.leading(n_clusters)[1] for kernel in kernels]
    objval = np.empty((len(views), passes.max_iter + 1))
    objval[:, 0] = [kernel.leading(n_clusters)[0].sum() for kernel in kernels]
    U_start, centroids = list(U), []

    for t in passes:
        centroids.append(_centroid(U, weights))
        for v, kernel in enumerate(kernels):
            eigenvalues, U[v] = kernel.leading_with(np.sqrt(lam[v]) * centroids[-1], U[v])
            objval[v, t] = eigenvalues.sum()
        passes.record(t == passes.max_iter, objective=objval[:, t].sum())

    variables: dict[str, Any] = {"U": U, "objval": objval}
    if variant == "original":
        objval[0, 1:] = objval[-1, 1:]  # the released code writes the last view's over the first's
        variables |= {"Ustar": centroids[-1], "U_start": U_start, "Ustar_rounds": centroids}
    else:
        variables["Ustar"] = _centroid(U, weights)
    return Solution(
        embedding=unit_rows(variables["Ustar"]),
        passes=passes,
        variables=variables,
        sample_axes=dict.fromkeys(["U", "Ustar", "U_start", "Ustar_rounds"], (0,)),
    )


def _centroid(U: list[Array], weights: Array) -> Array:
    """Return the leading eigenvectors of Σ w_v U_vU_vᵀ, through the small Gram matrix."""
    shares = weights / weights.max() if weights.any() else np.ones(len(U))
    joint = np.hstack([np.sqrt(share) * U_v for share, U_v in zip(shares, U)])
    squares, mixes = top_eigenpairs(joint.T @ joint, U[0].shape[1])
    return fix_signs(joint @ (mixes / np.sqrt(squares)))
