"""Lists of views: with their names, and as a method receives them."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple, TypeVar

import numpy as np

from .absence import hidden, mask_of, present_part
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
    mask : (N, V) boolean array
        True where a sample is present in a view. An absent sample's row is zero, but a present
        one's can be too. Only a method with the trait `incomplete` gets absent samples.
    precomputed : bool
        Whether each view is an N x N affinity instead of features.
    device, dtype : str
        Where and in which precision an accelerated method iterates.
    """

    def __init__(
        self,
        views: Iterable[Matrix],
        *,
        mask: Array | None = None,
        precomputed: bool = False,
        device: str = "cpu",
        dtype: str = "float64",
    ) -> None:
        super().__init__(views)
        self._mask = None if mask is None or mask.all() else mask
        self.precomputed = precomputed
        self.device = device
        self.dtype = dtype
        self._cache: dict[Hashable, Any] = {}

    @property
    def n_samples(self) -> int:
        """The number of samples."""
        return self[0].shape[0]

    @property
    def mask(self) -> Array:
        """The N x V flags, True where a sample is present in a view."""
        return np.ones((self.n_samples, len(self)), bool) if self._mask is None else self._mask

    @property
    def is_complete(self) -> bool:
        """Whether these are views, or some samples of views, from which no sample is absent."""
        return self._mask is None

    def present(self) -> list[Matrix]:
        """Return each view without its absent samples."""
        return [present_part(X, m, self.precomputed) for X, m in zip(self, self.mask.T)]

    def with_flags(self) -> list[Matrix]:
        """Return the views and the mask as one more, so that absence differs from zeros."""
        return list(self) if self.is_complete else [*self, self.mask.astype(float)]

    def like(self, views: Iterable[Matrix], rows: Array | slice | None = slice(None)) -> "Views":
        """Return other views of the same kind, with these `rows` of the mask; None is no mask."""
        other = Views(views, precomputed=self.precomputed, device=self.device, dtype=self.dtype)
        other._mask = None if self._mask is None or rows is None else self._mask[rows]
        return other

    def take(self, rows: Array | slice) -> "Views":
        """Return the samples at these positions."""
        return self.like((X[rows][:, rows] if self.precomputed else X[rows] for X in self), rows)

    def cached(self, derive: Callable[..., T], *arguments: Hashable) -> T:
        """Return ``derive(self, *arguments)``, computed once for all the fits of a grid."""
        key = (derive, *arguments)
        if key not in self._cache:
            self._cache[key] = derive(self, *arguments)
        return self._cache[key]


def solver_views(views: list[Matrix], precomputed: bool = False, **where: str) -> Views:
    """Turn checked views whose absent samples are NaN into zeros and a mask."""
    mask = mask_of(views)
    zeroed = (hidden(X, present, precomputed, 0) for X, present in zip(views, mask.T))
    return Views(zeroed, mask=mask, precomputed=precomputed, **where)
