"""The papers' three views of grey images: intensity, LBP and Gabor."""

import os
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from ...core.arrays import Array
from ..dataset import Dataset
from ..unpack_limit import check_unpacked
from .reading import FOLDER_SHAPE, as_images, check_image_shape, read_folder

LBP_BLOCKS = (8, 7)  # down and across
LBP_PATTERNS = 59  # the 58 uniform patterns of 8 points, and one bin for the rest
GABOR_WAVELENGTH = 4
GABOR_DEGREES = (0, 45, 90, 135)
GABOR_SIDE = 41
_BATCH_PIXELS = 2**17


def extract_features(images: Any, image_shape: tuple[int, int] | None = None) -> Dataset:
    """Turn images into the intensity, LBP and Gabor views of LT-MSC's experiments.

    Parameters
    ----------
    images : path or array
        A folder of image files, with a subfolder per class if there are classes; an
        N x height x width stack (x 3 for colour); or a matrix with one image per row. Rows of
        square images are read column by column, as MATLAB's ``I(:)`` writes them; for other
        shapes the order that gives the smoother images is taken.
    image_shape : (height, width), optional
        For a folder, the size that images are resized to (64 x 64). For a matrix, the size that
        they have (square). For a height x width x N stack, its first two sizes.

    Returns
    -------
    Dataset
        Its views are the pixels (column-major), 3304 counts of uniform local binary patterns,
        and 6724 Gabor magnitudes. A folder's subfolders give its labels.
    """
    shape = None if image_shape is None else check_image_shape(image_shape)
    name, labels = "images", None
    files: list[str] = []
    if isinstance(images, str | os.PathLike):
        folder = Path(images).expanduser()
        stack, labels, files = read_folder(folder, shape or FOLDER_SHAPE)
        name = folder.resolve().name
    else:
        stack = as_images(images, shape)
    n, height, width = stack.shape
    widths = (np.prod(LBP_BLOCKS) * LBP_PATTERNS, len(GABOR_DEGREES) * GABOR_SIDE**2)
    check_unpacked(8 * n * (height * width + sum(widths)), f"The features of {n} images")
    lbp, gabor = (np.empty((n, size)) for size in widths)
    step = max(1, _BATCH_PIXELS // (height * width))
    for start in range(0, n, step):
        batch = slice(start, start + step)
        lbp[batch], gabor[batch] = _lbp_histograms(stack[batch]), _gabor_magnitudes(stack[batch])
    return Dataset(
        [stack.transpose(0, 2, 1).reshape(n, -1).copy(), lbp, gabor],
        labels,
        name,
        view_names=["intensity", "lbp", "gabor"],
        label_name="subfolders" if labels is not None else "",
        sample_names=files,
        notes=[f"features extracted from {height} x {width} grey images"],
    )


def _lbp_histograms(images: Array) -> Array:
    """Count each uniform pattern (8 points, radius 1) in each block of each image."""
    from skimage.feature import local_binary_pattern

    n, height, width = images.shape
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Applying `local_binary_pattern` to floating-point")
        codes = np.stack([local_binary_pattern(image, 8, 1, "nri_uniform") for image in images])
    down, across = LBP_BLOCKS
    blocks = (np.arange(height) * down // height)[:, None] * across
    blocks = blocks + np.arange(width) * across // width
    bins = (np.arange(n)[:, None, None] * down * across + blocks) * LBP_PATTERNS + codes.astype(int)
    return np.bincount(bins.ravel(), minlength=n * down * across * LBP_PATTERNS).reshape(n, -1)


def _gabor_magnitudes(images: Array) -> Array:
    """Return what ``skimage.filters.gabor`` and ``resize`` give, for a whole stack at once."""
    from scipy.signal import fftconvolve
    from skimage.filters import gabor_kernel
    from skimage.transform import resize

    # Resizing is linear and separable: one matrix for each axis.
    left, right = (resize(np.eye(side), (GABOR_SIDE, side)) for side in images.shape[1:])
    magnitudes = []
    for degrees in GABOR_DEGREES:
        kernel = gabor_kernel(1 / GABOR_WAVELENGTH, np.deg2rad(degrees))[None]
        padded = np.pad(images, [(side // 2,) * 2 for side in kernel.shape], mode="symmetric")
        magnitudes.append(left @ abs(fftconvolve(padded, kernel, "valid", axes=(1, 2))) @ right.T)
    return np.stack(magnitudes, axis=1).reshape(len(images), -1)
