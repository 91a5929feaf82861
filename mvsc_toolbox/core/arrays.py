"""Array types, and the array module (NumPy or CuPy) that belongs to an array."""

import sys
from contextlib import AbstractContextManager, nullcontext
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = np.ndarray[Any, Any]
Matrix: TypeAlias = Any  # a dense array or a SciPy sparse array


def namespace(array: Any) -> ModuleType:
    """Return the module whose functions work on `array`."""
    cupy = sys.modules.get("cupy")
    return cupy if cupy is not None and isinstance(array, cupy.ndarray) else np


def device_namespace(device: str) -> ModuleType:
    """Return the array module that computes on `device`, "cpu" or "cuda"."""
    if device == "cpu":
        return np
    if device != "cuda":
        raise ValueError(f"Unknown device {device!r}. Use 'cpu' or 'cuda'.")
    try:
        import cupy

        cupy.cuda.runtime.getDeviceCount()
    except (ImportError, RuntimeError) as error:
        raise ImportError(
            f"device='cuda' needs CuPy, an NVIDIA GPU and its driver ({error}). `nvidia-smi` shows "
            "the CUDA version. For CUDA 12 run `pip install 'cupy-cuda12x[ctk]'`, and for CUDA 13 "
            "`pip install 'cupy-cuda13x[ctk]'`; [ctk] adds the CUDA Toolkit, which a machine with "
            "only a driver lacks. Or use device='cpu'."
        ) from error
    return cupy


def raising_errors(device: str) -> AbstractContextManager[Any]:
    """Make a failed decomposition raise LinAlgError on the GPU too; CuPy would ignore it."""
    if device_namespace(device) is np:
        return nullcontext()
    import cupyx

    return cupyx.errstate(linalg="raise")


def to_host(array: Any) -> Array:
    """Return `array` as a NumPy array, copying it from the GPU if it is there."""
    xp = namespace(array)
    return array if xp is np else xp.asnumpy(array)


def is_sparse(matrix: Any) -> bool:
    """Tell whether `matrix` is a SciPy sparse array, without importing SciPy."""
    sparse = sys.modules.get("scipy.sparse")
    return sparse is not None and sparse.issparse(matrix)


def to_dense(matrix: Matrix) -> Array:
    """Return `matrix` as a dense array; a dense one is not copied."""
    return matrix.toarray() if is_sparse(matrix) else matrix
