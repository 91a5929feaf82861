"""Refuse a dense method before it allocates more than the machine has."""

import psutil

from .registry import Method


def check_memory(method: Method, n_samples: int, n_views: int, extra_bytes: int = 0) -> None:
    """Raise MemoryError if the method's N x N arrays and `extra_bytes` will not fit."""
    per_view, shared = method.dense_arrays
    need = 8 * n_samples**2 * (per_view * n_views + shared) + extra_bytes
    free = psutil.virtual_memory().available
    if need > free:
        raise MemoryError(
            f"{method.name} needs about {need / 1e9:.1f} GB for {n_samples} samples and "
            f"{free / 1e9:.1f} GB is free. Use a scalable method: auto, anchor_tensor or lmvsc."
        )
