"""Canyi Lu's t-product toolbox (version 1.0) under its MATLAB names.

Tensors are real and n1 x n2 x n3, and the DFT runs along the last axis. A matrix counts as a
tensor with n3 = 1.
"""

from typing import Any

import numpy as np

from ..core.arrays import Array, to_dense
from ..core.validation import check_choice, check_integer, check_matrix, check_number
from ..ops.fourier import shrink_fourier_slices, tubal_sum
from ..ops.linalg.svd import svd


def tprod(A: Any, B: Any) -> Array:
    """Return the t-product of A (n1 x n2 x n3) and B (n2 x l x n3)."""
    A, B = _tensor(A), _tensor(B, "B")
    if A.shape[1:] != B.shape[::2]:
        raise ValueError(
            f"A has shape {A.shape} and B has shape {B.shape}. Pass a B of "
            f"{A.shape[1]} x l x {A.shape[2]}."
        )
    return _from_slices(_slices(A) @ _slices(B), A.shape[2])


def tran(A: Any) -> Array:
    """Return the tensor transpose: each slice transposed, and all but the first in reverse."""
    return np.roll(_tensor(A).transpose(1, 0, 2)[:, :, ::-1], 1, axis=2)


def teye(n: Any, n3: Any) -> Array:
    """Return the n x n x n3 identity of the t-product."""
    n, n3 = check_integer(n, "n"), check_integer(n3, "n3")
    return np.eye(n)[:, :, None] * np.eye(1, n3)


def tinv(A: Any) -> Array:
    """Return the inverse of an n x n x n3 tensor under the t-product."""
    A = _tensor(A)
    if A.shape[0] != A.shape[1]:
        raise ValueError(f"A has shape {A.shape}. Pass a tensor with square frontal slices.")
    try:
        return _from_slices(np.linalg.inv(_slices(A)), A.shape[2])
    except np.linalg.LinAlgError:
        raise ValueError("A has a singular Fourier slice, so it has no inverse.") from None


def tsvd(A: Any, opt: str = "full") -> tuple[Array, Array, Array]:
    """Return (U, S, V) with A = U * S * tran(V) under the t-product.

    Parameters
    ----------
    A : n1 x n2 x n3 array
    opt : {"full", "econ", "skinny"}
        U and V are square, have min(n1, n2) columns, or have `tubalrank` columns.
    """
    A = _tensor(A)
    opt = str(np.squeeze(opt))
    full = check_choice(opt, "opt", ("full", "econ", "skinny")) == "full"
    slices, n3 = _slices(A), A.shape[2]
    U, s, Vh = svd(slices, full_matrices=full)
    # Slices that are their own conjugates need real factors, whatever phases LAPACK chooses.
    for k in {0, 0 if n3 % 2 else n3 // 2}:
        U[k], s[k], Vh[k] = svd(slices[k].real, full_matrices=full)
    if opt == "skinny":
        rank = _tubal_rank(s, A.shape)
        U, s, Vh = U[:, :, :rank], s[:, :rank], Vh[:, :rank]
    S, diagonal = np.zeros((U.shape[2], Vh.shape[1], n3)), np.arange(s.shape[1])
    S[diagonal, diagonal] = np.fft.irfft(s.T, n3)
    return _from_slices(U, n3), S, _from_slices(Vh.conj().transpose(0, 2, 1), n3)


def tnn(A: Any) -> float:
    """Return the tensor nuclear norm: the mean of the Fourier slices' nuclear norms."""
    A = _tensor(A)
    return tubal_sum(_singular_values(A), A.shape[2])


def tsn(A: Any) -> float:
    """Return the tensor spectral norm: the largest singular value of any Fourier slice."""
    return float(_singular_values(_tensor(A)).max())


def tubalrank(A: Any) -> int:
    """Return the number of singular tubes above rounding level."""
    A = _tensor(A)
    return _tubal_rank(_singular_values(A), A.shape)


def prox_tnn(A: Any, rho: Any) -> tuple[Array, float, int]:
    """Return the X that minimises rho·tnn(X) + ½‖X − A‖², its `tnn` and its tubal rank."""
    A, rho = _tensor(A), check_number(rho, "rho")

    def lower(s: Array) -> Array:
        s = np.maximum(s - rho, 0)
        return s * (s > max(A.shape[:2]) * np.spacing(s.max(axis=1, keepdims=True)))

    X, values = shrink_fourier_slices(A.transpose(2, 0, 1), lower)
    rank = int(np.count_nonzero(values, axis=1).max())
    return X.transpose(1, 2, 0), tubal_sum(values, A.shape[2]), rank


def bcirc(A: Any) -> Array:
    """Return the block-circulant matrix whose block (i, j) is slice (i − j) mod n3."""
    A = _tensor(A)
    n1, n2, n3 = A.shape
    blocks = A.transpose(2, 0, 1)[np.subtract.outer(np.arange(n3), np.arange(n3))]
    return blocks.transpose(0, 2, 1, 3).reshape(n1 * n3, n2 * n3)


def Frontal2Lateral(A: Any) -> Array:
    """Turn frontal slices into lateral ones: swap the last two axes."""
    return _tensor(A).transpose(0, 2, 1).copy()


def Lateral2Frontal(A: Any) -> Array:
    """Turn lateral slices into frontal ones: the same swap as `Frontal2Lateral`."""
    return Frontal2Lateral(A)


def _tensor(A: Any, name: str = "A") -> Array:
    A = np.asarray(to_dense(A))
    if A.ndim not in (2, 3) or A.size == 0:
        raise ValueError(f"{name} has shape {A.shape}. Pass a non-empty n1 x n2 x n3 array.")
    return check_matrix(A.reshape(len(A), -1), name).reshape(*A.shape[:2], -1)


def _slices(A: Array) -> Array:
    """Stack the distinct Fourier slices on the first axis."""
    return np.ascontiguousarray(np.fft.rfft(A).transpose(2, 0, 1))


def _from_slices(slices: Array, n3: int) -> Array:
    return np.fft.irfft(slices.transpose(1, 2, 0), n3)


def _singular_values(A: Array) -> Array:
    return svd(_slices(A), compute_uv=False)


def _tubal_rank(values: Array, shape: tuple[int, ...]) -> int:
    means = np.fft.irfft(values, shape[2], axis=0)[0] / shape[2]
    return int(np.count_nonzero(means > max(shape[:2]) * np.spacing(means.max())))
