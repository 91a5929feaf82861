"""The model X_v ≈ W_v A Z of SMVSC and FPMVS-CAG, with one set of anchors A for all views."""

from typing import Any

import numpy as np

from ....core.arrays import Array, Matrix, is_sparse
from ....core.loop import Passes
from ....core.scaling import squared_norms, unit_rows
from ....core.solution import Solution
from ....core.validation import check_integer, check_number
from ....core.views import Views
from ....ops.graph.graphs import EPS
from ....ops.graph.neighbours import fastest_storage
from ....ops.graph.partitions import one_hot
from ....ops.linalg.eigen import polar, top_eigenpairs
from ....ops.linalg.svd import svd
from ....ops.proximal import project_simplex
from .starts import given_matrices, kmeans_start

TRAITS: dict[str, Any] = {"sparse": True, "data_copies": 3}

_FEWEST_PASSES = 10


def learn_unified_anchors(
    views: Views,
    n_clusters: int,
    passes: Passes,
    *,
    lam: float,
    m: int,
    d: int,
    tol: float,
    rng: np.random.Generator,
    original: bool,
    W0: Any = None,
) -> Solution:
    """Fit Σ_v α_v²‖X_v − W_v A Z‖² + λ‖Z‖², for orthonormal W_v (d_v x d) and A (d x m).

    α and the columns of Z (m x N) lie on the simplex.
    """
    lam, tol = check_number(lam, "lam"), check_number(tol, "tol")
    X = views.cached(_centred_views, original)
    if original or W0 is not None:
        Z, W = np.eye(m, views.n_samples), _first_projections(W0, views, d)
        XZ = [X_v.times(Z.T) for X_v in X]
    else:
        Z = one_hot(kmeans_start(views, m, rng, n_init=10), m).T
        XZ = [X_v.times(Z.T) for X_v in X]
        A = top_eigenpairs(sum(M.T @ M for M in XZ), check_integer(d, "d", 1, m))[1].T
        W = [polar(M @ A.T) for M in XZ]
    alpha, previous = np.full(len(X), 1 / len(X)), np.inf

    for t in passes:
        if t > 1:
            W = [polar(M @ A.T) for M in XZ]
        A = polar(np.tensordot(alpha**2, [W_v.T @ M for W_v, M in zip(W, XZ)], 1))
        # As in the papers, this sum lacks α_v². With it the clusters are much worse.
        projected = sum(X_v.transposed_times(W_v) for X_v, W_v in zip(X, W))
        Z = project_simplex(projected @ (A / (alpha @ alpha + lam))).T
        XZ, ZZ = [X_v.times(Z.T) for X_v in X], Z @ Z.T
        r = np.array([_residual(X_v, M, W_v, A, ZZ) for X_v, M, W_v in zip(X, XZ, W)])
        alpha = 1 / r / (1 / r).sum()
        objective = alpha**2 @ r + lam * ZZ.trace()
        settled = abs(previous - objective) < tol * previous or objective < 1e-10
        passes.record(
            (t >= _FEWEST_PASSES and settled) or t == passes.max_iter, objective=objective
        )
        previous = objective

    U, sigma, Rt = svd(Z.T)
    # The released code also clusters columns of U that rounding chooses.
    used = m if original else min(n_clusters, np.count_nonzero(sigma > 1e-8 * sigma[0]))
    return Solution(
        embedding=unit_rows(U[:, :used]),
        passes=passes,
        variables={"Z": Z, "A": A, "W": W, "alpha": alpha, "U": U, "R": Rt.T},
        sample_axes={"Z": (1,), "U": (0,)},
    )


class _Centred:
    """The d_v x N matrix X_v of a view's centred features. A sparse view stays sparse."""

    def __init__(self, view: Matrix, standardise: bool) -> None:
        n, view = view.shape[0], fastest_storage(view)
        if is_sparse(view):
            self.rows, self.mean = view, view.mean(axis=0)
        else:
            self.rows, self.mean = view - view[0], np.zeros(view.shape[1])
            self.rows -= self.rows.mean(axis=0)  # a constant feature is now exactly 0
        squares = np.maximum(squared_norms(self.rows.T) - n * self.mean**2, 0)
        if standardise:
            varies = squares > 1e-12 * n * self.mean**2
            scales = np.sqrt((n - 1) / np.where(varies, squares, np.inf))
            self.rows, self.mean = self.rows * scales, self.mean * scales
            squares *= scales**2
        self.squared_norm = squares.sum()

    def times(self, M: Array) -> Array:
        """Return X_v M."""
        return (M.T @ self.rows).T - np.outer(self.mean, M.sum(axis=0))

    def transposed_times(self, M: Array) -> Array:
        """Return X_vᵀM."""
        return self.rows @ M - self.mean @ M


def _centred_views(views: Views, standardise: bool) -> list[_Centred]:
    return [_Centred(X, standardise) for X in views]


def _first_projections(W0: Any, views: Views, d: int) -> list[Array]:
    if W0 is None:  # the polar factor that LAPACK gives the released code for a zero matrix
        return [np.eye(X.shape[1], d) for X in views]
    return given_matrices(W0, "W0", [(X.shape[1], d) for X in views])


def _residual(X_v: _Centred, XZ: Array, W_v: Array, A: Array, ZZ: Array) -> float:
    """Return ‖X_v − W_v A Z‖² from the products X_v Zᵀ and ZZᵀ, kept above 0."""
    fitted = np.vdot(W_v.T @ W_v, A @ ZZ @ A.T)
    return max(X_v.squared_norm - 2 * np.vdot(W_v.T @ XZ, A) + fitted, EPS * max(fitted, 1))
