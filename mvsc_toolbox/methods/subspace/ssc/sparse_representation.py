"""The steps of sparse subspace clustering. Samples are the columns of Y."""

from typing import Any

import numpy as np

from ....core.arrays import Array, Matrix, to_dense
from ....core.loop import Passes
from ....core.scaling import row_norms
from ....core.validation import check_number
from ....ops.linalg.accuracy import rough_precision
from ....ops.linalg.distances import compressed
from ....ops.linalg.factor import factor_view

_TRACKED_FROM = 600  # samples


def project(X: Matrix, r: int) -> Matrix:
    """Return X on its `r` leading left singular vectors, uncentred; all of X if `r` is 0."""
    if r == 0:
        return X
    coordinates = factor_view(X.T).coordinates[:r]
    return np.pad(coordinates, ((0, min(r, X.shape[0]) - len(coordinates)), (0, 0)))


def sparse_representation(
    Y: Matrix,
    affine: bool,
    outlier: bool,
    alpha: Any,
    thr: Any,
    passes: Passes,
    *,
    exact: bool,
    groups: Array,
) -> Array:
    """Run SSC's ADMM and return C (N x N), with the outliers' d rows below it if `outlier`.

    The released code zeroes Z's diagonal after a solve that ignores the constraint, which
    moves the fixed point off the optimum. With `exact`, only C's diagonal is zeroed. Samples that
    have the same number in `groups` may not represent each other.
    """
    alpha1, mu2, alpha3 = _padded(alpha, "alpha", 3)
    gap_limit, fit_limit = _padded(thr, "thr", 2)
    n = Y.shape[1]
    gram = to_dense(Y.T @ Y)
    barred = groups[:, None] == groups
    coherence = abs(gram).max(axis=0, where=~barred, initial=0)
    barred = np.nonzero(barred)
    if outlier:
        Y = np.ascontiguousarray(to_dense(Y))
        gamma = alpha3 / (abs(Y).sum(axis=0).max() or 1.0)
        coherence = np.maximum(coherence, abs(Y).max(axis=0) / gamma)
    # A sample that is orthogonal to all others has no representation, whatever the weight.
    related = coherence[coherence > 1e-12 * coherence.max()]
    mu1 = alpha1 / (related.min() if len(related) else 1.0)

    # Eliminating the outliers' rows from the Z-step leaves a ridge problem of this weight.
    weight = mu1 / (mu2 + mu1 / gamma**2) if outlier else mu1 / mu2
    Q, squares = _spectrum(Y, gram, weight, affine)
    del gram
    gain = Q * (1 / (1 + squares))
    if outlier:
        lift, Lambda1 = weight * gain @ (Y @ Q).T, np.zeros_like(Y)
    else:
        real = rough_precision(n) if exact and gap_limit >= 1e-4 else np.float64
        ridge = _Ridge(Q, squares, real, tracked=exact and not affine)
    lift_sums, ell = gain @ Q.sum(axis=0), np.zeros(n)

    C, Lambda2 = np.zeros((2, n + outlier * Y.shape[0], n))  # multipliers are divided by mu
    Z, diagonal = np.empty_like(C), np.diag_indices(n)
    for _ in passes:
        np.subtract(C, Lambda2, out=Z)
        top, low = Z[:n], Z[n:]
        if outlier:
            target = Y + Lambda1 - low / gamma
            offset = 1 - ell - top.sum(axis=0)
            top += lift @ (target - Y @ top)
        else:
            top -= ridge.correction(top, C)
            offset = -ell
        if affine:
            top += np.outer(lift_sums, offset)
        if outlier:
            fit = Y @ top
            low += weight / gamma * (target - fit)
        if not exact:
            if outlier:
                fit -= Y * top.diagonal()
            top[diagonal] = 0

        np.add(Z, Lambda2, out=C)
        np.clip(C, -1 / mu2, 1 / mu2, out=Lambda2)
        Lambda2[barred] = C[barred]
        C -= Lambda2

        converged = True
        if affine:
            surplus = top.sum(axis=0) - 1
            ell += surplus
            converged &= abs(surplus).max() <= gap_limit
        if outlier:
            clean = Y - low / gamma
            residual = clean - fit
            Lambda1 += residual
            converged &= bool((row_norms(residual.T) <= fit_limit * row_norms(clean.T)).all())
        Z -= C
        gap = max(Z.max(), -Z.min())
        passes.record(converged and gap <= gap_limit, ME=gap)
    return C


class _Ridge:
    """The Z-step's correction Q·diag(s/(1 + s))·Qᵀ(S − I), where S is C less its multiplier.

    If `tracked`, the multiplier is known to change only as the plain ADMM makes it. Qᵀ(S − I)
    then follows from its last value and the sparse C, which saves one of two dense products.
    """

    def __init__(self, Q: Array, squares: Array, real: type[np.floating], *, tracked: bool) -> None:
        shares, n = squares / (1 + squares), len(Q)
        self.tracked = tracked and n >= _TRACKED_FROM and len(squares) < 0.8 * n
        factors = [Q * shares, Q.T]
        if 2 * len(squares) > n and not self.tracked:  # one square product beats two thin ones
            factors = [factors[0] @ factors[1]]
        self.factors = [factor.astype(real) for factor in factors]
        self.Q, self.shares = Q.astype(real, order="C"), shares.astype(real)
        self.carried = -self.Q

    def correction(self, S: Array, C: Array) -> Array:
        if not self.tracked:
            shifted = S.astype(self.Q.dtype)
            shifted[np.diag_indices_from(S)] -= 1
            return np.linalg.multi_dot([*self.factors, shifted])
        projected = compressed(C).T.astype(self.Q.dtype) @ self.Q
        current = 2 * projected + self.carried
        self.carried = current * self.shares - projected - self.Q
        return self.factors[0] @ current.T


def keep_largest(C: Array, rho: float) -> Array:
    """Keep in each column the fewest entries whose magnitudes make up `rho` of its total."""
    if rho >= 1:
        return C
    order = np.argsort(-abs(C), axis=0, kind="stable")
    sums = np.cumsum(np.take_along_axis(abs(C), order, axis=0), axis=0)
    kept = np.ones(C.shape, dtype=bool)
    np.put_along_axis(kept, order[1:], sums[:-1] < rho * sums[-1], axis=0)
    return np.where(kept, C, 0)


def adjacency(C: Array) -> Array:
    """Return B + Bᵀ, where B is |C| with each column scaled to a peak of 1."""
    B = abs(C)
    B /= B.max(axis=0) + np.finfo(float).eps
    return B + B.T


def _spectrum(Y: Matrix, gram: Array, weight: float, affine: bool) -> tuple[Array, Array]:
    """Return eigenvectors and eigenvalues of weight·YᵀY, plus 11ᵀ if `affine`, on its range."""
    if Y.shape[0] >= Y.shape[1]:
        squares, Q = np.linalg.eigh(weight * gram + affine)
        return Q, np.maximum(squares, 0)
    rows = np.vstack([np.sqrt(weight) * to_dense(Y), np.ones((int(affine), Y.shape[1]))])
    factor = factor_view(rows.T)
    return factor.Q, factor.s**2


def _padded(values: Any, name: str, count: int) -> list[float]:
    """Return `count` positive numbers; a short list repeats its last entry."""
    numbers = [check_number(value, name, above=True) for value in np.ravel(values).tolist()]
    if not 1 <= len(numbers) <= count:
        raise ValueError(f"{name} has {len(numbers)} values. Pass from 1 to {count}.")
    return numbers + numbers[-1:] * (count - len(numbers))
