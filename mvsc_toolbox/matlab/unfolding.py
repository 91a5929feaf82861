"""LT-MSC's conversions between a cell of slices, its unfoldings and a column-major vector.

They keep the released code's layouts, in which `Matrix2Vector` undoes `Tensor2Matrix` only in
mode 2. The solvers do not use them.
"""

from typing import Any

import numpy as np

from ..core.arrays import Array, to_dense
from ..core.threads import one_pool
from ..core.validation import check_integer, check_number, check_per_item
from ..ops.proximal import svt
from .conventions import dense_matrix


def Tensor2Vector(T: Any, n1: int, n2: int, n3: int, V: int | None = None) -> Array:
    """Flatten a cell of slices in column-major order.

    Parameters
    ----------
    T : cell or list of n3 (n1, n2) matrices, or an (n1, n2, n3) array
    n1, n2, n3 : int
    V : int, optional
        The number of slices again, as the original takes it.

    Returns
    -------
    ndarray of shape (n1·n2·n3, 1)
    """
    return _stack(T, "T", tensor_shape([n1, n2, n3], V)).reshape(-1, 1, order="F")


def Vector2Tensor(v: Any, n1: int, n2: int, n3: int, V: int | None = None) -> list[Array]:
    """Undo `Tensor2Vector`.

    Parameters
    ----------
    v : vector of n1·n2·n3 numbers
    n1, n2, n3, V
        As in `Tensor2Vector`.

    Returns
    -------
    list of n3 (n1, n2) arrays
    """
    stack = unflatten(v, "v", tensor_shape([n1, n2, n3], V))
    return list(stack.transpose(2, 0, 1).copy())


def Tensor2Matrix(T: Any, mode: int, n1: int, n2: int, n3: int) -> Array:
    """Unfold a cell of slices.

    Parameters
    ----------
    T : cell or list of n3 (n1, n2) matrices, or an (n1, n2, n3) array
    mode : {1, 2, 3}
    n1, n2, n3 : int

    Returns
    -------
    ndarray
        Mode 1: the slices side by side. Mode 2: their transposes, one below the other.
        Mode 3: column v is slice v, read row by row.
    """
    stack = _stack(T, "T", tensor_shape([n1, n2, n3]))
    mode = check_integer(mode, "mode", 1, 3)
    if mode == 3:
        return stack.reshape(-1, stack.shape[2])
    side_by_side = np.hstack(list(stack.transpose(2, 0, 1)))
    return side_by_side if mode == 1 else side_by_side.T


def Matrix2Vector(M: Any, mode: int, n1: int, n2: int, n3: int, V: int | None = None) -> Array:
    """Flatten an unfolding as the released code does.

    Parameters
    ----------
    M : matrix
        Shaped as `Tensor2Matrix` returns it for `mode`.
    mode : {1, 2, 3}
    n1, n2, n3, V
        As in `Tensor2Vector`.

    Returns
    -------
    ndarray of shape (n1·n2·n3, 1)
        `M` read row by row in modes 1 and 2, and column by column in mode 3. Only in mode 2 is
        that the `Tensor2Vector` of the tensor that was unfolded.
    """
    n1, n2, n3 = tensor_shape([n1, n2, n3], V)
    M, mode = dense_matrix(M, "M"), check_integer(mode, "mode", 1, 3)
    expected = [(n1, n2 * n3), (n2 * n3, n1), (n1 * n2, n3)][mode - 1]
    if M.shape != expected:
        raise ValueError(
            f"M has shape {M.shape}, but the mode-{mode} unfolding of a {n1} x {n2} x {n3} tensor "
            f"has shape {expected}. Pass the mode and sizes that Tensor2Matrix was given."
        )
    return M.flatten("F" if mode == 3 else "C")[:, None]


def updateG_tensor(WT: Any, T: Any, sX: Any, mu: float, gamma: Any, V: int, mode: int) -> Array:
    """Shrink the singular values of one unfolding of T + WT/mu by ``gamma{mode}/mu``.

    Parameters
    ----------
    WT, T : cell or list of V matrices, or an array of shape `sX`
        The multiplier and the tensor.
    sX : three sizes
    mu : float
    gamma : cell or vector of three weights, or one for all modes
    V : int
        The number of slices.
    mode : {1, 2, 3}

    Returns
    -------
    ndarray of shape `sX`
        The shrunk unfolding, reshaped in column-major order. As in the released code, that folds
        it back only in mode 1: mode 3 transposes every slice and mode 2 mixes their entries.
    """
    shape, mode = tensor_shape(sX, V), check_integer(mode, "mode", 1, 3)
    mu = check_number(mu, "mu", above=True)
    unfolded = Tensor2Matrix(_stack(T, "T", shape) + _stack(WT, "WT", shape) / mu, mode, *shape)
    threshold = check_per_item(gamma, "gamma", 3)[mode - 1] / mu
    with one_pool(min(unfolded.shape)):
        return svt(unfolded, threshold).reshape(shape, order="F")


def tensor_shape(sizes: Any, V: Any = None) -> tuple[int, int, int]:
    """Return three validated sizes, the last of which must be `V` if that is given."""
    items = sizes if isinstance(sizes, list | tuple) else np.ravel(sizes).tolist()
    if len(items) != 3:
        raise ValueError(f"sX={sizes!r} is not valid. Pass the tensor's three sizes.")
    n1, n2, n3 = (check_integer(size, f"n{axis}") for axis, size in enumerate(items, 1))
    if V is not None and check_integer(V, "V") != n3:
        raise ValueError(f"V={V} differs from the third size, {n3}. Both count the slices.")
    return n1, n2, n3


def unflatten(vector: Any, name: str, shape: tuple[int, int, int]) -> Array:
    """Return MATLAB's ``reshape(vector, shape)`` as finite float64. It may share memory."""
    values = dense_matrix(np.ravel(to_dense(vector), order="F"), name)
    if values.size != np.prod(shape):
        raise ValueError(
            f"{name} has {values.size} entries, but a tensor of shape {shape} has "
            f"{np.prod(shape)}. Pass the sizes of the tensor that was flattened."
        )
    return values.reshape(shape, order="F")


def _stack(T: Any, name: str, shape: tuple[int, int, int]) -> Array:
    """Return a cell of slices, or a stack of them, as an array of the given shape."""
    if isinstance(T, np.ndarray):
        T = T.ravel(order="F") if T.dtype == object else np.atleast_3d(T).transpose(2, 0, 1)
    elif not isinstance(T, list | tuple):
        T = [T]
    slices = [dense_matrix(item, f"{name}{{{v}}}") for v, item in enumerate(T, 1)]
    if (shapes := [item.shape for item in slices]) != [shape[:2]] * shape[2]:
        raise ValueError(
            f"{name} has slices of shapes {shapes}. Pass {shape[2]} of shape {shape[:2]}, as a "
            "list or stacked on the last axis, or correct the sizes."
        )
    return np.stack(slices, axis=2)
