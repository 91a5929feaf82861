"""Keep the thread pools of NumPy, SciPy and OpenMP from competing for the cores."""

import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from threadpoolctl import ThreadpoolController

# Below this many samples, handing work to other threads costs more than it saves.
THREADED_FROM = 150

_BUNDLES = ("scipy.libs", "scikit_learn.libs")  # where wheels keep libraries of their own
_ON_OPENMP = (
    "openmp",
    "intel",
    "gnu",
)  # the threading layers of OpenBLAS, BLIS and MKL that use it


def one_pool(n_samples: int, threaded_from: int = THREADED_FROM) -> AbstractContextManager[Any]:
    """Leave threads to NumPy's BLAS alone, and to nothing if the problem is small."""
    pools = _pools(len(sys.modules)).lib_controllers
    return _one_thread(pools if n_samples < threaded_from else _rivals(pools))


def single_thread() -> AbstractContextManager[Any]:
    """Limit every pool to one thread."""
    return one_pool(0)


def thread_count() -> int:
    """Return the most threads that any pool may use at present."""
    return max((pool.num_threads for pool in _pools(len(sys.modules)).lib_controllers), default=1)


def _rivals(pools: list[Any]) -> list[Any]:
    """Return the pools that NumPy's BLAS does not run on."""
    layers = {getattr(pool, "threading_layer", None) for pool in pools}
    return [
        pool
        for pool in pools
        if Path(pool.filepath).parent.name in _BUNDLES
        or (pool.user_api == "openmp" and layers.isdisjoint(_ON_OPENMP))
    ]


@contextmanager
def _one_thread(pools: list[Any]) -> Iterator[None]:
    # A pool at one thread may be held there by a fit in another thread, which will release it.
    # Restoring that 1 afterwards would make it last.
    taken = [(pool, count) for pool in pools if (count := pool.num_threads or 1) > 1]
    try:
        for pool, _ in taken:
            pool.set_num_threads(1)
        yield
    finally:
        for pool, count in taken:
            pool.set_num_threads(count)


@lru_cache(maxsize=1)
def _pools(modules_loaded: int) -> ThreadpoolController:
    """Scan for pools, which takes milliseconds, only when an import may have added one."""
    return ThreadpoolController()
