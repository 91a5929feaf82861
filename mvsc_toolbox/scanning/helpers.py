"""Match the functions of a folder with the toolbox's own."""

import importlib
import inspect
from typing import Any

from ..matlab.copies import COPIES, selector
from .evidence import Verdict, unknown
from .marks import CHECKS
from .source import Routine
from .traps import TRAPS

RECORDER = "mvsc_trace"
# Files whose function has another name here: ours, with the original's inputs and outputs counted.
RENAMED = {
    "algo_qp": {"smvsc_algo_qp": (5, 7), "fpmvs_algo_qp": (5, 8)},
    "missingalgo_qp": {"missingalgo_qp_pg": (5, 9), "missingalgo_qp_via": (5, 6)},
    "newfindindex": {"findindex": (2, 2)},
}
_PACKAGE = __name__.partition(".")[0]


def toolbox_function(name: str) -> Any:
    """Return the public function that has the MATLAB name `name`, or None."""
    package = importlib.import_module(_PACKAGE)
    function = getattr(package, name) if name in package.__all__ else None
    is_matlab = getattr(function, "__module__", "").startswith(f"{_PACKAGE}.matlab.")
    return function if is_matlab else None


def has_counterpart(name: str) -> bool:
    """Tell whether the toolbox has a function for the MATLAB name, under that name or another."""
    return name in RENAMED or toolbox_function(name) is not None


def recognise(routine: Routine) -> Verdict | None:
    """Tell which copy a routine is; None if the toolbox has nothing of that name."""
    if routine.name == RECORDER:
        return Verdict("ours", "the toolbox's recorder; in Python, follow its record with mv.Trace")
    if not has_counterpart(routine.name):
        return None
    if routine.file.errors:
        return unknown(f"line {routine.file.errors[0]} could not be parsed")
    if routine.is_script:
        return unknown(f"this is a script, but {_ours(routine.name)}")
    if routine.name in RENAMED:
        return _renamed(routine)
    function = toolbox_function(routine.name)
    if routine.name in TRAPS:
        return unknown(f"it replaces MATLAB's own {routine.name}, which mv.{routine.name} follows")
    if routine.name in CHECKS:
        verdict = CHECKS[routine.name](routine)
        if verdict.status != "ours" or _accepts(function, routine):
            return verdict
    elif _accepts(function, routine):
        return Verdict("unchecked", f"yours is {routine.first_line}, and {_ours(routine.name)}")
    return unknown(f"yours is {routine.first_line}, but {_ours(routine.name)}")


def python_call(routine: Routine, verdict: Verdict) -> str:
    """Return the call that replaces a recognised copy."""
    if routine.name == RECORDER:
        return RECORDER
    inputs = [{"lambda": "lam", "varargin": "..."}.get(name, name) for name in routine.inputs]
    given = [name for name in inputs if name not in verdict.keywords]
    first_keyword = next((i for i, name in enumerate(inputs) if name not in given), None)
    keywords = [f"{name}={value!r}".replace("'", '"') for name, value in verdict.keywords.items()]
    return f"mv.{routine.name}({', '.join(inputs[:first_keyword] + keywords)})"


def missing_note(name: str) -> str:
    """Return what to know of a helper whose file is not there."""
    if name not in COPIES:
        return _ours(name)
    choices = "; ".join(
        f'{selector(name)}="{copy}" if {mark}' for copy, mark in COPIES[name].items()
    )
    return f"find your {name}.m, and pass mv.{name} {choices}"


def _renamed(routine: Routine) -> Verdict:
    for name, counts in RENAMED[routine.name].items():
        if counts == (len(routine.inputs), len(routine.outputs)):
            return Verdict("unchecked", f"yours is {routine.first_line}, and {_ours(name)}")
    return unknown(f"yours is {routine.first_line}, but {_ours(routine.name)}")


def _positional(function: Any) -> list[inspect.Parameter]:
    parameters = inspect.signature(function).parameters.values()
    return [p for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.VAR_POSITIONAL)]


def _accepts(function: Any, routine: Routine) -> bool:
    try:
        inspect.signature(function).bind(*(name for name in routine.inputs if name != "varargin"))
    except TypeError:
        return "varargin" in routine.inputs
    return True


def _ours(name: str) -> str:
    calls = [
        f"{_signature(ours)} with {n} outputs" for ours, (_, n) in RENAMED.get(name, {}).items()
    ]
    return f"ours is {', or '.join(calls) or _signature(name)}"


def _signature(name: str) -> str:
    return f"mv.{name}({', '.join(p.name for p in _positional(toolbox_function(name)))})"
