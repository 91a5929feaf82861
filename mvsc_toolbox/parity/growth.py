"""Tell rounding that the iteration magnifies from a fault, by how the error grows.

A multiplier adds μ times a residual, so its rounding error doubles whenever μ does. Such an error
starts near 1e-16 and climbs a little in each pass. A fault makes the error jump.
"""

from dataclasses import dataclass, field

ROUNDING = 1e-10  # an error up to this size needs no other explanation
STEP = 50.0  # the most by which rounding grows from one pass to the next
NOISE = 1e-12  # of its largest value: what remains of a variable that falls to 0
CEILING = 1e-3  # rounding may pass this only while another variable still agrees closely


@dataclass
class Growth:
    """The errors of one variable at one line of the script.

    Attributes
    ----------
    errors : list of float
        The relative error in each pass.
    level : float
        The largest error that grew from rounding step by step.
    peak : float
        The largest magnitude that the recorded variable has had.
    jump : int or None
        The first pass whose error did not grow from rounding.
    """

    errors: list[float] = field(default_factory=list)
    level: float = 0.0
    peak: float = 0.0
    jump: int | None = None

    def explained(self, others: float) -> float:
        """Return the largest error that rounding would explain in the next pass.

        A variable that is new, or has been 0 so far, inherits the level of the `others`.
        """
        return max(ROUNDING, STEP * (self.level if self.peak else others))

    @property
    def noise(self) -> float:
        """The difference that remains when the variable, such as a residual, falls to 0."""
        return NOISE * self.peak

    def add(self, error: float, magnitude: float, others: float) -> None:
        """Note a pass with this relative `error`, in which the largest entry had `magnitude`."""
        self.errors.append(error)
        if error * magnitude > self.noise or error <= ROUNDING:
            if error <= self.explained(others):
                self.level = max(self.level, error)
            elif self.jump is None:
                self.jump = len(self.errors)
        self.peak = max(self.peak, magnitude)

    def history(self) -> str:
        """List the errors of a few passes: some early ones, and the last three."""
        n = len(self.errors)
        shown = sorted({*range(0, n, max(1, n // 3)), *range(max(n - 3, 0), n)})
        return ", ".join(f"{i + 1}: {self.errors[i]:.0e}" for i in shown)
