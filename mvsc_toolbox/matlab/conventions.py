"""What the MATLAB-named adapters share."""

from typing import Any

import numpy as np

from ..core.arrays import Array, to_dense
from ..core.validation import check_integer, check_matrix


def dense_matrix(matrix: Any, name: str) -> Array:
    """Return any real matrix as finite dense float64; a flat array counts as a row."""
    return to_dense(check_matrix(matrix if np.ndim(matrix) == 2 else np.atleast_2d(matrix), name))


def switch(value: Any, name: str) -> bool:
    """Return an argument that is 0 or 1, as a number, a logical or a 1 x 1 array of either."""
    array = np.asarray(value)
    return bool(check_integer(array.astype(int) if array.dtype == bool else value, name, 0, 1))


def optional(value: Any) -> Any:
    """Return None for MATLAB's [], which stands for an omitted argument."""
    return None if 0 in np.shape(value) else value
