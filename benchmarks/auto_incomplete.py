"""What absent samples cost `auto`, and what they cost a classifier that knows the classes.

MVSC_DATA=folder python benchmarks/auto_incomplete.py [DATASET ...] [--rates 0.3 0.5]

Each set is cut to 600 random samples, and each view loses the same share. The classifier is ridge
regression, fitted for each sample on all other samples, with the views that this sample has. It
is given the other samples complete, so its loss is information that no method can win back.
"""

import argparse

import numpy as np
from auto_accuracy import names_of, shuffled
from timing import table_head, table_row

import mvsc_toolbox as mv
from mvsc_toolbox.core.arrays import to_dense
from mvsc_toolbox.ops.anchors.directions import fit_directions


def classifier(views, truth, mask):
    """Return the leave-one-out accuracy."""
    units = [to_dense(fit_directions(X.astype(float), True).apply(X.astype(float))) for X in views]
    grams, targets = np.array([U @ U.T for U in units]), np.eye(truth.max() + 1)[truth]
    right = np.zeros(len(truth), bool)
    for pattern in np.unique(mask, axis=0):
        inverse = np.linalg.inv(grams[pattern].mean(axis=0) + 1 + 0.1 * np.eye(len(truth)))
        guesses = (targets - inverse @ targets / inverse.diagonal()[:, None]).argmax(axis=1)
        right |= (mask == pattern).all(axis=1) & (guesses == truth)
    return right.mean()


def scores(views, truth, mask):
    labels = mv.cluster(views, truth.max() + 1, mask=mask).labels
    return mv.evaluate(truth, labels)["acc"], classifier(views, truth, mask)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=["msrc", "bbcsport", "3sources", "handwritten"])
    parser.add_argument("--rates", nargs="+", type=float, default=[0.3, 0.5])
    options = parser.parse_args()
    table_head("set", "absent", "auto, complete", "auto", "classifier, complete", "classifier")
    rows = []
    for name in names_of("held-out") if options.sets == ["held-out"] else options.sets:
        views, truth = shuffled(name, 42)
        views, truth = [X[:600] for X in views], truth[:600]
        shape = len(truth), len(views)
        complete = scores(views, truth, np.ones(shape, bool))
        for rate in options.rates:
            if rate < 1 - 1 / len(views):  # otherwise no sample links the views
                masks = (mv.draw_mask(*shape, rate, random_state=seed) for seed in (0, 1))
                masked = np.mean([scores(views, truth, mask) for mask in masks], axis=0)
                rows.append([complete[0], masked[0], complete[1], masked[1]])
                table_row(name, rate, *(f"{x:.3f}" for x in rows[-1]))
    table_row("**mean**", "", *(f"{x:.3f}" for x in np.mean(rows, axis=0)))


if __name__ == "__main__":
    main()
