"""Predict a sample's targets from one view, with a model fitted on all the other samples."""

import numpy as np

from ....core.arrays import Array, Matrix
from ....core.scaling import squared_norms
from ....ops.graph.partitions import one_hot
from ....ops.linalg.thin_products import multiplier

_PENALTY = 0.5  # of the samples' mean square
_CHANCE = 0.05  # added to each squared correlation, as smaller ones mean little


class Regression:
    """Leave-one-out ridge regression on a view's leading principal `scores`.

    In text the other directions hold the rare words. If the sparse view is given as `words`, they
    are kept too, all with the variance of the last score.

    Attributes
    ----------
    rows : array
        The samples that are `present` in the view.
    """

    def __init__(self, scores: Array, present: Array, words: Matrix | None = None) -> None:
        self.rows = np.flatnonzero(present)
        self._scores, self._words, n = scores[self.rows], None, len(self.rows)
        variances = squared_norms(scores.T)
        weights, leverage = 1 / (variances + _PENALTY * variances.sum() / n), 1 / n
        if words is not None:
            words = words[self.rows][:, np.unique(words.indices)] * float(weights[-1] ** 0.5)
            mean = words.sum(axis=0) / n
            leverage += squared_norms(words) - 2 * (words @ mean) + mean @ mean
            self._words, weights = (multiplier(words), multiplier(words.T)), weights - weights[-1]
        self._weighted = self._scores * weights
        self._leverage = (leverage + (self._weighted * self._scores).sum(axis=1))[:, None]

    def predict(self, targets: Array) -> Array:
        """Predict how the `targets` of the present samples differ from their mean."""
        targets = targets - targets.mean(axis=0)
        fitted = self._scores @ (self._weighted.T @ targets)
        if self._words is not None:
            fitted += self._words[0](self._words[1](targets))
            fitted -= fitted.mean(axis=0)
        return (fitted - self._leverage * targets) / (1 - self._leverage).clip(0.01)


def predictability(regressions: list[Regression], labels: Array) -> float:
    """Return how well the second best view predicts each cluster, as a geometric mean of r².

    A clump that only one view sees, such as a batch, counts little. Useless views do not count.
    """
    members, table = one_hot(labels, labels.max() + 1).astype(np.float32), []
    for view in regressions:
        targets = members[view.rows] - members[view.rows].mean(axis=0)
        guesses = view.predict(targets)
        products = (guesses * targets).sum(axis=0).clip(0)
        table.append(products**2 / (squared_norms(guesses.T) * squared_norms(targets.T) + 1e-20))
    if not table:
        return 1.0
    return float(np.exp(np.log(_CHANCE + np.sort(table, axis=0)[-2:][0]).mean()))
