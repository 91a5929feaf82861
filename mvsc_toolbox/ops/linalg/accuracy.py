"""How much error a shortcut may add."""

import numpy as np

from ...core.arrays import Array

SINGLE_ERROR = 2e-7  # the relative error of a product in float32
_SINGLE_FROM = 400


def negligible(like: Array) -> float:
    """Return the relative error allowed in one step on arrays of this type.

    In float64 it is 1.4e-10, so that whole runs stay well within the 1e-8 of parity.
    """
    return float(np.finfo(like.dtype).eps) ** 0.63


def gram_limit(like: Array) -> float:
    """Return the share of the largest singular value below which a Gram matrix blurs the rest.

    Squaring moves a value s by eps·largest²/s, which must stay negligible beside the largest.
    """
    return float(np.finfo(like.dtype).eps) / negligible(like)


def gram_cut(like: Array) -> float:
    """Return a share well above `gram_limit`, where the vectors on both sides are well apart."""
    return float(np.finfo(like.dtype).eps) ** 0.25


def rough_precision(n_samples: int) -> type[np.floating]:
    """Return the type for a solver that stops far above rounding: float32 where that is faster."""
    return np.float32 if n_samples >= _SINGLE_FROM else np.float64
