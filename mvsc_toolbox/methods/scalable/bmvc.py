"""BMVC: Zhang et al., "Binary multi-view clustering", TPAMI 2019."""

from typing import Any

import numpy as np

from ...core.arrays import Array, Matrix
from ...core.loop import Passes
from ...core.memory import check_memory
from ...core.registry import get_method, register
from ...core.scaling import row_norms
from ...core.solution import Solution
from ...core.validation import check_integer, check_number
from ...core.views import Views
from ...ops.anchors.anchor_map import draw_samples
from ...ops.graph.distinct import on_distinct_samples
from ...ops.graph.partitions import covering_argmax, one_hot
from ...ops.linalg.distances import gaussian_kernel, squared_distances
from ...ops.linalg.eigen import top_eigenpairs
from ...ops.linalg.pca import concatenated_pca
from ._shared.anchor_graphs import centred_anchors, given_anchors
from ._shared.starts import kmeans_start

SAMPLED = 1000  # the released start finds its principal axes on so many samples
_BETA, _GAMMA, _LAM, _R, _PASSES = 0.003, 0.01, 1e-5, 5.0, 7
_ROUNDING = 1e-6  # of a squared distance between directions in float32


@register("bmvc", "BMVC", sparse=True, data_copies=2)
@on_distinct_samples()
def bmvc(
    views: Views,
    n_clusters: int,
    *,
    n_bits: int = 128,
    n_anchors: int | None = None,
    anchors: Any = None,
    beta: float = _BETA,
    gamma: float = _GAMMA,
    lam: float = _LAM,
    r: float = _R,
    max_iter: int = _PASSES,
    rng: np.random.Generator,
    variant: str = "corrected",
) -> Solution:
    """Learn one binary code for each sample from all views, and cluster the codes.

    It minimises Σ_v α_v^r (‖B − U_vΦ_v‖² + β‖U_v‖² − γ‖U_vΦ_v‖²) + λ‖B − CG‖². The codes B and the
    centres C are ±1, G is the partition, and Φ_v is a Gaussian kernel of anchors and samples. Time
    and memory are linear in N. The corrected variant starts from all views, and the original from
    the fourth, or the last of fewer. The variables B and C have one code in each row.

    Parameters
    ----------
    n_bits : int
        The length of a code. The original variant has at most one bit per anchor.
    n_anchors : int, optional
        By default 200 k-means centres or ten per cluster, or 1000 random samples in the original
        variant; but at most N/2.
    anchors : list of m x d_v arrays, optional
        Your own anchors, scaled as the views are by `normalize`.
    beta, gamma, lam : float
        The weights of the ridge, of the codes' variance (below 1) and of the clustering.
    r : float
        Above 1. The larger it is, the more alike are the views' weights.
    max_iter : int
        The number of passes.
    """
    original, n, c = variant == "original", views.n_samples, n_clusters
    n_bits = check_integer(n_bits, "n_bits")
    if not original:
        units, anchors = centred_anchors(views, c, n_anchors, anchors, 200, rng)
        Phi, sigma = kernel_features(units, anchors, c, original)
        T = concatenated_pca(Views([Phi_v.T for Phi_v in Phi]), 2 * c).T
        B = _sign(rng.standard_normal((n_bits, len(T))) @ T)
        C = _sign(B @ one_hot(kmeans_start([B.T], c, rng, n_init=10), c))
    else:
        if anchors is None:
            m = min(SAMPLED, -(-n // 2)) if n_anchors is None else n_anchors
            rows = draw_samples(n, check_integer(m, "n_anchors", 1, n), rng)
            anchors = [X[rows] for X in views]
        anchors = given_anchors(anchors, views)
        Phi, sigma = kernel_features(views, anchors, c, original)
        first = Phi[min(3, len(Phi) - 1)]
        B = released_codes(first, min(n_bits, len(first)), draw_samples(n, SAMPLED, rng))
        C = B[:, rng.choice(n, c, replace=False)]
    solution = learn_codes(Phi, B, C, beta, gamma, lam, r, max_iter, original=original)
    solution.variables.update(sigma=sigma, anchors=anchors)
    return solution


def kernel_features(
    views: list[Matrix], anchors: list[Matrix], c: int, original: bool
) -> tuple[list[Array], Array]:
    """Return each view's centred kernel Φ_v (m x N), and the kernels' widths σ."""
    n, m, V = views[0].shape[0], anchors[0].shape[0], len(views)
    check_memory(get_method("bmvc"), n, V, 8 * m * V * (2 * n + 3 * min(m * V, n)))
    Phi, sigma = [], []
    for X, H in zip(views, anchors):
        D = squared_distances(H, X).astype(float, copy=False)
        sigma.append(_released_kernel(D) if original else _corrected_kernel(D, row_norms(X) > 0, c))
        Phi.append(D)
    return Phi, np.array(sigma)


def released_codes(Phi_v: Array, n_bits: int, sampled: Array) -> Array:
    """Return the signs of one view's principal components, whose axes come from a sample."""
    part = Phi_v[:, sampled] - Phi_v[:, sampled].mean(axis=1, keepdims=True)
    return np.sign(top_eigenpairs(part @ part.T, n_bits)[1].T @ Phi_v)


def learn_codes(
    Phi: list[Array],
    B: Array,
    C: Array,
    beta: float = _BETA,
    gamma: float = _GAMMA,
    lam: float = _LAM,
    r: float = _R,
    max_iter: int = _PASSES,
    *,
    original: bool,
) -> Solution:
    """Update U, B, the clusters and α in turn, from the codes B (L x N) and centres C (L x c)."""
    beta, lam = check_number(beta, "beta", above=True), check_number(lam, "lam")
    gamma, r = check_number(gamma, "gamma", high=0.999), check_number(r, "r", 1, above=True)
    inverses = [np.linalg.inv((1 - gamma) * (P @ P.T) + beta * np.eye(len(P))) for P in Phi]
    products = [B @ P.T for P in Phi]
    alpha, y = np.full(len(Phi), 1 / len(Phi)), (B.T @ C).argmax(axis=1)

    for t in (passes := Passes("bmvc", max_iter)):
        U = [BP @ inverse for BP, inverse in zip(products, inverses)]
        votes = (lam * C).take(y, axis=1)
        for a, U_v, P in zip(alpha, U, Phi):
            votes += (a**r * U_v) @ P
        B = 2.0 * (votes > 0) - 1
        C, y, agreement = _cluster_codes(B, y, C.shape[1], original)
        # By U_v's own equation, (1 − γ)‖U_vΦ_v‖² + β‖U_v‖² is ⟨U_v, BΦ_vᵀ⟩ for the old B.
        old, products = products, [B @ P.T for P in Phi]
        h = B.size + np.array([np.vdot(U_v, a - 2 * b) for U_v, a, b in zip(U, old, products)])
        # A view that fits well makes h negative. Adding its lower bound keeps the weights in order.
        losses = abs(h) if original else h + B.size * gamma / (1 - gamma)
        alpha = (losses.clip(1e-12) / losses.clip(1e-12).min()) ** (1 / (1 - r))
        alpha /= alpha.sum()
        objective = alpha**r @ h + 2 * lam * (B.size - agreement)
        passes.record(t == passes.max_iter, objective=objective)
    return Solution(
        embedding=B.T,
        labels=y,
        passes=passes,
        variables={
            "B": B.T.astype(np.int8),
            "C": C.T.astype(np.int8),
            "U": U,
            "alpha": alpha,
            "h": h,
        },
        sample_axes={"B": (0,)},
    )


def _released_kernel(D: Array) -> float:
    """Turn squared distances into Φ_v, and return σ: twice the distance to the nearest anchor."""
    sigma = 2 * np.sqrt(D.min(axis=0)).mean() or 1.0
    gaussian_kernel(D, sigma, out=D)
    D -= D.mean(axis=1, keepdims=True)
    return sigma


def _corrected_kernel(D: Array, present: Array, c: int) -> float:
    """Do the same for the samples that are `present`, and give the others zeros.

    In few dimensions the nearest anchor is very near, so σ is at least a cluster's diameter. Every
    Φ_v gets the same norm, or the view with the narrowest kernel would decide the start.
    """
    D[D < _ROUNDING] = 0
    rows = np.flatnonzero(present)
    probe = np.sqrt(D[:, rows[:: 1 + len(rows) // SAMPLED]]) if len(rows) else np.zeros((1, 1))
    sigma = max(2 * probe.min(axis=0).mean(), np.quantile(probe, 1 / c)) or 1.0
    gaussian_kernel(D, sigma, out=D)
    D -= D[:, present.argmax(), None].copy()  # a constant view is now exactly 0
    D -= (D @ present / max(len(rows), 1))[:, None]
    D *= present
    D *= np.sqrt(len(rows)) / (np.linalg.norm(D) or 1.0)
    return sigma


def _cluster_codes(B: Array, y: Array, c: int, original: bool) -> tuple[Array, Array, float]:
    """Return C, y and ⟨B, CG⟩ by binary k-means. The corrected variant leaves no cluster empty."""
    for _ in range(10):
        S = B @ one_hot(y, c)
        C = _sign(S)
        for _ in range(3):  # the proximal steps towards balanced centres; they decide tied votes
            C = _sign(C + 100 * (S - 0.001 * C.sum(axis=0)))
        scores = B.T @ C
        previous, y = y, scores.argmax(axis=1) if original else covering_argmax(scores)
        if np.array_equal(y, previous):
            break
    return C, y, scores[np.arange(len(y)), y].sum()


def _sign(M: Array) -> Array:
    return np.where(M >= 0, 1.0, -1.0)
