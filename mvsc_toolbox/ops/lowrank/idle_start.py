"""Jump over the first passes, in which every shrinkage gives zero.

The first Z minimises μ‖X − XZ‖² + ρ‖Z‖², so the multipliers' steps μ(X − XZ) and ρZ cancel in the
next Z-step. Z therefore stays as it is until a multiplier, which grows with the sum of the
penalties, reaches its threshold.
"""

from collections.abc import Sequence

from ...core.arrays import Array
from ...core.loop import Passes
from ..schedule import Penalty
from .self_representation import SelfRepresentation
from .tensor_copy import TensorCopy


def skip_idle_passes(
    data: SelfRepresentation,
    Z: Array,
    M: Array,
    copies: Sequence[TensorCopy],
    penalties: Sequence[Penalty],
    passes: Passes,
    *,
    error_weight: float,
    copy_weight: float,
) -> None:
    """After the first pass, move to the end of the last one that is certain to be idle.

    Call it before the `penalties`, which must be equal, grow. A copy must shrink to zero as long as
    the Frobenius norm of its point is at most ``copy_weight`` over the penalty.
    """
    if passes.n_iter > 1:
        return
    mu, cap = penalties[0], min(penalty.cap for penalty in penalties)
    size, residual = float(data.xp.linalg.norm(Z)), data.idle_residual()
    first = total = mu.value
    while (
        mu.upcoming * mu.growth < cap
        and (total + mu.upcoming) * size < copy_weight
        # An interleaved E-step sees some multipliers that have already taken this pass's step.
        and (total + 2 * mu.upcoming) * residual < error_weight
        and passes.repeat()
    ):
        for penalty in penalties:
            penalty.grow()
        total += mu.value
    data.scale_multipliers(total / first)
    for copy in copies:
        copy.multiplier *= total / first
    M *= total / mu.value
