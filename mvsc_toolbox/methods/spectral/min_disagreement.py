"""Min-Disagreement spectral clustering (de Sa, ICML Workshop on Multiple Views, 2005)."""

from typing import Any

import numpy as np

from ...core.arrays import Array
from ...core.registry import register
from ...core.scaling import unit_rows
from ...core.solution import Solution
from ...core.views import Views
from ...ops.graph.kernels import informative, view_kernels
from ...ops.graph.spectral import degree_scales
from ...ops.linalg.block_krylov import leading_eigenpairs


@register(
    "min_disagreement", "Min-Disagreement", dense_arrays=(1, 4), sparse=True, precomputed=True
)
def min_disagreement(
    views: Views, n_clusters: int, *, sigma: Any = None, variant: str = "corrected"
) -> Solution:
    """Cut the graph that joins each sample in one view to the samples in every other view.

    With two views this is de Sa's bipartite graph K₁K₂. With more, every pair of views is joined
    by K_uK_v, and a single view is paired with itself. The views' row-normalised embeddings are
    averaged.

    Parameters
    ----------
    sigma : float or one per view, optional
        The width of the Gaussian kernel; by default each view's median distance.
    """
    kernels = view_kernels(views, sigma, variant)
    if variant == "corrected":
        kernels = informative(kernels)
    if len(kernels) == 1:
        kernels = kernels * 2
    n, parts = views.n_samples, len(kernels)
    # A kernel's overall scale, which cancels between two views, must not weigh it among more.
    masses = [abs(kernel.degrees).mean() or 1.0 for kernel in kernels]

    def each_kernel_times(blocks: Array) -> Array:
        return np.stack([K.times(X) / mass for K, mass, X in zip(kernels, masses, blocks)])

    def graph_times(X: Array) -> Array:
        spread = each_kernel_times(X.reshape(parts, n, -1))
        return each_kernel_times(spread.sum(axis=0) - spread).reshape(X.shape)

    scales = degree_scales(graph_times(np.ones((parts * n, 1))))
    eigenvalues, vectors = leading_eigenpairs(
        lambda X: scales * graph_times(scales * X),
        parts * n,
        n_clusters,
        None,
        kernels[0].tolerance,
    )
    U = np.split(np.sqrt(parts) * vectors, parts)
    return Solution(
        embedding=np.mean([unit_rows(U_v) for U_v in U], axis=0),
        variables={"U": U, "eigenvalues": eigenvalues},
        sample_axes={"U": (0,)},
    )
