"""Draw which samples each view lacks. Papers give the "missing rate" six meanings."""

from bisect import bisect_left
from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.validation import check_choice, check_integer, check_labels, check_number
from ..pipeline import draw_seed

# What the rate is, by the name of its meaning.
MEANINGS = {
    "absent-per-view": "share of the samples absent from each view",
    "complete": "share of complete samples",
    "paired": "share of paired samples",
    "incomplete": "share of samples that lack half of the views",
    "single-view": "share of samples that have only one view",
    "absent-per-sample": "mean number of absent views per sample",
}


def draw_mask(
    n_samples: int,
    n_views: int,
    rate: float,
    meaning: str = "absent-per-view",
    *,
    labels: Any = None,
    random_state: Any = 0,
) -> Array:
    """Draw a mask for `cluster`, in which every sample has at least one view.

    Parameters
    ----------
    n_samples, n_views : int
    rate : float
    meaning : str
        What the rate is:

        - "absent-per-view": each view lacks this share of the samples. At most 1 − 1/V.
        - "complete": this share is complete. Each other sample gets any other pattern.
        - "paired": of two views, this share is in both. Each view lacks half of the others.
        - "incomplete": this share lacks ⌊V/2⌋ views.
        - "single-view": this share has only one view, each view equally often.
        - "absent-per-sample": a sample lacks so many views on average. At most V − 1.
    labels : array of N labels, optional
        For "incomplete": take the share from each class, as the original generator does.
    random_state : int, generator or None

    Returns
    -------
    ndarray of shape (N, V)
        True where a sample is present.
    """
    n, rate = check_integer(n_samples, "n_samples"), check_rate(rate, meaning, n_views)
    if labels is not None and meaning != "incomplete":
        raise ValueError("Only meaning='incomplete' draws from each class. Leave labels out.")
    rng = np.random.default_rng(draw_seed(random_state))
    mask = np.ones((n, check_integer(n_views, "n_views")), dtype=bool)
    if meaning == "absent-per-view":
        _thin_each_view(mask, _floor(rate * n), rng)
    elif meaning == "absent-per-sample":
        turns = _turns(mask, rng)
        others = np.flatnonzero(turns)  # each sample keeps the view whose turn is first
        mask.flat[rng.permutation(others)[: _round(rate * n)]] = False
    elif meaning == "incomplete":
        classes = np.zeros(n) if labels is None else check_labels(labels, "labels", n)
        patterns = _turns(mask, rng) >= mask.shape[1] // 2
        for rows in (np.flatnonzero(classes == name) for name in np.unique(classes)):
            rows = rng.permutation(rows)[: _round(rate * len(rows))]
            mask[rows] = patterns[rows]
    elif meaning == "complete":
        rows, patterns = rng.permutation(n)[: _floor((1 - rate) * n)], mask.copy()
        while (again := patterns.all(axis=1) | ~patterns.any(axis=1)).any():
            patterns[again] = rng.random((again.sum(), mask.shape[1])) < 0.5
        mask[rows] = patterns[rows]
    else:
        count = n - _round(rate * n) if meaning == "paired" else _round(rate * n)
        kept = -np.arange(1, count + 1) % mask.shape[1]
        mask[rng.permutation(n)[:count]] = kept[:, None] == np.arange(mask.shape[1])
    return mask


def check_rate(rate: Any, meaning: str, n_views: int) -> float:
    """Return a rate that is possible with this meaning and so many views."""
    check_choice(meaning, "meaning of the rate", MEANINGS)
    if check_integer(n_views, "n_views") < 2 or (meaning == "paired" and n_views != 2):
        needed = "exactly" if meaning == "paired" else "at least"
        raise ValueError(f"A rate as {meaning!r} needs {needed} two views, not {n_views}.")
    most = {"absent-per-view": 1 - 1 / n_views, "absent-per-sample": n_views - 1}.get(meaning, 1)
    if check_number(rate, "rate") > most + 1e-12:
        raise ValueError(
            f"The rate {rate} is the {MEANINGS[meaning]}. With {n_views} views it can be at most "
            f"{most:.3g}, as every sample needs a view. Pass a lower rate, as a fraction."
        )
    return float(rate)


def _thin_each_view(mask: Array, count: int, rng: np.random.Generator) -> None:
    """Take `count` samples from each view. One left in no view swaps with one that has several."""
    n, n_views = mask.shape
    for v in range(n_views):
        mask[rng.permutation(n)[:count], v] = False
    spare = [np.flatnonzero(present & (mask.sum(axis=1) > 1)).tolist() for present in mask.T]
    for i in np.flatnonzero(~mask.any(axis=1)):
        v = next(v for v in rng.permutation(n_views) if spare[v])
        other = spare[v].pop(rng.integers(len(spare[v])))
        mask[other, v], mask[i, v] = False, True
        if len(left := np.flatnonzero(mask[other])) == 1:
            spare[left[0]].pop(bisect_left(spare[left[0]], other))


def _turns(mask: Array, rng: np.random.Generator) -> Array:
    """Return a random order of the views for each sample."""
    return np.argsort(rng.random(mask.shape), axis=1)


def _floor(value: float) -> int:
    return int(value + 1e-9)  # 0.29 * 100 is a little below 29


def _round(value: float) -> int:
    return _floor(value + 0.5)
