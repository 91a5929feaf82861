"""A few eigenpairs by ARPACK, with a search for the repeated ones that it can miss."""

from collections.abc import Callable

import numpy as np

from ...core.arrays import Array

_TOLERANCE = 1e-14
_SEARCH_TOLERANCE = 1e-6


def lanczos_bottom(
    multiply: Callable[[Array], Array], n: int, count: int, norm: float, budget: int | None = None
) -> tuple[Array, Array] | None:
    """Return the `count` smallest eigenvalues, ascending, and their vectors, deterministically.

    One Krylov space holds a single vector of each eigenspace. So the pairs found are moved out of
    the way and the search is repeated from a new start, until it finds nothing smaller.

    Parameters
    ----------
    multiply : callable
        The product of a symmetric n x n matrix with a vector.
    n, count : int
        `count` is well below `n`.
    norm : float
        A positive bound on the magnitude of the eigenvalues.
    budget : int, optional
        Give up and return None after about this many products in one search.
    """
    from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

    rng = np.random.default_rng(0)
    values, vectors = np.empty(0), np.empty((n, 0))

    def shifted(x: Array) -> Array:
        # ARPACK's tolerance is relative to each eigenvalue, so keep them all away from 0.
        y = multiply(x) - 2 * norm * x
        return y + vectors @ ((norm - values) * (x @ vectors)) if len(values) else y

    def search(wanted: int, tolerance: float, start: Array) -> tuple[Array, Array]:
        basis = min(n, max(2 * wanted + 10, 24))
        restarts = None if budget is None else max(2, budget // (basis - wanted))
        operator = LinearOperator((n, n), shifted, dtype=float)
        found, U = eigsh(
            operator,
            wanted,
            which="SA",
            v0=start,
            ncv=basis,
            maxiter=restarts,
            tol=tolerance,
            rng=rng,
        )
        return found + 2 * norm, U

    try:
        values, vectors = search(count, _TOLERANCE, rng.standard_normal(n))
        while count > 1:
            rough, guess = search(1, _SEARCH_TOLERANCE, rng.standard_normal(n))
            if rough[0] > values.max() - 1e-12 * norm:
                break
            value, vector = search(1, _TOLERANCE, guess[:, 0])
            worst = values.argmax()
            values[worst], vectors[:, worst] = value[0], vector[:, 0]
    except ArpackError:
        if budget is None:
            raise
        return None
    order = np.argsort(values)
    return values[order], vectors[:, order]
