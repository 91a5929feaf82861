"""A table, and its forms for the terminal, Markdown, LaTeX and CSV."""

import csv
import io
import math
import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import Any

from ..core.validation import check_choice, check_integer
from ..io.label_file import inert_text
from ..metrics import SIX_SCORES
from ..plotting.names import GREEK, SCORE_NAMES, SUBSCRIPTS

# What runs down and what runs across a combined table, the outer level first.
LAYOUTS = {
    "stacked": (["Score", "Method"], ["Data set"]),
    "wide": (["Method"], ["Data set", "Score"]),
    "long": (["Data set", "Method"], ["Score"]),
    "transposed": (["Score", "Data set"], ["Method"]),
}

_PAGE_ROWS = 32
_SIGNS = "pm times cdot leq geq approx infty surd | rightarrow Sigma partial nabla in circ"
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "_%&#${}"}
    | {character: f"{{{character}}}" for character in "[]*"}  # after \\ these would be arguments
    | {character: f"${character}$" for character in "<>|"}
    | {letter: f"$\\{name}$" for letter, name in GREEK.items()}
    | {sign: f"$\\{name}$" for sign, name in zip("±×·≤≥≈∞√‖→∑∂∇∈∘", _SIGNS.split(), strict=True)}
    | {small: f"$_{digit}$" for small, digit in SUBSCRIPTS.items()}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"†": r"$^\dagger$", "ᵀ": r"$^\top$", "−": "$-$", "–": "--"}
)
# Printing must also work where the encoding has no Greek, as in a file on Windows.
_TERMINAL = str.maketrans(GREEK | SUBSCRIPTS | {"−": "-", "–": "-"})


@dataclass(frozen=True)
class TableStyle:
    """How tables show scores. The attributes are arguments of `benchmark`."""

    scores: Any = None
    percent: bool = False
    decimals: int | None = None
    deviation: bool = True
    layout: str = "stacked"

    def __post_init__(self) -> None:
        check_choice(self.layout, "layout", LAYOUTS)
        check_choice(self.percent, "value of percent", (True, False))
        check_choice(self.deviation, "value of deviation", (True, False))
        if self.decimals is not None:
            check_integer(self.decimals, "decimals", 0, 15)
        for score in self.all_scores or [None]:
            check_choice(score, "score", SCORE_NAMES)

    @property
    def all_scores(self) -> tuple[str, ...]:
        """The scores in the table of one data set."""
        if self.scores is None:
            return SIX_SCORES
        names = [self.scores] if isinstance(self.scores, str) else self.scores
        return tuple(dict.fromkeys(str(name).lower() for name in names))

    @property
    def few_scores(self) -> tuple[str, ...]:
        """The scores wherever six would be too many."""
        return ("acc", "nmi") if self.scores is None else self.all_scores

    def number(self, score: float, sign: str = "") -> str:
        """Write a score."""
        decimals = (2 if self.percent else 3) if self.decimals is None else int(self.decimals)
        return f"{score * (100 if self.percent else 1):{sign}z.{decimals}f}"

    def signed(self, difference: float) -> str:
        """Write a difference of scores; nothing if either is missing."""
        return "" if math.isnan(difference) else self.number(difference, "+").replace("-", "−")

    def summary(self, runs: str) -> str:
        """Say what the numbers are."""
        return f"mean{' ± std' * self.deviation} of {runs}{', in per cent' * self.percent}"


def seconds(time: float) -> str:
    """Write a time with three digits, but no finer than a millisecond."""
    return f"{time:.{3 - sum(time >= limit for limit in (1, 10, 100))}f}"


@dataclass(frozen=True)
class Ranked:
    """A score's text, and 1 if it is the best of its column, 2 if second, otherwise 0."""

    text: str
    rank: int = 0


Line = list[str | Ranked]


@dataclass
class Table:
    """Text in rows and columns, with a caption above and notes below.

    Attributes
    ----------
    groups : list of str
        If given, a title for each column that it shares with its neighbours, above the `header`.
    blocks : list of int
        The rows that start a block.
    """

    caption: str
    header: list[str]
    rows: Sequence[Sequence[str | Ranked]]
    notes: list[str] = field(default_factory=list)
    groups: list[str] = field(default_factory=list)
    blocks: list[int] = field(default_factory=list)

    def to_text(self) -> str:
        """Return the table for a terminal."""
        lines = self._padded(self._flat_header(), _terminal, ("{}", "{} *", "{} +"))
        lines.insert(1, ["-" * len(text) for text in lines[0]])
        notes = [textwrap.fill(_terminal(n), 100) for n in self._notes("* best, + second best.")]
        body = ("  ".join(line).rstrip() for line in lines)
        return "\n".join([_terminal(self.caption), *body, *notes])

    def to_markdown(self) -> str:
        """Return the table in GitHub's Markdown."""
        lines = self._padded(self._flat_header(), _markdown, ("{}", "**{}**", "*{}*"))
        lines.insert(1, ["-" * len(text) for text in lines[0]])
        body = "\n".join(f"| {' | '.join(line)} |" for line in lines)
        notes = " ".join(map(_markdown, self._notes("Bold is best, italic second best.")))
        return f"### {_markdown(self.caption)}\n\n{body}\n\n{notes}".rstrip()

    def to_latex(self) -> str:
        """Return a float, or one for each page, that needs the packages booktabs and graphicx."""
        marks = ("{}", r"\textbf{{{}}}", r"\underline{{{}}}")
        header, *body = (" & ".join(x) + r" \\" for x in self._padded(self.header, _latex, marks))
        columns = "".join(
            "c" if any(isinstance(row[j], Ranked) for row in self.rows) else "l"
            for j in range(len(self.header))
        )
        notes = _latex(" ".join(self._notes("Bold is best, underlined second best.")))
        floats = []
        for start, end in pairwise(self._page_starts()):
            rows = [
                r"\midrule " * (i > start and i in self.blocks) + body[i] for i in range(start, end)
            ]
            lines = [
                r"\begin{table*}[htbp]",
                r"\centering",
                rf"\caption{{{_latex(self.caption)}{' (continued)' * bool(start)}}}",
                r"\smallskip",
                r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
                rf"\begin{{tabular}}{{{columns}}}",
                *(r"\toprule", *self._latex_groups(), header, r"\midrule", *rows, r"\bottomrule"),
                r"\end{tabular}}",
                *[rf"\par\smallskip\parbox{{\linewidth}}{{\footnotesize {notes}}}"]
                * (end == len(body)),
                r"\end{table*}",
            ]
            floats.append("\n".join(lines))
        return "\n\n".join(floats)

    def _page_starts(self) -> list[int]:
        """Cut a long table between blocks where that is possible. The last item is its length."""
        starts = [0]
        while len(self.rows) - starts[-1] > _PAGE_ROWS:
            last = starts[-1] + _PAGE_ROWS
            starts.append(max((i for i in self.blocks if starts[-1] < i <= last), default=last))
        return [*starts, len(self.rows)]

    def _latex_groups(self) -> list[str]:
        cells, rules, column = [], [], 1
        for title, members in groupby(self.groups):
            width = len(list(members))
            cells.append(rf"\multicolumn{{{width}}}{{c}}{{{_latex(title)}}}")
            rules += [rf"\cmidrule(lr){{{column}-{column + width - 1}}}"] * bool(title)
            column += width
        return [" & ".join(cells) + r" \\", " ".join(rules)] if cells else []

    def _flat_header(self) -> list[str]:
        return [f"{a} {b}".strip() for a, b in zip(self.groups, self.header)] or self.header

    def _padded(self, header: list[str], escape: Any, marks: Sequence[str]) -> list[list[str]]:
        def written(item: str | Ranked) -> str:
            item = item if isinstance(item, Ranked) else Ranked(item)
            return marks[item.rank].format(escape(item.text))

        lines = [[written(item) for item in row] for row in [header, *self.rows]]
        widths = [max(map(len, column)) for column in zip(*lines)]
        return [[text.ljust(width) for text, width in zip(line, widths)] for line in lines]

    def _notes(self, legend: str) -> list[str]:
        marks = {item.rank for row in self.rows for item in row if isinstance(item, Ranked)}
        legend = legend if 2 in marks else legend.partition(",")[0] + "."
        return [legend] * (1 in marks) + self.notes


def to_csv(records: Sequence[Mapping[str, Any]]) -> str:
    """Return one line per record. Text that a spreadsheet would run gets an apostrophe first."""
    text = io.StringIO()
    writer = csv.DictWriter(text, list(records[0]), lineterminator="\n")
    writer.writeheader()
    for record in records:
        writer.writerow({k: inert_text(v) if isinstance(v, str) else v for k, v in record.items()})
    return text.getvalue()


def to_markdown(tables: Iterable[Table]) -> str:
    """Return several tables as one Markdown text."""
    return "\n\n".join(table.to_markdown() for table in tables) + "\n"


def to_latex(tables: Iterable[Table]) -> str:
    r"""Return several tables as one text for \input."""
    floats = (table.to_latex() for table in tables)
    return "\n\n".join([r"% Needs \usepackage{booktabs,graphicx}", *floats]) + "\n"


def _terminal(text: str) -> str:
    return " ".join(text.split()).translate(_TERMINAL)


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_|<>\[\]&$~]", r"\\\g<0>", " ".join(text.split()))


def _latex(text: str) -> str:
    return " ".join(text.split()).translate(_LATEX)
