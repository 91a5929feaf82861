"""Extend orthonormal rows to a square orthogonal matrix B, and multiply by it."""

from ...core.arrays import Array, namespace
from .eigen import polar

_REFLECTED_UP_TO = 0.35  # the share of given rows up to which thin products beat a square one


class Completion:
    """An orthogonal N x N matrix B whose first rows are the given r x N `Qt`.

    For few rows B is never formed. It is the reflection I − WYᵀ that takes Q into the span of the
    first r axes, followed by a rotation within that span.
    """

    def __init__(self, Qt: Array) -> None:
        self.xp = xp = namespace(Qt)
        rank, n = Qt.shape
        self._square = None
        if rank == n:
            self._square = Qt
        elif not 0 < rank <= _REFLECTED_UP_TO * n:
            self._square = xp.concatenate([Qt, xp.linalg.qr(Qt.T, mode="complete")[0][:, rank:].T])
        else:
            self._rotation, self._Yt = -polar(Qt[:, :rank]), Qt.copy()
            self._Yt[:, :rank] -= self._rotation
            self._W = 2 * xp.linalg.solve(self._Yt @ self._Yt.T, self._Yt).T

    def times(self, A: Array, out: Array) -> Array:
        """Write BA into `out` and return it."""
        if self._square is not None:
            return self.xp.matmul(self._square, A, out=out)
        self.xp.subtract(A, self.xp.matmul(self._W, self._Yt @ A, out=out), out=out)
        top = out[: len(self._Yt)]
        top[...] = self._rotation @ top
        return out

    def transpose_times(self, A: Array, out: Array) -> Array:
        """Write BᵀA into `out` and return it."""
        if self._square is not None:
            return self.xp.matmul(self._square.T, A, out=out)
        rank = len(self._Yt)
        out[:rank], out[rank:] = self._rotation.T @ A[:rank], A[rank:]
        out -= self._W @ (self._Yt @ out)
        return out
