"""One view's constraint X = AZ + E in the singular vectors of its dictionary A = U diag(s) Qᵀ.

Z acts on the residual only through its r coordinates in U, whatever the number of features.
"""

from functools import cached_property

import numpy as np

from ...core.arrays import Array, Matrix, namespace, to_dense, to_host
from ...ops.linalg.factor import Factor
from ...ops.linalg.norms import Norm, column_squares
from .backend import Backend
from .basis import Basis


class Frame:
    """A factored dictionary, and the columns of data that it represents.

    Attributes
    ----------
    Qt : r x R array
        Qᵀ, in the basis of Z.
    s : r array
    C : r x N array
        The data as U diag(s) C. For a self-representation that is Qᵀ, and takes no new memory.
    outside : d x N array or None
        The part of the data that the dictionary cannot reach.
    """

    outside: Array | None = None

    def __init__(
        self, factor: Factor, basis: Basis, backend: Backend, columns: Array | None = None
    ) -> None:
        """Represent the dictionary's own `columns`; by default all."""
        if factor.s.max(initial=0) > np.finfo(backend.dtype).max ** 0.5:
            raise ValueError(
                f"The views' squares overflow {backend.dtype}. Scale the views (normalize='unit')."
            )
        self.factor, self.backend, self.n_features = factor, backend, factor.view.shape[1]
        self.Qt = backend.array(basis.reduce(backend.array(factor.Q.T).T).T)
        self.s = backend.array(factor.s)
        self.C = backend.array((factor.Q if columns is None else factor.Q[columns]).T)
        self._is_complete = len(self.s) == min(basis.size, basis.length)

    @cached_property
    def complement(self) -> Array | None:
        """The rows that complete Qᵀ to a square matrix, or None if they would be most of it."""
        rank, size = self.Qt.shape
        if self._is_complete:
            return self.Qt[:0]
        if 2 * rank < size:
            return None
        return self.backend.xp.linalg.qr(self.Qt.T, mode="complete")[0][:, rank:].T.copy()

    def represent(self, samples: Matrix) -> None:
        """Represent other `samples` (N x d) than the dictionary's own."""
        data = self.backend.array(to_dense(samples).T)
        inside = self.from_features(data)
        self.C, self.outside = inside / self.s[:, None], data - self.to_features(inside)

    def project(self, M: Array, rough_below: float = 0) -> Array:
        """Return QᵀM as a new array, through float32 if M's norm is `rough_below`."""
        return _product(self.Qt, M, self.backend.xp.empty_like(self.C), rough_below)

    def lift(self, D: Array, out: Array, rough_below: float = 0) -> Array:
        """Write QD into `out` and return it."""
        return _product(self.Qt.T, D, out, rough_below)

    @cached_property
    def _U(self) -> Array:
        return self.backend.array(self.factor.left_rows())

    @cached_property
    def largest_share(self) -> float:
        """The most that one feature can have of the length of a residual's column."""
        return float(column_squares(self._U.T).max()) ** 0.5

    def to_features(self, A: Array, out: Array | None = None) -> Array:
        """Return UA, for steps that need it in every pass."""
        return self.backend.xp.matmul(self._U, A, out=out)

    def from_features(self, A: Array) -> Array:
        """Return UᵀA."""
        return self._U.T @ A

    def export(self, A: Array, out: Array) -> None:
        """Write UA into the NumPy array `out`, without forming U."""
        self.factor.expand(to_host(A), out=out)

    def may_be_within(self, A: Array, norm: Norm, tol: float) -> bool:
        """Test one row of UA, which bounds its `norm` from below: the longest column's worst."""
        longest = to_host(A[:, [int(column_squares(A).argmax())]])
        worst = int(abs(self.factor.expand(longest)).argmax())
        return norm(self.backend.array(self.factor.left_rows([worst])) @ A) <= tol

    def is_within(self, A: Array, norm: Norm, tol: float) -> bool:
        """Tell whether a `norm` that goes row by row is at most `tol` for UA."""
        if self.backend.xp is not np:
            return norm(self.to_features(A)) <= tol
        return all(norm(rows) <= tol for rows in self.factor.expand_in_parts(A))


class IdentityFrame(Frame):
    """The constraint X = Z + E, with X and E in the basis of Z."""

    largest_share, complement = 1.0, np.zeros((0, 0))

    def __init__(self, samples: Matrix, basis: Basis, backend: Backend) -> None:
        self.basis, self.backend, self.n_features = basis, backend, basis.length
        self.C = backend.array(basis.reduce(backend.array(to_dense(samples).T)))
        self.s = backend.zeros(basis.size) + 1

    def project(self, M: Array, rough_below: float = 0) -> Array:
        return M.copy()

    def lift(self, D: Array, out: Array, rough_below: float = 0) -> Array:
        out[...] = D
        return out

    def to_features(self, A: Array, out: Array | None = None) -> Array:
        return self.backend.xp.positive(self.basis.expand(A), out=out)

    def from_features(self, A: Array) -> Array:
        return self.backend.array(self.basis.reduce(A)).copy()

    def export(self, A: Array, out: Array) -> None:
        out[...] = to_host(self.basis.expand(A))

    def may_be_within(self, A: Array, norm: Norm, tol: float) -> bool:
        return norm(self.basis.expand(A[:, [int(column_squares(A).argmax())]])) <= tol

    def is_within(self, A: Array, norm: Norm, tol: float) -> bool:
        return norm(self.basis.expand(A)) <= tol


def _product(Q: Array, A: Array, out: Array, rough_below: float) -> Array:
    if rough_below and A.dtype == float and np.linalg.norm(A) < rough_below:
        out[...] = Q.astype(np.float32) @ A.astype(np.float32)
        return out
    return namespace(A).matmul(Q, A, out=out)
