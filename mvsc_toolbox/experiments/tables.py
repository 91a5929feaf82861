"""A table, and its forms for the terminal, Markdown, LaTeX and CSV."""

import csv
import io
import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

_GREEK = "alpha beta gamma delta epsilon eta theta lambda mu pi rho sigma tau phi omega"
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "_%&#${}"}
    | {character: f"{{{character}}}" for character in "[]*"}  # after \\ these would be arguments
    | {character: f"${character}$" for character in "<>|"}
    | {letter: f"$\\{name}$" for letter, name in zip("αβγδεηθλμπρστφω", _GREEK.split())}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"±": r"$\pm$", "†": r"$^\dagger$", "−": "$-$", "×": r"$\times$"}
)


@dataclass(frozen=True)
class Ranked:
    """A score's text, and 1 if it is the best of its column, 2 if second, otherwise 0."""

    text: str
    rank: int = 0


Line = list[str | Ranked]


@dataclass
class Table:
    """Text in rows and columns, with a caption above and notes below."""

    caption: str
    header: list[str]
    rows: Sequence[Sequence[str | Ranked]]
    notes: list[str] = field(default_factory=list)

    def to_text(self) -> str:
        """Return the table for a terminal."""
        lines = self._padded(lambda text: text.replace("−", "-"), ("{}", "{} *", "{} +"))
        lines.insert(1, ["-" * len(text) for text in lines[0]])
        notes = [textwrap.fill(note, 100) for note in self._notes("* best, + second best.")]
        return "\n".join([self.caption, *("  ".join(line).rstrip() for line in lines), *notes])

    def to_markdown(self) -> str:
        """Return the table in GitHub's Markdown."""
        lines = self._padded(_markdown, ("{}", "**{}**", "*{}*"))
        lines.insert(1, ["-" * len(text) for text in lines[0]])
        body = "\n".join(f"| {' | '.join(line)} |" for line in lines)
        notes = " ".join(map(_markdown, self._notes("Bold is best, italic second best.")))
        return f"### {_markdown(self.caption)}\n\n{body}\n\n{notes}".rstrip()

    def to_latex(self) -> str:
        """Return a float that needs the packages booktabs and graphicx."""
        marks = ("{}", r"\textbf{{{}}}", r"\underline{{{}}}")
        header, *body = (" & ".join(line) + r" \\" for line in self._padded(_latex, marks))
        columns = "".join(
            "c" if any(isinstance(row[j], Ranked) for row in self.rows) else "l"
            for j in range(len(self.header))
        )
        notes = self._notes("Bold is best, underlined second best.")
        lines = [
            r"\begin{table*}[htbp]",
            r"\centering",
            rf"\caption{{{_latex(self.caption)}}}",
            r"\smallskip",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{columns}}}",
            *(r"\toprule", header, r"\midrule", *body, r"\bottomrule"),
            r"\end{tabular}}",
            rf"\par\smallskip\parbox{{\linewidth}}{{\footnotesize {_latex(' '.join(notes))}}}",
            r"\end{table*}",
        ]
        return "\n".join(lines)

    def _padded(self, escape: Any, marks: Sequence[str]) -> list[list[str]]:
        def written(item: str | Ranked) -> str:
            item = item if isinstance(item, Ranked) else Ranked(item)
            return marks[item.rank].format(escape(" ".join(item.text.split())))

        lines = [[written(item) for item in row] for row in [self.header, *self.rows]]
        widths = [max(map(len, column)) for column in zip(*lines)]
        return [[text.ljust(width) for text, width in zip(line, widths)] for line in lines]

    def _notes(self, legend: str) -> list[str]:
        marked = any(isinstance(item, Ranked) and item.rank for row in self.rows for item in row)
        return [legend] * marked + self.notes


def to_csv(records: Sequence[Mapping[str, Any]]) -> str:
    """Return one line per record. Text that a spreadsheet would run gets an apostrophe first."""
    text = io.StringIO()
    writer = csv.DictWriter(text, list(records[0]), lineterminator="\n")
    writer.writeheader()
    for record in records:
        writer.writerow({name: _inert(value) for name, value in record.items()})
    return text.getvalue()


def to_markdown(tables: Iterable[Table]) -> str:
    """Return several tables as one Markdown text."""
    return "\n\n".join(table.to_markdown() for table in tables) + "\n"


def to_latex(tables: Iterable[Table]) -> str:
    r"""Return several tables as one text for \input."""
    floats = (table.to_latex() for table in tables)
    return "\n\n".join([r"% Needs \usepackage{booktabs,graphicx}", *floats]) + "\n"


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_|<>\[\]&$~]", r"\\\g<0>", text)


def _latex(text: str) -> str:
    return text.translate(_LATEX)


def _inert(value: Any) -> Any:
    risky = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if risky else value
