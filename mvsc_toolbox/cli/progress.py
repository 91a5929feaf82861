"""A progress bar for a solver's passes."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..core.loop import Passes, Progress


@contextmanager
def progress_bar(title: str) -> Iterator["Progress"]:
    """Yield a callback for ``cluster(progress=...)`` that draws on standard error."""
    from tqdm import tqdm

    with tqdm(desc=title, unit="pass", leave=False, dynamic_ncols=True) as bar:

        def show(passes: "Passes") -> None:
            if passes.n_iter == 1:  # a method may run several loops
                bar.reset(total=passes.max_iter)
            measures = {name: f"{values[-1]:.1e}" for name, values in passes.history.items()}
            bar.set_postfix(measures, refresh=False)
            bar.update(passes.n_iter - bar.n)

        yield show
