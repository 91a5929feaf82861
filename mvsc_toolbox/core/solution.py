"""What a solver returns."""

from collections import UserDict
from collections.abc import Callable, MutableMapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .arrays import Array, Matrix
from .loop import Passes


class Variables(UserDict[str, Any]):
    """A dict in which a function stands for its result, and is called when that is asked for."""

    def __getitem__(self, name: str) -> Any:
        value = self.data[name]
        return value() if callable(value) else value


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
        One that is costly to form may be a function, which is called when it is read.
    sample_axes : dict
        For each variable that runs over samples, the axes that do (of each item, for a list).
    model : dict
        What the method's `predict` needs, of the same types as `variables`. It may be a function
        of the final labels that returns this.
    positions : tuple of str
        The variables whose values are positions of samples.
    """

    affinity: Matrix | None = None
    embedding: Array | None = None
    labels: Array | None = None
    passes: Passes | None = None
    variables: MutableMapping[str, Any] = field(default_factory=dict)
    sample_axes: dict[str, tuple[int, ...]] = field(default_factory=dict)
    model: dict[str, Any] | Callable[[Array], dict[str, Any]] = field(default_factory=dict)
    positions: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.variables, Variables):
            self.variables = Variables(self.variables)

    @property
    def n_iter(self) -> int:
        """The number of passes; 0 for a direct method."""
        return self.passes.n_iter if self.passes else 0

    @property
    def converged(self) -> bool:
        """Whether the stopping test was met; True for a direct method."""
        return self.passes.converged if self.passes else True

    @property
    def history(self) -> dict[str, Array]:
        """One value per pass for each recorded measure."""
        rows = self.passes.history if self.passes else {}
        return {name: np.array(row) for name, row in rows.items()}
