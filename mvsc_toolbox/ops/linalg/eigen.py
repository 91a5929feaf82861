"""Extreme eigenpairs of symmetric matrices, and polar factors."""

from contextlib import suppress

import numpy as np
from scipy.linalg import eigh

from ...core.arrays import Array, Matrix, is_sparse, namespace
from ..graph.graphs import components
from .lanczos import lanczos_bottom
from .svd import svd

_BATCHED_UP_TO = 24  # components this small are solved together, size by size
_LANCZOS_FROM = 300  # below this size LAPACK is faster
_ALWAYS_LANCZOS_FROM = 5000  # a sparse block of this size is never made dense


def top_eigenpairs(A: Matrix, count: int) -> tuple[Array, Array]:
    """Return the `count` largest eigenvalues, descending, and their vectors (see `fix_signs`)."""
    values, vectors = bottom_eigenpairs(-A, count)
    return -values, vectors


def bottom_eigenpairs(A: Matrix, count: int) -> tuple[Array, Array]:
    """Return the `count` smallest eigenvalues, ascending, and their vectors (see `fix_signs`).

    A sparse matrix is solved component by component, so each vector lies in one component.
    Among equal eigenvalues, those of larger components come first.
    """
    xp, count = namespace(A), min(count, A.shape[0])
    if is_sparse(A):
        values, vectors = _by_component(A.tocsr(), count)
    elif xp is np:
        values, vectors = _lapack(A, count)
    else:
        values, vectors = xp.linalg.eigh(A)
    return values[:count], fix_signs(vectors[:, :count])


def dominant_eigenpairs(A: Matrix, count: int) -> tuple[Array, Array]:
    """Return the `count` eigenvalues of largest magnitude, and their vectors."""
    top, top_vectors = top_eigenpairs(A, count)
    low, low_vectors = bottom_eigenpairs(A, count)
    negative = (low < 0) & (low < top[-1] - 1e-12 * abs(top).max())
    values = np.concatenate([top, low[negative]])
    order = np.argsort(-abs(values), kind="stable")[:count]
    return values[order], np.hstack([top_vectors, low_vectors[:, negative]])[:, order]


def fix_signs(vectors: Array) -> Array:
    """Flip each column so that its entry of largest magnitude is positive."""
    xp = namespace(vectors)
    peaks = vectors[abs(vectors).argmax(axis=0), xp.arange(vectors.shape[1])]
    return xp.where(peaks < 0, -vectors, vectors)


def polar(M: Array) -> Array:
    """Return UVᵀ of the thin SVD: the orthonormal matrix nearest to `M`."""
    U, _, Vt = svd(M)
    return U @ Vt


def _lapack(A: Array, count: int) -> tuple[Array, Array]:
    # The subset driver is faster for a few pairs only. Inside a large group of equal eigenvalues
    # it can fail, or come back short.
    if 5 * count <= len(A):
        with suppress(np.linalg.LinAlgError):
            values, vectors = eigh(A, subset_by_index=(0, count - 1), check_finite=False)
            if len(values) == count:
                return values, vectors
    values, vectors = np.linalg.eigh(A)
    return values[:count], vectors[:, :count]


def _connected(A: Matrix, count: int) -> tuple[Array, Array]:
    """Solve one sparse component: by Lanczos, for as long as that is cheaper than LAPACK."""
    n = A.shape[0]
    if n >= max(_LANCZOS_FROM, 8 * count):
        budget = None if n >= _ALWAYS_LANCZOS_FROM else n**3 // (12 * A.nnz + 200 * n + 100_000)
        found = lanczos_bottom(A.dot, n, count, abs(A).sum(axis=1).max(), budget)
        if found is not None:
            return found
    return _lapack(A.toarray(), min(count, n))


def _by_component(A: Matrix, count: int) -> tuple[Array, Array]:
    n_parts, labels = components(A)
    if n_parts == 1:
        return _connected(A, count)
    sizes = np.bincount(labels)[labels]
    order = np.lexsort((labels, -sizes))
    A, sizes = A[order][:, order], sizes[order]

    # Each batch is a stack of equal-sized components: (samples, eigenvalues, eigenvectors).
    batches, start = [], 0
    while start < len(order):
        size = int(sizes[start])
        stop = start + (size if size > _BATCHED_UP_TO else int((sizes == size).sum()))
        block = A[start:stop, start:stop]
        if size > _BATCHED_UP_TO:
            values, vectors = (part[None] for part in _connected(block, count))
        else:
            entries, stack = block.tocoo(), np.zeros((stop - start, size))
            np.add.at(stack, (entries.row, entries.col % size), entries.data)
            values, vectors = np.linalg.eigh(stack.reshape(-1, size, size))
        batches.append((order[start:stop].reshape(-1, size), values, vectors))
        start = stop

    values = np.concatenate([batch[1].ravel() for batch in batches])
    ascending = np.argsort(values)
    steps = np.diff(values[ascending], prepend=-np.inf) > 1e-13 * abs(A.data).max(initial=0)
    chosen = ascending[np.lexsort((ascending, np.cumsum(steps)))][:count]
    firsts = np.cumsum([0] + [batch[1].size for batch in batches])
    result = np.zeros((len(order), count))
    for column, position in enumerate(chosen):
        b = int(np.searchsorted(firsts, position, side="right")) - 1
        samples, batch_values, vectors = batches[b]
        part, rank = divmod(position - firsts[b], batch_values.shape[1])
        result[samples[part], column] = vectors[part, :, rank]
    return np.sort(values[chosen]), result
