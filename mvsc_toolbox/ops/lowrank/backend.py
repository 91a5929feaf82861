"""Choose the compiled kernels for NumPy arrays and their twins for CuPy arrays."""

from types import ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from ..._ext import alignment, error_step  # type: ignore[attr-defined]
from . import array_kernels

compiled = SimpleNamespace(**vars(alignment) | vars(error_step))


def kernels_for(xp: ModuleType) -> Any:
    """Return the functions of `array_kernels` in the fastest form for the array module."""
    return compiled if xp is np else array_kernels
