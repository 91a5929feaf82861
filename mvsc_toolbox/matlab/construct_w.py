"""Deng Cai's ``constructW``: neighbour graphs with a choice of weights."""

import warnings
from typing import Any

import numpy as np

from .._ext.graph_rows import edge_products
from ..core.arrays import Array, Matrix, is_sparse
from ..core.scaling import unit_rows
from ..core.threads import one_pool
from ..core.validation import check_choice, check_integer, check_labels, check_matrix, check_number
from ..ops.graph.graphs import graph_from_rows
from ..ops.graph.neighbours import nearest_neighbours, row_blocks, strongest_links
from ..ops.linalg.distances import gaussian_kernel, inner_products, squared_distances
from .conventions import switch
from .stream import stream_for
from .structs import struct_fields

_SAMPLES_FOR_T = 3000


def constructW(fea: Any, options: Any = None, *, random_state: Any = None) -> Matrix:
    """Return the N x N neighbour graph of the rows of `fea`.

    It is a sparse CSR array, or a dense one for "KNN" with ``k`` = 0.

    Parameters
    ----------
    fea : N x d matrix
    options : dict or struct, optional
        ``NeighborMode``
            "KNN" (the default), or "Supervised", which links only samples with equal ``gnd``.
        ``k``
            Neighbours per sample: by default 5, or 0 for "Supervised". 0 links all.
        ``WeightMode``
            "HeatKernel" (the default) is exp(−d²/(2t²)); also "Binary" and "Cosine".
        ``t``
            By default the mean distance, among 3000 random samples if there are more.
        ``bNormalized``
            1 takes `fea` as it is for "Cosine", and ranks neighbours by inner product.
        ``bSelfConnected``
            1 keeps the diagonal.
        ``bTrueKNN``
            1 skips the last step, W = max(W, Wᵀ).
        ``bLDA``
            1 gives "Supervised" the weights 1/(class size).
        ``bSemiSupervised``
            1 links the samples in the mask ``semiSplit`` by their ``gnd`` alone, with the weight
            ``SameCategoryWeight`` (1).
    random_state : int or generator, optional
        Draw those 3000 samples from a private stream, not from the shared one (see `rng`).
    """
    fea, fields = check_matrix(fea, "fea"), struct_fields(options, "options")
    if "Metric" in fields:
        warnings.warn("constructW ignores options.Metric, as the original does.", stacklevel=2)

    def is_on(name: str) -> bool:
        return switch(fields.get(name, 0), name)

    mode = str(fields.get("NeighborMode", "knn")).lower()
    supervised = check_choice(mode, "NeighborMode", ("knn", "supervised")) == "supervised"
    weight = str(fields.get("WeightMode", "heatkernel")).lower()
    check_choice(weight, "WeightMode", ("heatkernel", "binary", "cosine"))
    k = check_integer(fields.get("k", 0 if supervised else 5), "k", 0)
    if weight == "binary" and not (k or supervised):
        raise ValueError("Binary weights with k = 0 would link all samples alike. Set k above 0.")

    with one_pool(fea.shape[0]):
        t, by_product = 1.0, weight == "cosine" and is_on("bNormalized")
        if weight == "heatkernel":
            t = fields["t"] if "t" in fields else _mean_distance(fea, random_state)
            t = check_number(t, "t", above=True)
        if supervised:
            classes = _classes(fields, fea.shape[0])
            if is_on("bLDA"):
                return _blocks(classes, [np.full((len(c), len(c)), 1 / len(c)) for c in classes])
            X = unit_rows(fea) if weight == "cosine" and not by_product else fea
            W = _blocks(classes, [_links(X[c], k, weight, t, weight == "cosine") for c in classes])
        else:
            W = _links(fea, k, weight, t, by_product)
    if not is_sparse(W):
        if not is_on("bSelfConnected"):
            np.fill_diagonal(W, 0)
        return W  # it is symmetric already
    if by_product and not supervised:
        W = W.maximum(0)
    if is_on("bSemiSupervised") and not supervised:
        W = _with_known_classes(W, fields)
    if not is_on("bSelfConnected"):
        W.data[W.indices == np.repeat(np.arange(W.shape[0]), np.diff(W.indptr))] = 0
    W.eliminate_zeros()
    return W if is_on("bTrueKNN") and not supervised else W.maximum(W.T)


def _links(X: Matrix, k: int, weight: str, t: float, by_product: bool) -> Matrix:
    """Weigh the links from each row to its k + 1 nearest, itself among them; k = 0 takes all."""
    from scipy.sparse import csr_array

    n = X.shape[0]
    if k == 0 or k + 1 >= n:
        if weight == "cosine":
            W = inner_products(X if by_product else unit_rows(X))
        elif weight == "binary":
            W = np.ones((n, n))
        else:
            W = gaussian_kernel(squared := squared_distances(X), t, out=squared)
        return csr_array(W) if k else W
    if by_product:
        blocks = (inner_products(X[rows], X) for rows in row_blocks(n, n))
        found = [strongest_links(P, k + 1, np.full(len(P), -1, np.intp)) for P in blocks]
        indices, products = map(np.vstack, zip(*found))
        return graph_from_rows(indices, products)
    indices, squared = nearest_neighbours(X, k + 1, X)
    if weight == "cosine":
        return graph_from_rows(indices, _cosines(unit_rows(X), indices))
    weights = np.ones_like(squared) if weight == "binary" else gaussian_kernel(squared, t)
    return graph_from_rows(indices, weights)


def _cosines(unit: Matrix, indices: Array) -> Array:
    if is_sparse(unit):
        return np.column_stack([unit.multiply(unit[column]).sum(axis=1) for column in indices.T])
    rows = np.repeat(np.arange(len(indices), dtype=np.intp), indices.shape[1])
    unit = np.ascontiguousarray(unit)
    return edge_products(rows, indices.ravel(), unit, unit).reshape(indices.shape)


def _mean_distance(fea: Matrix, random_state: Any) -> float:
    if fea.shape[0] > _SAMPLES_FOR_T:
        fea = fea[stream_for(random_state).sample(fea.shape[0], _SAMPLES_FOR_T)]
    squared = squared_distances(fea)
    return float(np.sqrt(squared, out=squared).mean()) or 1.0


def _field(fields: dict[str, Any], name: str, n: int) -> Array:
    if name not in fields:
        raise ValueError(f"This mode needs options.{name}. Set it, with one value per sample.")
    return check_labels(fields[name], f"options.{name}", n)


def _classes(fields: dict[str, Any], n: int) -> list[Array]:
    gnd = _field(fields, "gnd", n)
    return [np.flatnonzero(gnd == label) for label in np.unique(gnd)]


def _blocks(groups: list[Array], blocks: list[Matrix]) -> Matrix:
    """Return the graph that has each block among its group; the groups hold every sample once."""
    from scipy.sparse import block_diag, csr_array

    back = np.argsort(np.concatenate(groups))
    W = block_diag([csr_array(block) for block in blocks], format="csr")[back][:, back]
    return W.sorted_indices()


def _with_known_classes(W: Matrix, fields: dict[str, Any]) -> Matrix:
    from scipy.sparse import csr_array, diags_array

    n = W.shape[0]
    known = _field(fields, "semiSplit", n) != 0
    codes = np.unique(_field(fields, "gnd", n), return_inverse=True)[1]
    members = csr_array((known * 1.0, (np.arange(n), codes)))
    mask = diags_array(known * 1.0)
    weight = check_number(fields.get("SameCategoryWeight", 1), "SameCategoryWeight")
    return (W - mask @ W @ mask + weight * (members @ members.T)).tocsr()
