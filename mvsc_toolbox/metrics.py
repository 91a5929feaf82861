"""Scores of a clustering against true classes, all read from one contingency table."""

from typing import Any

import numpy as np

from .core.arrays import Array
from .core.result import Result
from .core.samples import as_ids, check_matchable, is_pandas, matching_rows
from .core.validation import check_labels

SIX_SCORES = ("acc", "nmi", "ari", "f", "precision", "recall")


def evaluate(truth: Any, labels: Any) -> dict[str, float]:
    """Score a clustering against the true classes.

    Parameters
    ----------
    truth, labels : array-like of N labels, Series or Result
        Any numbers or text, as a row, a column or flat. Series are matched by their index, and
        a Result by its `sample_ids`. An array has no identifiers, so it goes by position.

    Returns
    -------
    dict
        ``acc`` (best one-to-one matching), ``nmi`` (arithmetic mean of the entropies), ``ari``,
        pairwise ``f``, ``precision`` and ``recall``, ``purity`` and the plain Rand index ``ri``.
    """
    return table_scores(contingency(truth, labels))


def contingency(truth: Any, labels: Any) -> Array:
    """Count samples by class (rows) and cluster (columns), both in sorted order."""
    if truth is None:
        raise ValueError("There are no true labels to score against. Pass one per sample.")
    if isinstance(labels, Result) and is_pandas(truth):
        check_matchable(as_ids(truth.index), "truth", labels.sample_ids)
    (truth, truth_ids), (labels, ids) = _identified(truth), _identified(labels)
    if truth_ids is not None and ids is not None:
        labels = check_labels(labels)[matching_rows(ids, "labels", truth_ids, "truth")]
    truth = check_labels(truth, "truth")
    labels = check_labels(labels, "labels", len(truth))
    classes, rows = np.unique(truth, return_inverse=True)
    clusters, columns = np.unique(labels, return_inverse=True)
    shape = len(classes), len(clusters)
    return np.bincount(rows * shape[1] + columns, minlength=shape[0] * shape[1]).reshape(shape)


def _identified(labels: Any) -> tuple[Any, Array | None]:
    """Return the labels in a Result, a Series or a table, and their samples' identifiers."""
    if isinstance(labels, Result):
        return labels.labels, labels.sample_ids
    is_column = is_pandas(labels) and labels.size == len(labels) > 0
    return labels, as_ids(labels.index) if is_column else None


def table_scores(table: Array) -> dict[str, float]:
    """Return the scores of `evaluate` for a contingency table."""
    n = table.sum()
    both, in_truth, in_labels, pairs = pair_counts(table)
    precision = both / in_labels if in_labels else 1.0
    recall = both / in_truth if in_truth else 1.0
    # Whole numbers until the last step, so that a million labels lose nothing.
    ari_scale = pairs * (in_truth + in_labels) - 2 * in_truth * in_labels
    h_truth, h_labels, information = entropies(table)
    scores = {
        "acc": table[best_matching(table)].sum() / n,
        "nmi": min(2 * information / (h_truth + h_labels), 1.0) if h_truth + h_labels else 1.0,
        "ari": 2 * (pairs * both - in_truth * in_labels) / ari_scale if ari_scale else 1.0,
        "f": 2 * precision * recall / (precision + recall) if precision + recall else 0.0,
        "precision": precision,
        "recall": recall,
        "purity": table.max(axis=0).sum() / n,
        "ri": (pairs + 2 * both - in_truth - in_labels) / pairs if pairs else 1.0,
    }
    return {name: float(score) for name, score in scores.items()}


def best_matching(table: Array) -> tuple[Array, Array]:
    """Return the classes and clusters of the one-to-one matching with the most samples."""
    # scipy.optimize has this too, but importing it would be a quarter of a short command's time.
    from scipy.sparse import csgraph, csr_array

    return csgraph.min_weight_full_bipartite_matching(csr_array(table + 1.0), maximize=True)


def pair_counts(table: Array) -> tuple[int, int, int, int]:
    """Count sample pairs: together in both, in the truth, in the clustering, and all pairs."""

    def pairs(counts: Array) -> int:
        return int((counts * (counts - 1) // 2).sum())

    return pairs(table), pairs(table.sum(axis=1)), pairs(table.sum(axis=0)), pairs(table.sum())


def entropies(table: Array) -> tuple[float, float, float]:
    """Return the entropy of the classes, of the clusters, and their mutual information, in bits."""

    def entropy(counts: Array) -> float:
        shares = counts[counts > 0] / table.sum()
        return abs(float(shares @ np.log2(shares)))

    h_truth, h_labels = entropy(table.sum(axis=1)), entropy(table.sum(axis=0))
    return h_truth, h_labels, max(h_truth + h_labels - entropy(table), 0.0)
