"""Singular values and vectors of a wide matrix through its small Gram matrix."""

from ..core.arrays import Array, Matrix, namespace, to_dense
from .accuracy import gram_limit


def gram_svd(A: Matrix, resolve: float = 0.0) -> tuple[Array, Array]:
    """Return the left singular vectors and the singular values of `A`, about ascending.

    Squaring blurs values far below the largest. If values as small as `resolve` matter, the
    blurred ones are computed again from their own part of `A`.
    """
    xp = namespace(A)
    squares, U = xp.linalg.eigh(to_dense(A @ A.T))
    s = xp.sqrt(xp.maximum(squares, 0))
    largest = float(s[-1])
    if max(resolve, float(s[0])) < gram_limit(s) * largest:
        # Cut well above the blur, where the two parts' vectors are still cleanly apart.
        count = int((s < largest * float(xp.finfo(s.dtype).eps) ** 0.25).sum())
        tail = (A.T @ U[:, :count]).T
        squares, rotation = xp.linalg.eigh(tail @ tail.T)
        U[:, :count] = U[:, :count] @ rotation
        s[:count] = xp.sqrt(xp.maximum(squares, 0))
    return U, s
