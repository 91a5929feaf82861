"""The recorder for MATLAB, and the records that it writes.

A record is a folder. Call i of the recorder saved ``mvsc_trace_i.mat``, and then added a line to
``mvsc_trace.txt``: the names with spaces between them, a tab, and the place in the script.
"""

import os
from collections import Counter
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from ..io.atomic import check_replaceable


def save_recorder(folder: str | os.PathLike[str] = ".") -> Path:
    """Put ``mvsc_trace.m``, the recorder for MATLAB and Octave, in `folder`, and return its path.

    Choose the folder of your MATLAB script. `Trace` follows what the recorder writes.
    """
    folder = Path(folder).expanduser()
    if not folder.is_dir():
        raise FileNotFoundError(f"There is no folder {folder}. Pass that of your MATLAB script.")
    path = folder / "mvsc_trace.m"
    check_replaceable(path, lambda old: b"%MVSC_TRACE" in old.read_bytes(), "the recorder")
    path.write_bytes(files(__package__).joinpath(path.name).read_bytes())
    return path


class Entry(NamedTuple):
    """One recorded value: its file's number, its line in the script, and that line's pass."""

    call: int
    place: str
    pass_number: int


class Record:
    """The `entries` of each name, in the order of recording. Values are read when needed."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        from ..io.mat.workspace import loadmat

        self.folder = Path(folder).expanduser().absolute()
        index = self.folder / "mvsc_trace.txt"
        if not index.is_file():
            raise FileNotFoundError(
                f"{self.folder} holds no record. Run the MATLAB script first, with "
                "mvsc_trace('-start', folder) at its top and mvsc_trace('Z', Z) further down."
            )
        self.entries: dict[str, list[Entry]] = {}
        passes: Counter[tuple[str, str]] = Counter()
        for call, line in enumerate(index.read_text("utf-8-sig", "replace").splitlines(), 1):
            names, _, place = line.partition("\t")
            for name in names.split():
                passes[name, place] += 1
                self.entries.setdefault(name, []).append(Entry(call, place, passes[name, place]))
        self._load = lru_cache(maxsize=1)(loadmat)

    def value(self, name: str, entry: Entry) -> Any:
        """Return a recorded value, as `loadmat` gives it."""
        return self._load(self.folder / f"mvsc_trace_{entry.call}.mat")[name]
