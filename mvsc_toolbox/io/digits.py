"""A small real multi-view set that needs no download."""

import numpy as np

from ..core.validation import check_integer
from .dataset import Dataset


def load_digit_views(n_samples: int | None = 500, random_state: int = 0) -> Dataset:
    """Return three views of scikit-learn's 8 x 8 handwritten digits, shuffled.

    The views are the pixels, the horizontal and vertical gradients, and the ink along each row,
    column and diagonal.

    Parameters
    ----------
    n_samples : int or None
        How many digits to draw; None takes all 1797.
    random_state : int
        The seed of the draw.

    Returns
    -------
    Dataset
    """
    from sklearn.datasets import load_digits

    digits = load_digits()
    total = len(digits.target)
    n = total if n_samples is None else check_integer(n_samples, "n_samples", 1, total)
    chosen = np.random.default_rng(random_state).permutation(total)[:n]
    images = digits.images[chosen]
    gradients = np.stack(np.gradient(images, axis=(1, 2)), axis=1)
    pixels = images.reshape(n, -1)
    row, column = np.divmod(np.arange(64), 8)
    lines = [np.equal.outer(at, np.unique(at)) for at in (row, column, row + column, row - column)]
    return Dataset(
        [pixels, gradients.reshape(n, -1), pixels @ np.hstack(lines)],
        digits.target[chosen],
        "digits",
        view_names=["pixels", "gradients", "projections"],
        credit="Alpaydin and Kaynak, Optical Recognition of Handwritten Digits (UCI, 1998)",
    )
