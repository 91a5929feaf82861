"""Keep the thread pools of NumPy, SciPy and OpenMP from fighting."""

import sys
from contextlib import AbstractContextManager
from functools import lru_cache
from pathlib import Path
from typing import Any

from threadpoolctl import ThreadpoolController

# Below this many samples, handing work to other threads costs more than it saves.
THREADED_FROM = 150


def one_pool(n_samples: int, threaded_from: int = THREADED_FROM) -> AbstractContextManager[Any]:
    """Leave threads to NumPy's BLAS alone, and to nothing if the problem is small."""
    pools = _pools(len(sys.modules))
    if n_samples >= threaded_from:
        rivals = [
            pool.filepath
            for pool in pools.lib_controllers
            if pool.user_api == "openmp" or Path(pool.filepath).parent.name == "scipy.libs"
        ]
        pools = pools.select(filepath=rivals)
    return pools.limit(limits=1)


def single_thread() -> AbstractContextManager[Any]:
    """Limit every pool to one thread."""
    return one_pool(0)


def thread_count() -> int:
    """Return the most threads that any pool may use at present."""
    return max((pool.num_threads for pool in _pools(len(sys.modules)).lib_controllers), default=1)


@lru_cache(maxsize=1)
def _pools(modules_loaded: int) -> ThreadpoolController:
    """Scan for pools, which takes milliseconds, only when an import may have added one."""
    return ThreadpoolController()
