"""The validated views that a method receives."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

from .arrays import Matrix

T = TypeVar("T")


class Affinities(list[Matrix]):
    """A list of N x N graphs or kernels. `cluster` takes it as ``precomputed=True``."""


class Views(list[Matrix]):
    """Finite float64 views with samples in rows, and what has been derived from them.

    Methods never write to a view or to anything that `cached` returns.

    Attributes
    ----------
    precomputed : bool
        Whether each view is an N x N affinity instead of features.
    device, dtype : str
        Where and in which precision an accelerated method iterates.
    """

    def __init__(
        self,
        views: Iterable[Matrix],
        *,
        precomputed: bool = False,
        device: str = "cpu",
        dtype: str = "float64",
    ) -> None:
        super().__init__(views)
        self.precomputed = precomputed
        self.device = device
        self.dtype = dtype
        self._cache: dict[Hashable, Any] = {}

    @property
    def n_samples(self) -> int:
        """The number of samples."""
        return self[0].shape[0]

    def cached(self, derive: Callable[..., T], *arguments: Hashable) -> T:
        """Return ``derive(self, *arguments)``, computed once for all the fits of a grid."""
        key = (derive, *arguments)
        if key not in self._cache:
            self._cache[key] = derive(self, *arguments)
        return self._cache[key]
