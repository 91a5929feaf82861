"""Decide whether tables that list different samples are incomplete views, or a mistake."""

import warnings
from collections.abc import Mapping, Sequence

import numpy as np

from .lookalikes import find_lookalikes

LEAST_OVERLAP = 0.15  # the share of a table's samples that others must list too
_IF_REAL = "If these are different samples, each absent from some views, pass mask='ids'."

# Each table's name, and the spelling of each of its identifiers by the key that is compared.
Listings = Sequence[tuple[str, Mapping[str, str]]]


def check_overlap(listings: Listings, linked: bool = True) -> None:
    """Raise ValueError if the difference between the tables' samples may be an accident.

    With `linked`, the tables must also have a fair share of their samples in common.
    """
    tables: dict[str, int] = {}
    for t, (_, keys) in enumerate(listings):
        for key in keys:
            tables[key] = tables.get(key, 0) | 1 << t
    _check_row_numbers(listings, len(tables))
    if pair := find_lookalikes(tables):
        first, second = (_place(key, listings) for key in pair)
        raise ValueError(
            f"The tables list different samples, but {first} looks like {second}. If it is one "
            f"sample, write its identifier in the same way in every table. {_IF_REAL}"
        )
    for t, (name, keys) in enumerate(listings):
        own = [key for key in keys if tables[key] == 1 << t]
        lacking = [key for key, mark in tables.items() if not mark >> t & 1]
        shared, others = len(keys) - len(own), len(tables) - len(own)
        if linked and shared < LEAST_OVERLAP * min(len(keys), others):
            raise ValueError(
                f"The tables list different samples: {name} shares {shared or 'no'} sample(s) with "
                f"the others, of {len(keys)}. Compare {_place(own[0], listings)} with "
                f"{_place(lacking[0], listings)}. Check the files, and the column of identifiers "
                "(ids=). To pair the rows by position, pass arrays, or ids=False to load."
                + f" {_IF_REAL}"
                * bool(shared)
            )
    for t, (_, keys) in enumerate(listings):
        own = [key for key in keys if tables[key] == 1 << t]
        lacking = [key for key, mark in tables.items() if not mark >> t & 1]
        few = min(max(2, 0.03 * len(tables)), 0.1 * len(tables))
        if 0 < len(own) <= few and 0 < len(lacking) <= few:
            warnings.warn(
                f"The tables differ in a few samples, such as {_place(own[0], listings)} and "
                f"{_place(lacking[0], listings)}. They count as absent from the other views. If an "
                f"identifier is mistyped, correct it. {_IF_REAL}",
                stacklevel=2,
            )
            return


def _place(key: str, listings: Listings) -> str:
    return next(f"{keys[key]!r} in {name}" for name, keys in listings if key in keys)


def _check_row_numbers(listings: Listings, n_samples: int) -> None:
    """Refuse identifiers that may only count the rows: those say nothing about absent samples."""
    if not all(key.isdecimal() and len(key) < 19 for _, keys in listings for key in keys):
        return
    numbers = [np.array(list(map(int, keys))) for _, keys in listings]
    gapless = [np.ptp(x) + 1 == len(x) for x in numbers]
    counters = [t for t, x in enumerate(numbers) if gapless[t] and x.min() <= 1]
    scattered = any(np.count_nonzero(np.diff(np.sort(x)) > 1) > 2 for x in numbers)
    for t in counters:
        rivals = [u for u in counters if listings[u][1].keys() != listings[t][1].keys()]
        if len(numbers[t]) < n_samples and (rivals or scattered):
            raise ValueError(
                f"The tables list different samples, but {listings[t][0]} only counts its rows, "
                f"from {numbers[t].min()} to {numbers[t].max()}. Give each table the samples' own "
                "identifiers; reset_index, for example, loses them. If these numbers do identify "
                "the samples, pass mask='ids'."
            )
