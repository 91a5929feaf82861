"""Notice the files that a user's method reads, since no fingerprint of its code covers them."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

from .origins import TOOLBOX, is_installed
from .stopwatch import is_importing

_opened: ContextVar[list[Any] | None] = ContextVar("opened", default=None)
_SYSTEM = ("/proc", "/sys", "/dev", "/etc", "/usr/share", TOOLBOX)


@contextmanager
def noting_reads(files: set[str]) -> Iterator[None]:
    """Add to `files` those of the user's data files that this thread opens inside the block."""
    _listen()
    opened: list[Any] = []
    token = _opened.set(opened)
    try:
        yield
    finally:
        _opened.reset(token)
    for file in {Path(os.fsdecode(name)).absolute() for name in opened}:
        ours = any(file.is_relative_to(folder) for folder in _SYSTEM) or is_installed(file)
        code = file.suffix in (".py", ".pyc") or file.parent.suffix == ".egg-info"
        if not (ours or code) and file.is_file():
            files.add(file.name)


@cache
def _listen() -> None:
    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and (opened := _opened.get()) is not None and not is_importing():
            name, _, flags = arguments
            if not isinstance(name, int) and not flags & os.O_WRONLY:
                opened.append(name)

    sys.addaudithook(note)
