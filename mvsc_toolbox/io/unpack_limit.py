"""Refuse a file that would unpack to more than is reasonable, or than there is room for."""

import os

from ..core.memory import free_memory

DEFAULT_LIMIT_GB = 16


def check_unpacked(n_bytes: float, what: object) -> None:
    """Raise MemoryError if `n_bytes` is above the limit, or no room is left for one copy."""
    setting = os.environ.get("MVSC_MAX_UNPACK_GB") or DEFAULT_LIMIT_GB
    try:
        limit = float(setting)
    except ValueError:
        raise ValueError(f"MVSC_MAX_UNPACK_GB={setting!r} is not a number of GB.") from None
    need = f"{what} would unpack to {n_bytes / 1e9:.2f} GB"
    if n_bytes > limit * 1e9:
        raise MemoryError(
            f"{need}, above the limit of {limit:g} GB. If you trust it, raise MVSC_MAX_UNPACK_GB."
        )
    if n_bytes > 1e7 and 2 * n_bytes > (free := free_memory()):
        raise MemoryError(
            f"{need}, which takes twice that memory, and {free / 1e9:.2f} GB is free. Save only "
            "the views and labels, as sparse matrices if mostly zero, or use a larger machine."
        )
