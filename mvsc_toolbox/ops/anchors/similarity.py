"""The views' similarities between samples, and how far the views confirm each other."""

import numpy as np

from ...core.arrays import Array, Matrix, is_sparse, to_dense
from ...core.scaling import row_norms
from ..graph.neighbours import fastest_storage, strongest_links
from .components import principal_scores, rough_components

DENSE_UP_TO = 3500  # samples for which the ridge system is solved

_KEPT_ENTRIES = 2**26  # the similarities of all views are kept if they are no more than this
_NEAR, _WIDE = 10, 40
_PROBES = 500  # samples on which the views' agreement is measured


class Similarity:
    """One view's similarities less their mean, a block of rows at a time.

    `X` holds rows of length 1 or less, or the similarities themselves if `precomputed`. A sample
    whose row is zero is missing from the view, and has similarity 0 to all. Unless `keep`, each
    block is computed when it is asked for.
    """

    def __init__(self, X: Matrix, precomputed: bool = False, keep: bool = True) -> None:
        self.X, self.precomputed = fastest_storage(X), precomputed
        lengths = row_norms(X)
        self.present = lengths > 0
        self.lengths = self.present if precomputed else lengths
        count = max(int(self.present.sum()), 1)
        total = X.sum() if precomputed else np.square(X.sum(axis=0), dtype=float).sum()
        self.level = float(total) / count**2
        self.columns = self.X.T.tocsr() if is_sparse(self.X) else self.X.T
        self.whole = self._compute(slice(None)) if keep else None

    def rows(self, rows: slice) -> Array:
        """Return the similarities of some samples to all. The result must not be modified."""
        return self._compute(rows) if self.whole is None else self.whole[rows]

    def components(self, count: int) -> Array:
        """Return the samples' scores on the leading principal components."""
        if self.precomputed or (self.whole is not None and 2 * self.X.size > self.whole.size):
            gram = self.X if self.whole is None else self.whole
            return rough_components(gram.dot, self.present, count)
        return principal_scores(self.X, count, self.present)

    def _compute(self, rows: slice) -> Array:
        block = to_dense(self.X[rows] if self.precomputed else self.X[rows] @ self.columns)
        block = block.astype(np.float32, copy=self.precomputed)
        block -= self.level
        block[~self.present[rows]] = block[:, ~self.present] = 0
        return block


def similarities_of(views: list[Matrix], precomputed: bool = False) -> list[Similarity]:
    """Return each view's `Similarity`, in memory that is bounded for any number of views."""
    n = views[0].shape[0]
    keep = n <= DENSE_UP_TO and len(views) * n**2 <= _KEPT_ENTRIES
    return [Similarity(X, precomputed, keep) for X in views]


def neighbour_counts(n_samples: int, n_clusters: int) -> tuple[int, int]:
    """Return the sizes of a near and of a wide neighbourhood, to fit inside a typical cluster."""
    size = n_samples // n_clusters
    near = int(np.clip(3 * size // 4, 2, _NEAR))
    return near, int(np.clip(size // 2, near + 2, _WIDE))


def view_weights(similarities: list[Similarity], count: int) -> tuple[Array, Array]:
    """Weigh each view by how well it recognises the `count` neighbours that the others find.

    Returns
    -------
    for_similarities, for_graphs : arrays that sum to 1
        The first is Fisher's discriminant for telling those neighbours from other samples, the
        mean excess of similarity over its variance. The second is that excess in deviations,
        taken both ways. Both tend to equal trust when no agreement stands out from chance.
    """
    n, n_views = len(similarities[0].present), len(similarities)
    if n == 1:
        return (np.full(n_views, 1 / n_views),) * 2
    probes = slice(0, n, -(-n // _PROBES))
    own = np.arange(n)[probes].copy()
    links = [strongest_links(s.rows(probes), count, own)[0] for s in similarities]
    excess, deviations = np.zeros((n_views, n_views)), np.zeros(n_views)
    for v, similarity in enumerate(similarities):
        block = similarity.rows(probes).copy()
        block[np.arange(len(own)), own] = 0
        deviations[v] = block.std()
        excess[:, v] = [np.take_along_axis(block, found, 1).mean() for found in links]
        excess[:, v] -= block.mean()
    deviations[deviations < 1e-6] = np.inf  # a constant view
    np.fill_diagonal(excess, 0)
    excess = np.maximum(excess / deviations, 0)
    chance = 1 / np.sqrt(links[0].size)
    fisher = (excess.sum(axis=0) + chance) / deviations + 1e-12
    mutual = np.sqrt(excess * excess.T).sum(axis=0) + chance
    return fisher / fisher.sum(), mutual / mutual.sum()
