"""A progress bar for a solver's passes."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..core.loop import Passes, Progress

# No time left is shown: most solvers converge long before their cap.
_FORMAT = "{desc}: |{bar}| pass {n} of at most {total} [{elapsed}{postfix}]"


@contextmanager
def progress_bar(title: str) -> Iterator["Progress"]:
    """Yield a callback for ``cluster(progress=...)`` that draws on a terminal only."""
    from tqdm import tqdm

    bars: list[Any] = []  # the bar of the running loop, if there is one

    def show(passes: "Passes") -> None:
        if not sys.stderr.isatty():
            return
        if passes.n_iter == 1 or not bars:
            close()
            bars.append(tqdm(desc=title, total=passes.max_iter, bar_format=_FORMAT, leave=False))
        measures = {name: f"{values[-1]:.1e}" for name, values in passes.history.items()}
        bars[0].set_postfix(measures, refresh=False)
        bars[0].update(passes.n_iter - bars[0].n)

    def close() -> None:
        while bars:
            bars.pop().close()

    try:
        yield show
    finally:
        close()
