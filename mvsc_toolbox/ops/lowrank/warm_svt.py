"""Singular value shrinkage of a wide matrix that hardly changes from pass to pass.

A tiny threshold takes two eigenproblems: one for the large values, and one for those that their
Gram matrix blurs. In an earlier pass's singular vectors the large part is nearly diagonal, so
first-order terms can replace its eigenproblem.
"""

import numpy as np

from ...core.arrays import Array, namespace
from ..linalg.accuracy import gram_cut, gram_limit
from ..linalg.gram import gram_svd_above, roots_above
from ..proximal import column_scales, lower_singular_values

_BLUR_SHARE = 1e-4  # of the allowed error, left to the Gram matrix of the small part


class WarmSvt:
    """`svt_into` for a sequence of close matrices."""

    def __init__(self) -> None:
        self._basis: Array | None = None  # an earlier matrix's left singular vectors, descending

    def __call__(self, A: Array, out: Array, tau: float, allowed: float) -> Array:
        """Shrink as `svt_into` does, to within about `allowed` in the Frobenius norm."""
        if self._basis is not None:
            if (s := shrink_in_basis(A, self._basis, tau, allowed, out)) is not None:
                return s
            self._basis = None
        U, s = gram_svd_above(A, tau, out)
        least = float(s.min()) if len(s) == len(A) else tau
        if len(s) and least < 1.5 * gram_limit(s) * float(s.max()):  # two stages, now or soon
            self._basis = namespace(A).linalg.qr(U[:, ::-1], mode="complete")[0]
        lower_singular_values(A, U, s, tau, out)
        return s


def shrink_in_basis(A: Array, W: Array, tau: float, allowed: float, out: Array) -> Array | None:
    """Write the shrunk A into `out` and return about its singular values above `tau`.

    Return None if the orthogonal W is too far from A's singular vectors for the `allowed` error.
    Only the part that shrinking removes is approximated, so each error has the factor `tau`.
    """
    xp = namespace(A)
    norm = xp.linalg.norm
    B = xp.matmul(W.T, A, out=out)
    gram = B @ B.T
    lengths = xp.sqrt(gram.diagonal())
    sharp_up_to = (_BLUR_SHARE * allowed * tau / np.finfo(A.dtype).eps) ** 0.5
    split = max(sharp_up_to, gram_cut(A) * float(lengths.max()), 10 * tau)
    r = int(xp.cumprod(lengths > split).sum())  # B's first r rows are long, and the others short
    s, t = lengths[:r], lengths[r:, None]
    H, C, T = gram[:r, :r], gram[r:, :r], gram[r:, r:]
    cosines = H / (s * s[:, None]) - xp.eye(r, dtype=A.dtype)
    if not norm(cosines) < 0.5:  # which also keeps H invertible
        return None
    skew = cosines * s[:, None] / (s + s[:, None])
    K = xp.linalg.solve(H, C.T).T  # each short row's share of the long rows
    if not tau * float((skew * skew.T).sum() + norm(K) ** 2 + norm(t * K / s)) < allowed:
        return None

    U, small = roots_above(T - K @ C.T, tau)
    del gram, H, C, T, cosines
    short = W[:, r:] - W[:, :r] @ K.T
    short -= (short @ U * column_scales(small, tau)) @ U.T
    xp.fill_diagonal(skew, -1)
    skew *= -tau / s[:, None]  # now τ/√H, to first order
    removal = xp.concatenate([(W[:, :r] + W[:, r:] @ K) @ skew - short @ K, short], axis=1)
    for start in range(0, A.shape[1], len(A)):  # in parts, since B is held in `out`
        part = np.s_[:, start : start + len(A)]
        xp.subtract(A[part], removal @ B[part], out=out[part])
    return xp.concatenate([small, s])
