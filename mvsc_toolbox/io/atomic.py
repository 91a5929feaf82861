"""Write a file so that it appears whole or not at all, and never in place of a user's data."""

import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

PathLike: TypeAlias = str | os.PathLike[str]


def check_writable(path: PathLike) -> Path:
    """Return the file that `path` stands for, or raise OSError if it cannot be written."""
    target = Path(path).expanduser().resolve()
    if target.exists() and not target.is_file():
        raise OSError(f"Cannot write {path}: it is a folder or a device. Give a file name.")
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {path}: create the folder {target.parent} first.")
    if not all(os.access(place, os.W_OK) for place in (target.parent, target) if place.exists()):
        raise PermissionError(f"Cannot write {path}: it is read-only. Choose another place.")
    return target


def check_replaceable(path: PathLike, is_ours: Callable[[Path], bool], kind: str) -> Path:
    """Do `check_writable`, and raise FileExistsError if `path` holds other than our `kind`."""
    target = check_writable(path)
    if not target.exists() or target.stat().st_size == 0:
        return target
    with suppress(Exception):  # whatever cannot be read as ours is not
        if is_ours(target):
            return target
    raise FileExistsError(
        f"{path} exists and is not {kind} from mvsc_toolbox, so it is not replaced. Choose "
        "another name, or remove the file first."
    )


@contextmanager
def atomic_path(path: PathLike) -> Iterator[Path]:
    """Yield a temporary path, with the same suffix, that replaces `path` if the block succeeds."""
    target = check_writable(path)
    temporary = target.with_name(f".mvsc-{secrets.token_hex(6)}{target.suffix}")
    try:
        yield temporary
        with temporary.open("r+b") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)
