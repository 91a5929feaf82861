"""Clustering scores under their MATLAB names. Labels may be any values, in any vector shape."""

from typing import Any

import numpy as np

from ..core.arrays import Array
from ..core.validation import check_labels
from ..metrics import best_matching, contingency, entropies
from .conventions import dense_matrix
from .copies import check_copy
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


def compute_nmi(T: Any, H: Any, *, copy: str = "table") -> tuple[Any, ...]:
    """Score the clustering `H` against the truth `T`.

    Parameters
    ----------
    T, H : vectors of N labels
    copy : {"table", "entropy"}
        "entropy" is the copy that starts ``function [nmi clust_ent] =``. It returns the NMI and
        the entropy of the clusters.

    Returns
    -------
    A : ndarray
        The clusters x classes table.
    nmi : float
        Normalised by the mean of the two entropies.
    avgent : float
        The entropy of the classes given the clusters, in bits.
    """
    check_copy("compute_nmi", copy)
    table = contingency(T, H)
    scores = matlab_scores(table)
    if copy == "entropy":
        return scores["nmi"], entropies(table)[1]
    return table.T, scores["nmi"], scores["avgent"]


def compute_f(T: Any, H: Any) -> tuple[float, float, float]:
    """Return the pairwise (f, precision, recall) of the clustering `H` against the truth `T`."""
    scores = matlab_scores(contingency(T, H))
    return scores["f"], scores["precision"], scores["recall"]


def RandIndex(c1: Any, c2: Any) -> tuple[float, float, float, float]:
    """Return (AR, RI, MI, HI): the adjusted and plain Rand index, 1 − RI and 2RI − 1."""
    return _rand_indices(matlab_scores(contingency(c1, c2)))


def ClusteringMeasure(Y: Any, predY: Any, *, copy: str = "vector") -> Any:
    """Return [ACC, NMI, purity]. This NMI is normalised by the larger entropy.

    Parameters
    ----------
    Y, predY : vectors of N labels
    copy : {"vector", "separate", "extended"}
        "separate" returns the three as separate outputs. "extended" returns two outputs:
        [ACC, NMI, purity, F, precision, recall, AR], and `predY` matched to the classes, which
        are numbered from 1.
    """
    check_copy("ClusteringMeasure", copy)
    table = contingency(Y, predY)
    scores = matlab_scores(table)
    three = scores["acc"], max_nmi(table), scores["purity"]
    if copy == "extended":
        pairwise = [scores[name] for name in ("f", "precision", "recall", "ari")]
        classes = np.unique(check_labels(Y, "Y"), return_inverse=True)[1] + 1
        return np.array([*three, *pairwise]), bestMap(classes, predY)
    return three if copy == "separate" else np.array(three)


def Clustering8Measure(Y: Any, predY: Any, *, order: str | None = None) -> Array:
    """Return eight scores of `predY` against the truth `Y`.

    Parameters
    ----------
    Y, predY : vectors of N labels
    order : {"ACCfirst", "Ffirst"}
        Required, because two functions share this name: read the line ``result = [...]`` of your
        copy. "ACCfirst", the usual one, is [ACC, NMI, purity, F, precision, recall, AR, entropy],
        with the entropy of the clusters. "Ffirst" is [F, precision, recall, NMI, AR, entropy,
        ACC, purity], with the entropy of the classes given the clusters.
    """
    order = check_copy("Clustering8Measure", order)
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


def purFuc(Y: Any, predY: Any) -> float:
    """Return the purity: the share of samples that are in their cluster's largest class.

    The original merges the classes 0 and 1. Ours does not.
    """
    table = contingency(Y, predY)
    return float(table.max(axis=0).sum() / table.sum())


def my_eval_y(y: Any, Y: Any) -> Array:
    """Return [ACC, NMI, purity, AR, RI, MI, HI, F, precision, recall]. The clustering comes first.

    The NMI is that of `MutualInfo`, with its bias if there are fewer clusters than classes.
    """
    table = contingency(Y, y)
    scores = matlab_scores(table)
    nmi = MutualInfo(Y, bestMap(Y, y)) if table.shape[1] < table.shape[0] else max_nmi(table)
    pairwise = [scores[name] for name in ("f", "precision", "recall")]
    return np.array([scores["acc"], nmi, scores["purity"], *_rand_indices(scores), *pairwise])


def hungarian(A: Any) -> tuple[Array, float]:
    """Solve the assignment problem with the square cost matrix `A`.

    Returns
    -------
    C : ndarray
        ``C[j]`` is the row given to column j, counted from 1. Ties may fall otherwise in MATLAB.
    T : float
        The least total cost.
    """
    from scipy.optimize import linear_sum_assignment

    A = dense_matrix(A, "A")
    if A.shape[0] != A.shape[1]:
        raise ValueError(f"A has shape {A.shape}. Pass a square matrix; pad it with zeros.")
    columns, rows = linear_sum_assignment(A.T)
    return rows + 1, float(A[rows, columns].sum())


# Some repositories ship the same functions under these names.
pur_fun, best_map, mutual_info = purFuc, bestMap, MutualInfo


def _rand_indices(scores: dict[str, float]) -> tuple[float, float, float, float]:
    return scores["ari"], scores["ri"], 1 - scores["ri"], 2 * scores["ri"] - 1


def max_nmi(table: Array) -> float:
    """Return a table's mutual information over the larger of its two entropies."""
    h_truth, h_labels, information = entropies(table)
    return min(information / max(h_truth, h_labels), 1.0) if h_truth + h_labels else 1.0
