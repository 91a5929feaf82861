"""MATLAB's stream of uniform numbers, and the rules by which its functions draw from it.

docs/random_numbers.md says which rules are verified against MATLAB itself.
"""

from bisect import bisect_left
from math import lgamma, log1p, prod
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..pipeline import draw_seed

_DEFAULT_SEED = 5489  # what MATLAB gives the Mersenne Twister for seed 0


class Stream:
    """A source of random numbers. Positions count from 0 here, and from 1 in the public names."""

    def __init__(self, seed: int = 0) -> None:
        self.restart(seed)

    def restart(self, seed: int, legacy: bool = False) -> None:
        """Do ``rng(seed)``, or with `legacy` ``rand('seed', seed)``."""
        self.seed, self.legacy = seed, legacy
        self.generator = _Lehmer(seed) if legacy else np.random.RandomState(seed or _DEFAULT_SEED)

    def reset(self) -> None:
        """Go back to the stream's own seed, as ``reset(RandStream.getGlobalStream)`` does."""
        self.restart(self.seed, self.legacy)

    def uniform(self, *shape: int) -> Array:
        """Return numbers between 0 and 1, filled in column by column."""
        return self.generator.random_sample(prod(shape)).reshape(shape, order="F")

    def integers(self, n: int, *shape: int) -> Array:
        """Return positions below `n`, which may repeat."""
        return np.asarray(self.uniform(*shape) * n).astype(np.int64)

    def permutation(self, n: int) -> Array:
        """Return ``randperm(n) - 1``."""
        return np.argsort(self.uniform(n), kind="stable")

    def sample(self, n: int, k: int) -> Array:
        """Return ``randsample(n, k) - 1``: distinct positions in random order."""
        if 4 * k > n:
            return self.permutation(n)[:k]
        chosen: set[int] = set()
        while len(chosen) < k:
            chosen.update(self.integers(n, k - len(chosen)).tolist())
        return np.array(sorted(chosen), dtype=np.int64)[self.permutation(k)]

    def partial_permutation(self, n: int, k: int) -> Array:
        """Return ``randperm(n, k) - 1``, which picks in ascending order and shuffles as it goes."""
        picks, last = np.empty(k, np.int64), -1
        for m, (u, place) in enumerate(self.uniform(2, k).T.tolist()):
            last += 1 + _passed_over(n - 1 - last, k - m, u)
            other = int((m + 1) * place)
            picks[m] = picks[other]
            picks[other] = last
        return picks


SHARED = Stream()


def stream_for(random_state: Any) -> Stream:
    """Return the shared stream for None, or else a private one that starts as ``rng(seed)``.

    A `Stream` is returned as it is, so one function can hand its stream on to another.
    """
    if random_state is None:
        return SHARED
    if isinstance(random_state, Stream):
        return random_state
    return Stream(draw_seed(random_state) % 2**32)


class _Lehmer:
    """The generator of MATLAB 4: x ← 16807·x mod (2³¹ − 1)."""

    MODULUS = 2**31 - 1

    def __init__(self, seed: int) -> None:
        self.state = 65536 * seed

    def random_sample(self, count: int) -> Array:
        states = np.array([self.state], dtype=np.int64)
        while len(states) <= count:  # jumping ahead doubles the known states
            jump = pow(16807, len(states), self.MODULUS)
            states = np.append(states, states[: count + 1 - len(states)] * jump % self.MODULUS)
        self.state = int(states[-1])
        return states[1:] / self.MODULUS


def _passed_over(left: int, wanted: int, u: float) -> int:
    """Count the candidates that are skipped before the chance of having picked one reaches `u`."""

    def log_ways(candidates: int) -> float:
        return lgamma(candidates + 1) - lgamma(candidates - wanted + 1)

    limit = log_ways(left) + log1p(-u)
    return bisect_left(range(left - wanted), True, key=lambda s: log_ways(left - s - 1) <= limit)
