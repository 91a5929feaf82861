"""``mvsc convert``: write images, or any data that `load` reads, as one plain file of views."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

from .data_flags import add_data_flags, check_output, is_image_folder, read_data


def add_parser(subparsers: Any) -> None:
    """Add the subcommand."""
    parser = subparsers.add_parser(
        "convert",
        help="turn images or any readable data into a plain .mat or .npz file",
        description="Write a cell X of N x d views and labels y. A folder of images (a subfolder "
        "per class), or with --images a pixel matrix, becomes intensity, LBP and Gabor views.",
    )
    add_data_flags(parser)
    parser.add_argument(
        "-o", "--out", type=Path, metavar="FILE", help=".mat or .npz (default: the last argument)"
    )
    parser.add_argument("--images", action="store_true", help="the one view is a pixel matrix")
    parser.add_argument(
        "--image-shape",
        nargs=2,
        type=int,
        metavar=("HEIGHT", "WIDTH"),
        help="of a pixel matrix's images (default: square), or to resize a folder's to (64 64)",
    )
    parser.add_argument("--mat-version", choices=("7", "7.3"), help="default: 7 if it fits")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    """Read, extract features if asked, and write."""
    from ..io.export import check_dataset_path, save_dataset
    from ..io.images.features import extract_features

    out = args.out
    if out is None:
        if len(args.sources) < 2:
            raise ValueError("Name the file to write: mvsc convert DATA --out views.mat.")
        out = Path(args.sources.pop())
        if out.exists():  # it may be the last of several inputs
            raise ValueError(f"{out} exists. To replace it, pass --out {out}.")
    check_output(out, args)
    check_dataset_path(out)
    data = read_data(args, args.image_shape)
    if (args.images or args.image_shape) and not is_image_folder(args.sources):
        if len(data.views) > 1:
            raise ValueError(f"There are {len(data.views)} views. Name the pixels with --views.")
        print(data.describe())
        features = extract_features(data.views[0], args.image_shape)
        kept = ("name", "labels", "classes", "label_name", "sample_names")
        data = replace(features, **{name: getattr(data, name) for name in kept})
    elif len(data.views) == 1:
        data.notes.append("if this view is pixels, --images makes intensity, LBP and Gabor views")
    print(data.describe(), flush=True)
    save_dataset(data, out, args.mat_version)
    print(f"saved {out}")
    return 0
