"""When the released LT-MSC can stop shrinking mode 1, which saves a third of its time."""

import math

from ....models import State
from ....models._engine.copies import Copy
from ....ops.schedule import Schedule


class Settling:
    """Watches a soft-thresholded copy whose multiplier the growing penalty brings to rest.

    Attributes
    ----------
    is_over : bool
        Whether the multiplier's last step was negligible, and all later ones will be.
    """

    def __init__(self, state: State, copy: Copy, rho: Schedule) -> None:
        self.state, self.copy, self.is_over = state, copy, False
        self._least = 0.0  # the smallest singular value at the last check
        mu = state.mu
        # Steps that halve with the threshold add up to twice the first. Slower ones may not.
        self._fades = mu.growth >= 2
        if math.log(mu.value / mu.cap) + (state.passes.max_iter - 1) * math.log(mu.growth) > 1:
            state.loosest *= mu.cap / rho.cap  # ρ will outgrow the capped μ and magnify errors

    def check(self) -> None:
        """Look at the copy's last update.

        The multiplier may rest by chance, so the most that it could move must be small as well.
        That limit is wider if all singular values stay well clear of the threshold.
        """
        state, term = self.state, self.copy.term
        tau = term.weight / self.copy.rho.value
        least = float(term.values[-1])  # type: ignore[attr-defined]
        is_clear = least > 100 * tau and abs(least - self._least) < 0.1 * least
        self._least = least
        size = float(state.backend.xp.linalg.norm(state.coordinates))
        allowed = state.precision * size
        self.is_over = (
            self._fades
            and tau * state.shape[0] ** 0.5 <= (1e4 if is_clear else 100) * allowed
            and self.copy.gaps.sum() ** 0.5 < allowed
        )
