"""Follow a record from MATLAB while the port runs, and stop at the first difference."""

import os
import sys
from collections import Counter
from copy import deepcopy
from dataclasses import replace
from numbers import Number
from pathlib import Path
from typing import Any, Self

import numpy as np

from ..core.validation import check_choice, check_number
from .containers import compare, largest_entry
from .growth import CEILING, ROUNDING, Growth
from .measure import Rules
from .record import Entry, Record
from .report import Comparison, aligned
from .workspaces import Names, known_names


class TraceMismatch(AssertionError):
    """A port differs from its record.

    Attributes
    ----------
    name : str
        The variable.
    pass_number : int
        From 1: how often the recording line had run.
    errors : list of float
        The variable's relative error in each pass so far.
    is_rounding : bool
        Whether the error grew from rounding step by step, which does not point to a fault.
    """

    def __init__(
        self,
        message: str,
        name: str = "",
        pass_number: int = 0,
        errors: Any = (),
        is_rounding: bool = False,
    ) -> None:
        super().__init__(message)
        self.name, self.pass_number = name, pass_number
        self.errors, self.is_rounding = list(errors), is_rounding


class Trace:
    """Compare a running port with what ``mvsc_trace`` recorded in MATLAB or Octave.

    Write ``trace(Z=Z, E=E)`` where the script has ``mvsc_trace('Z', Z, 'E', E)``. Each value is
    compared with the next one recorded under its name, as `check_parity` does it. The first that
    differs raises `TraceMismatch`. So does the end of a ``with`` block, if the port made fewer
    passes than the script. ``print(trace)`` shows a table. See `save_recorder`.

    Parameters
    ----------
    folder : path
        The one in ``mvsc_trace('-start', folder)``.
    rtol, atol, up_to_sign, up_to_rotation, up_to_permutation
        As in `check_parity`.
    allow_rounding : bool
        Whether an error may pass `rtol` if it grew from rounding step by step, as that of a
        multiplier does under a growing penalty.

    Attributes
    ----------
    errors : dict
        For each name, the relative error of every comparison so far.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str],
        *,
        rtol: float = 1e-8,
        atol: float = 0.0,
        up_to_sign: Names = (),
        up_to_rotation: Names = (),
        up_to_permutation: Names = (),
        allow_rounding: bool = True,
    ) -> None:
        self._record = Record(folder)
        names = self._record.entries
        rtol, atol = check_number(rtol, "rtol"), check_number(atol, "atol")
        signs = known_names(up_to_sign, "up_to_sign", names)
        rotations = known_names(up_to_rotation, "up_to_rotation", names)
        labels = known_names(up_to_permutation, "up_to_permutation", names)
        self._rules = {
            name: Rules(rtol, atol, name in signs, name in labels, name in rotations)
            for name in names
        }
        self._allow_rounding = check_choice(allow_rounding, "allow_rounding", (False, True))
        self._used: Counter[str] = Counter()
        self._growth: dict[tuple[str, str], Growth] = {}
        self._last_agreed = self._first_jump = self._failed = ""
        self.errors: dict[str, list[float]] = {}

    def __call__(self, /, **variables: Any) -> None:
        """Compare variables, in the order given, with their next recorded values."""
        place = _caller()
        for name, ours in variables.items():
            self._check(name, ours, self._next(name), place)

    def take(self, name: str, ours: Any = None) -> Any:
        """Return the next recorded value of `name`, to use in place of your own.

        This is for what Python cannot repeat: draws of ``randn``, or the signs of eigenvectors.
        The value is as `loadmat` gives it. With `ours`, the two are compared first, and an array
        comes back in the shape of `ours`.
        """
        entry = self._next(name)
        theirs = deepcopy(self._record.value(name, entry))
        if ours is None:
            return theirs
        self._check(name, ours, entry, _caller())
        if isinstance(theirs, np.ndarray) and isinstance(ours, np.ndarray | Number):
            return theirs.reshape(getattr(ours, "shape", ()))[()]
        return theirs

    def finish(self) -> None:
        """Raise `TraceMismatch` if the port ended early. A ``with`` block calls this itself."""
        if not self._used:
            raise TraceMismatch("Nothing was compared. Call the trace, as in trace(Z=Z).")
        for name, used in self._used.items():
            if used < len(entries := self._record.entries[name]):
                raise TraceMismatch(
                    f"The port ended early: it gave {name} {used} time(s), and the record has it "
                    f"{len(entries)} times, next from {entries[used].place}. Check the range of "
                    "the loop and its stopping test.",
                    name,
                    entries[used].pass_number,
                    self.errors.get(name, ()),
                )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is None:
            self.finish()

    def __repr__(self) -> str:
        table = [("variable", "followed", "largest error", "verdict")]
        for name, entries in self._record.entries.items():
            worst, rtol = max(self.errors.get(name, ()), default=None), self._rules[name].rtol
            if worst is None:
                verdict = "taken" if self._used[name] else "not compared"
            else:
                verdict = "agrees" if worst <= rtol else "agrees, but for rounding"
            error = "-" if worst is None else f"{worst:.1e}"
            verdict = "DIFFERS" if name == self._failed else verdict
            table.append((name, f"{self._used[name]} of {len(entries)}", error, verdict))
        return "\n".join(aligned(table))

    def _next(self, name: str) -> Entry:
        entries = self._record.entries
        recorded = entries[check_choice(name, "name in the record:", entries)]
        if self._used[name] == len(recorded):
            self._failed = name
            raise TraceMismatch(
                f"The port goes on, but the record of {name} ends with pass "
                f"{recorded[-1].pass_number} of {recorded[-1].place}. Check the range of the loop "
                "and its stopping test.",
                name,
                recorded[-1].pass_number + 1,
                self.errors.get(name, ()),
            )
        self._used[name] += 1
        return recorded[self._used[name] - 1]

    def _check(self, name: str, ours: Any, entry: Entry, place: str) -> None:
        theirs, rules = self._record.value(name, entry), self._rules[name]
        others = max((growth.level for growth in self._growth.values()), default=0.0)
        growth = self._growth.setdefault((name, entry.place), Growth())
        explained = growth.explained(others) if self._allow_rounding else 0.0
        if self._allow_rounding:
            rtol = max(rules.rtol, min(explained, 1.0 if self._holds_on() else CEILING))
            rules = replace(rules, rtol=rtol, atol=max(rules.atol, growth.noise))
        rows = list(compare(name, ours, theirs, rules))
        error = max(map(_error, rows), default=0.0)
        growth.add(error, largest_entry(theirs), others)
        self.errors.setdefault(name, []).append(error)
        where = f"pass {entry.pass_number}, at {place} ({entry.place})"
        wrong = next((row for row in rows if row.verdict != "agrees"), None)
        if wrong is None:
            self._last_agreed = f"{name} in {where}"
            if growth.jump and not self._first_jump:
                self._first_jump = f"{name} by {error:.0e} in {where}"
            return

        self._failed, is_rounding = name, error <= explained
        hint = self._other_pass(name, ours, rules.for_causes(error)) or wrong.note
        lines = [f"{wrong.name} differs in {where}."]
        if wrong.error is None:
            lines.append(f"Ours is {wrong.ours} and theirs is {wrong.theirs}: {hint}.")
        else:
            lines.append(f"The relative error is {wrong.error:.1e}: {hint}.")
        if len(growth.errors) > 1:
            lines.append(f"Error by pass: {growth.history()}.")
        lines.append(self._advice(is_rounding, error))
        message = "\n  ".join(lines)
        raise TraceMismatch(message, name, entry.pass_number, growth.errors, is_rounding)

    def _holds_on(self) -> bool:
        """Tell whether some computed variable still agrees, so that rounding elsewhere is harmless.

        An error of exactly 0 proves nothing: it is that of a constant, or of the penalty.
        """
        repeated = [growth.errors for growth in self._growth.values() if len(growth.errors) > 1]
        return any(0 < errors[-1] <= ROUNDING for errors in repeated)

    def _other_pass(self, name: str, ours: Any, rules: Rules) -> str:
        """Say so if `ours` is the value that was recorded just before or after."""
        entries, position = self._record.entries[name], self._used[name] - 1
        for other, word in (position - 1, "previous"), (position + 1, "next"):
            if 0 <= other < len(entries):
                rows = compare(name, ours, self._record.value(name, entries[other]), rules)
                if all(row.verdict == "agrees" for row in rows):
                    return f"ours equals the {word} recorded value, so an update is out of step"
        return ""

    def _advice(self, is_rounding: bool, error: float) -> str:
        if is_rounding:
            return (
                "The error grew from rounding step by step, which does not point to a fault. To "
                "check later passes, go on from the recorded values: Z = trace.take('Z', Z)."
            )
        if error < 1e-6:
            return (
                "The error is small. An ill-conditioned solve can cause it, and so can float32 or "
                "a missing eps. If it is harmless, raise rtol."
            )
        if self._first_jump:
            return f"The first difference above rounding came earlier: {self._first_jump}."
        if self._last_agreed:
            return f"Look at the lines since the last agreement: {self._last_agreed}."
        return "Nothing was compared before. Record the inputs and the earlier steps too."


def _error(row: Comparison) -> float:
    if row.error is None:
        return 0.0 if row.verdict == "agrees" else np.inf
    return row.error


def _caller() -> str:
    """Name the line that called the function that calls this one."""
    frame = sys._getframe(2)
    return f"{Path(frame.f_code.co_filename).name} line {frame.f_lineno}"
