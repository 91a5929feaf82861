"""How often noise is called one cluster, and whether confident samples are more often right.

python benchmarks/trust.py noise [--seed 0]
MVSC_DATA=folder python benchmarks/trust.py confidence [DATASET ...] [--method auto]
"""

import argparse
from itertools import product

import noise_sets
import numpy as np
from auto_accuracy import names_of, shuffled
from timing import table_head, table_row

import mvsc_toolbox as mv
from mvsc_toolbox.metrics import best_matching, contingency


def noise(seed):
    """Count the draws, one for each size and each list of widths, that give n_clusters == 1."""
    rng, shapes = np.random.default_rng(seed), list(product(noise_sets.SIZES, noise_sets.WIDTHS))
    table_head(f"of {len(shapes)} draws", *noise_sets.DEPENDENCES)
    for kind in noise_sets.KINDS:
        counts = []
        for dependence in noise_sets.DEPENDENCES:
            draws = (noise_sets.draw(rng, kind, dependence, *shape) for shape in shapes)
            counts.append(sum(mv.cluster(views).n_clusters == 1 for views in draws))
        table_row(kind, *counts)


def confidence(names, method):
    """Give the share of samples that are right in each third, from the least confident."""
    table_head("set", "least confident third", "middle third", "most confident third")
    rows = []
    for name in names:
        views, truth = shuffled(name, 0)
        views, truth = [X[:1000] for X in views], truth[:1000]
        trust = mv.assess(views, truth.max() + 1, method, repeats=10)
        classes, clusters = best_matching(contingency(truth, trust.result))
        right = classes[clusters.argsort()][trust.result.labels] == truth
        rows.append([part.mean() for part in np.array_split(right[trust.confidence.argsort()], 3)])
        table_row(name, *(f"{x:.2f}" for x in rows[-1]))
    table_row("**mean**", *(f"{x:.2f}" for x in np.mean(rows, axis=0)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=("noise", "confidence"))
    parser.add_argument("sets", nargs="*", default=names_of("nine") + names_of("harder"))
    parser.add_argument("--method", default="auto")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    noise(options.seed) if options.table == "noise" else confidence(options.sets, options.method)
