"""MATLAB's random functions. They draw from one shared stream, unless given `random_state`."""

from copy import deepcopy
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.validation import check_integer
from .conventions import dense_matrix, switch
from .stream import SHARED, Stream, stream_for

_LARGEST_SEED = 2**32 - 1
_LARGEST_WHOLE = 2**53


def rng(seed: Any = None, generator: str = "twister") -> Stream:
    """Seed the stream that all functions with MATLAB names share.

    Parameters
    ----------
    seed : int, text or an earlier result of `rng`, optional
        A number from 0 to 2³² − 1. "default" is 0, with which the stream starts. "shuffle" takes
        a new seed from the system. "reset" goes back to the last seed, like MATLAB's
        ``reset(RandStream.getGlobalStream)``. Without `seed`, nothing changes.
    generator : "twister"
        The only one that is offered.

    Returns
    -------
    state
        The stream as it was before the call. ``rng(state)`` goes back to it.

    Examples
    --------
    >>> state = rng("default")
    >>> round(rand(), 4)
    0.8147
    """
    if str(generator).lower() != "twister":
        raise ValueError(f"The generator {generator!r} is not offered. Use 'twister'.")
    before, word = deepcopy(SHARED), seed.lower() if isinstance(seed, str) else None
    if isinstance(seed, Stream):
        vars(SHARED).update(vars(deepcopy(seed)))
    elif word == "default":
        SHARED.restart(0)
    elif word == "shuffle":
        SHARED.restart(int(np.random.default_rng().integers(_LARGEST_SEED)))
    elif word == "reset":
        SHARED.reset()
    elif word is not None:
        raise ValueError(f"rng({seed!r}) is unknown. Pass a seed, 'default', 'shuffle' or 'reset'.")
    elif seed is not None:
        SHARED.restart(check_integer(seed, "seed", 0, _LARGEST_SEED))
    return before


def rand(*size: Any, random_state: Any = None) -> Any:
    """Return uniform numbers between 0 and 1, filled in column by column.

    Parameters
    ----------
    *size
        Nothing gives one number, ``n`` an **n x n** matrix, and ``m, n, ...`` or ``[m, n, ...]``
        that shape. The old calls ``rand("twister", s)`` and ``rand("seed", s)`` seed the shared
        stream and return None.
    random_state : int or generator, optional
        Draw from a private stream, which starts as after ``rng(random_state)``.
    """
    if size and isinstance(size[0], str):
        return _seed_the_old_way(*size)
    values = stream_for(random_state).uniform(*_shape(size))
    return values if size else float(values)


def randi(imax: Any, *size: Any, random_state: Any = None) -> Any:
    """Return whole numbers from 1 to `imax`, or from a to b if `imax` is ``[a, b]``.

    Both ends can be drawn. `size` and `random_state` are as in `rand`.
    """
    ends = np.ravel(imax).tolist()
    if len(ends) not in (1, 2):
        raise ValueError(
            f"imax={imax!r} is not valid. Pass the largest value, or [least, largest]."
        )
    low = check_integer(ends[0], "imin", -_LARGEST_WHOLE) if len(ends) == 2 else 1
    high = check_integer(ends[-1], "imax", low, _LARGEST_WHOLE)
    values = low + stream_for(random_state).integers(high - low + 1, *_shape(size))
    return values if size else int(values)


def randperm(n: Any, k: Any = None, *, random_state: Any = None) -> Array:
    """Return the numbers **1 to n** in random order, or `k` of them. Subtract 1 to index.

    With `k`, the numbers may differ from MATLAB's: the rule is verified for (8, 4) only.
    `random_state` is as in `rand`.
    """
    n, stream = check_integer(n, "n", 0), stream_for(random_state)
    if k is None:
        return stream.permutation(n) + 1
    return stream.partial_permutation(n, check_integer(k, "k", 0, n)) + 1


def randsample(
    n: Any, k: Any, replacement: Any = False, w: Any = None, *, random_state: Any = None
) -> Array:
    """Return `k` of the numbers **1 to n**, or of the entries of a vector `n`.

    Parameters
    ----------
    n : int or vector
    k : int
    replacement : bool
        Whether an entry can be drawn again.
    w : vector, optional
        A weight for each entry; only with `replacement`.
    random_state : int or generator, optional
        As in `rand`.
    """
    population = None if np.size(n) == 1 else np.ravel(n, order="F")
    n = check_integer(np.ravel(n), "n", 0) if population is None else len(population)
    replacement, stream = switch(replacement, "replacement"), stream_for(random_state)
    k = check_integer(k, "k", 0, np.inf if replacement and n else n)
    if w is None:
        picks = stream.integers(n, k) if replacement else stream.sample(n, k)
    else:
        weights = dense_matrix(w, "w").ravel()
        if not replacement or len(weights) != n or weights.min() < 0 or not weights.any():
            raise ValueError(f"w needs replacement=True, and {n} weights ≥ 0 that are not all 0.")
        edges = np.cumsum(weights)
        picks = np.searchsorted(edges / edges[-1], stream.uniform(k), side="right")
    return picks + 1 if population is None else population[picks]


def _shape(size: tuple[Any, ...]) -> list[int]:
    lengths = [check_integer(n, "size", 0) for part in size for n in np.ravel(part).tolist()]
    return lengths * 2 if len(lengths) == 1 else lengths


def _seed_the_old_way(kind: str, seed: Any = None) -> None:
    if kind.lower() not in ("twister", "seed"):
        raise ValueError(
            f"rand({kind!r}, s) is not offered, as its numbers are not known. Write rng(s) in both "
            "languages, or record MATLAB's draws and take them with Trace.take."
        )
    legacy = kind.lower() == "seed"
    name = f"In rand({kind!r}, s), s"
    SHARED.restart(check_integer(seed, name, 1, 32767 if legacy else _LARGEST_SEED), legacy)
