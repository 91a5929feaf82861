"""Time and score the methods for incomplete views. It needs the named data sets.

python benchmarks/incomplete.py peer      # DAIMC beside iMML's; needs `pip install imml`
python benchmarks/incomplete.py octave    # the original variants beside their Octave times
python benchmarks/incomplete.py accuracy  # both variants on four sets, at two rates
"""

import sys
import warnings
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits
from timing import best_times, table_head, table_row

import mvsc_toolbox as mv

METHODS = ["imsc_agl", "hcp_imsc", "daimc", "fimvc_via", "psimvc_pg", "concat_kmeans", "bsv"]
SETS = ["msrc", "bbcsport", "3sources", "handwritten"]
# The authors' code in Octave 7.3 on MSRC-v5 with this mask: one thread, without the last k-means.
# These were measured on another machine.
OCTAVE_SECONDS = {"imsc_agl": 23, "daimc": 16, "hcp_imsc": 1.6, "psimvc_pg": 1.2, "fimvc_via": 0.2}


def shuffled(name):
    data = mv.fetch_dataset(name)
    return data.subset(np.random.default_rng(42).permutation(data.n_samples)[:600])


def masked(data, rate, seed=0):
    return data.with_mask(mv.draw_mask(data.n_samples, len(data.views), rate, random_state=seed))


def peer():
    import pandas as pd
    from imml.cluster import DAIMC

    def theirs(data):
        frames = [pd.DataFrame(X / np.linalg.norm(X, axis=1, keepdims=True)) for X in data.views]
        with warnings.catch_warnings(action="ignore"):
            return DAIMC(n_clusters=data.n_classes, random_state=0).fit_predict(frames)

    table_head("Data", "iMML (s)", "ACC", "`daimc` (s)", "ACC", "ratio", "original (s)", "ratio")
    for name in ("msrc", "handwritten"):
        data = masked(shuffled(name), 0.3)
        ours = partial(mv.cluster, data, data.n_classes, "daimc")
        (a, b), (result, _) = best_times([ours, partial(ours, variant="original")], 3)
        (t,), (labels,) = best_times([partial(theirs, data)], 2)
        scores = [f"{mv.evaluate(data.labels, x)['acc']:.2f}" for x in (labels, result.labels)]
        times = f"{t / a:.0f}", f"{b:.3f}", f"{t / b:.0f}"
        table_row(name, f"{t:.1f}", scores[0], f"{a:.3f}", scores[1], *times)


def octave():
    data = masked(mv.fetch_dataset("msrc"), 0.3)
    table_head("Method", "Octave (s)", "original (s)", "ratio", "corrected (s)", "ratio")
    for method, theirs in OCTAVE_SECONDS.items():
        fit = partial(mv.cluster, data, data.n_classes, method)
        times, _ = best_times([partial(fit, variant="original"), fit], 3)
        table_row(method, theirs, *(x for t in times for x in (f"{t:.3f}", f"{theirs / t:.0f}")))


def accuracy(*methods):
    def score(data, rate, method, variant):
        fit = partial(mv.cluster, n_clusters=data.n_classes, method=method, variant=variant)
        fits = (fit(masked(data, rate, seed)) for seed in (0, 1))
        return np.mean([mv.evaluate(data.labels, result.labels)["acc"] for result in fits])

    sets = list(map(shuffled, SETS))
    table_head("Method", *SETS, "mean", "mean of the original")
    rates = [(0.3, 0.5)[: len(data.views) - 1] for data in sets]  # 0.5 would unlink two views
    for method in methods or METHODS:
        ours, original = (
            [[score(data, rate, method, variant) for rate in own] for data, own in zip(sets, rates)]
            for variant in ("corrected", "original")
        )
        cells = [" / ".join(f"{x:.2f}" for x in cell) for cell in ours]
        table_row(
            f"`{method}`", *cells, *(f"{np.concatenate(x).mean():.2f}" for x in (ours, original))
        )


if __name__ == "__main__":
    parts = {"peer": peer, "octave": octave, "accuracy": accuracy}
    with threadpool_limits(1):
        for part in [parts[sys.argv[1]]] if sys.argv[1:] else parts.values():
            part(*sys.argv[2:])
