"""Proximal maps: each returns argmin of tau·penalty(X) + ½‖X − A‖²."""

import numpy as np

from .._ext.graph_rows import project_rows
from ..core.arrays import Array, namespace
from .linalg.gram import gram_svd_above


def soft(A: Array, tau: float | Array) -> Array:
    """Shrink each entry towards 0 (the ℓ1 norm)."""
    return A - namespace(A).clip(A, -tau, tau)


def column_scales(norms: Array, tau: float) -> Array:
    """Return max(1 − tau/norm, 0) for each norm."""
    xp = namespace(norms)
    return xp.maximum(norms - tau, 0) / xp.where(norms > 0, norms, 1)


def shrink_columns(A: Array, tau: float) -> Array:
    """Shorten each column by `tau` (the ℓ2,1 norm)."""
    xp = namespace(A)
    return A * column_scales(xp.sqrt(xp.einsum("ij,ij->j", A, A)), tau)


def svt(A: Array, tau: float) -> Array:
    """Lower each singular value by `tau` (the nuclear norm), through the smaller Gram matrix."""
    out = namespace(A).empty(A.shape, A.dtype)
    svt_into(A, tau, out)
    return out


def svt_into(A: Array, tau: float, out: Array) -> Array:
    """Write `svt` into `out`, which must not be `A`, and return A's singular values above `tau`."""
    xp = namespace(A)
    if xp.linalg.norm(A[:1]) <= tau and xp.linalg.norm(A) <= tau:  # one row often decides
        out[...] = 0
        return xp.zeros(0, A.dtype)
    U, s = gram_svd_above(A, tau, out) if _is_wide(A) else gram_svd_above(A.T, tau, out.T)
    lower_singular_values(A, U, s, tau, out)
    return s


def lower_singular_values(A: Array, U: Array, s: Array, tau: float, out: Array) -> None:
    """Write `svt` into `out`, given the values above `tau` and their shorter vectors U.

    U is overwritten.
    """
    xp = namespace(A)
    half = xp.multiply(U, xp.sqrt(column_scales(s, tau)), out=U)
    if half.shape[1] * (4 * max(A.shape) - len(half)) < 2 * A.size:  # two thin products are cheaper
        factors = (half, half.T @ A) if _is_wide(A) else (A @ half, half.T)
    else:
        factors = (half @ half.T, A) if _is_wide(A) else (A, half @ half.T)
    xp.matmul(*factors, out=out)


def _is_wide(A: Array) -> bool:
    return A.shape[0] <= A.shape[1]


def log_shrink(s: Array, tau: float, gamma: float) -> Array:
    """Return the larger stationary point for the penalty log(1 + γx)/γ, or 0 if there is none."""
    xp = namespace(s)
    delta = (s + 1 / gamma) ** 2 - 4 * tau / gamma
    root = (s - 1 / gamma + xp.sqrt(xp.maximum(delta, 0))) / 2
    return xp.where(delta >= 0, xp.maximum(root, 0), 0)


def project_simplex(rows: Array) -> Array:
    """Project each row on {x ≥ 0, Σx = 1}."""
    projected = np.array(rows, dtype=float, order="C")
    project_rows(np.arange(0, rows.size + 1, rows.shape[1], dtype=np.intp), projected.ravel())
    return projected
