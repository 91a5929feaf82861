"""Kumar's co-regularised spectral clustering under its MATLAB names.

Views are N x d. The functions return scores against `truth`, not labels: pairwise F, precision
and recall, NMI, the entropy of the classes given the clusters, and the adjusted Rand index. Each
is an array with one entry per stage, a mean over several single-start runs of k-means.
"""

from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.scaling import unit_rows
from .kernel_problem import KernelProblem, ScoreRows

TwoViewOutputs = tuple[Array, Array, *ScoreRows]


def spectral_pairwise_multview(
    X: Any,
    num_views: Any,
    numClust: Any,
    sigma: Any,
    lam: Any,
    truth: Any,
    numiter: Any,
    *,
    random_state: Any = None,
) -> ScoreRows:
    """Pairwise Co-Reg on a cell of N x d views, with one kernel width `sigma` for each.

    Returns
    -------
    F, P, R, nmi, avgent, AR : ndarrays of numiter + 2 entries
        The first view at the start and after each round, and last the first view again, with its
        rows scaled together with the other views'. Each is a mean of 20 runs.
    """
    problem = KernelProblem(X, numClust, truth, random_state, num_views=num_views, sigma=sigma)
    return _pairwise(problem, lam, numiter)[2:]


def spectral_pairwise_multview_onkernel(
    S: Any,
    num_views: Any,
    numClust: Any,
    lam: Any,
    truth: Any,
    numiter: Any,
    *,
    random_state: Any = None,
) -> ScoreRows:
    """`spectral_pairwise_multview` on a cell of N x N kernels."""
    problem = KernelProblem(S, numClust, truth, random_state, num_views=num_views, precomputed=True)
    return _pairwise(problem, lam, numiter)[2:]


def spectral_pairwise(
    X1: Any,
    X2: Any,
    numClust: Any,
    sigma1: Any,
    sigma2: Any,
    lam: Any,
    truth: Any,
    numiter: Any,
    *,
    random_state: Any = None,
) -> TwoViewOutputs:
    """Pairwise Co-Reg on two N x d views.

    Returns
    -------
    U : ndarray of shape (N, 2·numClust)
        Both embeddings side by side, with rows of length 1.
    U1 : ndarray of shape (N, numClust)
        The first view's eigenvectors.
    F, P, R, nmi, avgent, AR
        As in `spectral_pairwise_multview`.
    """
    problem = KernelProblem([X1, X2], numClust, truth, random_state, sigma=[sigma1, sigma2])
    return _pairwise(problem, lam, numiter)


def spectral_centroid_multiview(
    X: Any,
    num_views: Any,
    numClust: Any,
    sigma: Any,
    lam: Any,
    truth: Any,
    numiter: Any,
    *,
    random_state: Any = None,
) -> ScoreRows:
    """Centroid Co-Reg on a cell of N x d views, with one `sigma` and one `lam` for each.

    Returns
    -------
    F, P, R, nmi, avgent, AR : ndarrays of numiter + 1 entries
        The first view at the start, then the centroid of each round. Each is a mean of 10 runs.
    """
    problem = KernelProblem(X, numClust, truth, random_state, num_views=num_views, sigma=sigma)
    return _centroid(problem, lam, numiter)


def spectral_centroid_multiview_onkernel(
    kernels: Any,
    num_views: Any,
    numClust: Any,
    sigma: Any,
    lam: Any,
    truth: Any,
    numiter: Any,
    *,
    random_state: Any = None,
) -> ScoreRows:
    """`spectral_centroid_multiview` on a cell of N x N kernels; `sigma` is ignored."""
    problem = KernelProblem(
        kernels, numClust, truth, random_state, num_views=num_views, precomputed=True
    )
    return _centroid(problem, lam, numiter)


def spectral_centroid(
    X1: Any,
    X2: Any,
    numClust: Any,
    sigma1: Any,
    sigma2: Any,
    lambda1: Any,
    lambda2: Any,
    truth: Any,
    numiter: Any,
    *,
    random_state: Any = None,
) -> TwoViewOutputs:
    """Centroid Co-Reg on two N x d views. As in the original, the centroid ignores the lambdas.

    Returns
    -------
    U, U1 : ndarrays of shape (N, numClust)
        The first view's final eigenvectors, with rows of length 1 and as they are.
    F, P, R, nmi, avgent, AR : ndarrays of numiter + 3 entries
        Each view at the start, the centroid of each round, and `U`. Each is a mean of 20 runs.
    """
    problem = KernelProblem([X1, X2], numClust, truth, random_state, sigma=[sigma1, sigma2])
    lam = problem.per_view([lambda1, lambda2])
    found = problem.solve("coreg_centroid", lam=lam, numiter=numiter, weights=1)
    U1 = found["U"][0]
    stages = [unit_rows(U) for U in (*found["U_start"], *found["Ustar_rounds"], U1)]
    return stages[-1], U1, *problem.scores(stages, 20)


def _pairwise(problem: KernelProblem, lam: Any, numiter: Any) -> TwoViewOutputs:
    found = problem.solve("coreg_pairwise", lam=lam, numiter=numiter)
    U, U1 = unit_rows(np.hstack(found["U"])), found["U"][0]
    stages = [*map(unit_rows, found["U1_rounds"]), U[:, : U1.shape[1]]]
    return U, U1, *problem.scores(stages, 20)


def _centroid(problem: KernelProblem, lam: Any, numiter: Any) -> ScoreRows:
    found = problem.solve("coreg_centroid", lam=problem.per_view(lam), numiter=numiter)
    return problem.scores([unit_rows(U) for U in (found["U_start"][0], *found["Ustar_rounds"])], 10)
