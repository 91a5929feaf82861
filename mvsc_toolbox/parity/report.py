"""What `check_parity` returns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Comparison:
    """The verdict on one variable, cell item or struct field.

    Attributes
    ----------
    name : str
        In MATLAB's notation, such as ``Z{2}`` or ``opts.tol``.
    verdict : {"agrees", "differs", "missing"}
    ours, theirs : str
        The shapes, such as "48x48x3" or "cell of 3".
    error : float or None
        ‖ours − theirs‖ / ‖theirs‖ in the Frobenius norm; for labels, the share that differ.
        None if there are no numbers to subtract.
    note : str
        What was allowed for, or the likely cause of a difference.
    """

    name: str
    verdict: Literal["agrees", "differs", "missing"]
    ours: str
    theirs: str
    error: float | None = None
    note: str = ""


@dataclass(frozen=True, repr=False)
class ParityReport:
    """A table of comparisons, true only if there is at least one and all agree.

    Attributes
    ----------
    rows : tuple of Comparison
        ``report["Z"]`` finds one by name.
    not_compared : tuple of str
        The variables that were left out, from either side.
    """

    rows: tuple[Comparison, ...]
    not_compared: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.rows) and all(row.verdict == "agrees" for row in self.rows)

    def __getitem__(self, name: str) -> Comparison:
        rows = {row.name: row for row in self.rows}
        if name not in rows:
            raise KeyError(f"{name!r} is not in the report, which has: {', '.join(rows)}.")
        return rows[name]

    def __iter__(self) -> Iterator[Comparison]:
        return iter(self.rows)

    def __repr__(self) -> str:
        if self.rows:
            agreeing = sum(row.verdict == "agrees" for row in self.rows)
            lines = [*self._table(), f"{agreeing} of {len(self.rows)} agree."]
        else:
            lines = ["Nothing was compared. Pair the variables with rename={'ours': 'theirs'}."]
        if self.not_compared:
            lines.append(f"Not compared: {', '.join(self.not_compared)}.")
        return "\n".join(lines)

    def _table(self) -> list[str]:
        table = [("variable", "ours", "theirs", "error", "verdict", "note")]
        for row in self.rows:
            error = "-" if row.error is None else f"{row.error:.1e}"
            verdict = row.verdict if row.verdict == "agrees" else row.verdict.upper()
            table.append((row.name, row.ours, row.theirs, error, verdict, row.note))
        return aligned(table)


def aligned(table: Sequence[Sequence[str]]) -> list[str]:
    """Return the rows of a table as lines, with the columns padded to one width."""
    widths = [max(map(len, column)) for column in zip(*table)]
    return ["  ".join(map(str.ljust, line, widths)).rstrip() for line in table]
