"""The ℓ2,1 error of a self-representation, as a proximal map in singular coordinates."""

import numpy as np

from ...core.arrays import Array

_NEWTON_STEPS = 30


def shrink_weighted_columns(A: Array, s: Array, tau: float, guess: Array) -> tuple[Array, Array]:
    """Return the proximal map of tau·‖diag(s) R‖_2,1, and the column lengths of diag(s) R.

    A length η solves ‖s∘a / (η + tau·s²)‖ = 1, or is 0. The reciprocal of the left side is
    concave in η, so Newton's method converges from any `guess`.
    """
    squares, offsets, lengths = (s[:, None] * A) ** 2, tau * s[:, None] ** 2, guess
    for _ in range(_NEWTON_STEPS):
        inverse = np.reciprocal(lengths + offsets)
        terms = squares * inverse
        terms *= inverse
        total, slope = terms.sum(axis=0), np.einsum("ij,ij->j", terms, inverse)
        step = np.divide(total * (np.sqrt(total) - 1), slope, out=-lengths, where=slope > 0)
        previous, lengths = lengths, np.maximum(lengths + step, 0)
        if (abs(lengths - previous) <= 1e-4 * lengths).all():  # the error is now its square
            break
    return A * (lengths / (lengths + offsets)), lengths
