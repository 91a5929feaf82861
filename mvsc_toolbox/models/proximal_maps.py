"""What the solver can find out about a proximal map that it is only given as a function."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..core.arrays import Array, namespace

# prox(A, tau) returns the minimiser of tau·f(X) + ½‖X − A‖².
Prox = Callable[[Any, Any], Array]

_NODES = 32


def checked(prox: Prox, A: Array, tau: float, name: str) -> Array:
    """Call `prox`, and refuse a result that is not finite, real and shaped like `A`."""
    xp, shape = namespace(A), A.shape
    result = prox(A, tau)
    if result is None:
        raise ValueError(f"{name} returned None. Return the new values.")
    result = xp.asarray(result)
    if result.shape != shape or result.dtype.kind not in "fiub":
        raise ValueError(
            f"{name} returned {result.dtype} values of shape {result.shape}. Return real numbers "
            f"in the shape of the input, {shape}."
        )
    if not xp.isfinite(result).all():
        raise ValueError(
            f"{name} returned NaN or Inf at tau={tau:g}. Look for a division by zero, or the root "
            "or logarithm of a negative number; the input may contain zeros."
        )
    return result


def value_from_prox(prox: Prox, point: Array, weights: Array | float = 1.0) -> float:
    """Return f(point) − f(0) to about four digits, for the f whose proximal map is `prox`.

    For a small tau, (A − prox(A, tau))/tau is the gradient of f. It is integrated along the line
    from 0 to the point, with more nodes near 0. `weights` count some entries more than once.
    """
    point = point.astype(float)
    tau = 1e-7 * float(abs(point).max())
    if not tau:
        return 0.0
    total = 0.0
    for node, share in zip(*np.polynomial.legendre.leggauss(_NODES)):
        u = float(node + 1) / 2
        slope = (u**4 * point - prox(u**4 * point, tau)) / tau
        total += 2 * share * u**3 * float((weights * slope * point).sum())
    return float(total)
