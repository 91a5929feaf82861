"""What a solver returns."""

from dataclasses import dataclass, field
from typing import Any

from .arrays import Array, Matrix
from .loop import Passes


@dataclass
class Solution:
    """A solver's output, with samples in the order that the solver was given.

    The pipeline completes it: labels come from k-means on the embedding, and the embedding
    from spectral clustering of the affinity, unless the solver supplies them.

    Attributes
    ----------
    affinity : N x N matrix, optional
    embedding : N x m array, optional
        Exactly what k-means is to cluster.
    labels : N array, optional
        From 0.
    passes : Passes, optional
        The main loop of an iterative method.
    variables : dict
        The model's variables under the paper's symbols: arrays, lists of arrays, numbers, text.
        One that is costly to form may be a function, which is called only for a `Result`.
    sample_axes : dict
        For each variable that runs over samples, the axes that do (of each item, for a list).
    model : dict
        What the method's `predict` needs, of the same types as `variables`.
    """

    affinity: Matrix | None = None
    embedding: Array | None = None
    labels: Array | None = None
    passes: Passes | None = None
    variables: dict[str, Any] = field(default_factory=dict)
    sample_axes: dict[str, tuple[int, ...]] = field(default_factory=dict)
    model: dict[str, Any] = field(default_factory=dict)
