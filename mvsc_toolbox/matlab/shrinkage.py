"""The shrinkage operators of LT-MSC, t-SVD-MSC and WTNNM under their MATLAB names."""

from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.threads import one_pool
from ..core.validation import check_integer, check_number, check_per_item
from ..ops.fourier import shrink_fourier_slices
from ..ops.proximal import shrink_columns, svt
from .conventions import dense_matrix, switch
from .unfolding import tensor_shape, unflatten

# For each mode, the swap that brings the DFT's axis to the middle. Each undoes itself.
_SWAPS = {1: (0, 1, 2), 3: (1, 0, 2)}
_OTHER_MODES = (0, 2, 1)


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


def wshrinkObj(x: Any, rho: float, sX: Any, isWeight: int, mode: int = 1) -> tuple[Array, float]:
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

    Returns
    -------
    x : ndarray
        Flat if the input was, and otherwise a column.
    objV : float
        The sum of the shrunk singular values.
    """
    return wshrinkObj_weight(x, check_number(rho, "rho"), sX, isWeight, mode)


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
    shape = tensor_shape(sX)
    swap = _SWAPS.get(check_integer(mode, "mode", 0), _OTHER_MODES)
    T = unflatten(x, "x", shape).transpose(swap)
    thresholds = check_per_item(rho, "rho", min(T.shape[0], T.shape[2]))
    weighted = switch(isWeight, "isWeight")

    def rule(s: Array) -> Array:
        weights = np.sqrt(shape[1] * shape[2]) / (s + np.finfo(float).eps) if weighted else 1.0
        return np.maximum(s - thresholds * weights, 0)

    # The original fails on a DFT of length 1, which has no middle slice to repeat.
    shrunk, values = shrink_fourier_slices(T, rule, repeat_last=T.shape[1] > 1)
    flat = shrunk.transpose(swap).ravel(order="F")
    return flat if np.ndim(x) == 1 else flat[:, None], float(values[0].sum() + 2 * values[1:].sum())
