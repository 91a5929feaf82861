"""The verdicts on a copy of a shared helper, and the ways to read marks from its code."""

import re
from dataclasses import dataclass, field
from typing import Any, Literal

from tree_sitter import Node

from .source import Routine, callee, compact, parts, text


@dataclass(frozen=True)
class Verdict:
    """What a function with one of our names turned out to be.

    Attributes
    ----------
    status : str
        "ours"; "different", for a known copy that we do not have; "unknown"; or "unchecked", if
        there are no marks for this name.
    note : str
    keywords : dict
        The arguments that make our function behave as this copy.
    """

    status: Literal["ours", "different", "unknown", "unchecked"]
    note: str = ""
    keywords: dict[str, Any] = field(default_factory=dict)


def ours(note: str = "", **keywords: Any) -> Verdict:
    """Return the verdict for a copy that we have."""
    return Verdict("ours", note, keywords)


def different(note: str) -> Verdict:
    """Return the verdict for a known copy that we do not have."""
    return Verdict("different", note)


def unknown(note: str) -> Verdict:
    """Return the verdict for a copy that fits no marks."""
    return Verdict("unknown", note)


_SYNONYMS = {
    "acc": "acc|accuracy|ac|ca",
    "nmi": "nmi|mihat",
    "purity": "purity|pur",
    "f": "f|fscore|fmeasure|f1|fs",
    "p": "p|precision|prec|pre",
    "r": "r|recall|rec",
    "ar": "ar|ari|adjri",
    "entropy": "entropy|ent|avgent|clustent",
}


def meanings(names: list[str]) -> str:
    """Return the scores that variables stand for, as in "acc nmi purity"."""
    plain = [name.lower().replace("_", "") for name in names]
    return " ".join(
        next((score for score, words in _SYNONYMS.items() if re.fullmatch(words, name)), name)
        for name in plain
    )


def results(f: Routine) -> list[Node]:
    """Return what is assigned to the first output, apart from making room for it."""
    values = (value for name in f.outputs[:1] for value in f.values(name))
    return [value for value in values if compact(value) != "[]" and callee(value) != "zeros"]


def returned_row(f: Routine) -> list[str]:
    """Return the items of the one row that is assigned to the first output."""
    rows = results(f)
    if len({compact(row) for row in rows}) != 1 or rows[0].type != "matrix":
        return []
    return [compact(item) for row in parts(rows[0]) for item in parts(row)]


def whole_code(f: Routine) -> str:
    """Return the code of `f` and of the local functions that it calls."""
    reached = [f]
    for routine in reached:
        reached += (r for r in f.file.routines if r.name in routine.calls and r not in reached)
    return ";".join(routine.code for routine in reached)


def lacking(f: Routine, *needs: str, lacks: str = "") -> Verdict | None:
    """Return a verdict if a pattern in `needs` is absent from the code, or `lacks` is in it."""
    if not all(re.search(pattern, whole_code(f), re.I) for pattern in needs):
        return unknown("its code lacks a step that the known copies have")
    if lacks and (found := re.search(lacks, f.code, re.I)):
        return unknown(f"it has `{found[0]}`, which the known copies do not")
    return None


def option(f: Routine, name: str) -> float | None:
    """Return the number that follows the text `name` in a call; NaN if it cannot be told."""
    for node in f.nodes:
        if node.type == "arguments":
            for key, value in zip(items := parts(node), items[1:]):
                if key.type == "string" and text(key)[1:-1].lower() == name:
                    return f.number(value) or float("nan")
    return None


def loop_ends(f: Routine) -> list[float | None]:
    """Return n for each loop over 1:n."""
    ranges = (parts(node)[-1] for node in f.nodes if node.type == "iterator")
    return [f.number(parts(span)[-1]) for span in ranges if span.type == "range"]


def default(f: Routine, position: int) -> float | None:
    """Return the number that an input is given when the caller leaves it out."""
    numbers = [value for value in f.values(f.inputs[position]) if value.type == "number"]
    return f.number(numbers[0]) if numbers else None


def takes(f: Routine, names: str) -> bool:
    """Tell whether the inputs have these names, in any case."""
    return [name.lower() for name in f.inputs] == names.lower().split()


def takes_truth_first(f: Routine) -> bool:
    """Tell whether the inputs can be the true labels and then a clustering."""
    return len(f.inputs) == 2 and not is_swapped(f.inputs[1], f.inputs[0])


def is_swapped(clusters: str, truth: str) -> bool:
    """Tell from the names whether the truth is passed where the clustering belongs."""
    is_truth = re.fullmatch(r"Y|(?i:gt|gnd|.*tru(th|e).*)", clusters)
    return bool(re.search(r"(?i)pred|idx|^res|clus", truth) or (is_truth and truth != "X"))


def unknown_signature(f: Routine) -> Verdict:
    """Return the verdict for a first line that no known copy has."""
    return unknown(f"no known copy starts with `function {f.first_line}`")
