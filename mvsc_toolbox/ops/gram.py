"""Singular values and vectors of a wide matrix through its small Gram matrix."""

from ..core.arrays import Array, Matrix, namespace, to_dense


def gram_svd(A: Matrix, resolve: float = 0.0) -> tuple[Array, Array]:
    """Return the left singular vectors and the singular values of `A`, ascending.

    Squaring blurs values far below the largest. If values as small as `resolve` matter, the
    blurred ones are computed again from their own part of `A`.
    """
    gram = to_dense(A @ A.T)
    xp = namespace(gram)
    squares, U = xp.linalg.eigh(gram)
    s = xp.sqrt(xp.maximum(squares, 0))
    blurred_below = float(s[-1]) * blur_limit(s)
    if resolve < blurred_below and (count := int((s < blurred_below).sum())):
        tail = (A.T @ U[:, :count]).T
        squares, rotation = xp.linalg.eigh(tail @ tail.T)
        U[:, :count] = U[:, :count] @ rotation
        s[:count] = xp.sqrt(xp.maximum(squares, 0))
    return U, s


def blur_limit(s: Array) -> float:
    """Return the share of the largest singular value below which squaring costs too many digits."""
    return float(namespace(s).finfo(s.dtype).eps) ** 0.25
