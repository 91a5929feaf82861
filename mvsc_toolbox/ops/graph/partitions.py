"""Between embeddings and labels without k-means, and starts that users supply."""

from typing import Any

import numpy as np

from ...core.arrays import Array, to_dense
from ...core.validation import check_labels, check_matrix
from ..linalg.eigen import polar
from ..linalg.svd import svd


def one_hot(labels: Array, n_clusters: int) -> Array:
    """Return the N x c indicator matrix."""
    return np.eye(n_clusters)[labels]


def scaled_indicator(labels: Array, n_clusters: int) -> Array:
    """Return the indicator matrix with columns of length 1, or 0 for an empty cluster."""
    return one_hot(labels, n_clusters) / np.sqrt(np.bincount(labels, minlength=n_clusters).clip(1))


def covering_argmax(scores: Array) -> Array:
    """Return each row's best column; a column left unused takes the row that loses least by it."""
    labels = scores.argmax(axis=1)
    sizes = np.bincount(labels, minlength=scores.shape[1])
    for empty in np.flatnonzero(sizes == 0):
        loss = scores.max(axis=1) - scores[:, empty]
        moved = np.where(sizes[labels] > 1, loss, np.inf).argmin()
        sizes[labels[moved]] -= 1
        labels[moved] = empty
    return labels


def pivoted_labels(embedding: Array) -> Array:
    """Round c eigenvectors to c clusters, whatever their signs or basis.

    A pivoted QR picks c nearly orthogonal rows, and each row joins the one it points along
    (Damle, Minden and Ying).
    """
    from scipy.linalg import qr

    pivots = qr(embedding.T, mode="r", pivoting=True, check_finite=False)[1][: embedding.shape[1]]
    return covering_argmax(embedding @ polar(embedding[pivots].T))


def consensus_labels(embeddings: list[Array]) -> Array:
    """Round the subspace that lies nearest to all the N x c `embeddings`."""
    U = svd(np.hstack(embeddings), full_matrices=False)[0]
    return pivoted_labels(U[:, : embeddings[0].shape[1]])


def check_start_labels(labels: Any, name: str, n_samples: int, n_clusters: int) -> Array:
    """Return a starting partition numbered from 0 in the order of its label values."""
    values, codes = np.unique(check_labels(labels, name, n_samples), return_inverse=True)
    if len(values) != n_clusters:
        raise ValueError(f"{name} has {len(values)} clusters. Pass a start with {n_clusters}.")
    return codes


def check_start(matrix: Any, name: str, shape: tuple[int, ...]) -> Array:
    """Return a solver's start as a dense array."""
    checked = to_dense(check_matrix(matrix, name))
    if checked.shape != shape:
        raise ValueError(f"{name} has shape {checked.shape}. Pass {shape}, one row per sample.")
    return checked


def per_view(matrices: Any, name: str, n_views: int | None = None) -> list[Any]:
    """Return the items of a list or a cell, or the slices along the third axis of a stack."""
    if isinstance(matrices, np.ndarray) and matrices.dtype == object:
        matrices = list(matrices.ravel(order="F"))
    elif getattr(matrices, "ndim", None) == 3:
        matrices = list(np.moveaxis(matrices, 2, 0))
    elif not isinstance(matrices, list | tuple):
        matrices = [matrices]
    if n_views not in (None, len(matrices)):
        raise ValueError(f"{name} has {len(matrices)} matrices. Pass one per view, {n_views}.")
    return list(matrices)
