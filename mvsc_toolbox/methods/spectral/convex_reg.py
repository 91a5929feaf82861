"""ConvexReg SPC (Collins and others, ECCV 2014): a reconstruction, as we have seen no code."""

from typing import Any

import numpy as np

from ...core.arrays import Array, Matrix
from ...core.registry import register
from ...core.scaling import unit_rows
from ...core.solution import Solution
from ...core.validation import check_labels, check_number
from ...core.views import Views
from ...ops.graph.kernels import view_kernels
from ...ops.graph.spectral import normalized_affinity
from ...ops.linalg.block_krylov import leading_eigenpairs


@register(
    "convex_reg",
    "ConvexReg SPC",
    dense_arrays=(1, 4),
    sparse=True,
    precomputed=True,
    sample_params={"must_link": (0,)},
)
def convex_reg(
    views: Views, n_clusters: int, *, lam: float = 1.0, must_link: Any = None, sigma: Any = None
) -> Solution:
    """Find one embedding for all views, with optional must-link groups (a reconstruction).

    Minimises the mean of tr(Fᵀ(I − L_v)F), plus λ times the squared distances of grouped rows
    of F from their group's mean, over orthonormal F. The penalty is quadratic, so an eigenproblem
    gives the exact optimum.

    Parameters
    ----------
    lam : float
        The weight of the must-link penalty.
    must_link : array of N whole numbers, optional
        Each sample's group, or -1 for none. Members of a group tend to share a cluster;
        different groups may share a cluster.
    sigma : float or one per view, optional
        The width of the Gaussian kernel; by default each view's median distance.
    """
    lam, n = check_number(lam, "lam"), views.n_samples
    members = _memberships(np.full(n, -1) if must_link is None else must_link, n)
    kernels = view_kernels(views, sigma, "corrected")
    L: Matrix = sum(normalized_affinity(K.matrix, K.degrees) for K in kernels) / len(views)
    grouped, sizes = members.sum(axis=0)[:, None], members.sum(axis=1)[:, None]

    def penalized_times(F: Array) -> Array:
        return L @ F - lam * (grouped * F - members.T @ (members @ F / sizes))

    eigenvalues, F = leading_eigenpairs(penalized_times, n, n_clusters)
    return Solution(
        affinity=L,
        embedding=unit_rows(F),
        variables={"F": F, "objective": float(n_clusters - eigenvalues.sum())},
        sample_axes={"F": (0,)},
    )


def _memberships(must_link: Any, n: int) -> Matrix:
    """Return the sparse groups x samples indicator matrix."""
    from scipy.sparse import csr_array

    groups = check_labels(must_link, "must_link", n)
    if groups.dtype.kind not in "iuf" or (groups % 1).any():
        raise ValueError("must_link must hold one whole number per sample: its group, or -1.")
    samples = np.flatnonzero(groups >= 0)
    names, rows = np.unique(groups[samples], return_inverse=True)
    return csr_array((np.ones(len(samples)), (rows, samples)), shape=(len(names), n))
