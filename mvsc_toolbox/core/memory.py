"""Refuse a dense method before it allocates more than this process may have."""

from pathlib import Path

import psutil

from .registry import Method

# Limit, usage, and the line of memory.stat that counts reclaimable cache, in cgroup v2 and v1.
_CGROUP_V2 = ("memory.max", "memory.current", "inactive_file")
_CGROUP_V1 = ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file")


def check_memory(method: Method, n_samples: int, n_views: int, extra_bytes: int = 0) -> None:
    """Raise MemoryError if the method's N x N arrays and `extra_bytes` will not fit."""
    per_view, shared = method.dense_arrays
    need = 8 * n_samples**2 * (per_view * n_views + shared) + extra_bytes
    if need > 1e7 and need > (free := free_memory()):  # asking would slow down tiny fits
        raise MemoryError(
            f"{method.name} needs about {need / 1e9:.2f} GB for {n_samples} samples and "
            f"{free / 1e9:.2f} GB is free. Use a scalable method: auto, anchor_tensor or lmvsc."
        )


def free_memory() -> int:
    """Return the bytes left by the machine, ``ulimit`` and a container's or batch job's cgroup."""
    return max(0, min([psutil.virtual_memory().available, *_ulimit_room(), *_cgroup_room()]))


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
        limit, usage, cache = _CGROUP_V1 if controllers else _CGROUP_V2
        own = Path(path.lstrip("/"))
        for group in (own, *own.parents):
            folder = root / controllers / group
            try:
                left = int((folder / limit).read_text()) - int((folder / usage).read_text())
            except (OSError, ValueError):  # not mounted here, or "max"
                continue
            stat = folder / "memory.stat"
            words = stat.read_text().split() if stat.exists() else []
            room.append(left + int(dict(zip(words[::2], words[1::2])).get(cache, 0)))
    return room
