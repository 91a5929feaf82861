"""A missing rate or a level of noise, under which a comparison is run."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.absence import hidden, mask_of
from ..core.arrays import Array, Matrix
from ..core.validation import check_choice, check_number
from .masks import MEANINGS, check_rate, draw_mask
from .noise import NOISES, add_noise, check_level

CONDITIONS = ("missing", "noise")


@dataclass(frozen=True)
class Condition:
    """What is done to a data set before each run.

    Attributes
    ----------
    name : {"missing", "noise"}
    level : float
        The rate, or the level of noise.
    kind : str
        The meaning of the rate, or the kind of noise.
    """

    name: str
    level: float
    kind: str

    def __str__(self) -> str:
        return f"{self.name} {self.level:g}"

    @property
    def meaning(self) -> str:
        """What the level is, in words."""
        return (MEANINGS if self.name == "missing" else NOISES)[self.kind]

    def check(self, title: str, views: list[Matrix], precomputed: bool) -> None:
        """Raise ValueError if the condition is impossible for the data set `title`."""
        try:
            if self.name == "noise":
                check_level(self.level, self.kind, precomputed)
                return
            check_rate(self.level, self.kind, len(views))
        except ValueError as error:
            raise ValueError(f"{title}: {error}") from None
        if not mask_of(views).all():
            raise ValueError(
                f"{title} lacks some samples already, so the rate would not be true. Leave the "
                "rates out, or first write its complete samples: mvsc convert --drop incomplete."
            )

    def mask(self, n_samples: int, n_views: int, seed: int) -> Array:
        """Return the mask of one run at this missing rate."""
        return draw_mask(n_samples, n_views, self.level, self.kind, random_state=seed)

    def apply(self, views: list[Matrix], precomputed: bool, seed: int) -> list[Matrix]:
        """Return the views of one run."""
        if self.name == "noise":
            noisy = self.level and add_noise(views, self.level, self.kind, random_state=seed)
            return list(noisy or views)
        mask = self.mask(views[0].shape[0], len(views), seed)
        return [hidden(X, present, precomputed) for X, present in zip(views, mask.T)]


def list_conditions(missing: Any, meaning: str, noise: Any, noise_kind: str) -> list[Condition]:
    """Check these arguments of `benchmark`."""
    kinds = check_choice(meaning, "meaning", MEANINGS), check_choice(noise_kind, "noise", NOISES)
    return [
        Condition(name, level, kind)
        for name, levels, kind in zip(CONDITIONS, (missing, noise), kinds)
        if levels is not None
        for level in sorted({round(check_number(x, name), 6) for x in np.ravel(levels).tolist()})
    ]
