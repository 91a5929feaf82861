"""HCP-IMSC (Li, Tang, Zheng, Liu, Zhang and Zhu, IEEE TIP 2022).

"High-order correlation preserved incomplete multi-view subspace clustering".
"""

import numpy as np
from scipy.linalg import eigh

from ...core.arrays import Array, Matrix, to_dense
from ...core.loop import Passes
from ...core.registry import register
from ...core.scaling import unit_rows
from ...core.solution import Solution
from ...core.validation import check_number
from ...core.views import Views
from ...ops.fourier import multiplicities
from ...ops.graph.graphs import EPS, graph_from_rows, laplacian, pkn_graph, symmetrized
from ...ops.graph.neighbours import nearest_neighbours
from ...ops.graph.view_graphs import neighbour_count, released_pkn
from ...ops.linalg.distances import inner_products
from ...ops.linalg.semidefinite import solve_shifted

_NEIGHBOURS = 15


@register(
    "hcp_imsc",
    "HCP-IMSC",
    incomplete=True,
    sparse=True,
    dense_arrays=(8, 8),
    dense_data=2,
    threaded_from=400,
    original_normalize="unit",
)
def hcp_imsc(
    views: Views,
    n_clusters: int,
    *,
    lambda1: float = 1.0,
    lambda2: float = 1.0,
    n_neighbours: int | None = None,
    max_iter: int = 20,
    tol: float = 1e-4,
    variant: str = "corrected",
) -> Solution:
    """Fit Σ_v ‖X_v − X_vZ_v‖² + ω_v‖Z_v − R‖² + λ₁tr(X_vLX_vᵀ) + λ₂‖Z_v − G_v‖².

    The absent samples of X_v are unknowns too. R is the affinity, L is the Laplacian of R's
    hypergraph, and the stack G has tubal rank c along the views. ``variables["X"]`` holds the
    completed views, scaled, with samples in rows.

    Parameters
    ----------
    lambda1, lambda2 : float
        The weights of the hypergraph and of the low-rank tensor.
    n_neighbours : int, optional
        The samples in each edge of the hypergraph. By default the 15 that the released code asks
        for, or fewer in small clusters; in the original variant, the 10 that it gets.
    max_iter : int
        The last pass, which is part of the published stopping rule.
    tol : float
        Stop once Σ_v ‖X_v − X_vZ_v‖² changes by less than this share.
    """
    lambda1, lambda2 = check_number(lambda1, "lambda1"), check_number(lambda2, "lambda2")
    n, original, tol = views.n_samples, variant == "original", check_number(tol, "tol")
    k = neighbour_count(n_neighbours, 10 if original else _NEIGHBOURS, n, n_clusters, original)
    X = [_Completion(part, present) for part, present in zip(views.present(), views.mask.T)]
    Z, G, R, identity = (
        np.empty((len(X), n, n)),
        np.zeros((len(X), n, n)),
        np.zeros((n, n)),
        np.eye(n),
    )
    omega, Q = np.full(len(X), 1 / len(X)), None
    passes, previous = Passes("hcp_imsc", max_iter), np.inf

    for t in passes:
        for v, X_v in enumerate(X):
            shift = omega[v] + lambda2
            right_side = X_v.gram + omega[v] * R + lambda2 * G[v]
            Z[v] = np.maximum(symmetrized(solve_shifted(X_v.gram / shift, right_side.T / shift)), 0)
            np.fill_diagonal(Z[v], 0)
        R = np.tensordot(omega / omega.sum(), Z, 1)
        omega = np.array([1 / (2 * (np.linalg.norm(Z_v - R) + EPS)) for Z_v in Z])
        if not views.is_complete:
            L = _first_laplacian(R, original) if t == 1 else _hypergraph_laplacian(R, k, original)
        objective = 0.0
        for X_v, Z_v in zip(X, Z):
            D = Z_v - identity
            T = D @ D.T
            if len(X_v.absent):
                X_v.complete(T[:, X_v.absent] + lambda1 * to_dense(L[:, X_v.absent]))
            objective += np.vdot(X_v.gram, T)
        G, Q = _low_tubal_rank(Z, Q, n_clusters)
        settled = t > 2 and abs(objective - previous) < tol * previous
        passes.record(settled or t == passes.max_iter, objective=objective)
        previous = objective

    stacks = {"Z": np.moveaxis(Z, 0, 2), "G": np.moveaxis(G, 0, 2)}
    return Solution(
        affinity=R,
        passes=passes,
        variables={**stacks, "omega": omega, "X": lambda: [X_v.rows() for X_v in X]},
        sample_axes={"Z": (0, 1), "G": (0, 1), "X": (0,)},
    )


class _Completion:
    """A view whose absent samples are mixtures of its present ones, held as its Gram matrix."""

    def __init__(self, part: Matrix, present: Array) -> None:
        self.part, self.known = part, inner_products(part)
        self.present, self.absent = np.flatnonzero(present), np.flatnonzero(~present)
        self.mixtures = np.zeros((len(self.absent), len(self.present)))
        self.gram = np.zeros((len(present),) * 2)
        self.gram[np.ix_(self.present, self.present)] = self.known

    def complete(self, T: Array) -> None:
        """Minimise tr(XTXᵀ), given T's columns for the absent samples, and give those length 1."""
        p, a = self.present, self.absent
        mixtures = -np.linalg.solve(T[a], T[p].T)
        products = mixtures @ self.known
        lengths = np.sqrt(np.einsum("ij,ij->i", mixtures, products).clip(1e-200))[:, None]
        self.mixtures, products = mixtures / lengths, products / lengths
        self.gram[np.ix_(a, p)], self.gram[np.ix_(p, a)] = products, products.T
        self.gram[np.ix_(a, a)] = products @ self.mixtures.T

    def rows(self) -> Array:
        """Return all N samples."""
        rows = np.empty((len(self.gram), self.part.shape[1]))
        rows[self.present], rows[self.absent] = to_dense(self.part), self.mixtures @ self.part
        return rows


def _first_laplacian(R: Array, original: bool) -> Matrix:
    graph = (released_pkn if original else pkn_graph)(R, _NEIGHBOURS)
    return laplacian(symmetrized(graph))


def _hypergraph_laplacian(R: Array, k: int, original: bool) -> Array:
    """Return the normalised Laplacian of the hypergraph with an edge around each row of R."""
    members, squared = nearest_neighbours(R, k, R)
    squared[:, 0] = 0  # each row's distance from itself
    weights = np.exp(-squared / (np.sqrt(squared).mean() ** 2 or 1.0))
    # The released code looks the weights up by sample number, and so reads only the first rows.
    edges = (weights.ravel()[members] if original else weights).sum(axis=1)
    B = unit_rows(graph_from_rows(members, np.sqrt(edges)[:, None] * np.ones(members.shape)).T)
    return np.eye(len(R)) - to_dense(B @ B.T) / members.shape[1]


def _low_tubal_rank(Z: Array, Q: Array | None, c: int) -> tuple[Array, Array]:
    """Give each Fourier slice of Z rank c, by one step of subspace iteration on its rows `Q`."""
    count, n, _ = Z.shape
    dft = np.fft.rfft(np.eye(count), axis=0)  # for so few views, a product is faster than the FFT
    slices = np.tensordot(dft, Z, 1)
    if Q is None:
        right = (eigh(S.conj().T @ S, subset_by_index=(n - c, n - 1))[1] for S in slices)
        Q = np.array([V.conj().T for V in right])
    P = np.linalg.qr(slices @ Q.conj().mT)[0]
    Q = P.conj().mT @ slices
    inverse = dft.T.conj() * multiplicities(count) / count
    return np.tensordot(inverse, np.matmul(P, Q, out=slices), 1).real.copy(), Q
