"""Random walks on the views, and the way back from a walk to an affinity."""

from typing import Any

import numpy as np

from ...core.arrays import Array, to_dense
from ...core.loop import Passes
from ...core.scaling import unit_rows
from ...core.solution import Solution
from ...core.validation import view_name
from ...core.views import Views
from ..linalg.eigen import dominant_eigenpairs, top_eigenpairs
from .kernels import view_kernels

_TELEPORT = 0.01
_DENSE_UP_TO = 64


def transition_matrices(views: Views, sigma: Any) -> Array:
    """Return the V x N x N stack of Gaussian kernels, or of given affinities, as random walks."""
    if views.precomputed and sigma is None:
        matrices = list(views)  # a directed graph is a walk as it stands
    else:
        matrices = [kernel.matrix for kernel in view_kernels(views, sigma, "original")]
    T = np.empty((len(views), views.n_samples, views.n_samples))
    for v, matrix in enumerate(matrices):
        if matrix.min() < 0:
            raise ValueError(
                f"{view_name(v)} has negative affinities, but a random walk needs probabilities. "
                "Clip them at 0, or pass the features."
            )
        T[v] = _row_stochastic(to_dense(matrix))
    return T


def walk_affinity(P: Array, variant: str) -> tuple[Array, Array]:
    """Return S = (A + Aᵀ)/2 with A = diag(π)^½ P diag(π)^−½, and the stationary distribution π.

    The original variant takes π from P as it is. That is meaningless if π is not positive, and
    then, as in the corrected variant, P is first made a walk that can reach every sample.
    """
    stationary = _dominant_left_vector(P) if variant == "original" else None
    if stationary is None:
        P = _row_stochastic(np.maximum(P, 0))
        system = (_TELEPORT - 1) * P.T
        system[np.diag_indices_from(system)] += 1
        stationary = np.linalg.solve(system, np.ones(len(P)))
        stationary /= stationary.sum()
    root = np.sqrt(stationary)
    A = root[:, None] * P / root
    return (A + A.T) / 2, stationary


def walk_solution(
    P: Array, n_clusters: int, variant: str, passes: Passes, /, **variables: Any
) -> Solution:
    """Embed the learned walk P. The 2-D and 3-D `variables` have samples on their first axes."""
    S, stationary = walk_affinity(P, variant)
    eigenpairs = dominant_eigenpairs if variant == "original" else top_eigenpairs
    return Solution(
        affinity=S,
        embedding=unit_rows(eigenpairs(S, n_clusters)[1]),
        passes=passes,
        variables={**variables, "stationary": stationary},
        sample_axes={name: (0, 1) for name, value in variables.items() if np.ndim(value) > 1}
        | {"stationary": (0,)},
    )


def _row_stochastic(K: Array) -> Array:
    """Divide each row by its sum; a sample without edges jumps anywhere."""
    sums = K.sum(axis=1, keepdims=True)
    return np.divide(K, sums, out=np.full(K.shape, 1 / len(K)), where=sums > 0)


def _dominant_left_vector(P: Array) -> Array | None:
    """Return the left eigenvector of largest modulus with sum 1, or None if it is not positive."""
    from scipy.sparse.linalg import ArpackError, eigs

    if len(P) <= _DENSE_UP_TO:
        values, vectors = np.linalg.eig(P.T)
    else:
        try:
            values, vectors = eigs(P.T, 1, v0=np.ones(len(P)), maxiter=300)
        except ArpackError:  # no eigenvalue dominates
            return None
    vector = vectors[:, abs(values).argmax()]
    vector = vector / vector[abs(vector).argmax()]
    if abs(vector.imag).max() > 1e-12 or vector.real.min() < 1e-12:
        return None
    return vector.real / vector.real.sum()
