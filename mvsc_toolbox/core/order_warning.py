"""Warn when the order of the samples gives the classes away."""

import warnings

import numpy as np

from .arrays import Array


class SampleOrderWarning(UserWarning):
    """A method that depends on sample order was given samples grouped by class."""


def is_grouped(labels: Array) -> bool:
    """Tell whether neighbouring samples share a class far more often than by chance."""
    shares = np.unique(labels, return_counts=True)[1] / len(labels)
    changes_by_chance = (len(labels) - 1) * (1 - shares @ shares)
    return bool(np.count_nonzero(labels[1:] != labels[:-1]) < changes_by_chance / 2)


def warn_if_grouped(labels: Array, title: str) -> None:
    """Warn that the original form of the method `title` profits from grouped `labels`."""
    if is_grouped(labels):
        warnings.warn(
            f"The samples are grouped by class, and the original {title} takes a DFT along them, "
            "so its scores are inflated. Shuffle the samples, or use the corrected variant.",
            SampleOrderWarning,
            stacklevel=4,
        )
