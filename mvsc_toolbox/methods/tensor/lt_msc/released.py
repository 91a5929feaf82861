"""LT-MSC as its authors released it, which is not the algorithm of their paper."""

from dataclasses import replace

from ....core.arrays import Array, raising_errors
from ....core.loop import Passes
from ....core.solution import Solution
from ....core.views import Views
from ....models import L21, State, UnfoldingNorm
from ....models._engine.footprint import check_footprint
from ....models.history import bounds, exact_measures
from ....models.outcome import gather
from ....models.solver import schedule, stopping_test
from .settling import Settling


class TransposingNorm(UnfoldingNorm):
    """Mode 3 as released: the slices are transposed for the unfolding, and never back."""

    rotation_invariant = False

    def shrink(self, A: Array, tau: float, out: Array) -> None:
        """Shrink the unfolding, and transpose every slice."""
        super().shrink(A, tau, out)
        self.state.backend.kernels.transpose_slices(out)


def released_lt_msc(
    views: Views,
    lam: float,
    first_penalty: float,
    growth: float,
    max_iter: int | None,
    tol: float | None,
    exact_history: bool,
) -> Solution:
    """Run the released loop. Its Z-step pairs mode 3's copy G with mode 1's multiplier W_1.

    The code also shrinks mode 2, but never uses the result.
    """
    terms = lam * (L21() + UnfoldingNorm(1) + TransposingNorm(3))
    passes = Passes("LT-MSC", 52 if max_iter is None else max_iter, warn=False)
    stopping = stopping_test("row_sum", tol, views.dtype)
    mu, rho = (schedule(first_penalty, growth, cap, "mu") for cap in (1e11, 1e13))
    check_footprint(passes.name, terms, views, None, views.n_samples, False, suggest=False)

    with raising_errors(views.device):
        state = State(terms, views, passes, mu, [mu, replace(mu)])
        Z, M, constraint = state.coordinates, state.target, state.constraint  # M is G − W_1/ρ
        first, third = state.copies
        state.copies = [third]
        settling = Settling(state, first, rho)
        for _ in passes:
            for v in range(len(views)):
                if not state.rests():
                    constraint.z_step(v, M[v], Z[v], mu.value, rho.value, state.precision)
                constraint.e_step(mu.value, only=v)
            if settling.is_over:
                state.backend.xp.multiply(first.folded(first.W), -1 / rho.upcoming, out=M)
            else:
                state.update_copy(first, 0, 1 / rho.upcoming, add=False)
                settling.check()
                del first.G
            state.update_copy(third, 1, 0, add=True)
            passes.record(
                third.is_within(stopping) and constraint.is_within(stopping),
                **(exact_measures if exact_history else bounds)(state),
            )
            del third.G
            state.grow()
            rho.grow()
        del first, third, settling, M
        return gather(state, None)
