"""Clustering scores under their MATLAB names. Labels may be any values, in any vector shape."""

from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.validation import check_choice, check_labels
from ..metrics import best_matching, contingency, entropies
from .kmeans_scores import matlab_scores

_ORDERS = {
    "Ffirst": ("f", "precision", "recall", "nmi", "ari", "avgent", "acc", "purity"),
    "ACCfirst": ("acc", "nmi", "purity", "f", "precision", "recall", "ari", "h_labels"),
}


def Contingency(c1: Any, c2: Any) -> Array:
    """Count the samples with each pair of labels: the sorted labels of `c1` down the rows."""
    return contingency(c1, c2)


def Accuracy(C: Any, gt: Any) -> float:
    """Return the accuracy of the best one-to-one matching. The clustering comes first."""
    return matlab_scores(contingency(gt, C))["acc"]


def bestMap(gt: Any, C: Any) -> Array:
    """Rename the clusters `C` to the labels of `gt` by the best one-to-one matching.

    Surplus clusters get new labels, which follow the largest in `gt`.
    """
    table = contingency(gt, C)
    names = np.unique(check_labels(gt, "gt"))
    surplus = np.arange(1, table.shape[1] - len(names) + 1)
    if len(surplus):
        numeric = names.dtype.kind in "biuf"
        extra = names[-1] + surplus if numeric else [f"{names[-1]}+{i}" for i in surplus]
        names = np.concatenate([names, extra])
    classes, clusters = best_matching(np.pad(table, ((0, len(surplus)), (0, 0))))
    renamed = names[classes[np.argsort(clusters)]]
    return renamed[np.unique(check_labels(C, "C"), return_inverse=True)[1]]


def compute_nmi(T: Any, H: Any) -> tuple[Array, float, float]:
    """Score the clustering `H` against the truth `T`.

    Returns
    -------
    A : ndarray
        The clusters x classes table.
    nmi : float
        Normalised by the mean of the two entropies.
    avgent : float
        The entropy of the classes given the clusters, in bits.
    """
    table = contingency(T, H)
    scores = matlab_scores(table)
    return table.T, scores["nmi"], scores["avgent"]


def compute_f(T: Any, H: Any) -> tuple[float, float, float]:
    """Return the pairwise (f, precision, recall) of the clustering `H` against the truth `T`."""
    scores = matlab_scores(contingency(T, H))
    return scores["f"], scores["precision"], scores["recall"]


def RandIndex(c1: Any, c2: Any) -> tuple[float, float, float, float]:
    """Return (AR, RI, MI, HI): the adjusted and plain Rand index, 1 − RI and 2RI − 1."""
    scores = matlab_scores(contingency(c1, c2))
    return scores["ari"], scores["ri"], 1 - scores["ri"], 2 * scores["ri"] - 1


def ClusteringMeasure(Y: Any, predY: Any) -> Array:
    """Return [ACC, NMI, purity]. This NMI is normalised by the larger entropy."""
    table = contingency(Y, predY)
    scores = matlab_scores(table)
    return np.array([scores["acc"], max_nmi(table), scores["purity"]])


def Clustering8Measure(Y: Any, predY: Any, *, order: str = "Ffirst") -> Array:
    """Return eight scores of `predY` against the truth `Y`.

    Parameters
    ----------
    Y, predY : vectors of N labels
    order : {"Ffirst", "ACCfirst"}
        Two incompatible functions share this name, so look at how your script reads the result.
        "Ffirst" (UOMvSC's) is [F, precision, recall, NMI, AR, entropy, ACC, purity], with the
        entropy of the classes given the clusters. "ACCfirst" (FPMVS-CAG's) is [ACC, NMI, purity,
        F, precision, recall, AR, entropy], with the entropy of the clusters.
    """
    check_choice(order, "order", _ORDERS)
    table = contingency(Y, predY)
    scores = matlab_scores(table) | {"h_labels": entropies(table)[1]}
    return np.array([scores[name] for name in _ORDERS[order]])


def CalcMeasures(Y: Any, predY: Any) -> Array:
    """Return [ACC, NMI, AR, the number of misassigned samples]."""
    table = contingency(Y, predY)
    scores = matlab_scores(table)
    errors = round((1 - scores["acc"]) * table.sum())
    return np.array([scores["acc"], scores["nmi"], scores["ari"], errors])


def MutualInfo(L1: Any, L2: Any) -> float:
    """Return Deng Cai's mutual information, normalised by the larger entropy.

    As in the original, the value is biased if the numbers of distinct labels differ: it pads both
    vectors with every label of the one that has more, and counts only labels that `L1` has. Where
    the original fails, as for unrelated label values, the unbiased value is returned.
    """
    table = contingency(L1, L2)
    first, second = np.unique(L1), np.unique(L2)
    _, rows, columns = np.intersect1d(first, second, return_indices=True)
    counted = np.zeros((len(first), len(first)), dtype=table.dtype)
    counted[:, rows] = table[:, columns]
    if len(first) != len(second):
        padded = np.arange(len(first)) if len(first) > len(second) else rows
        counted[padded, padded] += 1
    works = len(first) > 1 and counted.any(axis=0).all() and counted.any(axis=1).all()
    return max_nmi(counted if works else table)


def max_nmi(table: Array) -> float:
    """Return a table's mutual information over the larger of its two entropies."""
    h_truth, h_labels, information = entropies(table)
    return min(information / max(h_truth, h_labels), 1.0) if h_truth + h_labels else 1.0
