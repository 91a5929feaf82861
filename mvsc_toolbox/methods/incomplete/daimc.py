"""DAIMC: Hu and Chen, "Doubly aligned incomplete multi-view clustering", IJCAI 2018."""

from typing import Any

import numpy as np

from ...core.arrays import Array
from ...core.filling import fill_rows
from ...core.loop import Passes
from ...core.registry import register
from ...core.scaling import squared_norms, unit_rows
from ...core.solution import Solution
from ...core.validation import check_number
from ...core.views import Views
from ...ops.graph.neighbours import fastest_storage
from ...ops.graph.partitions import check_start, one_hot, per_view
from ...ops.kmeans import kmeans
from ...ops.linalg.svd import svd
from ._shared.filled_kmeans import filled_points, start_labels

_INNER_REPEATS, _INNER_TOL = 30, 1e-4


@register(
    "daimc",
    "DAIMC",
    incomplete=True,
    sparse=True,
    data_copies=2,
    original_normalize="unit",
    sample_params={"H0": (0,)},
)
def daimc(
    views: Views,
    n_clusters: int,
    *,
    alpha: float = 1e-4,
    beta: float = 1e4,
    H0: Any = None,
    B0: Any = None,
    max_iter: int = 30,
    tol: float = 1e-4,
    rng: np.random.Generator,
    variant: str = "corrected",
) -> Solution:
    """Fit Σ_v ‖X_v − U_v HᵀD_v‖² + α‖B_vᵀU_v − I‖² + αβ‖B_v‖₂,₁ with one H ≥ 0 for all views.

    D_v keeps the samples that view v has. H is N x c, and U_v and B_v are d_v x c. Time and memory
    are linear in N.

    Parameters
    ----------
    alpha : float
        The weight that aligns the bases U_v.
    beta : float
        The weight that makes the rows of B_v sparse.
    H0, B0 : N x c array and list of d_v x c arrays, optional
        The start, in place of k-means. Pass both.
    max_iter : int
        The last pass, which is part of the published stopping rule.
    tol : float
        Stop once the objective changes by less than this share.
    """
    alpha, beta = check_number(alpha, "alpha"), check_number(beta, "beta", above=True)
    tol, c, mask = check_number(tol, "tol"), n_clusters, views.mask
    if H0 is None and B0 is None:
        _, H, B = start(views, _first_labels(views, c, rng, variant == "original"), c)
    else:
        H, B = _given_start(views, H0, B0, c)
    X = [fastest_storage(X_v) for X_v in views]
    total = sum(squared_norms(X_v).sum() for X_v in X)
    passes, previous = Passes("daimc", max_iter), np.inf

    for t in passes:
        U = [
            _solve_basis(B_v, alpha, (H.T * present) @ H, (H.T @ X_v).T + alpha * B_v)
            for X_v, B_v, present in zip(X, B, mask.T)
        ]
        P, Q = [X_v @ U_v for X_v, U_v in zip(X, U)], [U_v.T @ U_v for U_v in U]
        H, misfit, repeats = _update_coefficients(H, P, Q, mask, total)
        sums = H.sum(axis=0).clip(1e-100)
        H, U = H / sums, [U_v * sums for U_v in U]
        objective = misfit
        for v, U_v in enumerate(U):
            T = (2 / beta) * _row_norms(B[v])[:, None] * U_v
            B[v] = np.linalg.solve(np.eye(c) + T.T @ U_v, T.T).T
            misalignment = np.sum((B[v].T @ U_v - np.eye(c)) ** 2)
            objective += alpha * (misalignment + beta * _row_norms(B[v]).sum())
        settled = abs(objective - previous) < tol * previous
        passes.record(settled or t == passes.max_iter, objective=objective, inner=repeats)
        previous = objective
    return Solution(
        embedding=H if variant == "original" else unit_rows(H),
        passes=passes,
        variables={"H": H, "U": U, "B": B},
        sample_axes={"H": (0,)},
    )


def start(views: Views, labels: list[Array], c: int) -> tuple[list[Array], Array, list[Array]]:
    """Return U, H and B, given a partition of the samples for each view."""
    indicators = [one_hot(part, c) for part in labels]
    H = 0.1 + np.mean(indicators, axis=0)
    sums, U = H.sum(axis=0), []
    for X, G, mean, present in zip(views, indicators, fill_rows(views), views.mask.T):
        centres = ((G.T @ X).T + np.outer(mean, ~present @ G)) / G.sum(axis=0).clip(1)
        U.append((centres + 0.1) * sums)
    return U, H / sums, [np.linalg.solve(U_v.T @ U_v + 1e-5 * np.eye(c), U_v.T).T for U_v in U]


def _first_labels(views: Views, c: int, rng: np.random.Generator, original: bool) -> list[Array]:
    """The `original` clusters each view alone, and so adds up clusters that are not the same."""
    if not original:
        return [start_labels(views, c, c, rng)] * len(views)
    singles = (Views([X], mask=present[:, None]) for X, present in zip(views, views.mask.T))
    return [kmeans(filled_points(single), c, rng) for single in singles]


def _given_start(views: Views, H0: Any, B0: Any, c: int) -> tuple[Array, list[Array]]:
    if H0 is None or B0 is None:
        raise ValueError("A start needs both H0 and B0. Pass both, or neither.")
    H = check_start(H0, "H0", (views.n_samples, c))
    if H.min() < 0:
        raise ValueError("H0 has negative entries. Pass a start with H0 ≥ 0.")
    given = zip(per_view(B0, "B0", len(views)), views)
    return H, [check_start(B_v, "B0", (X.shape[1], c)) for B_v, X in given]


def _solve_basis(B: Array, alpha: float, M: Array, R: Array) -> Array:
    """Solve αBBᵀU + UM = R. BBᵀ has rank c, so no d x d matrix is needed."""
    left, s, _ = svd(B)
    values, right = np.linalg.eigh(M)
    values = values.clip(1e-14 * values[-1] or 1e-100)
    R = R @ right
    inside = left.T @ R
    return (
        (R - left @ inside) / values + left @ (inside / (alpha * s[:, None] ** 2 + values))
    ) @ right.T


def _update_coefficients(
    H: Array, P: list[Array], Q: list[Array], mask: Array, total: float
) -> tuple[Array, float, int]:
    """Repeat the multiplicative update of H. Return it, Σ_v‖X_v − U_v HᵀD_v‖² and the repeats.

    P_v = X_vᵀU_v, Q_v = U_vᵀU_v and `total` = Σ_v‖X_v‖².
    """
    P_plus, P_minus = (sum(np.maximum(sign * P_v, 0) for P_v in P) for sign in (1, -1))
    Q_minus, Q_plus = (np.maximum(sign * np.vstack(Q), 0) for sign in (-1, 1))
    twice_P, flags = 2 * (P_plus - P_minus), mask[:, :, None] * 1.0

    def products(H: Array) -> tuple[Array, Array]:
        """Return Σ_v D_v H Q_v⁻ and Σ_v D_v H Q_v⁺."""
        spread = (flags * H[:, None]).reshape(len(H), -1)
        return spread @ Q_minus, spread @ Q_plus

    (up, down), misfit = products(H), np.inf
    for repeats in range(1, _INNER_REPEATS + 1):  # noqa: B007
        H = H * np.sqrt((P_plus + up) / np.maximum(P_minus + down, 1e-10))
        up, down = products(H)
        previous, misfit = misfit, total + np.vdot(H, down - up - twice_P)
        if abs(misfit - previous) < _INNER_TOL * previous:
            break
    return H, max(misfit, 0), repeats


def _row_norms(B: Array) -> Array:
    return np.sqrt(squared_norms(B) + 1e-10)
