"""IMSC-AGL (Wen, Xu and Liu, IEEE Transactions on Cybernetics 2020).

"Incomplete multiview spectral clustering with adaptive graph learning".
"""

from typing import Any

import numpy as np

from ....core.absence import padded, present_part
from ....core.arrays import Array, Matrix
from ....core.loop import Passes
from ....core.registry import register
from ....core.scaling import unit_rows
from ....core.solution import Solution
from ....core.validation import check_number
from ....core.views import Views
from ....ops.graph.graphs import laplacian, symmetrized
from ....ops.graph.partitions import check_start, per_view
from ....ops.graph.view_graphs import neighbour_count
from ....ops.linalg.distances import squared_distances
from ....ops.proximal import project_simplex, svt_into
from .embeddings import consensus, first_embedding, neighbour_graph, view_embedding
from .representation import SelfRepresentation

_LARGEST_MU = 1e8


@register(
    "imsc_agl",
    "IMSC-AGL",
    incomplete=True,
    sparse=True,
    dense_arrays=(13, 9),
    data_copies=1,
    threaded_from=400,
    original_normalize="unit",
    sample_params={"Z0": (0, 1), "F0": (0,)},
)
def imsc_agl(
    views: Views,
    n_clusters: int,
    *,
    lambda1: float = 0.01,
    lambda2: float = 1e5,
    lambda3: float = 0.1,
    n_neighbours: int | None = None,
    mu: float = 0.01,
    rho: float = 1.1,
    Z0: Any = None,
    F0: Any = None,
    max_iter: int = 100,
    tol: float = 1e-7,
    variant: str = "corrected",
) -> Solution:
    """Fit Σ_v ‖Z_v‖_* + λ₁tr(F_vᵀL_vF_v) + λ₂‖E_v‖₁ + λ₃(c − ‖UᵀF_v‖²) with X_v = X_vZ_v + E_v.

    Z_v is a graph of the samples that view v has, with rows on the simplex and Laplacian L_v.
    F_v is its embedding, and U (N x c) is the embedding that all views share.

    Parameters
    ----------
    lambda1, lambda2, lambda3 : float
        The weights of the graphs' smoothness, of the errors and of the agreement.
    n_neighbours : int, optional
        The links per sample in the starting graphs. By default 10, or fewer in small clusters; in
        the original variant, 3.
    mu, rho : float
        The first penalty, and its growth in each pass.
    Z0, F0 : lists of N x N and of N x c arrays, optional
        The starting graphs and embeddings.
    max_iter : int
        The last pass. It is part of the method: with a large λ₂ the constraint is never met.
    tol : float
        Stop once the scaled objective changes by less than this.
    """
    lambda1, lambda3 = check_number(lambda1, "lambda1"), check_number(lambda3, "lambda3")
    lambda2, tol = check_number(lambda2, "lambda2"), check_number(tol, "tol")
    mu, rho = check_number(mu, "mu", above=True), check_number(rho, "rho", 1)
    n, c, original = views.n_samples, n_clusters, variant == "original"
    X, flags = views.present(), list(views.mask.T)
    if Z0 is None:
        counts = (
            neighbour_count(n_neighbours, 3 if original else 10, m.sum(), c, original)
            for m in flags
        )
        graphs = list(map(neighbour_graph, X, counts))
    else:
        given = (check_start(Z, "Z0", (n, n)) for Z in per_view(Z0, "Z0", len(X)))
        graphs = [present_part(Z, present, True) for Z, present in zip(given, flags)]
    if F0 is None:
        F = [first_embedding(Z, present, c, original) for Z, present in zip(graphs, flags)]
    else:
        F = [check_start(F_v, "F0", (n, c)) for F_v in per_view(F0, "F0", len(X))]
    splits = [_Split(X_v, Z) for X_v, Z in zip(X, graphs)]
    total = sum(split.fit.gram.trace() for split in splits) or 1.0
    passes, previous = Passes("imsc_agl", max_iter), np.inf

    for t in passes:
        U, objective = consensus(F, c), 0.0
        for v, (split, present) in enumerate(zip(splits, flags)):
            objective += split.update(lambda1 / 2 * squared_distances(F[v][present]), lambda2, mu)
            L = laplacian(symmetrized(split.W))
            F[v] = view_embedding(U, lambda3, lambda1 * L, present)
            objective += lambda1 * np.vdot(F[v][present], L @ F[v][present])
            objective += lambda3 * (c - np.sum((U.T @ F[v]) ** 2))
        objective, mu = objective / total, min(rho * mu, _LARGEST_MU)
        settled = t > 2 and abs(objective - previous) < tol
        passes.record(settled or t == passes.max_iter, objective=objective)
        previous = objective

    U = U if original else consensus(F, c)  # the released code leaves out the last pass
    Z, W = ([getattr(split, name) for split in splits] for name in "ZW")
    return Solution(
        affinity=symmetrized(_stack(W, flags).sum(axis=2)),
        embedding=unit_rows(U),
        passes=passes,
        variables={"U": U, "F": F, "Z": lambda: _stack(Z, flags), "W": lambda: _stack(W, flags)},
        sample_axes={"U": (0,), "F": (0,), "Z": (0, 1), "W": (0, 1)},
    )


class _Split:
    """One view's Z, its low-rank copy S, its copy W on the simplex, and their multipliers."""

    def __init__(self, X: Matrix, Z: Array) -> None:
        self.fit = SelfRepresentation(X)
        self.Z, self.S, self.W = Z, Z.copy(), Z
        self.C2, self.C3 = np.zeros((2, *Z.shape))

    def update(self, costs: Array, lambda2: float, mu: float) -> float:
        """Make one pass, with these `costs` of W's entries. Return its part of the objective."""
        Z, error = self.fit.update(self.S + self.W - (self.C2 + self.C3) / mu, lambda2, mu)
        T = Z + (self.C3 - costs) / mu
        np.fill_diagonal(T, -np.inf)
        self.Z, self.W = Z, project_simplex(T)
        nuclear_norm = svt_into(Z + self.C2 / mu, 1 / mu, self.S).sum()
        R2, R3 = Z - self.S, Z - self.W
        self.C2 += mu * R2
        self.C3 += mu * R3
        return nuclear_norm + error + np.vdot(R2, R2) + np.vdot(R3, R3)


def _stack(graphs: list[Array], flags: list[Array]) -> Array:
    return np.stack([padded(Z, present, True) for Z, present in zip(graphs, flags)], axis=2)
