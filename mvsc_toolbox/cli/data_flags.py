"""The arguments that say which data to read, and how."""

import argparse
import re
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ..io.dataset import Dataset

_ARGUMENTS = "views|labels|mask|fold|ids|sample_axis|precomputed|decimal|encoding|header"


def add_data_flags(parser: argparse.ArgumentParser) -> None:
    """Add the data sources and the flags that stand for the arguments of `load`."""
    parser.add_argument(
        "sources",
        nargs="+",
        metavar="DATA",
        help="a .mat or .npz file, one table per view, a folder of images, or a name such as msrc",
    )
    group = parser.add_argument_group("reading (needed only if the file leaves a choice)")
    group.add_argument(
        "--views", nargs="+", metavar="NAME", help="variables or sheets with the views"
    )
    group.add_argument("--labels", help="variable, file or column of the true labels, or 'none'")
    group.add_argument(
        "--mask",
        help="which samples each view has: a file or variable; 'zeros' if all-zero rows are "
        "absent; 'ids' to accept tables that list different samples; or 'none'",
    )
    group.add_argument("--fold", type=int, help="which of the file's masks (default: 1)")
    group.add_argument(
        "--drop",
        choices=("empty", "incomplete"),
        help="leave out the samples that are in no view, or all that any view lacks",
    )
    group.add_argument(
        "--ids", metavar="COLUMN", action="append", help="what identifies the samples, or 'none'"
    )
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
    group.add_argument("--encoding", help="of text files, such as utf-16 (default: UTF-8)")
    group.add_argument(
        "--header",
        action=argparse.BooleanOptionalAction,
        help="whether the first line of each view holds the column titles",
    )


def read_data(args: argparse.Namespace, image_shape: tuple[int, int] | None = None) -> "Dataset":
    """Return the data set that the arguments of `add_data_flags` describe."""
    from ..io.catalogue import fetch_dataset, is_dataset_name
    from ..io.images.features import extract_features
    from ..io.loading import apply_mask, load
    from ..io.mask_source import MaskSource

    options = {
        "views": args.views,
        "labels": False if args.labels in ("none", "None") else args.labels,
        "mask": False if args.mask in ("none", "None") else args.mask,
        "fold": args.fold,
        "ids": False if args.ids in (["none"], ["None"]) else args.ids,
        "sample_axis": args.sample_axis,
        "precomputed": args.precomputed,
        "decimal": args.decimal,
        "encoding": args.encoding,
        "header": args.header,
    }
    source = args.sources[0]
    images = is_image_folder(args.sources)
    named = images or (len(args.sources) == 1 and is_dataset_name(source))
    given = [name for name, value in options.items() if value is not None]
    if named and (wrong := [name for name in given if name not in ("mask", "fold")]):
        raise ValueError(f"--{wrong[0].replace('_', '-')} is for data files, not for {source}.")
    try:
        if named:
            data = extract_features(source, image_shape) if images else fetch_dataset(source)
            data = apply_mask(data, MaskSource.of(options["mask"], args.fold)) if given else data
        else:
            data = load(args.sources, **options)
    except ValueError as error:
        raise ValueError(_as_flags(str(error))) from error
    if args.drop:
        kept = data.mask.any(axis=1) if args.drop == "empty" else data.mask.all(axis=1)
        data = data.subset(kept)
        data.notes = [*data.notes, f"{(~kept).sum()} {args.drop} sample(s) left out"]
    return data


def check_output(out: Path, args: argparse.Namespace) -> None:
    """Raise an error if `out` cannot be written, or is one of the files being read."""
    from ..io.atomic import check_writable
    from ..io.mat.matfile import mat_path

    target = check_writable(out)
    named = [file for file in (args.labels, args.mask) if file]
    inputs = [mat_path(file) for file in (*args.sources, *named)]
    inputs += [Path(file.rpartition(":")[0]) for file in named]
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
    flags = []
    for name, value in re.findall(rf"\b({_ARGUMENTS})=('[^']*'|\w*)", message):
        flag = f"--{name.replace('_', '-')}"
        if value in ("True", "False") and name in ("precomputed", "header"):
            flags.append(flag if value == "True" else f"--no-{name}")
        else:
            flags.append(f"{flag} {'none' if value == 'False' else value}".strip())
    return (
        f"{message} (On the command line: {', '.join(dict.fromkeys(flags))}.)" if flags else message
    )
