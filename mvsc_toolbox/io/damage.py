"""One message for a file that its parser cannot read."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn whatever a parser raises on a broken file into one ValueError."""
    try:
        yield
    except (MemoryError, ImportError, PermissionError, FileNotFoundError, Warning):
        raise
    except Exception as error:
        raise ValueError(
            f"{path.name} is truncated or damaged ({error}). Download or save it again."
        ) from error
