"""Refuse a fit before it allocates more than this process may have."""

from pathlib import Path

import numpy as np
import psutil

from .arrays import device_namespace, is_sparse
from .registry import Method, get_method
from .view_kinds import SAMPLES
from .views import Views

# The limits, the usage, and the prefix in memory.stat that includes subgroups: cgroup v2 and v1.
_CGROUP_V2 = (("memory.max", "memory.high"), "memory.current", "")
_CGROUP_V1 = (("memory.limit_in_bytes",), "memory.usage_in_bytes", "total_")

_SCALABLE = ("auto", "anchor_tensor", "lmvsc")
_SAMPLED = 30_000  # these methods make their working copies of no more samples than this
_ON_HOST = 2  # N x N arrays per view that stay in main memory, in float64, on every device
_ASKED_FROM = 1e7  # asking for the free memory would slow down fits of fewer bytes


def check_fit(method: Method, views: Views) -> None:
    """Raise MemoryError if fitting these views, as yet unordered and unscaled, will not fit."""
    if report := _shortage(method, views):
        able = [name for name in _SCALABLE if _can_fit(get_method(name), views)]
        remedy = f"Use a scalable method: {', '.join(able)}."
        raise MemoryError(f"{report} {remedy if able else 'Use fewer samples or features.'}")


def check_memory(method: Method, n_samples: int, n_views: int, extra_bytes: int = 0) -> None:
    """Raise MemoryError if the method's N x N arrays and `extra_bytes` will not fit."""
    per_view, shared = method.dense_arrays
    need = 8 * n_samples**2 * (per_view * n_views + shared) + extra_bytes
    if report := shortage(method.name, n_samples, {"cpu": need}):
        raise MemoryError(f"{report} Use a scalable method: {', '.join(_SCALABLE)}.")


def needed_memory(method: Method, views: Views) -> dict[str, float]:
    """Estimate the bytes that a fit adds to the views themselves, on each device that it uses."""
    n, n_views, itemsize = views.n_samples, len(views), np.dtype(views.dtype).itemsize
    entries = n * sum(X.shape[1] for X in views)
    stored = sum(
        16 * X.nnz if is_sparse(X) and method.sparse else 8 * n * X.shape[1] for X in views
    )
    copies = method.data_copies * (min(_SAMPLED / n, 1) if method.name in _SCALABLE else 1)
    per_view, shared = method.dense_arrays
    on_host = min(per_view, _ON_HOST)
    host = 8 * n**2 * (on_host * n_views + shared) + 8 * entries * method.dense_data
    host += stored * (1 + copies)
    needs = {"cpu": host + itemsize * n**2 * (per_view - on_host) * n_views}
    if views.device != "cpu":
        needs = {"cpu": host, views.device: itemsize * n**2 * (per_view * n_views + shared)}
    # Before the solver starts, the ordered views stand beside the scaled ones, and beside the
    # dense form of sparse ones.
    densified = not method.sparse and any(map(is_sparse, views))
    needs["cpu"] = max(needs["cpu"], stored * (1 + max(method.normalize != "none", densified)))
    if method.normalize == "auto":  # a lifted view keeps some of its samples as landmarks
        needs["cpu"] += min(SAMPLES / n, 1) * sum(X.nbytes for X in views if not is_sparse(X))
    return needs


def _shortage(method: Method, views: Views) -> str:
    return shortage(method.name, views.n_samples, needed_memory(method, views))


def shortage(name: str, n_samples: int, needs: dict[str, float]) -> str:
    """Say which device has fewer bytes free than the method `name` needs there, if any has."""
    reports = (_beyond_free(name, n_samples, needs[device], device) for device in needs)
    return next(filter(None, reports), "")


def _beyond_free(name: str, n_samples: int, need: float, device: str) -> str:
    if need <= _ASKED_FROM or need <= (free := free_memory() if device == "cpu" else _gpu_room()):
        return ""
    return (
        f"{name} needs about {need / 1e9:.2f} GB{'' if device == 'cpu' else ' on the GPU'} "
        f"for {n_samples} samples and {free / 1e9:.2f} GB is free."
    )


def _can_fit(method: Method, views: Views) -> bool:
    return (
        (method.precomputed or not views.precomputed)
        and (method.incomplete or views.is_complete)
        and (method.accelerated or (views.device, views.dtype) == ("cpu", "float64"))
        and not _shortage(method, views)
    )


def free_memory() -> int:
    """Return the bytes left by the machine, ``ulimit`` and a container's or batch job's cgroup."""
    return max(0, min([psutil.virtual_memory().available, *_ulimit_room(), *_cgroup_room()]))


def _gpu_room() -> int:
    """Return the bytes that the driver has left, and those that CuPy keeps for reuse."""
    cupy = device_namespace("cuda")
    return cupy.cuda.runtime.memGetInfo()[0] + cupy.get_default_memory_pool().free_bytes()


def _ulimit_room() -> list[int]:
    if not psutil.LINUX:  # other systems do not enforce these limits
        return []
    process = psutil.Process()
    used = process.memory_info()
    limits = [
        (process.rlimit(psutil.RLIMIT_AS)[0], used.vms),
        (process.rlimit(psutil.RLIMIT_DATA)[0], used.data),
    ]
    return [limit - taken for limit, taken in limits if limit != psutil.RLIM_INFINITY]


def _cgroup_room(
    membership: Path = Path("/proc/self/cgroup"), root: Path = Path("/sys/fs/cgroup")
) -> list[int]:
    """Return the room under each memory limit of this process's cgroup and its ancestors."""
    room = []
    for line in membership.read_text().splitlines() if membership.exists() else []:
        _, controllers, path = line.split(":", 2)
        if controllers and "memory" not in controllers.split(","):
            continue
        own = Path(path.lstrip("/"))
        for group in (own, *own.parents):
            room += _room_in(root / controllers / group, *_CGROUP_V1 if controllers else _CGROUP_V2)
    return room


def _room_in(folder: Path, limits: tuple[str, ...], usage: str, prefix: str) -> list[int]:
    def read(name: str) -> str:
        try:
            return (folder / name).read_text().strip()
        except OSError:  # not mounted here
            return ""

    words = read("memory.stat").split()
    stat = dict(zip(words[::2], words[1::2]))
    # The kernel drops cached files, recently read or not, before it refuses memory.
    cache = sum(int(stat.get(prefix + name, 0)) for name in ("active_file", "inactive_file"))
    used = int(read(usage) or 0) - cache
    return [int(limit) - used for limit in map(read, limits) if limit.isdigit()]  # or "max"
