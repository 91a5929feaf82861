"""The argument `mask`: flags in an array or a DataFrame, or a word that says what marks absence."""

from collections.abc import Sequence
from typing import Any

from ..absence import with_absent
from ..arrays import Matrix
from ..samples import as_ids, check_matchable, is_pandas, matching_rows
from ..views import NamedViews, Names
from .identifiers import take_ids
from .table import Table

MASK_WORDS = ("ids", "zeros")


def has_flags(mask: Any) -> bool:
    """Tell whether `mask` says of each sample in which views it is."""
    return not (mask is None or isinstance(mask, bool | str))


def trusts_ids(mask: Any) -> bool:
    """Tell whether the user has confirmed that the tables list different samples."""
    return isinstance(mask, str) and mask == "ids"


def masked(views: Sequence[Matrix], names: Names, mask: Any, precomputed: bool) -> NamedViews:
    """Return matched views with NaN for their absent samples, and finite values for the others."""
    if is_pandas(mask):
        mask = _flags(Table("the mask", mask if mask.ndim == 2 else mask.to_frame()), names)
    elif mask is False or trusts_ids(mask):
        mask = None
    return NamedViews(with_absent(views, mask, precomputed, names.views or ()), names)


def _flags(table: Table, names: Names) -> Any:
    """Match a table's rows to the samples and its columns to the views, where they have names."""
    take_ids([table], None, ask=False, featureless=[table] * (len(table) > 2))
    titles = {table.titles[c]: c for c in table.free if table.titles[c]}
    wanted = [name if name in titles else name.rpartition(".")[0] for name in names.views or ()]
    if wanted and set(wanted) <= titles.keys():
        table.free = [titles[name] for name in wanted]
    elif known := [name for name in wanted if name in titles]:
        raise ValueError(
            f"The mask has a column for {known[0]!r}, but not for each of the views {names.views}."
        )
    table.check_numbers()
    ids = as_ids(table.frame.index) if table.ids is None else table.ids
    check_matchable(ids, "the mask", names.samples)
    if names.samples is None:
        return table.numbers()
    return table.numbers()[matching_rows(ids, "the mask", names.samples, "the views")]
