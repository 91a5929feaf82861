"""What `assess` returns."""

from dataclasses import dataclass

import numpy as np

from ..core.arrays import Array
from ..core.result import NO_CLUSTERS, Result

STABLE, DISSOLVED = 0.75, 0.5  # Hennig's limits for the mean Jaccard index


@dataclass(repr=False, eq=False)
class Trust:
    """The outcome of `assess`. Printing it gives a table.

    Attributes
    ----------
    result : Result
        The fit on all samples.
    has_clusters : bool
        Whether the data split more easily than noise. If not, the other figures mean little.
    stability : ndarray of shape (k,)
        Each cluster's mean Jaccard index with the most similar cluster of a refit, from 0 to 1.
    confidence : ndarray of shape (N,)
        How firmly each sample belongs to its cluster, from 0 to 1. It is not a probability.
    view_support : ndarray of shape (V,)
        How often a sample's neighbours in each view are in its cluster: 0 is chance, 1 is always.
    cluster_support : ndarray of shape (k, V)
        The same for each cluster. It is NaN if a view has none of the cluster's samples.
    repeats : int
        The number of refits.
    """

    result: Result
    has_clusters: bool
    stability: Array
    confidence: Array
    view_support: Array
    cluster_support: Array
    repeats: int

    @property
    def view_names(self) -> list[str]:
        """The views' names, or else their numbers from 0."""
        return self.result.view_names or [f"view {v}" for v in range(len(self.view_support))]

    def __repr__(self) -> str:
        labels = self.result.labels
        lines = ["The data split more easily than noise." if self.has_clusters else NO_CLUSTERS]
        lines.append(f"cluster    size  stability  mean confidence   ({self.repeats} refits)")
        for c in np.unique(labels):
            inside, stability = self.confidence[labels == c], self.stability[c]
            note = "unstable" if stability < DISSOLVED else "doubtful" * bool(stability < STABLE)
            lines.append(f"{c:7} {len(inside):7} {stability:10.2f} {inside.mean():16.2f}   {note}")
        shares = (f"{name} {x:.2f}" for name, x in zip(self.view_names, self.view_support))
        lines.append(f"support (0 is chance, 1 is full): {', '.join(shares)}")
        return "\n".join(line.rstrip() for line in lines)
