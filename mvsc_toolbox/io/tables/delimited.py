"""Delimited text as a Table: pick the table's lines, find its titles, and have the rest parsed."""

import re
from itertools import chain, groupby

from ...core.frames.table import Table
from .body import parse_samples
from .dialect import find_delimiter, is_number, split_rows
from .header import find_header
from .summaries import check_no_summary

_HEAD = 30  # lines in which the samples must start
_WIDE = 200  # columns from which the form of a table is told
_COMMENT = re.compile(r"sep=.$|[#%]+( |$)")
_FILLED = re.compile(r"[^\s,;|\"]")
_QUOTED_CELL = re.compile(r'(?<![^\n\t;|, ])"(?:[^"]|"")*+"(?![^\n\t;|, ])')
_ABSENT = re.compile(r"([,;\t| ](#?n/?a|nan|null)?){2}$", re.I)  # such a row shows no form
_LIBSVM = re.compile(r"[-+.\d]+(\s+\d+:[-+.\de]+){2,}\s*$")


def read_delimited(
    text: str, name: str, decimal: str | None, header: bool | None, delimiter: str | None = None
) -> Table:
    """Return the table in `text`, without captions, comments, empty rows and empty columns."""
    if '"' in text and any(line.count('"') % 2 for line in text.split("\n")):
        text = _QUOTED_CELL.sub(lambda cell: cell[0].replace("\n", " "), text)
    written = [line.strip(" \x1a") for line in text.split("\n")]
    _check_not_sparse(written[0], name)
    _check_one_matrix(written, name)
    numbers = [i for i, x in enumerate(written, 1) if _FILLED.search(x) and not _COMMENT.match(x)]
    if not (lines := [written[i - 1] for i in numbers]):
        raise ValueError(f"{name} is empty.")
    half = lines[len(lines) // 2 :]
    half = [line for line in half if not _ABSENT.search(line[-40:])] or half
    some = half[:: max(1, len(half) // 5)]
    delimiter = delimiter or find_delimiter(lines, some, decimal, name)
    sample = sorted(split_rows(some, delimiter), key=len)[(len(some) - 1) // 2]

    head, rest = (list(split_rows(part, delimiter, _WIDE)) for part in (lines[:_HEAD], some))
    if not any(map(is_number, chain(*rest))):
        rest = list(split_rows(lines, delimiter))
        if len(sample) == 1 and numbers[:2] == [1, 3] and rest.count(rest[0]) == 1:
            head, lines, numbers = head[1:], lines[1:], numbers[1:]  # a caption above labels
    at, start = (None, 0) if header is False else find_header(head, rest, bool(header), name)
    if start == len(head):
        raise ValueError(f"{name} has titles but no samples in its first {_HEAD} lines.")
    if at is None:  # np.savetxt writes the titles as a comment
        comment = _COMMENT.sub("", written[numbers[0] - 2], 1) if numbers[0] > 1 else ""
        titles = next(split_rows([comment], delimiter))
        titles = titles if len(titles) == len(sample) else []
    else:
        titles = next(split_rows([lines[at]], delimiter))
        if len(titles) == len(sample) - 1 and (sample[-1] or not titles[-1]):
            titles = ["", *titles]  # R gives row names no title
    titles += [""] * (len(sample) - len(titles))

    body = dict(zip(numbers[start:], lines[start:]))
    shown = head[start:] + rest[len(rest) // 2 :]
    frame = parse_samples(body, shown, titles, delimiter, decimal, name)
    table, top = Table(name, frame, list(body)), numbers[start - 1] if start else 0
    check_no_summary(table)
    table.empty_lines = [
        i for i, line in enumerate(written, 1) if i > top and line and not _FILLED.search(line)
    ]
    return table


def _check_not_sparse(first_line: str, name: str) -> None:
    """Raise ValueError for the text formats that list a sparse matrix's entries."""
    if first_line.startswith("%%MatrixMarket"):
        raise ValueError(f"{name} is in the Matrix Market format. Read it with scipy.io.mmread.")
    if _LIBSVM.match(first_line):
        raise ValueError(
            f"{name} is in the LIBSVM format. Read it with sklearn.datasets.load_svmlight_file."
        )


def _check_one_matrix(lines: list[str], name: str) -> None:
    """Raise ValueError for Octave's text format, or for equal matrices under a comment each."""
    if not _COMMENT.match(lines[0]):
        return
    kinds = [line for line in lines if line.startswith(("# type: ", "# ndims: "))]
    if any(line.startswith("# name: ") for line in lines) and kinds not in ([], ["# type: matrix"]):
        raise ValueError(
            f"{name} is in Octave's text format, and holds more than one plain matrix. In Octave, "
            "use save -v7 to write a MAT-file."
        )
    runs = groupby(filter(None, lines), lambda line: not _COMMENT.match(line))
    sizes = [len(list(run)) for is_data, run in runs if is_data]
    if len(sizes) > 1 and min(sizes) == max(sizes) > 1:
        raise ValueError(
            f"{name} has {len(sizes)} blocks of {sizes[0]} rows, each under a comment. If they "
            "are views, save each in its own file. If they are one table, remove the comments."
        )
