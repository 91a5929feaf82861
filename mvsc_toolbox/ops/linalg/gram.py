"""Singular values and vectors of a wide matrix through its small Gram matrix.

Squaring blurs values far below the largest. If such values are wanted, they are computed again
from their own part of the matrix.
"""

from collections.abc import Callable

import numpy as np

from ...core.arrays import Array, Matrix, is_sparse, namespace
from .accuracy import gram_cut, gram_limit
from .distances import inner_products
from .semidefinite import Eigenproblem

# Maps singular values, descending along the last axis, to their new values.
Shrink = Callable[[Array], Array]

_FEW_ROWS = 8  # up to here, matrix-vector products beat BLAS's blocked product


def gram_svd(A: Matrix) -> tuple[Array, Array]:
    """Return all left singular vectors and values of `A`, about ascending."""
    eigh = namespace(A).linalg.eigh
    squares, U = eigh(_gram(A))
    s = roots(squares)
    if s[0] < gram_limit(s) * s[-1]:
        count = int((s < gram_cut(s) * s[-1]).sum())
        squares, rotation = eigh(projected_gram(A, U[:, :count]))
        U[:, :count], s[:count] = U[:, :count] @ rotation, roots(squares)
    return U, s


def shrink_singular_values(A: Array, rule: Shrink, out: Array, floor: float = 0.0) -> Array:
    """Write A with the singular values s replaced by ``rule(s)`` into `out`, and return those.

    `out` must not be `A`. The rule is called at most once, with all values in descending order.
    A `floor` promises that values up to it become zero and do not affect the others.
    """
    if A.shape[0] > A.shape[1]:
        return shrink_singular_values(A.T, rule, out.T, floor)
    xp = namespace(A)
    if floor and xp is np and xp.linalg.norm(A[:1]) <= floor and xp.linalg.norm(A) <= floor:
        out[...] = 0
        return xp.zeros(len(A), A.dtype)

    whole = Eigenproblem(_gram(A))
    s, large = roots(whole.values), None
    if xp.maximum(s[-1], floor) < gram_limit(s) * s[0]:
        large = whole.vectors(int((s > gram_cut(s) * s[0]).sum()))
        cut = large.shape[1]
        del whole
        rest = Eigenproblem(_gram(xp.subtract(A, xp.matmul(large, large.T @ A, out=out), out=out)))
        s[cut:] = xp.minimum(roots(rest.values[:-cut]), s[cut - 1])

    shrunk = rule(s)
    factors = ratios(shrunk, s)
    count = int(((factors != 0) * xp.arange(1, len(s) + 1)).max())  # only these need vectors
    if large is None:
        U = whole.vectors(count)
        del whole
    else:
        small = rest.vectors(max(count - cut, 0))
        del rest
        small -= large @ (large.T @ small)
        U = xp.concatenate([large[:, :count], small], axis=1)
        del large, small
    U *= xp.sqrt(abs(factors[:count]))  # a product of U with itself takes half the time
    signed = U if xp is np and factors.min() >= 0 else U * xp.sign(factors[:count])
    if count * (4 * A.shape[1] - len(A)) < 2 * A.size:  # two thin products are cheaper
        xp.matmul(signed, U.T @ A, out=out)
    else:
        xp.matmul(signed @ U.T, A, out=out)
    return shrunk


def roots(squares: Array) -> Array:
    """Return the singular values that belong to a Gram matrix's eigenvalues."""
    xp = namespace(squares)
    return xp.sqrt(xp.maximum(squares, 0))


def ratios(shrunk: Array, s: Array) -> Array:
    """Return shrunk/s. A zero singular value stays zero, because its vectors are arbitrary."""
    return shrunk / namespace(s).where(s > 4 * np.finfo(s.dtype).eps * s[..., :1], s, np.inf)


def _gram(A: Matrix) -> Array:
    if is_sparse(A):
        return inner_products(A)
    if len(A) > _FEW_ROWS or namespace(A) is not np or not A.flags.c_contiguous:
        return A @ A.T
    gram = namespace(A).zeros((len(A),) * 2, A.dtype)
    for i, row in enumerate(A):
        gram[i, i:] = gram[i:, i] = A[i:] @ row
    return gram


def projected_gram(A: Matrix, basis: Array) -> Array:
    """Return the Gram matrix of basisᵀA, in parts, so that no second `A` is held."""
    step = -(-A.shape[1] // 4)
    gram = namespace(basis).zeros((basis.shape[1],) * 2, basis.dtype)
    for start in range(0, A.shape[1], step):
        part = A[:, start : start + step].T @ basis
        gram += part.T @ part
        del part
    return gram
