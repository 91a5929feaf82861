"""The figures of docs/anchor_methods.md. Real data come from the folder MVSC_DATA.

python benchmarks/anchor_methods.py accuracy  # the defaults, on shuffled real data
python benchmarks/anchor_methods.py original  # the MATLAB names, with their demos' settings
python benchmarks/anchor_methods.py scale [--size 100000] [--data dense text] [--methods ...]
"""

import argparse
import os
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from stress_sets import blobs
from timing import best_times, table_head, table_row

import mvsc_toolbox as mv

METHODS = ["sfmc", "smvsc", "fpmvs_cag", "tbgl", "opmc", "bmvc"]
FILES = ["MSRC-v5", "BBCSport", "Handwritten"]
K = 10


def shuffled(name):
    data = mv.load(Path(os.environ["MVSC_DATA"]) / f"{name}.mat")
    order = np.random.default_rng(0).permutation(len(data.labels))
    return [X[order].astype(float) for X in data.views], data.labels[order]


def accuracy(options):
    sets = [shuffled(name) for name in FILES]
    table_head("Method", *FILES)
    for method in options.methods:
        cells = []
        for views, truth in sets:
            k = len(np.unique(truth))
            fits = (mv.cluster(views, k, method, random_state=seed) for seed in range(10))
            scores = [mv.evaluate(truth, fit)["acc"] for fit in fits]
            cells.append(f"{np.mean(scores):.2f} ± {np.std(scores, ddof=1):.2f}")
        table_row(f"`{method}`", *cells)


def sfmc_demo(X, truth, c):
    labels = mv.FastmultiCLR([X_v / X_v.max() for X_v in X], c, 0.5, {"IterMax": 50}, 10)[2]
    return mv.evaluate(truth, labels)["acc"]


def smvsc_demo(X, truth, c):
    U = mv.smvsc_algo_qp(X, truth, 1, c, 2 * c)[0]
    return mv.myNMIACCwithmean(U, truth, c, copy="mean", replicates=1)[0][0]


def tbgl_demo(X, truth, c):
    C, kesai = mv.Train_TBGL([X_v / X_v.max() for X_v in X], c, 0, 1, 0.9, 0.025, 10, 1e-4)
    common = np.average(C, axis=0, weights=1 / kesai)
    return mv.evaluate(truth, mv.my_graphconncomp(common, c, 50))["acc"]


def opmc_demo(X, truth, c):
    mv.rng("default")
    X = [mv.mapstd(X_v) for X_v in X]
    best = min((mv.opmc(X, c) for _ in range(20)), key=lambda outputs: outputs[4][-1])
    return mv.evaluate(truth, best[0])["acc"]


def bmvc_demo(X, truth, c):
    rows = mv.randperm(len(truth), random_state=0)[: len(truth) // 2] - 1
    return mv.evaluate(truth, mv.bmvc(X, c, [X_v[rows] for X_v in X]))["acc"]


# The CPU seconds of the released code in GNU Octave 7.3 on one thread, from an earlier run. Its
# MSRC had samples of length 1.
DEMOS = [
    ("sfmc", "MSRC-v5", sfmc_demo, 3.6),
    ("smvsc", "Handwritten", smvsc_demo, 31),
    ("tbgl", "MSRC-v5", tbgl_demo, 33),
    ("opmc", "Handwritten", opmc_demo, 26),
    ("bmvc", "Handwritten", bmvc_demo, 5.7),
]


def original(options):
    from threadpoolctl import threadpool_limits

    table_head("Method", "Data", "Octave, s", "MATLAB name, s", "Ratio", "`cluster`, s", "ACC")
    for method, name, demo, octave in (row for row in DEMOS if row[0] in options.methods):
        X, truth = shuffled(name)
        c = len(np.unique(truth))
        calls = partial(demo, X, truth, c), partial(mv.cluster, X, c, method, variant="original")
        calls[1]()  # loads the libraries whose threads are to be limited
        with threadpool_limits(1):
            (named, clustered), (acc, _) = best_times(calls, 3)
        cells = f"{named:.2f}", f"{octave / named:.0f}x", f"{clustered:.2f}", f"{acc:.2f}"
        table_row(f"`{method}`", name, octave, *cells)


def text(rng, n, words=50_000, length=60):
    """Two views of word counts. A third of each document's words come from its topic's own."""
    truth, views = rng.permutation(np.arange(n) % K), []
    for _ in range(2):
        ranks = (words ** rng.random((n, length))).astype(int) - 1  # Zipf's law
        own = rng.random((n, length)) < 1 / 3
        columns = (ranks + own * (truth[:, None] + 1) * (words // (K + 1))) % words
        rows = np.repeat(np.arange(n), length)
        views.append(csr_array((np.ones(rows.size), (rows, columns.ravel())), shape=(n, words)))
    return views, truth


def measure(method, kind, n):
    rng = np.random.default_rng(0)
    dense = kind == "dense"
    views, truth = blobs(rng, (n // K,) * K, (64,) * 3, (3.5,) * 3) if dense else text(rng, n)
    start = time.perf_counter()
    labels = mv.cluster(views, K, method).labels
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    gigabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e9
    return f"{seconds:.1f}", f"{gigabytes:.2f}", f"{mv.evaluate(truth, labels)['acc']:.2f}"


def scale(options):
    table_head("Data", "Method", "Seconds", "Peak GB, data included", "ACC")
    for kind in options.data:
        for method in options.methods:
            with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
                cells = fresh.submit(measure, method, kind, options.size).result()
            table_row(kind, f"`{method}`", *cells)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (accuracy, original, scale)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--methods", nargs="+", default=METHODS, choices=METHODS)
    parser.add_argument("--size", type=int, default=100_000)
    parser.add_argument("--data", nargs="+", default=["dense", "text"], choices=["dense", "text"])
    options = parser.parse_args()
    parts[options.part](options)
