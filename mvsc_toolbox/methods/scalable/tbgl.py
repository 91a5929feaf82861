"""TBGL: Xia et al., "Tensorized bipartite graph learning for multi-view clustering", TPAMI 2022."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ...core.arrays import Array, Matrix
from ...core.loop import Passes
from ...core.memory import check_memory
from ...core.registry import get_method, register
from ...core.solution import Solution
from ...core.validation import check_number, check_per_item
from ...core.views import Views
from ...models.rules import released_schatten, schatten, weighted
from ...ops.fourier import ReleasedShrinkage, shrink_fourier_slices
from ...ops.graph.distinct import on_distinct_samples
from ...ops.graph.graphs import EPS
from ...ops.graph.neighbours import matlab_squares
from ...ops.proximal import project_simplex, shrink_squared_l1, soft
from ...ops.schedule import Schedule
from ._shared.anchor_graphs import corrected_graphs, demo_graphs
from ._shared.coclustering import (
    SEARCH_PASSES,
    cocluster,
    component_labels,
    keep_apart,
    leading_triplets,
)

MAX_PASSES = 52

_TENSORS = 9  # arrays of V x N x m at the peak


@register("tbgl", "TBGL", sparse=True, data_copies=2, order_sensitive=True)
@on_distinct_samples()
def tbgl(
    views: Views,
    n_clusters: int,
    *,
    omega: float | Sequence[float] | None = None,
    p: float = 0.9,
    alpha: float = 0.025,
    beta: float | None = None,
    gamma: float | None = None,
    n_anchors: int | None = None,
    n_neighbours: int | None = None,
    anchors: Any = None,
    max_iter: int = MAX_PASSES,
    tol: float = 1e-2,
    rng: np.random.Generator,
    variant: str = "corrected",
) -> Solution:
    """Split each view's anchor graph into C_v + E_v, with a tensor C of low rank.

    It minimises ‖C‖_ω,p + α Σ‖E_v‖₁ + β Σ tr(FᵀL_vF)/ξ_v + γ Σ‖C_v‖²₁,₂. The first term is the
    weighted tensor Schatten-p norm, L_v is the normalised Laplacian of C_v, and the last term sums
    the squared ℓ1 norms of the columns. The weighted mean of the C_v is then cut into c components.
    Time and memory are linear in N for a fixed number of anchors.

    Parameters
    ----------
    omega : float, or one per view, optional
        The weights of each Fourier slice's singular values, largest value first. By default 0.01,
        or 1 in the original variant.
    p : float
        The exponent, above 0 and at most 1.
    alpha : float
        The weight of the error.
    beta : float, optional
        The weight of the embedding term: 0.1. The original variant starts from 10.
    gamma : float, optional
        The weight of the term that evens out the anchors' degrees. By default 0.0002·m/N, which
        keeps its strength for any N, or 0.0001 in the original variant.
    n_anchors, n_neighbours, anchors : optional
        As in `sfmc`, but with 150 anchors in place of 200, or 100 above 20,000 samples.
    max_iter : int
    tol : float
        The relative residual at which the corrected variant stops.
    """
    original = variant == "original"
    if original:
        if n_anchors is anchors is None:  # choosing N/2 anchors takes long, so refuse before it
            check_room(len(views), views.n_samples, views.n_samples // 2)
        anchors, B = demo_graphs(views, variance_scores, n_anchors, anchors, n_neighbours)
    else:
        m = 150 if views.n_samples <= 20_000 else 100  # the tensors are dense
        anchors, B = corrected_graphs(views, n_clusters, n_anchors, anchors, n_neighbours, m, rng)
    n, m = B[0].shape
    passes = Passes("tbgl", max_iter, warn=not original)
    C, xi = learn_graphs(
        B,
        n_clusters,
        passes,
        omega=(1 if original else 0.01) if omega is None else omega,
        p=p,
        alpha=alpha,
        beta=(10 if original else 0.1) if beta is None else beta,
        gamma=(1e-4 if original else 2e-4 * m / n) if gamma is None else gamma,
        tol=0 if original else check_number(tol, "tol"),
        original=original,
    )
    common = np.tensordot(1 / xi / (1 / xi).sum(), C, 1)
    if not original:  # the DFT links whichever groups stand side by side, however far apart
        keep_apart(common, sum(B), n_clusters)
    found = cocluster(common, n_clusters, SEARCH_PASSES, original=original)
    return Solution(
        embedding=found.U,
        labels=component_labels(found, views, n_clusters, rng, original),
        passes=passes,
        variables={"C": list(C), "P": found.P, "B": B, "xi": xi, "anchors": anchors},
        sample_axes={"C": (0,), "P": (0,), "B": (0,)},
    )


def learn_graphs(
    graphs: list[Matrix],
    c: int,
    passes: Passes,
    omega: Any,
    p: float,
    alpha: float,
    beta: float,
    gamma: float,
    *,
    tol: float = 0,
    original: bool,
) -> tuple[Array, Array]:
    """Run the ADMM, in which J and Q are copies of C. Return C (V x N x m) and ξ."""
    V, (n, m) = len(graphs), graphs[0].shape
    alpha, beta, gamma = map(check_number, (alpha, beta, gamma), ("alpha", "beta", "gamma"))
    omega = check_per_item(omega, "omega", V)
    rule = weighted(omega, released_schatten(p) if original else schatten(p))
    shrink = ReleasedShrinkage(rule, n) if original else rule
    dtype = np.dtype(np.float64 if original else np.float32)
    check_room(V, n, m, dtype.itemsize)

    B = [graph.astype(dtype) for graph in graphs]
    C = np.stack([B_v.toarray() for B_v in B])
    E, Y1, Y2, Y3 = (np.zeros_like(C) for _ in range(4))
    J = Q = np.zeros_like(C) if original else C.copy()
    penalty = Schedule(1e-4, 1.1, np.inf) if original else Schedule(1e-2, 1.5, 1e6)
    xi, size = np.full(V, 1 / V), np.linalg.norm(C) or 1.0
    g, K, sigma = _embed(C, xi, c, original)

    def shrink_by_mu(s: Array) -> Array:
        return shrink(s, 1 / penalty.value).astype(dtype)

    for _ in passes:
        mu = penalty.value
        for v in range(V):
            u = V - 1 if original else v  # the released code has a stale index
            linear = Y1[v] + Y2[v] - Y3[v] + K * (2 * beta / xi[v] * g[v]).astype(dtype)
            C[v] = project_simplex((B[v].toarray() - E[v] + J[v] + Q[u] + linear / mu) / 3)
        # To make room for the DFT along the samples, its input C − Y2/μ takes the place of Y2.
        del E, J, Q
        Y2 /= -mu
        Y2 += C
        J = shrink_fourier_slices(Y2.swapaxes(0, 1), shrink_by_mu)[0].swapaxes(0, 1)
        E, Q, gaps = np.empty_like(C), np.empty_like(C), np.zeros(3)
        for v in range(V):
            Q[v] = shrink_squared_l1(C[v] + Y3[v] / mu, 2 * gamma / mu)
            error = B[v].toarray() - C[v]
            E[v] = soft(error + Y1[v] / mu, alpha / mu)
            Y2[v] = mu * (C[v] - Y2[v])
            gaps[0] += _ascend(Y1[v], error - E[v], mu)
            gaps[1] += _ascend(Y2[v], J[v] - C[v], mu)
            gaps[2] += _ascend(Y3[v], C[v] - Q[v], mu)
        g, K, sigma = _embed(C, xi, c, original)
        # The released test for c components forgets that the weights 1/ξ_v sum to V² or more. So
        # it halves β in every pass. The corrected variant leaves the components to the final cut.
        if original and sigma[:c].sum() < c - 1e-7:
            beta *= 2
        elif original and sigma.sum() > c + 1 - 1e-7:
            beta /= 2
        elif original:
            passes.record(True, beta=beta)
            break
        h = np.sqrt(np.maximum(c - 2 * np.vecdot(np.einsum("nm,vnm->vm", K, C), g), 1e-6))
        xi = h / h.sum()
        residual = np.sqrt(gaps.max()) / size
        passes.record(residual < tol, residual=residual, beta=beta)
        penalty.grow()
    return C, xi


def variance_scores(X: Array) -> Iterator[Array]:
    """Yield the scores by which the paper picks anchors, starting from each row's variance."""
    mean = np.cumsum(X, axis=1)[:, -1:] / X.shape[1]  # chaotic, so it rounds as MATLAB's does
    s = matlab_squares(X - mean) / max(X.shape[1] - 1, 1)
    while True:
        s = s / (s.max() or 1.0)
        yield s
        s = s * (1 - 1 / (1 + np.sqrt(1 - s)))


def check_room(n_views: int, n_samples: int, n_anchors: int, itemsize: int = 8) -> None:
    """Raise MemoryError if the dense tensors will not fit."""
    need = _TENSORS * itemsize * n_views * n_samples * n_anchors
    check_memory(get_method("tbgl"), n_samples, n_views, need)


def _embed(C: Array, xi: Array, c: int, original: bool) -> tuple[Array, Array, Array]:
    """Return the anchors' scales g, K = URᵀ/2 for F = [U; R]/√2, and c + 1 singular values."""
    degrees = C.sum(axis=1, dtype=float)
    # An anchor that a view does not use would otherwise attract all its samples.
    g = (degrees + EPS if original else degrees.clip(1e-2 * C.shape[1] / C.shape[2])) ** -0.5
    fused = np.einsum("vnm,vm->nm", C, (g / xi[:, None]).astype(C.dtype))
    U, sigma, R = leading_triplets(fused.astype(float), c + 1)
    return g, (U[:, :c] @ R[:, :c].T / 2).astype(C.dtype), sigma


def _ascend(Y: Array, residual: Array, mu: float) -> float:
    """Add μ times the residual to the multiplier Y, and return the residual's squared norm."""
    Y += mu * residual
    return float(np.vdot(residual, residual))
