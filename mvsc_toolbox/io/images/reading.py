"""Grey images from a folder or from a matrix of pixels."""

import glob
import math
import re
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ...core.arrays import Array, is_sparse, to_dense
from ...core.validation import check_integer, check_matrix
from ..damage import reading
from ..unpack_limit import check_unpacked

IMAGE_SUFFIXES = {".bmp", ".gif", ".jpeg", ".jpg", ".pbm", ".pgm", ".png", ".ppm", ".tif", ".tiff"}
IMAGE_SUFFIXES |= {".pnm", ".webp"}
FOLDER_SHAPE = (64, 64)
_SPLIT = re.compile(r"(train|test)(ing)?|val(id|idation)?", re.I)


def natural_key(name: object) -> list[Any]:
    """Sort key under which X2 comes before X10."""
    parts = re.split(r"(\d+)", str(name))
    return [int(part) if i % 2 else part for i, part in enumerate(parts)]


def check_image_shape(shape: Sequence[int]) -> tuple[int, int]:
    """Return (height, width)."""
    if np.shape(shape) != (2,):
        raise ValueError(f"image_shape={shape!r} is not valid. Pass (height, width).")
    return check_integer(shape[0], "height", 8), check_integer(shape[1], "width", 8)


def read_folder(folder: Path, shape: tuple[int, int]) -> tuple[Array, Array | None, list[str]]:
    """Return the images below `folder` at one size, their subfolders' names, and their paths."""
    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder. For a file, pass load(path).views[0].")
    found = files_below(folder)
    files = [file for file in found if file.suffix.lower() in IMAGE_SUFFIXES]
    if not files:
        raise ValueError(f"{folder} holds no images ({', '.join(sorted(IMAGE_SUFFIXES))}).")
    if others := sorted(set(found) - set(files)):
        warnings.warn(
            f"{folder}: skipped {len(others)} file(s) not named as images, such as {others[0]}.",
            stacklevel=3,
        )
    loose = [file for file in files if len(file.parts) == 1]
    if 0 < len(loose) < len(files):
        raise ValueError(
            f"{folder} has images in subfolders, which name the classes, and {len(loose)} outside "
            f"them, such as {loose[0]}. Move those into a class or out of the folder."
        )
    check_unpacked(8 * len(files) * math.prod(shape), folder)
    images = np.stack([_read_image(folder / file, shape) for file in files])
    return images, None if loose else _classes(files), [file.as_posix() for file in files]


def files_below(folder: Path) -> list[Path]:
    """Return the relative paths of the files that are not hidden, in linked folders too."""
    names = glob.glob("**", root_dir=folder, recursive=True)
    return sorted((Path(name) for name in names if (folder / name).is_file()), key=natural_key)


def _classes(files: list[Path]) -> Array:
    """Return each file's first folder that is neither common to all nor a part of a split."""
    for level in zip(*(file.parts[:-1] for file in files)):
        if len(set(level)) > 1 and not all(map(_SPLIT.fullmatch, set(level))):
            break
    return np.array(level)


def _read_image(path: Path, shape: tuple[int, int]) -> Array:
    """Return an upright grey image with values from 0 to 255."""
    from PIL import Image, ImageOps

    with reading(path), Image.open(path) as image:
        frames = 1 if image.format == "MPO" else getattr(image, "n_frames", 1)
        full_scale = 257 if image.mode.startswith("I") else 1  # 16 bits
        upright = ImageOps.exif_transpose(image)
        if upright.has_transparency_data and not full_scale > 1:
            white = Image.new("RGBA", upright.size, "white")
            upright = Image.alpha_composite(white, upright.convert("RGBA"))
        grey = upright.convert("F").resize(shape[::-1], Image.Resampling.BILINEAR)
    if frames > 1:
        raise ValueError(f"{path} holds {frames} frames. Save each image as its own file.")
    return np.asarray(grey, dtype=np.float64) / full_scale


def as_images(pixels: Any, shape: tuple[int, int] | None) -> Array:
    """Return an N x height x width stack, from such a stack or from one image per row."""
    pixels = to_dense(pixels) if is_sparse(pixels) else np.asarray(pixels)
    if pixels.ndim == 4 and pixels.shape[3] == 3:
        from skimage.color import rgb2gray

        pixels = rgb2gray(pixels.astype(np.float64))
    if pixels.ndim == 3 and pixels.size:
        if shape == pixels.shape[:2] != pixels.shape[1:]:  # as MATLAB stacks them
            pixels = np.moveaxis(pixels, 2, 0)
        elif shape is None and pixels.shape[0] == pixels.shape[1] != pixels.shape[2]:
            raise ValueError(
                f"The first or the last axis of {pixels.shape} could run over the images. Pass "
                f"image_shape={pixels.shape[:2]} or image_shape={pixels.shape[1:]}."
            )
        own = check_image_shape(pixels.shape[1:])
        if shape not in (None, own):
            raise ValueError(f"The images are {own}, not {shape}. Pass N x height x width.")
        return check_matrix(pixels.reshape(len(pixels), -1), "images").reshape(pixels.shape)
    rows = check_matrix(pixels, "The pixel matrix")
    height, width = shape or (math.isqrt(rows.shape[1]),) * 2
    if height * width != rows.shape[1]:
        raise ValueError(
            f"Rows of {rows.shape[1]} pixels are not {f'{height} x {width}' if shape else 'square'}"
            " images. Put one image in each row, and pass image_shape=(height, width)."
        )
    check_image_shape((height, width))
    by_columns = rows.reshape(-1, width, height).transpose(0, 2, 1)
    if height == width:  # the other order would only mirror the images
        return by_columns
    return min(by_columns, rows.reshape(-1, height, width), key=_roughness)


def _roughness(images: Array) -> float:
    """Total variation, which the wrong pixel order raises."""
    return sum(float(abs(np.diff(images[:100], axis=axis)).mean()) for axis in (1, 2))
