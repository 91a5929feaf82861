"""Time the graph methods and LMVSC on synthetic views of growing size.

    python benchmarks/graph_methods.py [--sizes N ...] [--methods NAME ...]

There are 3 views of 64 features and 10 clusters, too noisy for any one view.
"""

import argparse
import time

import numpy as np

import mvsc_toolbox as mv

LARGEST = {"mcgc": 2000, "lmvsc": 10**7}
METHODS = ["awp", "gbs", "gmc", "uomvsc", "famvc", "mcgc", "lmvsc"]


def noisy_views(n):
    rng = np.random.default_rng(0)
    centres, labels = rng.standard_normal((3, 10, 64)), rng.integers(10, size=n)
    return [view[labels] + 3 * rng.standard_normal((n, 64)) for view in centres], labels


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sizes", type=int, nargs="+", default=[200, 2000, 10_000, 100_000])
    parser.add_argument("--methods", nargs="+", default=METHODS)
    arguments = parser.parse_args()
    for method in arguments.methods:  # imports are not part of the time
        mv.cluster(noisy_views(100)[0], 10, method)
    print("| N | method | seconds | CPU seconds | ACC |\n|---:|---|---:|---:|---:|")
    for n in arguments.sizes:
        views, labels = noisy_views(n)
        for method in arguments.methods:
            if n <= LARGEST.get(method, 20_000):
                wall, cpu = time.perf_counter(), time.process_time()
                found = mv.cluster(views, 10, method).labels
                wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
                acc = mv.evaluate(labels, found)["acc"]
                print(f"| {n:,} | {method} | {wall:.2f} | {cpu:.2f} | {acc:.3f} |", flush=True)


if __name__ == "__main__":
    main()
