"""The low tubal rank model on m anchors, in time linear in the number of samples."""

import numpy as np

from ...core.arrays import Array, Matrix, to_dense
from ...core.registry import register
from ...core.solution import Solution
from ...core.validation import check_integer, check_number
from ...core.views import Views
from ...models import L21, TubalNorm, solve
from ...ops.anchors.anchor_map import (
    AnchorMap,
    anchor_graph,
    draw_samples,
    nearest_anchors,
    place_anchors,
    predict_from_anchors,
)
from ...ops.anchors.directions import choose_directions
from ...ops.anchors.rough_spectral import cluster_centres
from ...ops.anchors.similarity import neighbour_counts, similarities_of, view_weights
from ...ops.fourier import tubal_sum
from ...ops.graph.distinct import thin_copies
from ...ops.graph.graphs import components
from ...ops.kmeans import kmeans
from ...ops.linalg.eigen import top_eigenpairs
from ...ops.ordering import neighbour_order

_PILOT = 1000  # samples on which the views are weighed


@register(
    "anchor_tensor",
    "Anchor tensor",
    data_copies=4,
    normalize="none",
    sparse=True,
    accelerated=True,
    predict=predict_from_anchors,
)
def anchor_tensor(
    views: Views,
    n_clusters: int,
    *,
    n_anchors: int | None = None,
    n_neighbours: int = 10,
    lam: float = 0.85,
    max_samples: int = 10_000,
    max_iter: int = 100,
    tol: float = 1e-3,
    rng: np.random.Generator,
) -> Solution:
    """Minimise Z's tensor nuclear norm + λ‖E‖₂,₁/√N subject to P_v = Z_v + E_v.

    P_v writes each sample of view v as a convex combination of its nearest anchors. The views
    share the anchors, and all of them joined count as one more view, so Z is m x N x (V + 1). Its
    DFT runs along the anchors, with similar ones side by side. The embedding is the SVD of Z's
    weighted mean over the views.

    Parameters
    ----------
    n_anchors : int, optional
        m. By default 256 or five per cluster, but no more than one for every three samples.
    n_neighbours : int
        The anchors that describe a sample; at most half of a typical cluster's.
    lam : float
        The weight of the error. Well above 1, Z is P; the lower, the more alike the views.
    max_samples : int
        The most samples in the tensor. Beyond that they are drawn at random. If any are left out,
        as repeats of a sample may also be, they are placed as by `predict` and Z is not returned.
    max_iter : int
    tol : float
        The relative residual at which to stop.
    """
    lam, tol = check_number(lam, "lam", above=True), check_number(tol, "tol")
    max_samples = check_integer(max_samples, "max_samples", n_clusters)
    fewest = n_clusters
    if n_anchors is not None:
        most = min(views.n_samples, max_samples)
        fewest = n_anchors = check_integer(n_anchors, "n_anchors", n_clusters, most)
    rows = thin_copies(views, fewest)
    rows = rows[draw_samples(len(rows), max_samples, rng)]
    m = n_anchors or max(min(max(256, 5 * n_clusters), len(rows) // 3), n_clusters)
    count = min(check_integer(n_neighbours, "n_neighbours"), -(-m // (2 * n_clusters)))

    sample = [X[rows] for X in views]
    directions = [choose_directions(X, n_clusters) for X in sample]
    units = [scaling.apply(X) for scaling, X in zip(directions, sample)]
    pilot = draw_samples(len(rows), _PILOT, rng)
    wide = neighbour_counts(len(pilot), n_clusters)[1]
    weights = view_weights(similarities_of([U[pilot] for U in units]), wide)[0]
    anchors = place_anchors(units, weights, m, rng)
    mixes, shares = np.eye(len(views)), weights
    if len(views) > 1:
        mixes, shares = np.vstack([mixes, weights]), np.append(weights, 0.5)
    graphs = [
        anchor_graph(*nearest_anchors(units, anchors, mix, count + 1), count, m) for mix in mixes
    ]
    # Anchors that describe the same samples go side by side.
    chain = neighbour_order(
        Views([to_dense(G.T @ G) for G in graphs], precomputed=True), n_clusters
    )
    anchors, graphs = [A[chain] for A in anchors], [G[:, chain] for G in graphs]

    P = Views(graphs, device=views.device, dtype=views.dtype)
    split = _low_rank_part(P, lam, tol, max_iter)
    Z, passes = split.variables["Z"], split.passes
    coordinates = _regress(graphs, _left_vectors(Z, shares, sum(graphs), n_clusters))

    fitted = AnchorMap(directions, anchors, mixes, count, coordinates, np.eye(n_clusters))
    embedding = fitted.embed(views)
    fitted.centres = cluster_centres(embedding[rows], kmeans(embedding[rows], n_clusters, rng))
    solution = Solution(None, embedding, fitted.assign(embedding), passes, model=fitted.to_model())
    solution.variables["view_weights"] = weights
    if len(rows) == views.n_samples:
        solution.variables["Z"], solution.sample_axes["Z"] = Z, (1,)
    return solution


def _low_rank_part(graphs: Views, lam: float, tol: float, max_iter: int) -> Solution:
    """Split the tensor of the N x m `graphs` into Z + E."""
    V, size = len(graphs), np.linalg.norm(np.concatenate([P.data for P in graphs])) or 1.0
    objective = TubalNorm() + lam / graphs.n_samples**0.5 * L21(per_view=True)
    return solve(
        objective,
        graphs,
        dictionary="identity",
        mu=2 * V**0.5 / size,
        growth=1.2,
        max_iter=max_iter,
        tol=tol * size / V**0.5,
        norm="frobenius",
        record=lambda state: {"objval": tubal_sum(state.penalties[0].values, state.shape[0])},
        name="anchor_tensor",
    )


def _left_vectors(Z: Array, weights: Array, links: Matrix, n_clusters: int) -> Array:
    """Return the samples' leading singular vectors in the degree-normalised mean of Z."""
    mean = np.maximum(np.tensordot(weights, Z.transpose(2, 0, 1), 1), 0)
    # The shrinkage spreads weight along the anchors. It must not join large parts that no sample
    # `links`. Fragments may be joined, or each would take a vector.
    count, parts = components(links.T @ links)
    own = parts[links.argmax(axis=1)]
    large = 4 * n_clusters * np.bincount(own, minlength=count) > len(own)
    if 1 < large.sum() <= n_clusters:
        mean[(parts[:, None] != own) & large[parts, None] & large[own]] = 0
    mean /= np.sqrt(np.maximum(mean.sum(axis=1, keepdims=True), 1e-12))
    squares, vectors = top_eigenpairs(mean @ mean.T, n_clusters)
    return mean.T @ (vectors / np.sqrt(squares.clip(1e-12)))


def _regress(graphs: list[Matrix], targets: Array) -> list[Array]:
    """Fit the linear map from a sample's anchor weights in all views to its row of `targets`."""
    from scipy import linalg
    from scipy.sparse import hstack

    P = hstack(graphs, format="csr")
    gram = to_dense(P.T @ P)
    gram[np.diag_indices_from(gram)] += 1e-3 * gram.diagonal().mean() or 1.0
    return np.split(linalg.solve(gram, P.T @ targets, assume_a="pos"), len(graphs))
