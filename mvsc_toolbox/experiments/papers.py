"""The two papers' protocols, and how much of them runs at each size of data."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

GRIDS = ("point", "coarse", "full")
SMALL, MEDIUM = 500, 1000  # numbers of samples up to which the coarse grid does more

Options = dict[str, Any]


@dataclass(frozen=True)
class Paper:
    """What a paper ran.

    Attributes
    ----------
    datasets : tuple of str
        The smallest first.
    baselines : tuple of dict
        Entries of `benchmark`.
    search : callable
        ``search(dataset, extent)`` gives the grid of the paper's method. The extent is that
        of the function `extent`.
    sweep : dict
        A parameter whose sensitivity is drawn, with the others at their chosen values.
    ablations : dict
        By title, the parameters that turn a term of the model off.
    rivals : tuple of dict
        Entries that the ablation sets beside the model instead.
    notes : tuple of str
        Where our comparison differs from the paper's.
    """

    method: str
    datasets: tuple[str, ...]
    repeats: int
    baselines: tuple[Options, ...]
    search: Callable[[str, str], Options]
    sweep: Options
    ablations: dict[str, Options]
    rivals: tuple[Options, ...]
    notes: tuple[str, ...]


def extent(grid: str, n_samples: int) -> str:
    """Return how much of a protocol runs: "full", "small", "medium", "large" or "point"."""
    if grid != "coarse":
        return grid
    return "small" if n_samples <= SMALL else "medium" if n_samples <= MEDIUM else "large"


def _named(names: str) -> list[Options]:
    return [{"method": name} for name in names.split()]


_PUBLISHED_GAMMA = {"yale": 0.2, "yaleb": 100.0, "orl": 0.1, "coil20": 1.0}


def _lt_msc_search(dataset: str, extent: str) -> Options:
    if dataset in _PUBLISHED_GAMMA:  # the authors tuned it with the true labels
        return {"gamma": _PUBLISHED_GAMMA[dataset], "select": "best"}
    return {}


_ALPHAS = [1e-9, 1e-8, 1e-7, 1e-6, 1e-5]
# The coarse grids fix alpha, which has no visible effect. They also leave the paper's grid: the
# lead on YaleB needs a smaller first rho, and a lam between two of its own.
_LAMS = [1e-3, 2e-3, 3e-3, 5e-3, 0.01, 0.1, 0.5]
_SCHEDULE = {"alpha": 1e-8, "rho": [1e-5, 1e-4]}
_TMSCDSE_GRIDS: dict[str, Options] = {
    "full": {
        "lam": [1e-4, 5e-4, 1e-3, 5e-3, 0.01, 0.05, 0.1, 0.5],
        "beta": [1e-5, 5e-5, 1e-4, 5e-4, 1e-3, 5e-3, 0.01, 0.05],
        "alpha": _ALPHAS,
    },
    "small": {"lam": _LAMS, "beta": [1e-5, 1e-3, 0.05], **_SCHEDULE},
    "medium": {"lam": _LAMS, "beta": [1e-5, 1e-3], **_SCHEDULE},
    "large": {"lam": [2e-3, 5e-3, 0.02, 0.1, 0.5], "beta": 1e-3, **_SCHEDULE},
    "point": {"lam": 0.1, "beta": 1e-3, "alpha": 1e-8},
}

PAPERS = {
    "lt-msc": Paper(
        method="lt_msc",
        datasets=("yale", "orl", "yaleb", "coil20"),
        repeats=30,
        baselines=(
            {"method": "spc", "views": "best"},
            {"method": "lrr", "views": "best"},
            {"method": "rtc", "views": [0], "title": "RTC"},
            *_named("concat_pca pca_lrr coreg_pairwise cotrain min_disagreement convex_reg rmsc"),
        ),
        search=_lt_msc_search,
        sweep={"gamma": [0.01, 0.1, 1.0, 10.0, 100.0]},
        ablations={},
        rivals=({"method": "lrr", "views": "each"},),
        notes=(
            "LT-MSC is the released code with the paper's gamma for each data set.",
            "We do not have the paper's feature files. The named sets use our own intensity, LBP "
            "and Gabor views, so their scores compare with the paper's only roughly.",
            "The paper tuned its baselines on each data set. Ours run with their defaults.",
        ),
    ),
    "tmscdse": Paper(
        method="tmscdse",
        datasets=("msrc", "orl", "bbcsport", "yaleb", "coil20"),
        repeats=20,
        baselines=(*_named("dimsc lt_msc t_svd_msc etlmsc awp mcgc gbs famvc rc_msc uomvsc"),),
        search=lambda dataset, extent: _TMSCDSE_GRIDS[extent],
        sweep={"alpha": _ALPHAS},
        ablations={
            "TMSCDSE-S": {"beta": 0.0},
            "TMSCDSE-D": {"alpha": 0.0},
            "TALR": {"beta": 0.0, "alpha": 0.0},
        },
        rivals=(),
        notes=(
            "TMSCDSE has no public code, so this is our reading of the paper.",
            "Its ten baselines are the paper's. We could not obtain its tables, so the published "
            "figures come from other papers.",
            "The baselines run with their defaults while TMSCDSE is tuned with the true labels, "
            "which favours TMSCDSE.",
        ),
    ),
}
