"""Time a fit so that neither other processes nor earlier fits change the reading."""

import builtins
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any

from ..core.views import Views

_import = builtins.__import__
_imports = threading.local()


def processor_time() -> float:
    """Return the CPU seconds used so far, less those spent on imports in `without_imports`."""
    # Dask runs several fits in one process, each in a thread.
    alone = threading.current_thread() is threading.main_thread()
    return (time.process_time() if alone else time.thread_time()) - getattr(_imports, "seconds", 0)


def is_importing() -> bool:
    """Tell whether this thread is in an import that `without_imports` has seen."""
    return getattr(_imports, "running", False)


@contextmanager
def without_imports() -> Iterator[None]:
    """Stop `processor_time` during imports, which only a worker's first fit would pay for."""

    def uncounted(*arguments: Any, **options: Any) -> Any:
        start, nested = processor_time(), is_importing()
        _imports.running = True
        try:
            return _import(*arguments, **options)
        finally:
            _imports.running = nested
            spent = processor_time() - start
            _imports.seconds = getattr(_imports, "seconds", 0) + spent

    builtins.__import__ = uncounted
    try:
        yield
    finally:
        builtins.__import__ = _import


class Stopwatch:
    """Charge each fit for all that it takes from ``views.cached``, whoever computed it first."""

    def __init__(self, views: Views) -> None:
        self._cached = views.cached
        views.cached = self._charging  # type: ignore[method-assign]
        self._costs: dict[Hashable, dict[Hashable, float]] = {}  # of an item and what it needs
        self._used: dict[Hashable, float] = {}
        self._in_cache = 0.0

    def run(self, work: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
        """Return ``work(*arguments)``, and the seconds that it takes with an empty cache."""
        value, costs = self._measured(None, work, *arguments)
        return value, sum(costs.values())

    def _charging(self, derive: Callable[..., Any], *arguments: Hashable) -> Any:
        key = (derive, *arguments)
        value, costs = self._measured(key, self._cached, derive, *arguments)
        self._used |= self._costs.setdefault(key, costs)
        self._in_cache += costs[key]
        return value

    def _measured(
        self, key: Hashable, work: Callable[..., Any], *arguments: Any
    ) -> tuple[Any, dict[Hashable, float]]:
        """Return the value, and the seconds of the work itself and of each item that it used."""
        outer, self._used = self._used, {}
        start = processor_time() - self._in_cache
        try:
            value = work(*arguments)
            return value, self._used | {key: processor_time() - self._in_cache - start}
        finally:
            self._used = outer
