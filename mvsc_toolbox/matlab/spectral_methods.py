"""Spectral clustering, Co-Training, Min-Disagreement and two baselines under MATLAB names.

Kumar's functions take N x d views and return scores against `truth`: pairwise F, precision and
recall, NMI, the entropy of the classes given the clusters, and the adjusted Rand index.
"""

from typing import Any

import numpy as np

from ..core.arrays import Array, Matrix, to_dense
from ..core.scaling import unit_rows
from ..core.threads import one_pool
from ..core.validation import check_integer, check_matrix
from ..ops.graph.kernels import eigenvector_count
from ..ops.graph.spectral import degree_scales, spectral_embedding
from ..ops.linalg.eigen import bottom_eigenpairs
from .conventions import dense_matrix, optional
from .kernel_problem import KernelProblem, ScoreRows
from .original import FourScores, run_original, spectral_labels


def SpectralClustering(S: Any, c: Any, *, random_state: Any = None) -> Array:
    """Return labels from 1 for the N x N affinity `S`, dense or sparse, with `c` clusters.

    This is `kmeans`, with 20 starts, on the row-normalised eigenvectors of D^(−1/2) S D^(−1/2).
    As in the original, `S` is not symmetrised: the vectors are the last right singular vectors of
    I − D^(−1/2) S D^(−1/2), with the column sums in D. `random_state` draws from a private stream,
    not from the shared one (see `rng`).
    """
    S = check_matrix(S, "S")
    if S.shape[0] != S.shape[1]:
        raise ValueError(f"S has shape {S.shape}. Pass an N x N affinity, not features.")
    c = check_integer(c, "c", 1, S.shape[0])
    with one_pool(S.shape[0]):
        # Then the Laplacian is semidefinite, and its singular vectors are its eigenvectors.
        is_graph = S.min() >= 0 and abs(S - S.T).max() <= 1e-12 * S.max()
        embedding = spectral_embedding(S, c) if is_graph else _singular_embedding(S, c)
    return spectral_labels(embedding, c, random_state)


def baseline_spectral(
    X: Any, numClust: Any, sigma: Any, truth: Any, *, random_state: Any = None
) -> tuple[Any, ...]:
    """Spectral clustering of one N x d view with a Gaussian kernel of width `sigma`.

    Returns
    -------
    V, E : ndarrays
        The leading eigenvectors of the normalised kernel, and its eigenvalues on a diagonal. The
        copy in the co-training package omits V.
    F, P, R, nmi, avgent, AR : floats
        Means of 20 runs of k-means.
    """
    problem = KernelProblem([X], numClust, truth, random_state, sigma=sigma)
    found = problem.solve("spc")
    scores = problem.scorer.means(unit_rows(found["U"]), 20)
    return found["U"], np.diag(found["eigenvalues"]), *scores


def baseline_spectral_onkernel(
    K: Any, numClust: Any, truth: Any, projev: Any = 1.5, *, random_state: Any = None
) -> tuple[Array, ...]:
    """Spectral clustering of one N x N kernel.

    Returns
    -------
    V, E : ndarrays
        ⌈projev·numClust⌉ leading eigenvectors, and their eigenvalues on a diagonal.
    F, P, R, nmi, avgent, AR : ndarrays
        Each is [mean, standard deviation] of 10 runs of k-means on the first `numClust` vectors.
    C : ndarray of shape (N,)
        The last run's labels, from 1.
    """
    problem = KernelProblem([K], numClust, truth, random_state, precomputed=True)
    c = problem.scorer.n_clusters
    found = problem.solve("spc", eigenvector_count(projev, c, problem.n_samples))
    scores, labels = problem.scorer.spreads(unit_rows(found["U"][:, :c]), 10)
    return found["U"], np.diag(found["eigenvalues"]), *scores, labels[-1]


def spectral_cotraining(
    data: Any,
    num_views: Any,
    numClust: Any,
    sigma: Any,
    truth: Any,
    projev: Any,
    numiter: Any,
    *,
    random_state: Any = None,
) -> float:
    """Co-Training on a cell of N x d views, with one kernel width `sigma` for each.

    Returns
    -------
    nmi_max : float
        The best NMI (a mean of 10 runs of k-means) of any view in any round. The true labels make
        this choice, so the figure is optimistic; ``cluster(views, k, "cotrain")`` needs none.
    """
    problem = KernelProblem(data, numClust, truth, random_state, num_views=num_views, sigma=sigma)
    found = problem.solve("cotrain", projev=projev, numiter=numiter)
    return max(problem.scorer.means(unit_rows(U), 10, ("nmi",))[0] for U in found["U_rounds"])


def spectral_mindis(
    X1: Any,
    X2: Any,
    numClust: Any,
    sigma1: Any,
    sigma2: Any,
    truth: Any,
    *,
    random_state: Any = None,
) -> ScoreRows:
    """Min-Disagreement on two N x d views.

    Returns
    -------
    F, P, R, nmi, avgent, AR : ndarrays of 3 entries
        The first view's embedding, the second's, and their mean. Each is a mean of 20 runs.
    """
    return _mindis(KernelProblem([X1, X2], numClust, truth, random_state, sigma=[sigma1, sigma2]))


def spectral_mindis_onkernel(
    K1: Any, K2: Any, numClust: Any, truth: Any, *, random_state: Any = None
) -> ScoreRows:
    """`spectral_mindis` on two symmetric kernels, each less its minimum if that is negative."""
    kernels = [check_matrix(K1, "K1"), check_matrix(K2, "K2")]
    kernels = [to_dense(K) - K.min() if K.min() < 0 else K for K in kernels]
    return _mindis(KernelProblem(kernels, numClust, truth, random_state, precomputed=True))


def concat_pca(X: Any, gt: Any, n_components: Any = 300, *, random_state: Any = None) -> FourScores:
    """FeatConcatePCA on a cell of d x N views: (acc, nmi, f, ri), as `lt_msc` returns them."""
    return run_original("concat_pca", X, gt, random_state, n_components=n_components)


def convex_reg(
    X: Any, gt: Any, lam: Any = 1.0, must_link: Any = None, *, random_state: Any = None
) -> FourScores:
    """ConvexReg SPC (a reconstruction) on a cell of d x N views: (acc, nmi, f, ri).

    `must_link` optionally gives each sample's group, from 1, or 0 for none; `lam` weighs it.
    """
    groups = None
    if optional(must_link) is not None:
        groups = dense_matrix(must_link, "must_link") - 1
    return run_original("convex_reg", X, gt, random_state, lam=lam, must_link=groups)


def _singular_embedding(S: Matrix, c: int) -> Array:
    scale = degree_scales(S.sum(axis=0))
    L = np.eye(len(scale)) - to_dense(S) * scale * scale[:, None]
    return unit_rows(bottom_eigenpairs(L.T @ L, c)[1])


def _mindis(problem: KernelProblem) -> ScoreRows:
    U, V = map(unit_rows, problem.solve("min_disagreement")["U"])
    return problem.scores([U, V, (U + V) / 2], 20)
