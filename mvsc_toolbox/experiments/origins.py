"""Where code comes from: the toolbox, an installed library, or the user."""

import sys
import sysconfig
from functools import cache
from hashlib import sha256
from importlib.machinery import EXTENSION_SUFFIXES
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

TOOLBOX = Path(__file__).parents[1]

_NUMERICAL = ("numpy", "scipy", "scikit-learn")


def toolbox_source() -> str:
    """Fingerprint the toolbox's Python files as they are on disk now."""
    return _contents(".py")


def toolbox_build() -> str:
    """Fingerprint the source, the compiled kernels, Python and the numerical libraries."""
    parts = [toolbox_source(), _contents(EXTENSION_SUFFIXES[-1]), sys.version]
    return sha256(repr(parts + [version(name) for name in _NUMERICAL]).encode()).hexdigest()


def is_toolbox(module: str) -> bool:
    """Tell whether a module's name lies inside this package."""
    return module.partition(".")[0] == TOOLBOX.name


def library_stamp(module: str) -> str | None:
    """Return what changes when a library is installed again; None for the user's own module."""
    package = module.partition(".")[0]
    file = module_file(module) or module_file(package)
    if file is None:
        return "" if package in sys.stdlib_module_names else None
    if not is_installed(file):
        return None
    files = [item.stat() for item in (file, module_file(package)) if item and item.exists()]
    return repr([(item.st_size, item.st_mtime_ns) for item in files])


def module_file(module: str) -> Path | None:
    """Return the file of a loaded module, or of a top-level one that could be loaded."""
    if module in sys.modules or "." in module:
        file = getattr(sys.modules.get(module), "__file__", None)
    else:
        file = spec.origin if (spec := find_spec(module)) and spec.has_location else None
    return Path(file) if file else None


@cache
def is_installed(file: Path) -> bool:
    """Tell whether a file came with Python or was put in its place by an installer."""
    return any(
        folder.name in ("site-packages", "dist-packages")
        or folder == Path(sysconfig.get_path("stdlib"))
        or any(folder.parent.glob(f"{folder.name}-*.dist-info"))
        for folder in file.parents
        if folder.name
    )


def _contents(suffix: str) -> str:
    digest = sha256()
    for file in sorted(TOOLBOX.rglob(f"*{suffix}"), key=Path.as_posix):
        name = file.relative_to(TOOLBOX)
        if file.is_file():
            digest.update(name.as_posix().encode() + file.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()
