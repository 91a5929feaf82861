"""The device and the precision in which a problem is solved."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from ..._ext import alignment, error_step  # type: ignore[attr-defined]
from ...core.arrays import Array, device_namespace
from . import array_kernels

compiled = SimpleNamespace(**vars(alignment) | vars(error_step))


class Backend:
    """The array module `xp`, the `dtype`, and the fastest form of the `array_kernels` for them."""

    def __init__(self, device: str, dtype: str) -> None:
        self.device, self.xp, self.dtype = device, device_namespace(device), dtype
        self.kernels: Any = compiled if self.xp is np else array_kernels

    def array(self, values: Array) -> Array:
        """Return `values` contiguous, on the device and in the precision."""
        return self.xp.ascontiguousarray(self.xp.asarray(values, dtype=self.dtype))

    def zeros(self, *shape: int) -> Array:
        """Return zeros on the device and in the precision."""
        return self.xp.zeros(shape, dtype=self.dtype)
