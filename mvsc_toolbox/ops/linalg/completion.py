"""Extend orthonormal rows to a square orthogonal matrix B, and multiply by it."""

from ...core.arrays import Array, namespace
from .eigen import polar

_REFLECTED_UP_TO = 0.35  # the share of given rows up to which thin products beat a square one


class Completion:
    """An orthogonal N x N matrix B whose first rows are the given r x N `Qt`.

    For few rows the rest of B is never formed. B is then the reflection I − WYᵀ that takes Q into
    the span of the first r axes, followed by a rotation within that span.
    """

    def __init__(self, Qt: Array) -> None:
        self.xp = xp = namespace(Qt)
        rank, n = Qt.shape
        self._Qt, self._other_rows = Qt, None
        if rank == n:
            self._other_rows = Qt[:0]
        elif not 0 < rank <= _REFLECTED_UP_TO * n:
            self._other_rows = xp.linalg.qr(Qt.T, mode="complete")[0][:, rank:].T.copy()
        else:
            self._rotation, self._Yt = -polar(Qt[:, :rank]), Qt.copy()
            self._Yt[:, :rank] -= self._rotation
            self._W = 2 * xp.linalg.solve(self._Yt @ self._Yt.T, self._Yt).T

    def times(self, A: Array, out: Array) -> Array:
        """Write BA into `out` and return it."""
        rank = len(self._Qt)
        if self._other_rows is None:
            self.xp.subtract(A, self.xp.matmul(self._W, self._Yt @ A, out=out), out=out)
            out[:rank] = self._rotation @ out[:rank]
        else:
            self.xp.matmul(self._Qt, A, out=out[:rank])
            self.xp.matmul(self._other_rows, A, out=out[rank:])
        return out

    def transpose_times(self, A: Array, out: Array) -> Array:
        """Write BᵀA into `out` and return it."""
        rank = len(self._Qt)
        if self._other_rows is None:
            out[:rank], out[rank:] = self._rotation.T @ A[:rank], A[rank:]
            out -= self._W @ (self._Yt @ out)
        else:
            self.xp.matmul(self._Qt.T, A[:rank], out=out)
            if rank < len(A):
                out += self._other_rows.T @ A[rank:]
        return out
