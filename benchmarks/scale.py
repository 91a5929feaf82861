"""Time, peak memory and ACC of the scalable methods beside scikit-learn's SpectralClustering.

python benchmarks/scale.py [--sizes 10000 100000 1000000] [--methods ...] [--limit SECONDS]

Each run has its own process. The data are three views of 64 features with 10 clusters, so noisy
that "one_view" (k-means on the first) does not solve them. "peer" has scikit-learn's defaults;
"peer_lobpcg" avoids their sparse factorisation, which fills in on these graphs.
"""

import argparse
import json
import resource
import subprocess
import sys
import time

import numpy as np
from auto_accuracy import peer
from stress_sets import blobs

import mvsc_toolbox as mv

K = 10
METHODS = ["auto", "anchor_tensor", "lmvsc", "peer", "peer_lobpcg", "one_view"]


def labels_from(method, views):
    from sklearn.cluster import KMeans

    if method == "one_view":
        return KMeans(K, n_init=3, random_state=0).fit_predict(views[0])
    if method.startswith("peer"):
        return peer(views, K, eigen_solver="lobpcg" if method == "peer_lobpcg" else None)
    return mv.cluster(views, K, method).labels


def measure(method, n):
    import sklearn.cluster  # noqa: F401 (imports are not timed)

    views, truth = blobs(np.random.default_rng(0), (n // K,) * K, (64,) * 3, (3.5,) * 3)
    start = time.perf_counter()
    labels = labels_from(method, views)
    seconds = time.perf_counter() - start
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9
    print(json.dumps([seconds, peak, mv.evaluate(truth, labels)["acc"]]))


def run(method, n, limit):
    """Return the cells of one row, or why there are none."""
    command = [sys.executable, __file__, "--measure", "--methods", method, "--sizes", str(n)]
    try:
        child = subprocess.run(command, stdout=subprocess.PIPE, timeout=limit, check=True)
    except subprocess.TimeoutExpired:
        return f"stopped at {limit:g} | | |"
    except subprocess.CalledProcessError as error:
        return f"exit status {error.returncode} | | |"
    return "{:.1f} | {:.2f} | {:.3f} |".format(*json.loads(child.stdout))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", type=int, default=[10_000, 100_000])
    parser.add_argument("--methods", nargs="+", default=METHODS, choices=METHODS)
    parser.add_argument("--limit", type=float, default=120, help="seconds for each run")
    parser.add_argument("--measure", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.measure:
        return measure(options.methods[0], options.sizes[0])
    print("| N | method | seconds | peak GB, data included | ACC |\n|---:|---|---:|---:|---:|")
    for n in options.sizes:
        for method in options.methods:
            print(f"| {n:,} | {method} | {run(method, n, options.limit)}", flush=True)


if __name__ == "__main__":
    main()
