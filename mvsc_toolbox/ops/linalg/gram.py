"""Singular values and vectors of a wide matrix through its small Gram matrix."""

from ...core.arrays import Array, Matrix, is_sparse, namespace
from .accuracy import gram_limit
from .distances import inner_products


def gram_svd(A: Matrix, above: float | None = None) -> tuple[Array, Array]:
    """Return left singular vectors and values of `A`, about ascending: all, or those `above`.

    Squaring blurs values far below the largest. If such values are wanted, they are computed
    again from their own part of `A`.
    """
    xp = namespace(A)
    gram = inner_products(A) if is_sparse(A) else A @ A.T
    if above is not None and xp.linalg.norm(gram) <= above**2:
        return gram[:, :0], gram[0, :0]
    squares, U = xp.linalg.eigh(gram)
    del gram
    s = xp.sqrt(xp.maximum(squares, 0))
    largest = float(s[-1])
    if max(above or 0, float(s[0])) < gram_limit(s) * largest:
        # Cut well above the blur, where the two parts' vectors are still cleanly apart.
        count = int((s < largest * float(xp.finfo(s.dtype).eps) ** 0.25).sum())
        squares, rotation = xp.linalg.eigh(_projected_gram(A, U[:, :count]))
        U[:, :count] = U[:, :count] @ rotation
        s[:count] = xp.sqrt(xp.maximum(squares, 0))
    return (U, s) if above is None else (U[:, s > above], s[s > above])


def _projected_gram(A: Matrix, basis: Array) -> Array:
    """Return the Gram matrix of basisᵀA, in parts, so that no second `A` is held."""
    step = -(-A.shape[1] // 4)
    gram = namespace(basis).zeros((basis.shape[1],) * 2, basis.dtype)
    for start in range(0, A.shape[1], step):
        part = A[:, start : start + step].T @ basis
        gram += part.T @ part
        del part
    return gram
