"""Time 400 starts of `kmeans` beside as many of scikit-learn's KMeans, on overlapping clusters."""

from functools import partial

import numpy as np
from sklearn.cluster import KMeans
from timing import best_times, table_head, table_row

import mvsc_toolbox as mv

SHAPES = [(200, 7, 7), (400, 40, 40), (2500, 5, 5), (20_000, 10, 10)]


def ours(X, k):
    for _ in range(20):
        mv.kmeans(X, k, "MaxIter", 1000, "Replicates", 20)


def theirs(X, k):
    for seed in range(20):
        KMeans(k, n_init=20, max_iter=1000, tol=0, random_state=seed).fit(X)


table_head("N x d", "k", "`kmeans` (s)", "scikit-learn (s)", "ratio")
for n, d, k in SHAPES:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(k, d))[rng.integers(k, size=n)] + rng.normal(size=(n, d))
    (a, b), _ = best_times([partial(ours, X, k), partial(theirs, X, k)], 2)
    table_row(f"{n} x {d}", k, f"{a:.2f}", f"{b:.2f}", f"{b / a:.1f}")
