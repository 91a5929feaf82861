"""The helpers that prepare incomplete views for the MATLAB-named methods."""

from typing import Any

import numpy as np

from ..core.arrays import Array, Matrix, to_dense
from ..core.scaling import unit_rows
from ..core.validation import check_finite, check_matrix, check_views
from ..ops.graph.partitions import per_view


def findindex(data: Any, index: Any) -> tuple[list[Matrix], Array]:
    """Scale each sample to length 1, with 0 for NaN, and turn the lists into flags.

    The cells may have either shape, so this also stands for ``newfindindex``.

    Parameters
    ----------
    data : cell of d_v x N views
    index : cell of vectors
        The numbers of each view's present samples, from 1.

    Returns
    -------
    X : list of d_v x N matrices
    ind : ndarray of shape (N, V)
        1 where a sample is present.
    """
    views, lists = _views_and_lists(data, index)
    ind = np.column_stack([np.isin(np.arange(X.shape[0]), rows) for X, rows in zip(views, lists)])
    scaled = []
    for X in map(to_dense, views):
        check_finite(X := np.where(np.isnan(X), 0, X), "data")
        scaled.append(unit_rows(X).T)
    return scaled, ind.astype(float)


def DataPreparing(data: Any, index: Any) -> tuple[list[Array], ...]:
    """Split views for `HCPIMSC`. The arguments are those of `findindex`.

    Returns
    -------
    Xo, Po : lists
        Each view's present samples, of length 1, as columns; and their rows of the identity.
    Xu, Pu : lists
        Their mean, of length 1, once for each absent sample; and the identity's other rows.
    """
    parts = []
    for X, rows in zip(*_views_and_lists(data, index)):
        identity, Xo = np.eye(X.shape[0]), unit_rows(to_dense(check_matrix(X[rows], "data")))
        Pu = np.delete(identity, rows, axis=0)
        Xu = np.repeat(unit_rows(Xo.mean(axis=0, keepdims=True)), len(Pu), axis=0)
        parts.append((Xo.T, identity[rows], Xu.T, Pu))
    return tuple(map(list, zip(*parts)))


def selected_samples(G: Any, name: str) -> Matrix:
    """Return a matrix that consists of distinct rows of the identity as a sparse one."""
    from scipy.sparse import csr_array

    G = csr_array(check_matrix(G, name))
    G.eliminate_zeros()
    if np.any(np.diff(G.indptr) != 1) or np.any(G.data != 1) or G.sum(axis=0).max() > 1:
        raise ValueError(
            f"{name} must be n_v x N: the rows of the identity for the samples that are present."
        )
    return G


def _views_and_lists(data: Any, index: Any) -> tuple[list[Matrix], list[Array]]:
    views = check_views(data, sample_axis=1, finite=False)
    lists = [np.ravel(numbers) for numbers in per_view(index, "index", len(views))]
    n = views[0].shape[0]
    if not all(np.isin(numbers, np.arange(1, n + 1)).all() for numbers in lists):
        raise ValueError(f"index must list sample numbers from 1 to {n}.")
    return views, [numbers.astype(int) - 1 for numbers in lists]
