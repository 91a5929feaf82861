"""The shrinkage operators of the tensor methods under their MATLAB names."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.threads import one_pool
from ..core.validation import check_integer, check_number, check_per_item
from ..models.proximal_maps import Prox
from ..models.rules import released_schatten
from ..ops.fourier import ReleasedShrinkage, shrink_fourier_slices
from ..ops.proximal import shrink_columns, soft, svt
from .conventions import dense_matrix, switch
from .unfolding import tensor_shape, unflatten

# For each mode, the order of the axes that brings the DFT's to the front.
_DFT_FIRST = {1: (1, 0, 2), 3: (0, 1, 2)}
_OTHER_MODES = (2, 0, 1)


def softth(F: Any, tau: float) -> Array:
    """Lower every singular value of a matrix, stopping at 0.

    Parameters
    ----------
    F : matrix
    tau : float
        The threshold.

    Returns
    -------
    ndarray like `F`
    """
    F = dense_matrix(F, "F")
    with one_pool(min(F.shape)):
        return svt(F, check_number(tau, "tau"))


def solve_l1l2(F: Any, tau: float) -> Array:
    """Shorten every column of a matrix, stopping at 0.

    Parameters
    ----------
    F : matrix
    tau : float
        The length that each column loses.

    Returns
    -------
    ndarray
        The proximal map of the ℓ2,1 norm at `F`.
    """
    return shrink_columns(dense_matrix(F, "F"), check_number(tau, "tau"))


def wshrinkObj(
    x: Any, rho: float, sX: Any, isWeight: int, mode: int = 1, omega: Any = None
) -> tuple[Array, float]:
    """Shrink the singular values of a flattened tensor's Fourier slices.

    Two defects of the original are kept: if the DFT's length is odd, the middle slice is shrunk
    twice; and `objV` counts that slice too often at any length. `prox_tnn` has neither.

    Parameters
    ----------
    x : vector
        The tensor, flattened in column-major order (``A.ravel(order="F")``).
    rho : float
        The threshold.
    sX : three sizes
    isWeight : {0, 1}
        With 1, a singular value σ is lowered by rho·√(n2·n3)/σ, so that large ones lose less.
    mode : int
        The DFT runs along the second axis for 1, the first for 3, and the third otherwise.
    omega : vector, optional
        Some copies take this sixth argument, with one entry for each of the last size in `sX`. The
        j-th largest singular value is lowered by rho·omega(j), and any further ones stay.

    Returns
    -------
    x : ndarray
        Flat if the input was, and otherwise a column.
    objV : float
        The sum of the shrunk singular values.
    """
    rho = check_number(rho, "rho")
    if omega is None or switch(isWeight, "isWeight"):
        return wshrinkObj_weight(x, rho, sX, isWeight, mode)
    size = tensor_shape(sX)[2]
    weights = check_per_item(np.ravel(omega)[:size], "omega", size)
    return _shrink(x, sX, 0, mode, lambda count: rho * np.append(weights, np.zeros(count))[:count])


def wshrinkObj_weight(
    x: Any, rho: Any, sX: Any, isWeight: int, mode: int = 1
) -> tuple[Array, float]:
    """Do as `wshrinkObj`, with a threshold for each singular value of a slice.

    Parameters
    ----------
    x, sX, isWeight, mode
        As in `wshrinkObj`.
    rho : float or vector
        Entry j lowers the j-th largest singular value of every slice.

    Returns
    -------
    x, objV
        As in `wshrinkObj`.
    """
    return _shrink(x, sX, isWeight, mode, lambda count: check_per_item(rho, "rho", count))


def wshrinkObj_weight_lp(
    x: Any, rho: Any, sX: Any, isWeight: int, mode: int, p: float
) -> tuple[Array, float]:
    """Do as `wshrinkObj_weight`, with `solve_Lp_w` in place of the soft threshold.

    Parameters
    ----------
    x, sX, isWeight, mode
        As in `wshrinkObj`. With ``isWeight=1`` the result is that function's, and `p` is unused.
    rho : float or vector
        Entry j is the weight of the j-th largest singular value of every slice.
    p : float
        The exponent, above 0 and at most 1.

    Returns
    -------
    x, objV
        As in `wshrinkObj`. `objV` sums the singular values, not their powers.
    """
    rule = soft if switch(isWeight, "isWeight") else released_schatten(p)
    return _shrink(x, sX, isWeight, mode, lambda count: check_per_item(rho, "rho", count), rule)


def solve_Lp_w(y: Any, lam: Any, p: float) -> Array:
    """Minimise ½(x − y)² + lam·|x|^p entry by entry, in exactly four fixed-point steps.

    A defect of the original is kept: where the weight is 0 and p < 1, the result is 0, not y.

    Parameters
    ----------
    y : array
    lam : float, or one weight for each entry of `y`
    p : float
        Above 0 and at most 1.

    Returns
    -------
    ndarray like `y`
    """
    values = dense_matrix(y, "y")
    weights = np.asarray(lam, dtype=float)
    if weights.size not in (1, values.size) or not (np.isfinite(weights) & (weights >= 0)).all():
        raise ValueError(f"lam must be one number of at least 0, or {values.size} of them.")
    weights = weights.reshape(values.shape if weights.size > 1 else ())
    return (np.sign(values) * released_schatten(p)(abs(values), weights)).reshape(np.shape(y))


def _shrink(
    x: Any, sX: Any, isWeight: int, mode: int, thresholds: Callable[[int], Array], rule: Prox = soft
) -> tuple[Array, float]:
    """Apply `rule` with the `thresholds` for a slice's number of singular values."""
    shape = tensor_shape(sX)
    axes = _DFT_FIRST.get(check_integer(mode, "mode", 0), _OTHER_MODES)
    T = unflatten(x, "x", shape).transpose(axes)
    tau, weighted = thresholds(min(T.shape[1:])), switch(isWeight, "isWeight")

    def lower(s: Array) -> Array:
        weights = np.sqrt(shape[1] * shape[2]) / (s + np.finfo(float).eps) if weighted else 1.0
        return rule(s, tau * weights)

    released = ReleasedShrinkage(lower, len(T))
    with one_pool(min(T.shape[1:])):
        shrunk = shrink_fourier_slices(T, released)[0]
    flat = shrunk.transpose(np.argsort(axes)).ravel(order="F")
    return flat if np.ndim(x) == 1 else flat[:, None], released.norm
