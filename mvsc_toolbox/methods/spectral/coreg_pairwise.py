"""Pairwise co-regularised spectral clustering (Kumar, Rai and Daumé, NIPS 2011)."""

from typing import Any

import numpy as np

from ...core.loop import Passes
from ...core.registry import register
from ...core.scaling import unit_rows
from ...core.solution import Solution
from ...core.validation import check_integer, check_number
from ...core.views import Views
from ...ops.graph.kernels import view_kernels


@register("coreg_pairwise", "Co-Reg (pairwise)", dense_arrays=(1, 4), sparse=True, precomputed=True)
def coreg_pairwise(
    views: Views,
    n_clusters: int,
    *,
    lam: float = 0.5,
    numiter: int = 5,
    sigma: Any = None,
    variant: str = "corrected",
) -> Solution:
    """Regularise the spectral embeddings of every pair of views to agree.

    Maximises Σ tr(U_vᵀL_vU_v) + λ Σ_(u<v) ‖U_uᵀU_v‖² over orthonormal U_v, and clusters all the
    U_v side by side. The released code means to, but clusters the first view's alone.

    Parameters
    ----------
    lam : float
        The weight of agreement between views.
    numiter : int
        The number of rounds; there is no other stopping test.
    sigma : float or one per view, optional
        The width of the Gaussian kernel; by default each view's median distance.
    """
    lam = check_number(lam, "lam")
    passes = Passes("coreg_pairwise", check_integer(numiter, "numiter"), warn=False)
    kernels = view_kernels(views, sigma, variant)
    U = [kernel.leading(n_clusters)[1] for kernel in kernels]
    objval = np.empty((len(views), passes.max_iter + 1))
    objval[:, 0] = [kernel.leading(n_clusters)[0].sum() for kernel in kernels]
    own_terms, U1_rounds = objval[:, 0].copy(), [U[0]]

    for t in passes:
        for v in [*range(1, len(views)), 0]:
            W = np.sqrt(lam) * np.delete(np.stack(U, axis=1), v, axis=1).reshape(len(U[v]), -1)
            eigenvalues, U[v] = kernels[v].leading_with(W, U[v])
            objval[v, t] = eigenvalues.sum()
            own_terms[v] = objval[v, t] - np.sum((W.T @ U[v]) ** 2)
        U1_rounds.append(U[0])
        joint = np.hstack(U)
        agreement = (np.sum((joint.T @ joint) ** 2) - joint.shape[1]) / 2
        passes.record(t == passes.max_iter, objective=own_terms.sum() + lam * agreement)

    embedding = unit_rows(joint)
    variables: dict[str, Any] = {"U": U, "objval": objval}
    if variant == "original":
        embedding = embedding[:, :n_clusters]
        variables["U1_rounds"] = U1_rounds
    return Solution(
        embedding=embedding,
        passes=passes,
        variables=variables,
        sample_axes={"U": (0,), "U1_rounds": (0,)},
    )
