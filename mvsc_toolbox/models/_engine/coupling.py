"""The part of a Z-step that ties the columns of Z_v together: a term tr(Z K Zᵀ)."""

from functools import cached_property

import numpy as np

from ...core.arrays import Array, namespace
from ...ops.linalg.accuracy import SINGLE_ERROR, gram_limit
from ...ops.linalg.semidefinite import Eigenproblem

# The most terms of the series that cost less than a new decomposition, and than one at hand.
_MOST_TERMS = {False: 12, True: 3}


class Coupling:
    """Solves Z + weights·(Z K) = B for a semidefinite K, to the relative error `precision`.

    The weights fall as the penalties grow, so that a short series soon replaces the decomposition.
    """

    precision = 0.0

    def __init__(self, summands: list[tuple[float, Array]], dtype: str, *, constant: bool) -> None:
        """Take K as the weighted sum of matrices, which may be `constant` over the passes."""
        self.dtype = dtype
        (self.scale, self.K), *others = summands
        for weight, K in others:
            self.K = self.K + weight / self.scale * K
        self.constant, self._largest = constant, _largest_eigenvalue(self.K)
        if constant:
            self._summands = summands  # they are recognised by their ids, so they must live on
            values = self.eigenproblem.values
            self._largest = float(values[0])
            if values[-1] < -gram_limit(values) * abs(values).max():
                raise ValueError(
                    f"A smooth term's matrix has the eigenvalue {float(values[-1]):.3g}, but it "
                    "must be positive semidefinite. For an affinity S, pass the Laplacian "
                    "diag(S.sum(1)) - S."
                )

    @cached_property
    def eigenproblem(self) -> Eigenproblem:
        """The decomposition of K."""
        return Eigenproblem(self.K.astype(self.dtype, copy=False), whole=self.constant)

    @cached_property
    def _single(self) -> Array:
        return self.K.astype("float32", copy=False)

    def solve(self, B: Array, weights: Array | float, out: Array | None = None) -> Array:
        """Return Z in `out` or as a new array, for one weight or a column of them."""
        xp, n = namespace(B), len(self.K)
        if isinstance(weights, float) and len(B) > 2 * n:
            return xp.matmul(B, self.solve(xp.eye(n, dtype=B.dtype), weights), out=out)
        if out is not None:
            return xp.positive(self.solve(B, weights), out=out)
        if isinstance(weights, float):
            weights = xp.full((len(B), 1), weights, B.dtype)
        weights = self.scale * weights
        ratio = float(weights.max()) * self._largest if len(B) else 0.0
        if not ratio > self.precision:
            return B.copy() if ratio >= 0 else B * ratio  # NaN must show
        is_short = ratio < 0.5 and ratio ** (_MOST_TERMS[self.constant] + 1) < self.precision
        Z = self._series(B, -weights, ratio) if is_short else None
        return self.eigenproblem.solve_damped(weights, B) if Z is None else Z

    def _series(self, B: Array, factors: Array, ratio: float) -> Array | None:
        """Sum the corrections, or return None if the estimate of their `ratio` was too low."""
        xp, Z, term = namespace(B), B, B
        scale, size = xp.linalg.norm(B) + 1e-30, 1.0
        while size * ratio > self.precision:
            K = self._single if size * ratio * SINGLE_ERROR < self.precision else self.K
            term = term.astype(K.dtype, copy=False) @ K
            term *= factors.astype(K.dtype)
            Z = xp.add(Z, term, out=None if Z is B else Z)
            size *= ratio
            if xp is np or size * ratio <= self.precision:  # a GPU would have to wait for it
                expected, size = size, float(xp.linalg.norm(term) / scale)
                if not size <= expected:
                    return None
        return Z


def _largest_eigenvalue(K: Array) -> float:
    """Estimate it by a few power steps from the column with the largest diagonal entry."""
    xp = namespace(K)
    vector = K[K.diagonal().argmax()]
    for _ in range(4):
        vector = K @ (vector / xp.maximum(xp.linalg.norm(vector), 1e-30))
    return 1.2 * float(xp.linalg.norm(vector))
