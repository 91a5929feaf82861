"""A low-rank copy G of the stack Z, tied to it by the constraint P_m z = g."""

from collections.abc import Callable
from typing import Any

from ...core.arrays import Array
from ..linalg.norms import Norm
from .array_kernels import fold
from .self_representation import SelfRepresentation

# shrinker(A, out=G) writes the shrunk form of A into G.
Shrinker = Callable[..., Any]


class TensorCopy:
    """One copy's multiplier, with the steps that alignment ties together.

    G lives in ``data.spare``, so it lasts only until the next Z-step or the next copy's turn.

    Parameters
    ----------
    data : SelfRepresentation
        Gives the shape, device and precision.
    mode : {0, 1, 2, 3}
        The unfolding that is shrunk; 0 is the V x R x N stack itself.
    """

    def __init__(self, data: SelfRepresentation, mode: int) -> None:
        V, R, N = data.shape
        self.data, self.mode = data, mode
        self.shape = [(V, R, N), (R, V * N), (V * R, N), (V, R * N)][mode]
        self.G, self.multiplier = data.spare.reshape(-1), data.zeros((V * R * N,))
        self.largest_gap = 0.0
        self._least = 0.0  # the smallest singular value at the last call of `has_settled`

    def shrink(self, Z: Array, mu: float, shrinker: Shrinker) -> Any:
        """Set G by shrinking P_m z + multiplier/μ. `update` must follow."""
        self.data.kernels.unfold_shifted(Z, self.multiplier, self.mode, mu)
        return shrinker(self.multiplier.reshape(self.shape), out=self.G.reshape(self.shape))

    def update(
        self, Z: Array, mu: float, M: Array, weights: tuple[float, float], *, add: bool = False
    ) -> None:
        """Update the multiplier α; for `weights` (a, b), put a·G − b·α in the next target M."""
        self.largest_gap = self.data.kernels.fold_update(
            Z, self.multiplier, self.G, M, self.mode, mu, add, *weights
        )

    def has_settled(self, Z: Array, tau: float, kept: Array) -> bool:
        """Tell whether the last update moved the multiplier negligibly, and later ones will too.

        It may rest by chance, so the most that it could move must be small as well. That limit is
        wider if all singular values are `kept` and the least stays well clear of the threshold
        `tau`. Call this after every update.
        """
        least = float(kept.min()) if len(kept) == min(self.shape) else 0.0
        is_clear = least > 100 * tau and abs(least - self._least) < 0.1 * least
        self._least = least
        allowed = self.data.target_error(Z)
        if tau * Z.shape[2] ** 0.5 > (1e4 if is_clear else 100) * allowed:
            return False
        return bool(self.data.xp.linalg.norm(Z - fold(self.G, Z.shape, self.mode)) < allowed)

    def hold(self, M: Array, weight: float) -> None:
        """Set M to `weight` times the multiplier, which stays as it is."""
        self.data.xp.multiply(fold(self.multiplier, M.shape, self.mode), weight, out=M)

    def gap(self, Z: Array, v: int) -> Array:
        """Return Z_v − G_v (N x N)."""
        return self.data.expand(Z[v] - fold(self.G, Z.shape, self.mode)[v])

    def is_within(self, Z: Array, tol: float, norm: Norm) -> bool:
        """Tell whether `norm` of every `gap` is at most `tol`."""
        # A compressed coordinate is at most √N times the largest entry that it stands for.
        slack = 1 if self.data.basis is None else Z.shape[2] ** 0.5
        if self.largest_gap > slack * tol:
            return False
        return all(norm(self.gap(Z, v)) <= tol for v in range(len(Z)))
