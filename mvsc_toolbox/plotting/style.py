"""What the figures share: size, fonts, colours and the names of things."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from ..io.atomic import atomic_path

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#E69F00", "#56B4E9", "#CC79A7", "#999999")
MARKERS = "os^Dv<>PX*"

_PAPER: Any = {
    "mathtext.fontset": "stix",
    "font.size": 9,
    "axes.titlesize": 9,
    "axes.linewidth": 0.6,
    "legend.fontsize": 8,
    "legend.title_fontsize": 8,
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
    "lines.linewidth": 1.2,
    "pdf.fonttype": 42,  # publishers reject Type 3 fonts
}
_MAKER = "mvsc_toolbox with Matplotlib"
_METADATA: dict[str, Any] = {
    ".pdf": {"Creator": _MAKER, "CreationDate": None},  # the same figure gives the same file
    ".png": {"Software": _MAKER},
    ".svg": {"Creator": _MAKER},
}


@contextmanager
def paper_figure(
    *paths: str | PathLike[str],
    size: tuple[float, float] = (3.4, 2.7),
    projection: str | None = None,
) -> Iterator["Axes"]:
    """Yield an Axes in a paper's fonts, and save its figure on leaving the block.

    Parameters
    ----------
    *paths : path
        The files to write; each suffix gives a format, such as .pdf or .png.
    size : (float, float)
        In inches. The default fills one column of a two-column page.
    projection : str, optional
        "3d" gives an Axes for the bars of `plot_sensitivity_2d`.
    """
    from matplotlib import rc_context, rcParams
    from matplotlib.figure import Figure

    fonts = ["STIXGeneral", *rcParams["font.family"]]  # the user's own supply what STIX lacks
    with rc_context(_PAPER | {"font.family": fonts}):
        # matplotlib's automatic layout misjudges the labels of a 3-D Axes.
        figure = Figure(figsize=size, layout=None if projection == "3d" else "constrained")
        if projection == "3d":
            figure.subplots_adjust(left=0.05, right=1.05, bottom=0.07, top=1.07)
        yield figure.add_subplot(projection=projection)
        for path in map(Path, paths):
            with atomic_path(path) as draft:
                metadata = _METADATA.get(path.suffix.lower())
                figure.savefig(draft, format=path.suffix[1:], dpi=300, metadata=metadata)
            figure.set_layout_engine("none")  # the next format reuses the layout


def is_saved_figure(path: Path) -> bool:
    """Tell whether `paper_figure` wrote this file. A paper from pdfTeX may include one."""
    content = path.read_bytes()
    return _MAKER.encode() in content and b"PTEX." not in content


def axes_or_new(ax: "Axes | None") -> "Axes":
    """Return `ax`, or the Axes of a new pyplot figure."""
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.subplots(layout="constrained")[1]


def open_frame(ax: "Axes", rules: Literal["x", "y"] = "y") -> None:
    """Leave only the left and bottom edges, and put faint rules behind the data."""
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(axis=rules, color="0.9", linewidth=0.5)
    ax.set_axisbelow(True)


def legend_above(ax: "Axes", marks: Sequence[Any], names: Sequence[str]) -> Any:
    """Put the legend above the Axes, where it hides nothing."""
    return ax.legend(
        marks,
        names,
        loc="lower center",
        bbox_to_anchor=(0.5, 1),
        ncols=max(1, 56 // (max(map(len, names)) + 5)),
        frameon=False,
        borderaxespad=0.1,
        handlelength=1.5,
        handletextpad=0.4,
        columnspacing=1,
    )
