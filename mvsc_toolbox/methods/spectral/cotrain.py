"""Co-trained spectral clustering (Kumar and Daumé, ICML 2011)."""

from typing import Any

import numpy as np

from ...core.arrays import Array
from ...core.loop import Passes
from ...core.registry import register
from ...core.scaling import unit_rows
from ...core.solution import Solution
from ...core.validation import check_integer
from ...core.views import Views
from ...ops.graph.kernels import Kernel, eigenvector_count, informative, view_kernels
from ...ops.graph.spectral import degree_scales
from ...ops.linalg.eigen import fix_signs, top_eigenpairs


@register(
    "cotrain", "Co-Training", dense_arrays=(1, 4), sparse=True, precomputed=True, threaded_from=1500
)
def cotrain(
    views: Views,
    n_clusters: int,
    *,
    projev: float = 1.5,
    numiter: int = 5,
    sigma: Any = None,
    variant: str = "corrected",
) -> Solution:
    """Project each view's kernel on the other views' leading eigenvectors, in rounds.

    The last round's embeddings are clustered side by side. The released code picks a view and a
    round by the true labels, which no solver sees, so the original variant takes the first view's
    last round.

    Parameters
    ----------
    projev : float
        The number of eigenvectors to project on, as a multiple of `n_clusters`; at least 1.
    numiter : int
        The number of rounds; there is no other stopping test.
    sigma : float or one per view, optional
        The width of the Gaussian kernel; by default each view's median distance.
    """
    count = eigenvector_count(projev, n_clusters, views.n_samples)
    passes = Passes("cotrain", check_integer(numiter, "numiter"), warn=False)
    kernels = view_kernels(views, sigma, variant)
    if variant == "corrected":
        kernels = informative(kernels)
    U = [kernel.leading(count)[1] for kernel in kernels]
    U_rounds = []

    for t in passes:
        previous = U
        if len(kernels) > 1:
            others = [np.hstack(U[:v] + U[v + 1 :]) for v in range(len(kernels))]
            U = [_projected_embedding(kernel, W, count) for kernel, W in zip(kernels, others)]
        embeddings = [U_v[:, :n_clusters] for U_v in U]
        U_rounds += embeddings
        overlap = np.mean([np.sum((old.T @ new) ** 2) for old, new in zip(previous, U)]) / count
        passes.record(t == passes.max_iter, change=max(1 - overlap, 0))

    variables: dict[str, Any] = {"U": U}
    if variant == "original":
        embeddings = embeddings[:1]
        variables["U_rounds"] = U_rounds
    return Solution(
        embedding=unit_rows(np.hstack(embeddings)),
        passes=passes,
        variables=variables,
        sample_axes={"U": (0,), "U_rounds": (0,)},
    )


def _projected_embedding(kernel: Kernel, W: Array, count: int) -> Array:
    """Return the leading eigenvectors of the normalised S = sym(KWWᵀ).

    S lives in the span of KW and W, so the problem is solved exactly in a basis of that span.
    """
    KW, width = kernel.times(W), W.shape[1]
    degrees = (KW @ W.sum(axis=0) + W @ KW.sum(axis=0)) / 2
    factors = degree_scales(degrees)[:, None] * np.hstack([W, KW])
    Q, R = np.linalg.qr(factors) if 3 * width < len(W) else (np.eye(len(W)), factors)
    small = R[:, :width] @ R[:, width:].T
    return fix_signs(Q @ top_eigenpairs(small + small.T, count)[1])
