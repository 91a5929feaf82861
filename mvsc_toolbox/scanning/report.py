"""What a scan found, and its printed form."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

_WIDTH = 100
_PLACES_SHOWN = 6
_SECTIONS = {
    "ours": "Helpers that the toolbox has",
    "different": "Same name, different function: port these yourself",
    "unknown": "Copies that are not recognised: compare them with ours, or port them",
    "unchecked": "Same name, but the code was not compared: check with mv.check_parity",
    "missing": "Called but not in the folder, so the copy cannot be told",
}


@dataclass
class Helper:
    """A function that has one of the toolbox's MATLAB names.

    Attributes
    ----------
    name : str
    status : str
        "ours", "different", "unknown", "unchecked" or "missing".
    places : list of str
        Where it is defined, or if it is missing, where it is called.
    call : str
        The Python call, for "ours" only.
    keywords : dict
        The arguments in that call that select the copy.
    note : str
    """

    name: str
    status: str
    places: list[str]
    call: str = ""
    keywords: dict[str, Any] = field(default_factory=dict)
    note: str = ""


@dataclass
class Finding:
    """A remark on one subject, and the places ("file:line") that it applies to."""

    subject: str
    note: str
    places: list[str] = field(default_factory=list)


@dataclass
class ScanReport:
    """What a port needs. Print it to read it.

    Attributes
    ----------
    n_files : int
    helpers : list of Helper
    to_port : list of Finding
        Files. The places are other files with the same code.
    not_needed : list of str
        Files that only helpers which we have call.
    traps : list of Finding
        Built-in functions.
    label_choices : list of Finding
        Lines at which the true labels pick a result.
    unread : list of Finding
        Files that could not be read in full.
    """

    n_files: int
    helpers: list[Helper]
    to_port: list[Finding]
    not_needed: list[str]
    traps: list[Finding]
    label_choices: list[Finding]
    unread: list[Finding]

    def __str__(self) -> str:
        sections = {
            title: [
                _entry(helper.call or helper.name, helper.note, helper.places)
                for helper in self.helpers
                if helper.status == status
            ]
            for status, title in _SECTIONS.items()
        }
        sections["Files left to port"] = [
            _entry(f"{file.subject} ({file.note})", "", file.places, "same code:")
            for file in self.to_port
        ]
        sections["Not needed, as only the helpers above call them"] = [
            _entry(path, "", []) for path in self.not_needed
        ]
        for title, findings in [
            ("Built-ins with traps", self.traps),
            ("The true labels pick the reported score", self.label_choices),
            ("Not read in full, so something may be missing above", self.unread),
        ]:
            sections[title] = [_entry(f.subject, f.note, f.places) for f in findings]
        blocks = [f"Read {self.n_files} .m file{'s' * (self.n_files != 1)}. Nothing was run."]
        blocks += ("\n".join([f"{title}:", *rows]) for title, rows in sections.items() if rows)
        if not self.label_choices:
            blocks.append("No place was found where the true labels pick a score.")
        if sections[_SECTIONS["ours"]]:
            blocks.append(
                "A copy is told by a few marks, so a small edit in it can go unseen.\n"
                "Check the finished port with mv.check_parity."
            )
        return "\n\n".join(blocks)


def _entry(subject: str, note: str, places: list[str], lead: str = "in") -> str:
    more = len(places) - _PLACES_SHOWN
    where = f"{lead} {', '.join(places[:_PLACES_SHOWN])}" + f" and {more} more" * (more > 0)
    return "\n".join(_printable([f"  {subject}", *_wrap(note), *_wrap(where * bool(places))]))


def _wrap(words: str) -> list[str]:
    indent = " " * 6
    return textwrap.wrap(
        words,
        _WIDTH,
        initial_indent=indent,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    )


def _printable(lines: Iterable[str]) -> list[str]:
    """Keep control characters in file names and code away from the terminal."""
    return ["".join(c if c.isprintable() else "?" for c in line) for line in lines]
