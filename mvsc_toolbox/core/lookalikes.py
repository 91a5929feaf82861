"""Tell identifiers of different samples from two spellings of one.

Tables may list different samples. A mistyped or reformatted identifier looks the same: one sample
becomes two, each absent from a view. These tests find the pairs for which that is likely.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from difflib import SequenceMatcher
from itertools import islice, zip_longest

import numpy as np

Pair = tuple[str, str]

_TOKEN = re.compile(r"(\d+)|[^\W\d_]+")
_DIGITS = re.compile(r"\d+")
_MOST_FORMS = 6  # identifiers follow a scheme if they have no more forms, such as "P#" and "C#"
_UNLIKELY = 0.02  # so many near misses may be expected by chance, for one to count as a typo
_LONG = 7  # varying characters from which two identifiers are not one typo apart by chance
_PROBED = 3000


def find_lookalikes(tables: Mapping[str, int]) -> Pair | None:
    """Return two identifiers that may name one sample.

    `tables` maps each identifier to the set of tables that list it, with one bit for each.
    """
    forms = Counter(map(_form, tables))
    schematic = len(forms) <= _MOST_FORMS
    if forms.keys() != {"#"}:
        tokens = {key: _tokens(key) for key in tables}
        relations = [_whole, _stems, _numbers] if schematic else [_whole, _stems]
        for relation in relations:
            if pair := _reformatted(tables, tokens, relation):
                return pair
    return _mistyped(tables, _odd_ones(tables, forms) if schematic else set())


def _form(key: str) -> str:
    return _DIGITS.sub("#", key)


def _tokens(key: str) -> tuple[str, ...]:
    """Split into words and numbers, without case, punctuation and leading zeros."""
    return tuple(x[0].lstrip("0") if x[1] else x[0] for x in _TOKEN.finditer(key.casefold()))


def _whole(tokens: tuple[str, ...]) -> list[tuple[str, ...]]:
    return [tokens]


def _stems(tokens: tuple[str, ...]) -> list[tuple[str, ...]]:
    """Return the identifier, and what is left of it without a prefix or a suffix."""
    return [tokens, tokens[1:], *(tokens[:end] for end in range(1, len(tokens)))]


def _numbers(tokens: tuple[str, ...]) -> list[tuple[str, ...]]:
    return [tuple(token for token in tokens if not token.isalpha())]


def _reformatted(
    tables: Mapping[str, int],
    tokens: Mapping[str, tuple[str, ...]],
    relation: Callable[[tuple[str, ...]], list[tuple[str, ...]]],
) -> Pair | None:
    """Find two related identifiers, unless some table shows that related ones are two samples."""
    related = {key: relation(parts) for key, parts in tokens.items()}
    owners: dict[Hashable, str] = {}
    for key, (own, *_) in related.items():
        owners.setdefault(own, key)
    pairs = [
        (owners[stem], key)
        for key, stems in related.items()
        for stem in stems
        if stem and owners.get(stem, key) != key
    ]
    return pairs[0] if pairs and not any(tables[a] & tables[b] for a, b in pairs) else None


def _odd_ones(keys: Collection[str], forms: Counter[str]) -> set[str]:
    """Return the identifiers that break the scheme: by their form, or by a number far from all."""
    series = defaultdict(list)
    for key in keys:
        series[_form(key)].append((float("0" + "".join(_DIGITS.findall(key))[-15:]), key))
    odd: set[str] = set()
    for members in series.values():
        if len(members) <= 2 and forms.most_common(1)[0][1] >= 8:
            odd.update(key for _, key in members)
        elif len(members) >= 8:
            members.sort()
            gaps = np.diff([number for number, _ in members], prepend=-np.inf, append=np.inf)
            usual = np.quantile(gaps[1:-1], 0.9, method="lower")
            alone = np.minimum(gaps[:-1], gaps[1:]) > 6 * max(usual, 1)
            odd.update(members[i][1] for i in np.flatnonzero(alone))
    return odd


def _mistyped(tables: Mapping[str, int], odd: set[str]) -> Pair | None:
    """Find two identifiers one typo apart, of which one is odd or which chance does not explain."""
    marks, crowding = set(tables.values()), None
    for table in sorted(mark for mark in marks if mark.bit_count() == 1):
        own = [key for key, mark in tables.items() if mark == table]
        lacking = [key for key, mark in tables.items() if not mark & table]
        if lacking and crowding is None:
            crowding = _crowding(tables)
        unlikely = (crowding or 0) * len(own) * len(lacking) < _UNLIKELY
        suspects = own if unlikely else [key for key in own if key in odd]
        if pairs := list(islice(_near_pairs(suspects, lacking), 100)):
            return max(pairs, key=lambda pair: SequenceMatcher(None, *pair).ratio())
    return None


def _crowding(tables: Mapping[str, int]) -> float:
    """Estimate the chance that two different samples have identifiers one typo apart."""
    keys = sorted(tables)[:_PROBED]
    known = {(a, b) for a, b in _near_pairs(keys, keys) if a < b and tables[a] & tables[b]}
    short = sum(len(set(letters)) > 1 for letters in zip_longest(*keys)) < _LONG
    return 2 * (len(known) + short) / (len(keys) * len(tables))


def _near_pairs(these: Collection[str], those: Iterable[str]) -> Iterable[Pair]:
    """Yield the pairs that become equal if each loses at most one character."""
    index = defaultdict(list)
    for key in these:
        for variant in _deletions(key):
            index[variant].append(key)
    for other in those if these else ():
        for variant in _deletions(other):
            yield from ((key, other) for key in index.get(variant, ()))


def _deletions(key: str) -> list[str]:
    return [key[:i] + key[i + 1 :] for i in range(len(key) + 1)]
