"""The precision for solvers that stop far above the rounding level."""

import numpy as np

_SINGLE_FROM = 400


def rough_precision(n_samples: int) -> type[np.floating]:
    """Return float32 where that halves the time, which on small problems it does not."""
    return np.float32 if n_samples >= _SINGLE_FROM else np.float64
