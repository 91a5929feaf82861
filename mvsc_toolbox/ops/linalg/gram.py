"""Singular values and vectors of a wide matrix through its small Gram matrix.

Squaring blurs values far below the largest. If such values are wanted, they are computed again
from their own part of the matrix.
"""

import math

from ...core.arrays import Array, Matrix, is_sparse, namespace
from .accuracy import gram_cut, gram_limit
from .distances import inner_products
from .semidefinite import eigenpairs_above, thin_root

_FEW_ROWS = 8  # up to here, matrix-vector products beat BLAS's blocked product


def gram_svd(A: Matrix) -> tuple[Array, Array]:
    """Return all left singular vectors and values of `A`, about ascending."""
    eigh = namespace(A).linalg.eigh
    U, s = _roots(*eigh(_gram(A)))
    if s[0] < gram_limit(s) * s[-1]:
        count = int((s < gram_cut(s) * s[-1]).sum())
        rotation, s[:count] = _roots(*eigh(_projected_gram(A, U[:, :count])))
        U[:, :count] = U[:, :count] @ rotation
    return U, s


def gram_svd_above(A: Array, floor: float, room: Array) -> tuple[Array, Array]:
    """Return the left singular vectors and values of `A` above `floor`, about ascending.

    `room`, an array like `A`, may be overwritten.
    """
    xp = namespace(A)
    U, s, is_all = _sharp_part(_gram(A), floor)
    if is_all:
        return U, s
    rest = xp.subtract(A, xp.matmul(U, U.T @ A, out=room), out=room)
    vectors, small, _ = _sharp_part(_gram(rest), floor, is_last=True)
    vectors -= U @ (U.T @ vectors)
    return xp.concatenate([vectors, U], axis=1), xp.concatenate([small, s])


def _sharp_part(gram: Array, floor: float, is_last: bool = False) -> tuple[Array, Array, bool]:
    """Return the vectors and values above `floor` and True, or those above the cut and False.

    Nothing is cut from a part that `is_last`, whose blur is negligible beside the whole matrix.
    """
    bound = float(namespace(gram).linalg.norm(gram)) ** 0.5  # on the largest value
    if bound <= floor:
        return gram[:, :0], gram[0, :0], True
    sharp_from = floor if is_last else max(floor, gram_limit(gram) * bound)
    cut = max(floor, gram_cut(gram) * bound)
    # A thin root is sharp only down to the cut, which would add a second stage for such a floor.
    if not sharp_from == floor < cut and (root := thin_root(gram)) is not None:
        U, s = roots_above(root.T @ root, cut)
        return root @ (U / s), s, cut == floor
    if sharp_from == floor:
        return *roots_above(gram, floor), True
    U, s = roots_above(gram, cut, all_above=sharp_from)
    return U, s, len(s) == len(gram)


def roots_above(gram: Array, floor: float, all_above: float = math.inf) -> tuple[Array, Array]:
    """Return a Gram matrix's vectors and singular values, chosen as in `eigenpairs_above`."""
    return _roots(*eigenpairs_above(gram, floor**2, all_above**2))


def _roots(squares: Array, vectors: Array) -> tuple[Array, Array]:
    xp = namespace(squares)
    return vectors, xp.sqrt(xp.maximum(squares, 0))


def _gram(A: Matrix) -> Array:
    if is_sparse(A):
        return inner_products(A)
    if len(A) > _FEW_ROWS or not A.flags.c_contiguous:
        return A @ A.T
    gram = namespace(A).zeros((len(A),) * 2, A.dtype)
    for i, row in enumerate(A):
        gram[i, i:] = gram[i:, i] = A[i:] @ row
    return gram


def _projected_gram(A: Matrix, basis: Array) -> Array:
    """Return the Gram matrix of basisᵀA, in parts, so that no second `A` is held."""
    step = -(-A.shape[1] // 4)
    gram = namespace(basis).zeros((basis.shape[1],) * 2, basis.dtype)
    for start in range(0, A.shape[1], step):
        part = A[:, start : start + step].T @ basis
        gram += part.T @ part
        del part
    return gram
