"""Scan a folder: follow the calls between its files, and sort them for a port."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from ..io.atomic import PathLike
from .evidence import Verdict
from .helpers import RECORDER, has_counterpart, missing_note, python_call, recognise
from .label_use import find_choices
from .report import Finding, Helper, ScanReport
from .source import Routine, SourceFile, line
from .traps import TRAPS, trap

_COMPILED = re.compile(r"\.(p|mex\w*|dll)")
_SHOWN_CHARACTERS = 90


def scan(folder: PathLike) -> ScanReport:
    """Read the .m files in a folder and below it, without running them, and tell what a port needs.

    Parameters
    ----------
    folder : path
        A folder, or one .m file.

    Returns
    -------
    ScanReport
        Print it to get the text of ``mvsc scan``: the helpers that the toolbox has, the files left
        to port, the built-ins with traps, and the places where the true labels pick a score.
    """
    code = _Folder(Path(folder).expanduser())
    return ScanReport(
        n_files=len(code.files),
        helpers=code.helpers(),
        to_port=code.to_port(),
        not_needed=[str(file.path) for file in code.files if code.is_covered(file)],
        traps=code.traps(),
        label_choices=code.label_choices(),
        unread=code.unread,
    )


class _Folder:
    def __init__(self, path: Path) -> None:
        folder, paths = (path.parent, [path]) if path.is_file() else (path, _all_files(path))
        sources = [path for path in paths if path.suffix.lower() == ".m"]
        if not sources:
            raise ValueError(f"{path} holds no .m files. Pass a folder of MATLAB code, unzipped.")
        self.files: list[SourceFile] = []
        self.unread: list[Finding] = []
        for source in sources:
            self._read(folder, source)
        self.compiled = [p.relative_to(folder) for p in paths if _COMPILED.fullmatch(p.suffix)]
        self.by_name: dict[str, list[Routine]] = defaultdict(list)
        for file in self.files:
            package = file.path.parent.name
            prefix = f"{package[1:]}." * package.startswith("+")
            self.by_name[prefix + file.main.name].append(file.main)

        self.routines = [routine for file in self.files for routine in file.routines]
        self.verdicts = {r: verdict for r in self.routines if (verdict := recognise(r))}
        self._doubt_callers_of_other_copies()
        # What is reached only through a helper that we have needs no port.
        replaced = [routine for routine in self.verdicts if self._is_ours(routine)]
        behind = self._reach(replaced, lambda _: True)
        roots = [r for r in self.routines if r not in behind and not self._is_ours(r.file.main)]
        self.needed = self._reach(roots, lambda routine: not self._is_ours(routine))
        self.left = [r for r in self.routines if r in self.needed and not self._is_ours(r)]

    def resolve(self, caller: Routine, name: str) -> list[Routine]:
        """Return what a call can mean: MATLAB looks in the file, then near it, then on its path."""
        if local := [routine for routine in caller.file.routines[1:] if routine.name == name]:
            return local
        found, here = self.by_name.get(name, []), caller.file.path.parent
        for folder in (here / "private", here):
            if near := [routine for routine in found if routine.file.path.parent == folder]:
                return near
        return [routine for routine in found if routine.file.path.parent.name != "private"]

    def is_covered(self, file: SourceFile) -> bool:
        return file.main not in self.needed and file.main not in self.verdicts

    def helpers(self) -> list[Helper]:
        helpers: list[Helper] = []
        for routine, verdict in self.verdicts.items():
            if not routine.is_main and routine not in self.needed:
                continue
            call = python_call(routine, verdict) if verdict.status == "ours" else ""
            found = Helper(routine.name, verdict.status, [], call, verdict.keywords, verdict.note)
            same = next((h for h in helpers if replace(h, places=[]) == found), None)
            helpers += [] if same else [found]
            (same or found).places.append(
                _place(routine, None if routine.is_main else routine.line)
            )
        for name, places in self._outside_calls().items():
            if name not in TRAPS and has_counterpart(name):
                helpers.append(Helper(name, "missing", places, note=missing_note(name)))
        for helper in helpers:
            kinds = {(h.status, str(h.keywords)) for h in helpers if h.name == helper.name}
            if len(kinds) > 1:
                warning = "The folder has differing copies: see which one your script reaches"
                helper.note = ". ".join(filter(None, [helper.note, warning]))
        return sorted(helpers, key=lambda helper: helper.name.lower())

    def to_port(self) -> list[Finding]:
        called = {target for r in self.routines for target in self._callees(r) if target is not r}
        has_script = any(file.main.is_script for file in self.files)
        found: dict[tuple[str, ...], Finding] = {}
        for file in sorted(self.files, key=lambda file: not file.main.is_script):
            if file.main not in self.needed or self._is_ours(file.main) or not file.code_lines:
                continue
            code = (file.main.name, *(f"{r.first_line} {r.code}" for r in file.routines))
            if code in found:
                found[code].places.append(str(file.path))
                continue
            facts = ["script" if file.main.is_script else "function", f"{file.code_lines} lines"]
            if has_script and not file.main.is_script and file.main not in called:
                facts.append("never called")
            found[code] = Finding(str(file.path), ", ".join(facts))
        outside = self._outside_calls()
        compiled = [Finding(p.as_posix(), "compiled") for p in self.compiled if p.stem in outside]
        return [*found.values(), *compiled]

    def traps(self) -> list[Finding]:
        places: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
        for routine in self.left:
            for name in TRAPS.keys() & routine.calls.keys():
                for call in [] if self.resolve(routine, name) else routine.calls[name]:
                    if advice := trap(name, call):
                        places[name, advice][_place(routine, line(call))] = None
        order = sorted(places, key=lambda key: list(TRAPS).index(key[0]))
        return [Finding(*key, list(places[key])) for key in order]

    def label_choices(self) -> list[Finding]:
        choices = find_choices(self.routines, self.resolve)
        for routine in self.routines:
            for name, calls in routine.calls.items():
                verdicts = [self.verdicts.get(target) for target in self.resolve(routine, name)]
                if any(v and v.keywords.get("copy") == "max" for v in verdicts):
                    why = f"{name} returns the largest of each score over 50 runs of k-means"
                elif name in ("myNMIACCwithmean", "myNMIACC") and not verdicts:
                    why = f"some copies of {name} return the largest score of 50 runs of k-means"
                else:
                    continue
                choices.setdefault(routine, {}).update((line(call), why) for call in calls)
        return [
            Finding(_place(routine, number), f"{why}: {_source_line(routine, number)}")
            for routine in self.routines
            for number, why in sorted(choices.get(routine, {}).items())
        ]

    def _read(self, folder: Path, path: Path) -> None:
        try:
            file = SourceFile(folder, path)
        except (OSError, ValueError) as error:
            why = getattr(error, "strerror", None) or str(error)
            self.unread.append(Finding(path.relative_to(folder).as_posix(), why))
            return
        self.files.append(file)
        if file.errors:
            why = "the syntax is not understood here or below. Is it MATLAB's, not Octave's?"
            self.unread.append(Finding(_place(file.main, file.errors[0]), why))

    def _is_ours(self, routine: Routine) -> bool:
        return routine in self.verdicts and self.verdicts[routine].status == "ours"

    def _callees(self, routine: Routine) -> list[Routine]:
        return [target for name in routine.calls for target in self.resolve(routine, name)]

    def _reach(self, start: Iterable[Routine], enters: Callable[[Routine], bool]) -> set[Routine]:
        reached, waiting = set(start), list(start)
        while waiting:
            if enters(routine := waiting.pop()):
                new = set(self._callees(routine)) - reached
                reached |= new
                waiting += new
        return reached

    def _doubt_callers_of_other_copies(self) -> None:
        """Our helpers build on the usual copies, so a caller of another copy is not ours."""
        doubts = {}
        for routine in filter(self._is_ours, self.verdicts):
            for target in self._reach([routine], lambda _: True):
                verdict = self.verdicts.get(target)
                if verdict and _changes(routine.name, verdict):
                    call = python_call(routine, self.verdicts[routine])
                    why = f"it looks like {call}, but it calls another {target.name}"
                    doubts[routine] = Verdict("unknown", f"{why}, in {target.file.path}")
        self.verdicts |= doubts

    def _outside_calls(self) -> dict[str, list[str]]:
        """Return where the code that is left calls each name that the folder does not define."""
        places: dict[str, list[str]] = defaultdict(list)
        for routine in self.left:
            for name, calls in routine.calls.items():
                if name != RECORDER and not self.resolve(routine, name):
                    places[name] += dict.fromkeys(_place(routine, line(call)) for call in calls)
        return places


def _changes(caller: str, callee: Verdict) -> bool:
    """Tell whether calling this copy makes a recognised helper differ from ours."""
    if caller == "myNMIACCwithmean" and callee.keywords.get("order") == "Ffirst":
        return True
    return callee.status in ("different", "unknown")


def _all_files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise FileNotFoundError(f"There is no folder {folder}. Check the path.")
    paths: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name[0] != "." and name != "__MACOSX")
        paths += (Path(parent, name) for name in sorted(names) if name[0] != ".")
    return paths


def _place(routine: Routine, number: int | None) -> str:
    return f"{routine.file.path}:{number}" if number else str(routine.file.path)


def _source_line(routine: Routine, number: int) -> str:
    words = " ".join(routine.file.lines[number - 1].split())
    return words[:_SHOWN_CHARACTERS] + "..." * (len(words) > _SHOWN_CHARACTERS)
