"""MATLAB's ``eigs``: a few eigenpairs, in MATLAB's order."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import linalg

from ..core.arrays import Array, Matrix, is_sparse, to_dense
from ..core.threads import one_pool
from ..core.validation import check_choice, check_integer, check_matrix, check_number
from ..ops.graph.graphs import components
from ..ops.linalg.eigen import bottom_eigenpairs, dominant_eigenpairs, fix_signs
from ..ops.linalg.lanczos import lanczos_bottom
from .conventions import optional

_SIGMAS: dict[str, Any] = {
    **dict.fromkeys(("lm", "largestabs"), "LM"),
    **dict.fromkeys(("sm", "smallestabs"), 0.0),
    **dict.fromkeys(("la", "lr", "largestreal"), "LR"),
    **dict.fromkeys(("sa", "sr", "smallestreal"), "SR"),
}
_ITERATIVE_FROM = 500  # below this size LAPACK is as fast
_ROUNDING = 1e-12


def eigs(A: Any, *arguments: Any, k: Any = 6, sigma: Any = "lm") -> tuple[Array, Array]:
    """Return `k` eigenvectors and eigenvalues: ``eigs(A, k, sigma)`` or ``eigs(A, B, k, sigma)``.

    Parameters
    ----------
    A : n x n real matrix, dense or sparse
    *arguments
        `B` for the problem Av = λBv, then `k`, `sigma` and MATLAB's options. The options are
        ignored: the result is always accurate, and never random.
    k : int
    sigma : str or float
        "la" gives the largest values, descending; "sa" the smallest, ascending; "lm" and "sm"
        order by magnitude; a number gives the values nearest to it. "lr", "sr" and the long names,
        such as "largestreal", work too.

    Returns
    -------
    V : n x k array
        The entry of largest magnitude in each real vector is positive.
    D : k x k diagonal array
        MATLAB's single output is ``np.diag(D)``.
    """
    if callable(A):
        raise ValueError("A is a function. Pass a matrix, or use scipy.sparse.linalg.eigsh.")
    A, B, rest = _square(A, "A"), None, list(arguments)
    if rest and not isinstance(rest[0], str) and np.prod(np.shape(rest[0])) != 1:
        B = optional(rest.pop(0))
    k = min(check_integer(rest.pop(0) if rest else k, "k"), A.shape[0])
    sigma = rest[0] if rest and not isinstance(rest[0], Mapping) else sigma
    if isinstance(sigma, str):
        which = _SIGMAS[check_choice(sigma.lower(), "sigma", _SIGMAS)]
    else:
        which = check_number(sigma, "sigma", -np.inf)
    with one_pool(A.shape[0]):
        if B is not None:
            values, vectors = _generalised(A, _square(B, "B"), k, which)
        elif (symmetric := _symmetric_part(A)) is not None:
            values, vectors = _symmetric(symmetric, k, which)
        else:
            values, vectors = _unsymmetric(A, k, which)
    if values.imag.any():
        return vectors, np.diag(values)
    return fix_signs(vectors.real), np.diag(values.real)


def largest_eigenpairs(A: Matrix, count: int) -> tuple[Array, Array]:
    """Return `top_eigenpairs`, but first try Lanczos on a large dense matrix too."""
    values, vectors = _smallest(-A, count)
    return -values, vectors


def _smallest(A: Matrix, count: int) -> tuple[Array, Array]:
    n = A.shape[0]
    if not is_sparse(A) and n >= max(_ITERATIVE_FROM, 20 * count):
        if np.count_nonzero(A[:: n // 64]) < 0.05 * A[:: n // 64].size:
            from scipy.sparse import csr_array

            return bottom_eigenpairs(csr_array(A), count)
        stored = A if A.flags.f_contiguous else np.asfortranarray(A.T)
        norm = linalg.blas.dnrm2(stored.ravel(order="F"))
        found = lanczos_bottom(lambda x: linalg.blas.dsymv(1.0, stored, x), n, count, norm, n // 6)
        if found is not None:
            return found[0], fix_signs(found[1])
    return bottom_eigenpairs(A, count)


def _square(matrix: Any, name: str) -> Matrix:
    matrix = check_matrix(matrix, name)
    if matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"{name} has shape {matrix.shape}. Pass a square matrix.")
    return matrix


def _symmetric_part(A: Matrix) -> Matrix | None:
    """Return `A` made exactly symmetric, or None if more than rounding is in the way."""
    if not is_sparse(A) and linalg.issymmetric(A):
        return A
    skew = A - A.T
    return A - skew / 2 if abs(skew).max() <= _ROUNDING * abs(A).max() else None


def _chosen(values: Array, vectors: Array, k: int, which: Any) -> tuple[Array, Array]:
    keys = {"LM": -abs(values), "LR": -values.real, "SR": values.real}
    order = np.lexsort((-values.imag, keys[which] if which in keys else abs(values - which)))[:k]
    return values[order], vectors[:, order]


def _symmetric(A: Matrix, k: int, which: Any) -> tuple[Array, Array]:
    n = A.shape[0]
    if which == "SR":
        return _smallest(A, k)
    if which == "LR":
        return largest_eigenpairs(A, k)
    if which == "LM":
        if is_sparse(A):
            return dominant_eigenpairs(A, k)
        values, vectors = largest_eigenpairs(A, k)
        lifted = A.copy()
        lifted[np.diag_indices(n)] += values[-1] + _ROUNDING * abs(values[0])
        if values[-1] >= 0 and not linalg.lapack.dpotrf(lifted.T, overwrite_a=True)[1]:
            return values, vectors  # no eigenvalue lies below -values[-1]
    else:
        values, vectors = _smallest(A, k)
        if values[-1] - which >= which - values[0] - _ROUNDING * abs(A.diagonal()).max():
            return _chosen(values, vectors, k, which)  # all the others are farther
        if is_sparse(A) and n >= max(4 * _ITERATIVE_FROM, 20 * k):
            return _nearest_sparse(A, k, which)
    return _chosen(*np.linalg.eigh(to_dense(A)), k, which)


def _nearest_sparse(A: Matrix, k: int, target: float) -> tuple[Array, Array]:
    """Find the values nearest to `target` through the largest of (A − target)⁻¹.

    One search can miss copies of a repeated value, so it is repeated beside the vectors found.
    """
    from scipy.sparse import eye_array
    from scipy.sparse.linalg import LinearOperator, eigsh, splu

    shift = target + 1e-7 * abs(A).max()  # the target may be an eigenvalue itself
    solve = splu((A - shift * eye_array(A.shape[0])).tocsc()).solve
    basis, distance = np.empty((A.shape[0], 0)), np.inf

    def beside_basis(x: Array) -> Array:
        y = solve(x - basis @ (x @ basis))
        return y - basis @ (y @ basis)

    while True:
        found = eigsh(LinearOperator(A.shape, beside_basis, dtype=float), k, rng=0)[1]
        basis = np.linalg.qr(np.hstack([basis, found]))[0]
        values, rotation = _chosen(*np.linalg.eigh(basis.T @ (A @ basis)), k, target)
        distance, before = abs(values - target).sum(), distance
        if distance >= before - _ROUNDING * abs(A).max():
            return values, basis @ rotation


def _unsymmetric(A: Matrix, k: int, which: Any) -> tuple[Array, Array]:
    """Solve each connected part apart, as one Krylov space misses the values that they share."""
    n = A.shape[0]
    if n < max(_ITERATIVE_FROM, 20 * k):
        return _chosen(*np.linalg.eig(to_dense(A)), k, which)
    if not is_sparse(A) and A[0].all():
        return _arnoldi(A, k, which)
    count, parts = components(A)
    if count == 1:
        return _arnoldi(A, k, which)
    members = np.split(np.argsort(parts, kind="stable"), np.cumsum(np.bincount(parts))[:-1])
    solved = [_unsymmetric(A[rows][:, rows], k, which) for rows in members]
    columns = [(rows, vector) for rows, (_, U) in zip(members, solved) for vector in U.T]
    values = np.concatenate([values for values, _ in solved])
    values, (picked,) = _chosen(values, np.arange(len(values))[None], k, which)
    vectors = np.zeros((n, k), complex)
    for j, (rows, vector) in enumerate(columns[i] for i in picked):
        vectors[rows, j] = vector
    return values, vectors


def _arnoldi(A: Matrix, k: int, which: Any) -> tuple[Array, Array]:
    from scipy.sparse import linalg as arpack

    n = A.shape[0]
    if isinstance(which, str):
        where: dict[str, Any] = {"which": which}
    else:
        where = {"sigma": which - 1e-7 * abs(A).max()}
    try:  # one more than wanted keeps a complex pair whole
        found = arpack.eigs(A, k + 1, ncv=max(3 * k, 30), maxiter=n // 5, rng=0, **where)
    except arpack.ArpackError:
        found = np.linalg.eig(to_dense(A))
    return _chosen(found[0], found[1], k, which)


def _generalised(A: Matrix, B: Matrix, k: int, which: Any) -> tuple[Array, Array]:
    if A.shape != B.shape:
        raise ValueError(f"A has shape {A.shape} and B has {B.shape}. Give them one shape.")
    left, right = _symmetric_part(A), _symmetric_part(B)
    if left is not None and right is not None:
        diagonal = B.diagonal()
        if diagonal.min() > 0 and (B != 0).sum() == len(diagonal):  # such as a graph's degrees
            scale = diagonal[:, None] ** -0.5
            values, vectors = _symmetric(_symmetric_part(left * scale * scale.T), k, which)
            return values, vectors * scale
        if not linalg.lapack.dpotrf(to_dense(right))[1]:
            values, vectors = linalg.eigh(to_dense(left), to_dense(right))
            return _chosen(values, vectors, k, which)
    values, vectors = linalg.eig(to_dense(A), to_dense(B))
    return _chosen(values, vectors, k, which)
