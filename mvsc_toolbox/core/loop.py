"""The one iteration loop: stopping, history, progress and non-finite checks."""

import math
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from .validation import check_integer

Progress = Callable[["Passes"], None]

_progress: ContextVar[Progress | None] = ContextVar("progress", default=None)


class Passes:
    """Count a solver's passes until one is recorded as converged or the cap is reached.

    Parameters
    ----------
    name : str
        The method's name, for messages.
    max_iter : int
        The cap.
    warn : bool
        Whether reaching the cap raises a ``ConvergenceWarning``. Pass False where a fixed
        number of passes is part of the method.

    Examples
    --------
    >>> passes, x = Passes("halving", max_iter=10), 1.0
    >>> for _ in passes:
    ...     x /= 2
    ...     passes.record(converged=x < 0.2, x=x)
    >>> passes.n_iter, passes.history["x"]
    (3, [0.5, 0.25, 0.125])
    """

    def __init__(self, name: str, max_iter: int, *, warn: bool = True) -> None:
        self.name = name
        self.max_iter = check_integer(max_iter, "max_iter")
        self.warn = warn
        self.n_iter = 0
        self.converged = False
        self.history: dict[str, list[float]] = {}

    def __iter__(self) -> Iterator[int]:
        while not self.converged and self.n_iter < self.max_iter:
            self.n_iter += 1
            yield self.n_iter
        if self.warn and not self.converged:
            from sklearn.exceptions import ConvergenceWarning

            message = f"{self.name} did not converge in {self.max_iter} passes. Raise max_iter."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)

    def record(self, converged: bool = False, **measures: float) -> None:
        """Close a pass: store its measures, report progress, and stop if it `converged`."""
        for key, value in measures.items():
            if not math.isfinite(value := float(value)):
                raise FloatingPointError(
                    f"{self.name}: {key} became {value} in pass {self.n_iter}. Scale the views "
                    "(normalize='unit') or use less extreme parameters."
                )
            self.history.setdefault(key, []).append(value)
        self.converged = bool(converged)
        if (progress := _progress.get()) is not None:
            progress(self)


@contextmanager
def reporting(progress: Progress | None) -> Iterator[None]:
    """Call `progress` after each pass of every solver that runs inside the block."""
    token = _progress.set(progress)
    try:
        yield
    finally:
        _progress.reset(token)
