"""The arguments that say which data to read, and how."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..io.dataset import Dataset


def add_data_flags(parser: argparse.ArgumentParser) -> None:
    """Add the data sources and the flags that stand for the arguments of `load`."""
    parser.add_argument(
        "sources",
        nargs="+",
        metavar="DATA",
        help="a .mat or .npz file, one CSV per view, a folder of images, or a name such as msrc",
    )
    group = parser.add_argument_group("reading (needed only if the file leaves a choice)")
    group.add_argument("--views", nargs="+", metavar="NAME", help="variables that hold the views")
    group.add_argument("--labels", help="variable, file or column of the true labels, or 'none'")
    group.add_argument(
        "--sample-axis",
        nargs="+",
        type=int,
        choices=(0, 1),
        help="0 if samples are rows and 1 if columns; once, or for each view",
    )
    group.add_argument(
        "--precomputed",
        action=argparse.BooleanOptionalAction,
        help="whether square views are graphs or kernels",
    )
    group.add_argument("--decimal", choices=(".", ","), metavar="MARK", help="'.' or ',' in CSV")


def read_data(args: argparse.Namespace, image_shape: tuple[int, int] | None = None) -> "Dataset":
    """Return the data set that the arguments of `add_data_flags` describe."""
    from ..io.catalogue import fetch_dataset, is_dataset_name
    from ..io.images.features import extract_features
    from ..io.loading import load

    options = {
        "views": args.views,
        "labels": False if args.labels in ("none", "None") else args.labels,
        "sample_axis": args.sample_axis,
        "precomputed": args.precomputed,
        "decimal": args.decimal,
    }
    source = args.sources[0]
    images = is_image_folder(args.sources)
    if images or (len(args.sources) == 1 and is_dataset_name(source)):
        if given := [name for name, value in options.items() if value is not None]:
            raise ValueError(f"--{given[0].replace('_', '-')} is for data files, not for {source}.")
        return extract_features(source, image_shape) if images else fetch_dataset(source)
    try:
        return load(args.sources, **options)
    except ValueError as error:
        raise ValueError(_as_flags(str(error))) from error


def check_output(out: Path, args: argparse.Namespace) -> None:
    """Raise an error if `out` cannot be written, or is one of the files being read."""
    from ..io.atomic import check_writable
    from ..io.mat.matfile import mat_path

    target = check_writable(out)
    inputs = [mat_path(file) for file in (*args.sources, args.labels) if file]
    if target.exists() and any(file.exists() and target.samefile(file) for file in inputs):
        raise ValueError(f"{out} is also the input, which would be lost. Choose another name.")


def is_image_folder(sources: list[str]) -> bool:
    """Tell whether the sources are one folder with images below it and no tables in it."""
    from ..io.images.reading import IMAGE_SUFFIXES, files_below

    folder = Path(sources[0])
    return (
        len(sources) == 1
        and folder.is_dir()
        and not any(folder.glob("*.[cCtT][sS][vV]"))
        and any(file.suffix.lower() in IMAGE_SUFFIXES for file in files_below(folder))
    )


def _as_flags(message: str) -> str:
    """Follow a message that names arguments of `load` with the command's spelling of them."""
    names = ("views", "labels", "sample_axis", "precomputed", "decimal")
    flags = [f"--{name.replace('_', '-')}" for name in names if f"{name}=" in message]
    if "labels=False" in message:
        flags[flags.index("--labels")] = "--labels none"
    return f"{message} (On the command line: {', '.join(flags)}.)" if flags else message
