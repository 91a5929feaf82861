"""What the self-representation tensor methods return."""

from typing import Any

from ...core.arrays import Array, to_host
from ...core.loop import Passes
from ...core.solution import Solution
from ...core.validation import check_number
from ..graph.spectral import summed_affinity
from .self_representation import SelfRepresentation

TENSOR_TRAITS: dict[str, Any] = {
    "dense_arrays": (10, 6),
    "dense_data": 2,  # E, in the solver's order and in the user's
    "sparse": True,
    "accelerated": True,
}


def tensor_solution(
    data: SelfRepresentation, Z: Array, passes: Passes, scale: float, **variables: float
) -> Solution:
    """Gather Z (N x N x V), the stacked E, and `scale` times the summed affinity."""
    Z = data.expand(Z)
    return Solution(
        affinity=scale * to_host(summed_affinity(Z)).astype(float, copy=False),
        passes=passes,
        variables={"Z": to_host(Z).transpose(1, 2, 0), "E": data.stacked_error, **variables},
        sample_axes={"Z": (0, 1), "E": (1,)},
    )


def stopping_tolerance(tol: float | None, dtype: str) -> float:
    """Return `tol`, by default the papers' 1e-7, or what single precision can reach."""
    if tol is None:
        return 1e-7 if dtype == "float64" else 1e-4
    return check_number(tol, "tol")
