"""The growing penalties of the augmented Lagrangian methods."""

from dataclasses import dataclass

from ..core.validation import check_number


@dataclass
class Schedule:
    """A penalty that is multiplied by `growth` after each pass, up to `cap`."""

    value: float
    growth: float
    cap: float

    def __post_init__(self) -> None:
        self.value = check_number(self.value, "mu", above=True)
        self.growth = check_number(self.growth, "growth", 1)

    @property
    def upcoming(self) -> float:
        """The value in the next pass."""
        return min(self.value * self.growth, self.cap)

    def grow(self) -> None:
        """Move on to the next pass."""
        self.value = self.upcoming
