"""What varies between the runs of one method on one data set.

A `Draw` makes the data of a run. `Repeats` lists the draws and seeds of a comparison, which are the
same for every method, and says in words what varied.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.arrays import Array, Matrix
from ..core.validation import check_integer, check_number
from ..ops.ordering import take_samples
from .conditions import Condition
from .entries import Entry

# Each use of a seed has its own stream; the solver has 0, k-means 1 and noise 4.
_SHUFFLE, _SUBSAMPLE = 2, 3


@dataclass(frozen=True)
class Draw:
    """How the data of a run are made from the data set. By default they are the data set.

    Attributes
    ----------
    seed : int
    shuffle : bool
        Whether the samples come in a random order.
    subsample : float or None
        The share of the samples to keep, drawn without replacement.
    condition : Condition or None
        The samples to take from the views, or the noise to add to them.
    """

    seed: int = 0
    shuffle: bool = False
    subsample: float | None = None
    condition: Condition | None = None

    def damaged(self, views: list[Matrix], precomputed: bool) -> list[Matrix]:
        """Return all of a data set's views under the `condition`."""
        return self.condition.apply(views, precomputed, self.seed) if self.condition else views

    def kept(self, n_samples: int) -> Array | None:
        """Return the positions of the samples to keep, ascending; None for all."""
        if self.subsample is None:
            return None
        chosen = np.random.default_rng([self.seed, _SUBSAMPLE]).permutation(n_samples)
        return np.sort(chosen[: round(self.subsample * n_samples)])

    def make(self, views: list[Matrix], precomputed: bool) -> tuple[list[Matrix], Array | None]:
        """Return the views of the run, and where each sample stood among those kept, if moved."""
        axes, order = (0, 1) if precomputed else (0,), None
        if (kept := self.kept(views[0].shape[0])) is not None:
            views = [take(X, kept, axes) for X in views]
        if self.shuffle:
            order = np.random.default_rng([self.seed, _SHUFFLE]).permutation(views[0].shape[0])
            views = take_samples(views, order, axes)
        return views, order


@dataclass(frozen=True)
class Repeats:
    """The arguments of `benchmark` that say how each point is repeated."""

    count: int
    seed: int = 0
    shuffles: int = 1
    subsample: float | None = None

    @classmethod
    def checked(cls, count: Any, seed: Any, shuffles: Any, subsample: Any) -> "Repeats":
        """Make one from a user's arguments."""
        if subsample is not None and not 0 < check_number(subsample, "subsample") < 1:
            raise ValueError(
                f"subsample={subsample!r} is not valid. Pass a share between 0 and 1, such as 0.8."
            )
        return cls(
            check_integer(count, "repeats"),
            check_integer(seed, "random_state", 0),
            check_integer(shuffles, "shuffles"),
            None if subsample is None else float(subsample),
        )

    def check_size(self, name: str, n_samples: int, n_clusters: int) -> None:
        """Raise an error if the draws from a data set would be too small, or all the same."""
        kept = Draw(subsample=self.subsample).kept(n_samples)
        if kept is not None and not n_clusters <= len(kept) < n_samples:
            raise ValueError(
                f"subsample={self.subsample} keeps {len(kept)} of the {n_samples} samples of "
                f"{name}. Keep at least one for each of its {n_clusters} classes, and not all."
            )

    def draws(self, entry: Entry, condition: Condition | None = None) -> list[tuple[Draw, range]]:
        """Return each draw of the data, with the seeds to run on it."""
        seeds = range(self.seed, self.seed + (entry.repeats or self.count))
        if self.subsample is not None or condition:
            return [
                (Draw(s, entry.shuffled, self.subsample, condition), range(s, s + 1)) for s in seeds
            ]
        if entry.shuffled:
            return [(Draw(s, True), seeds) for s in range(self.seed, self.seed + self.shuffles)]
        return [(Draw(), seeds)]

    def describe(self, entries: Sequence[Entry], conditions: Collection[str] = ()) -> str:
        """Say what varied between the runs of these entries, under conditions of these names."""
        own = [" or ".join({"missing": "mask"}.get(x, x) for x in conditions)] * bool(conditions)
        if self.subsample is not None:
            own.append(f"{self.subsample * 100:g}% of the samples")
        if own:
            return (
                f"Each run had its own seed and its own random {' and '.join(own)}, the same for "
                "every method."
            )
        others = {
            "the solver's seed": [entry for entry in entries if entry.method.is_random],
            "the order of the samples": [e for e in entries if e.shuffled and self.shuffles > 1],
        }
        also = [
            f"for {', '.join(dict.fromkeys(entry.title for entry in which))} also {what}"
            for what, which in others.items()
            if which
        ]
        varied = "; ".join([f"{'' if also else 'only '}the seed of k-means varied", *also])
        return (
            f"Between runs {varied}. The samples were the same, so a small deviation does not "
            "show that a lead is real."
        )


def take(value: Any, positions: Array, axes: tuple[int, ...]) -> Any:
    """Keep some samples along `axes` of a matrix, or of each matrix in a list."""
    if isinstance(value, list | tuple) and all(getattr(item, "ndim", 0) for item in value):
        return [take(item, positions, axes) for item in value]
    value = value if hasattr(value, "nnz") else np.asarray(value)
    for axis in axes:
        value = value[(slice(None),) * axis + (positions,)]
    return value
