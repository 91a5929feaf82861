"""What the figures share: size, fonts, colours and the names of things."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..io.atomic import atomic_path

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#E69F00", "#56B4E9", "#CC79A7", "#999999")
MARKERS = "os^Dv<>PX*"
SCORE_NAMES = {
    "acc": "ACC",
    "nmi": "NMI",
    "ari": "ARI",
    "f": "F",
    "precision": "Precision",
    "recall": "Recall",
}

_SYMBOLS = {"lam": r"$\lambda$"} | {
    name: rf"$\{name}$" for name in ("alpha", "beta", "gamma", "mu", "rho", "sigma")
}
_PAPER: Any = {
    "font.family": "STIXGeneral",
    "mathtext.fontset": "stix",
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.linewidth": 0.6,
    "legend.fontsize": 8,
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
    "lines.linewidth": 1.2,
    "pdf.fonttype": 42,  # publishers reject Type 3 fonts
}


@contextmanager
def paper_figure(
    *paths: str | PathLike[str], size: tuple[float, float] = (3.4, 2.7)
) -> Iterator["Axes"]:
    """Yield an Axes in a paper's fonts, and save its figure on leaving the block.

    Parameters
    ----------
    *paths : path
        The files to write; each suffix gives a format, such as .pdf or .png.
    size : (float, float)
        In inches. The default fills one column of a two-column page.
    """
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    with rc_context(_PAPER):
        figure = Figure(figsize=size, layout="constrained")
        yield figure.add_subplot()
        for path in map(Path, paths):
            with atomic_path(path) as draft:
                # Without a date, the same figure gives the same file.
                undated = {"metadata": {"CreationDate": None}} if path.suffix == ".pdf" else {}
                figure.savefig(draft, format=path.suffix[1:], dpi=300, **undated)


def axes_or_new(ax: "Axes | None") -> "Axes":
    """Return `ax`, or the Axes of a new pyplot figure."""
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.subplots(layout="constrained")[1]


def open_frame(ax: "Axes") -> None:
    """Leave only the left and bottom edges, and put faint rules behind the data."""
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(axis="y", color="0.9", linewidth=0.5)
    ax.set_axisbelow(True)


def symbol(parameter: str) -> str:
    """Return a parameter's name as the papers print it."""
    return _SYMBOLS.get(parameter, parameter)


def plain(text: str) -> str:
    """Keep matplotlib from reading a name as mathematics."""
    return text.replace("$", r"\$")


def tick_label(value: Any) -> str:
    """Write a parameter's value, with a power of ten if it is very small or large."""
    if isinstance(value, bool) or not isinstance(value, int | float):
        return plain(str(value))
    if value == 0 or 1e-3 <= abs(value) < 1e4:
        return f"{value:.3g}"
    mantissa, exponent = f"{value:.2e}".split("e")
    factor = "" if float(mantissa) == 1 else rf"{float(mantissa):g}\!\cdot\!"
    return f"${factor}10^{{{int(exponent)}}}$"
