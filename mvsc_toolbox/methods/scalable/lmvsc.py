"""LMVSC: Kang et al., "Large-scale multi-view subspace clustering in linear time"."""

from typing import Any

import numpy as np

from ..._ext.simplex_qp import solve_simplex_programs
from ...core.arrays import Array, Matrix, to_dense
from ...core.registry import register
from ...core.scaling import squared_norms, unit_rows
from ...core.solution import Solution
from ...core.validation import check_integer, check_matrix, check_number, view_name
from ...core.views import Views
from ...ops.graph.neighbours import nearest_neighbours, row_blocks
from ...ops.graph.partitions import per_view
from ...ops.graph.spectral import degree_scales
from ...ops.graph.view_graphs import blank_samples
from ...ops.kmeans import kmeans_centres
from ...ops.linalg.eigen import fix_signs, top_eigenpairs

_SAMPLES_PER_ANCHOR = 100
_LLOYD_PASSES = 30


@register("lmvsc", "LMVSC", data_copies=2, sparse=True)
def lmvsc(
    views: Views,
    n_clusters: int,
    *,
    alpha: float | None = None,
    n_anchors: int | None = None,
    anchors: Any = None,
    rng: np.random.Generator,
    variant: str = "corrected",
) -> Solution:
    """Write each sample as a convex mixture of a few anchors, and embed the mixtures.

    Time and memory are linear in N. ``variables["Z"]`` holds a sparse N x m matrix per view.

    Parameters
    ----------
    alpha : float, optional
        The ridge weight; a larger one mixes more anchors. By default it is half of each view's mean
        squared distance from a sample to its nearest anchor, or 1 in the original variant.
    n_anchors : int, optional
        The number m of k-means centres per view. By default max(100, 3c) but at most N/3, or 50
        in the original variant, and never fewer than c.
    anchors : list of m x d_v arrays, optional
        Anchors for the scaled views, in place of k-means centres.
    """
    original, n = variant == "original", views.n_samples
    if alpha is not None:
        alpha = check_number(alpha, "alpha")
    elif original:
        alpha = 1.0
    if anchors is not None:
        anchors = _check_anchors(anchors, views)
    else:
        if n_anchors is None:
            n_anchors = min(n, max(50, n_clusters)) if original else _anchor_count(n, n_clusters)
        m = check_integer(n_anchors, "n_anchors", 1, n)
        anchors = [_centres(X, m, rng) for X in views]
    if (total := sum(map(len, anchors))) < n_clusters:
        raise ValueError(f"{total} anchors cannot give {n_clusters} clusters. Use more anchors.")
    alphas = [_ridge(X, H) if alpha is None else alpha for X, H in zip(views, anchors)]
    blanks = [np.zeros(n, bool) if original else blank_samples(X) for X in views]
    Z, gram = _mixtures(views, anchors, alphas, blanks)

    # The released code omits the paper's scaling by the anchors' degrees.
    degrees = np.ones(total) if original else np.concatenate([Z_v.sum(axis=0) for Z_v in Z])
    scales = degree_scales(degrees)
    squares, right = top_eigenpairs(gram * scales * scales[:, None], n_clusters)
    squares[squares < 1e-10 * squares[0]] = 0
    projection = right * scales[:, None] * degree_scales(squares * len(views))
    parts = np.split(projection, np.cumsum([len(H) for H in anchors[:-1]], dtype=int))
    U: Matrix = sum(Z_v @ part for Z_v, part in zip(Z, parts))
    return Solution(
        embedding=fix_signs(U[:, squares > 0]) if original else unit_rows(U),
        variables={"Z": Z, "anchors": anchors, "alpha": np.array(alphas)},
        sample_axes={"Z": (0,)},
    )


def _anchor_count(n_samples: int, n_clusters: int) -> int:
    return max(n_clusters, min(max(100, 3 * n_clusters), n_samples // 3))


def _check_anchors(anchors: Any, views: Views) -> list[Array]:
    checked = [
        to_dense(check_matrix(H, "anchors")) for H in per_view(anchors, "anchors", len(views))
    ]
    for v, (X, H) in enumerate(zip(views, checked)):
        if H.shape[1] != X.shape[1]:
            raise ValueError(
                f"The anchors of {view_name(v)} have shape {H.shape}. Pass one anchor per row, "
                f"with the view's {X.shape[1]} features. The default scaling may add features; "
                "normalize='unit' and 'none' do not."
            )
    return checked


def _centres(X: Matrix, count: int, rng: np.random.Generator) -> Array:
    """Return k-means centres of a random sample, at a cost that does not grow with N."""
    if X.shape[0] > _SAMPLES_PER_ANCHOR * count:
        X = X[np.sort(rng.choice(X.shape[0], _SAMPLES_PER_ANCHOR * count, replace=False))]
    return kmeans_centres(X, count, rng, _LLOYD_PASSES)


def _ridge(X: Matrix, H: Array) -> float:
    """Return half the mean squared distance to the nearest anchor, over evenly spaced samples."""
    probe = X[:: max(1, X.shape[0] // (_SAMPLES_PER_ANCHOR * len(H)))]
    return max(nearest_neighbours(H, 1, probe)[1].mean() / 2, 1e-6 * H.var(axis=0).sum())


def _mixtures(
    views: Views, anchors: list[Array], alphas: list[float], blanks: list[Array]
) -> tuple[list[Matrix], Array]:
    """Return each view's sparse mixtures, and the Gram matrix of them all side by side.

    In that, each sample is divided by the root of the number of views in which it is not blank.
    """
    from scipy.sparse import csr_array, vstack

    total = sum(map(len, anchors))
    gram, blocks = np.zeros((total, total)), []
    for rows in row_blocks(views.n_samples, total):
        dense = [mix_anchors(X[rows], H, alpha) for X, H, alpha in zip(views, anchors, alphas)]
        for Z, blank in zip(dense, blanks):
            Z[blank[rows]] = 0
        joined = np.hstack(dense)
        joined *= degree_scales(joined.sum(axis=1))[:, None]
        gram += joined.T @ joined
        blocks.append([csr_array(Z) for Z in dense])
    return [vstack(column, format="csr") for column in zip(*blocks)], gram


def mix_anchors(X: Matrix, H: Array, alpha: float) -> Array:
    """For each row x, return the z ≥ 0 with Σz = 1 that minimises ‖x − Hᵀz‖² + α‖z‖²."""
    # As Σz = 1, moving the origin to the anchors' mean changes nothing but the rounding.
    mean = H.mean(axis=0)
    centred = H - mean
    G = centred @ centred.T + alpha * np.eye(len(H))
    unit = G.diagonal().mean() or 1.0
    B = np.ascontiguousarray(X @ centred.T - centred @ mean)
    # Only the part of x − mean in the anchors' span matters, and the kernel needs a bound on it.
    values, vectors = np.linalg.eigh(G)
    spanned = values > 1e-14 * unit * len(H)
    bound = squared_norms(B @ (vectors[:, spanned] / np.sqrt(values[spanned])))
    return solve_simplex_programs(G / unit, B / unit, 1 + bound / unit)
