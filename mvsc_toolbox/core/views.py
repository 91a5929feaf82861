"""Lists of views: with their names, and as a method receives them."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple, TypeVar

from .arrays import Array, Matrix

T = TypeVar("T")


class Names(NamedTuple):
    """The samples' identifiers, the views' names and each view's column titles, where known."""

    samples: Array | None = None
    views: list[str] | None = None
    features: list[list[str] | None] | None = None


class NamedViews(list[Matrix]):
    """A list of matrices that remembers the names which its tables had."""

    def __init__(self, views: Iterable[Matrix] = (), names: Names | None = None) -> None:
        super().__init__(views)
        self._names, self._named = names or Names(), tuple(self)

    @property
    def names(self) -> Names:
        """The names; none once a view is replaced, as its rows may then be other samples."""
        intact = list(map(id, self)) == list(map(id, self._named))
        return self._names if intact else Names()


class Affinities(NamedViews):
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
