"""The tables in a CSV, TSV, Excel or Parquet file."""

import csv
import warnings
import zipfile
from dataclasses import dataclass
from pathlib import Path

from ...core.frames.table import Table
from ..damage import reading
from ..unpack_limit import check_unpacked
from .delimited import read_delimited

TEXT_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".dat", ".data")
EXCEL_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
PARQUET_SUFFIXES = (".parquet", ".pq")
TABLE_SUFFIXES = (*TEXT_SUFFIXES, *EXCEL_SUFFIXES, *PARQUET_SUFFIXES)


@dataclass(frozen=True)
class Form:
    """What the user says about how tables are written: the arguments of `load`."""

    decimal: str | None = None
    encoding: str | None = None
    header: bool | None = None


def read_tables(path: Path, form: Form, sheets: list[str] | None = None) -> dict[str, Table]:
    """Return a file's table under its stem, or each filled sheet of a workbook under its name."""
    if path.suffix.lower() in EXCEL_SUFFIXES:
        return _read_excel(path, form, sheets)
    if path.suffix.lower() in PARQUET_SUFFIXES:
        return {path.stem: _read_parquet(path)}
    text = _read_text(path, form)
    try:
        table = read_delimited(text, path.name, form.decimal, form.header)
    except csv.Error as error:
        raise ValueError(f"{path.name} is not a table: {error}. Correct it.") from None
    if "\\x" in text and not form.encoding:
        table.notes.append(f"if names in {path.name} show codes such as \\xfc, pass encoding=")
    return {path.stem: table}


def _read_text(path: Path, form: Form) -> str:
    check_unpacked(4 * path.stat().st_size, path.name)
    try:
        text = path.read_text(
            form.encoding or "utf-8", "strict" if form.encoding else "backslashreplace"
        )
    except (LookupError, UnicodeError) as error:
        raise ValueError(
            f"Cannot read {path.name} with encoding={form.encoding!r}: {error}."
        ) from None
    if "\0" in text:
        raise ValueError(
            f"{path.name} is not UTF-8 text. If it is Excel's 'Unicode Text', pass "
            "encoding='utf-16'. Otherwise save it as 'CSV UTF-8'."
        )
    return text.removeprefix("\ufeff")


def _read_parquet(path: Path) -> Table:
    import pandas as pd
    from pyarrow.parquet import read_metadata

    with reading(path):
        about = read_metadata(path)
    check_unpacked(8 * about.num_rows * about.num_columns, path.name)
    with reading(path):
        frame = pd.read_parquet(path)
    return Table(path.name, frame)


def _read_excel(path: Path, form: Form, wanted: list[str] | None) -> dict[str, Table]:
    """A sheet has captions, titles and units as text has, so it is read as its text would be."""
    import pandas as pd

    if zipfile.is_zipfile(path):
        with reading(path), zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        check_unpacked(size, path.name)
    # pandas calls its Excel reader in a way that this reader deprecates.
    with reading(path), warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        sheets = pd.read_excel(
            path, None, header=None, dtype=object, na_filter=False, engine="calamine"
        )
    sheets = {title: cells for title, cells in sheets.items() if not cells.empty}
    if not sheets or not set(wanted or ()) <= sheets.keys():
        listed = (
            f"has the sheets {', '.join(sheets)}: name some with views=" if sheets else "is empty"
        )
        raise ValueError(f"{path.name} {listed}.")
    if not wanted:
        tallest = max(map(len, sheets.values()))
        short = [title for title, cells in sheets.items() if 2 * len(cells) < tallest]
        if remarks := [x for x in short if all(isinstance(c, str) for c in sheets[x].values.flat)]:
            warnings.warn(f"Not used: the sheets {remarks} of {path.name}.", stacklevel=2)
            sheets = {title: cells for title, cells in sheets.items() if title not in remarks}
    mark, tables = form.decimal or ".", {}
    for title in wanted or sheets:
        cells = sheets[title]
        if mark == ",":
            cells = cells.map(lambda x: str(x).replace(".", ",") if isinstance(x, float) else x)
        text = cells.to_csv(sep="\t", header=False, index=False, lineterminator="\n")
        name = path.name if len(sheets) == 1 else f"sheet {title} of {path.name}"
        tables[title if len(sheets) > 1 else path.stem] = read_delimited(
            text, name, mark, form.header, "\t"
        )
    return tables
