"""Symmetric problems through the tridiagonal form, where a full decomposition is too much.

LAPACK reduces the matrix and transforms the vectors back. The work in between is a recurrence per
vector, which `ext/tridiagonal.pyx` runs for many vectors side by side. Work under `one_pool`, or
SciPy's LAPACK threads will compete with NumPy's.
"""

from functools import cached_property, lru_cache

import numpy as np
from scipy.linalg import lapack

from ..._ext import tridiagonal as recurrences  # type: ignore[attr-defined]
from ...core.arrays import Array, namespace
from ...core.threads import thread_count

_STAGED_FROM = 48  # below this size the calls cost more than they save
_THREADS_WIN_FROM = 700  # the stages have one thread, which beats a full decomposition on two
_BISECTED_SHARE = 1 / 6  # of the eigenvalues, beyond which LAPACK finds all of them sooner
_ORTHOGONAL, _REPAIRABLE = 1e-12, 1e-7  # limits on the inner product of two eigenvectors


def is_staged(A: Array) -> bool:
    """Tell whether `Tridiagonal` is the fastest way into this matrix."""
    return (
        namespace(A) is np
        and len(A) >= _STAGED_FROM
        and (len(A) < _THREADS_WIN_FROM or thread_count() <= 2)
    )


class Tridiagonal:
    """The reduction A = scale·Q T Qᵀ of a symmetric matrix, of which the lower triangle is read.

    T has the diagonal `d`, the off-diagonal `e`, and eigenvalues within (−1, 1).
    """

    def __init__(self, A: Array) -> None:
        reduce, self._apply, self._form = lapack.get_lapack_funcs(("sytrd", "ormqr", "orgqr"), [A])
        # The reduction is fastest in narrow blocks, and the workspace sets their width.
        packed, d, e, factors, _ = reduce(A, lower=True, lwork=16 * len(A))
        self._reflectors, self._dtype = (np.asfortranarray(packed[1:, :-1]), factors), packed.dtype
        self.scale = 1.01 * float(abs(d).max() + 2 * abs(e).max())
        if not np.isfinite(self.scale):
            raise np.linalg.LinAlgError("The matrix is not finite. Scale the data.")
        self.d, self.e = (part.astype(float) / (self.scale or 1) for part in (d, e))

    def eigenvalues(self) -> Array:
        """Return all of A's eigenvalues in ascending order."""
        return (self.scale * self._all_values).astype(self._dtype)

    def eigenpairs(self, start: int, stop: int) -> tuple[Array, Array]:
        """Return A's eigenvalues from `start` to `stop` in ascending order, and their vectors."""
        if start == stop:
            return np.zeros(0, self._dtype), np.zeros((len(self.d), 0), self._dtype)
        values, vectors = self._separate_pairs(start, stop) or self._crowded_pairs(start, stop)
        vectors, room = vectors.astype(self._dtype, copy=False), 32 * (stop - start) + 65 * 64
        # Transposed, the rows are in LAPACK's order already.
        vectors[1:] = self._apply("R", "T", *self._reflectors, vectors[1:].T, room, True)[0].T
        return (self.scale * values).astype(self._dtype), vectors

    def solve_damped(self, weights: Array, B: Array) -> Array:
        """Solve X + weights·(X A) = B, for a semidefinite A and a column of positive weights."""
        Q = np.eye(len(self.d), dtype=self._dtype, order="F")
        Q[1:, 1:] = self._form(*self._reflectors, 32 * len(Q))[0]
        columns = (Q.T @ B.T).astype(float, copy=False)
        recurrences.solve_damped(
            self.d, self.e, self.scale * weights.ravel().astype(float), columns
        )
        return columns.T.astype(self._dtype, copy=False) @ Q.T

    @cached_property
    def _all_values(self) -> Array:
        values, failed = lapack.dsterf(self.d, self.e)
        return self._crowded_pairs(0, len(self.d))[0] if failed else values

    def _separate_pairs(self, start: int, stop: int) -> tuple[Array, Array] | None:
        """Return T's pairs, each found on its own, or None if some are too close for that."""
        if "_all_values" in vars(self) or stop - start > _BISECTED_SHARE * len(self.d):
            values = self._all_values[start:stop]
        else:
            values = recurrences.eigenvalues(self.d, self.e, start, stop)
        vectors = recurrences.eigenvectors(self.d, self.e, values)
        vectors /= np.sqrt(np.einsum("ij,ij->j", vectors, vectors))
        # A few fixed random combinations show which vectors overlap with any other.
        probes = _probes(len(self.d))[: len(values)]
        echoes = abs(vectors.T @ (vectors @ probes) - probes).max(axis=1)
        if not echoes.max() < _REPAIRABLE:
            return None
        skewed = np.flatnonzero(echoes > _ORTHOGONAL)
        part = vectors[:, skewed]  # one Newton step leaves their overlaps squared
        vectors[:, skewed] = part @ (1.5 * np.eye(len(skewed)) - part.T @ part / 2)
        return values, vectors

    def _crowded_pairs(self, start: int, stop: int) -> tuple[Array, Array]:
        values, vectors, failed = lapack.dstevd(self.d, self.e)
        if failed:
            raise np.linalg.LinAlgError("The eigenvalues did not converge.")
        return values[start:stop], vectors[:, start:stop]


@lru_cache(maxsize=8)
def _probes(n: int) -> Array:
    """Return n x 4 fixed random weights, none near zero."""
    weights = np.random.default_rng(0).uniform(-1, 1, (n, 4))
    return weights + np.sign(weights)
