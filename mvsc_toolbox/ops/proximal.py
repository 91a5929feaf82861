"""Proximal maps: each returns argmin of tau·penalty(X) + ½‖X − A‖²."""

import numpy as np

from .._ext.graph_rows import project_rows
from ..core.arrays import Array, namespace
from .linalg.gram import shrink_singular_values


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


def shrink_squared_l1(X: Array, t: float) -> Array:
    """Return the minimiser of (t/2)‖y‖₁² + ½‖y − x‖² for each column x.

    The threshold is max_m t·s_m/(1 + tm), where s_m sums the m largest sizes.
    """
    xp = namespace(X)
    sums = xp.ascontiguousarray(-abs(X.T))
    sums.sort(axis=1)
    xp.cumsum(sums, axis=1, out=sums)
    sums *= (-t / (1 + t * xp.arange(1, len(X) + 1))).astype(X.dtype)
    return soft(X, sums.max(axis=1))


def svt(A: Array, tau: float) -> Array:
    """Lower each singular value by `tau` (the nuclear norm), through the smaller Gram matrix."""
    out = namespace(A).empty(A.shape, A.dtype)
    svt_into(A, tau, out)
    return out


def svt_into(A: Array, tau: float, out: Array) -> Array:
    """Write `svt` into `out`, which must not be `A`, and return the lowered singular values."""
    return shrink_singular_values(A, lambda s: soft(s, tau), out, floor=tau)


def project_simplex(rows: Array) -> Array:
    """Project each row on {x ≥ 0, Σx = 1}."""
    projected = np.array(rows, dtype=float, order="C")
    project_rows(np.arange(0, rows.size + 1, rows.shape[1], dtype=np.intp), projected.ravel())
    return projected
