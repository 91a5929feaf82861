"""Accuracy and time with landmarks, beside the exact solvers.

python benchmarks/landmarks.py real [--sets handwritten ...] [--landmarks 50 ...] [--plot FILE]
python benchmarks/landmarks.py large [--sizes 10000 100000] [--methods lt_msc ...] [--gap 4.5]

A number of landmarks of 0 stands for the exact solver. "large" runs each fit in its own process, on
three views of 64 features with 10 Gaussian clusters whose centres lie about `gap` deviations apart.
"""

import argparse
import resource
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from stress_sets import blobs
from timing import table_head, table_row

import mvsc_toolbox as mv

METHODS = {"lt_msc": "LT-MSC", "t_svd_msc": "t-SVD-MSC", "tmscdse": "TMSCDSE"}


def fit(views, truth, method, m):
    """Return ACC and seconds."""
    start = time.perf_counter()
    labels = mv.cluster(views, len(set(truth)), method, n_landmarks=m or None).labels
    return mv.evaluate(truth, labels)["acc"], time.perf_counter() - start


def real(options):
    table_head("ACC (s)", "Method", *(f"m = {m}" if m else "exact" for m in options.landmarks))
    results = {}
    for name in options.sets:
        data = mv.fetch_dataset(name)
        order = np.random.default_rng(0).permutation(len(data.labels))
        views, truth = [X[order] for X in data.views], data.labels[order]
        for method in options.methods:
            results[name, method] = [fit(views, truth, method, m) for m in options.landmarks]
            table_row(name, method, *("{:.3f} ({:.1f})".format(*r) for r in results[name, method]))
    if options.plot:
        plot(results, options)


def plot(results, options):
    """Draw the means over the data sets against m; dashed lines are the exact solvers."""
    import matplotlib.pyplot as plt

    figure, axes = plt.subplots(1, 2, figsize=(8, 3), layout="constrained")
    counts = np.array(options.landmarks)
    for method in options.methods:
        means = np.mean([results[name, method] for name in options.sets], axis=0)
        for ax, values in zip(axes, means.T):
            (line,) = ax.plot(counts[counts > 0], values[counts > 0], "o-", label=METHODS[method])
            for exact in values[counts == 0]:
                ax.axhline(exact, color=line.get_color(), linestyle="--", linewidth=1)
    for ax, label, scale in zip(axes, ("Mean ACC", "Mean seconds"), ("linear", "log")):
        ax.set(xlabel="Landmarks m", ylabel=label, yscale=scale)
    axes[0].legend(title="dashed: exact", frameon=False)
    figure.savefig(options.plot, dpi=120)


def measure(n, method, m, gap):
    views, truth = blobs(np.random.default_rng(0), (n // 10,) * 10, (64,) * 3, (gap,) * 3)
    return *fit(views, truth, method, m), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6


def large(options):
    table_head("N", "Method", "m", "ACC", "Seconds", "Peak GB")
    for n in options.sizes:
        for method in options.methods:
            for m in options.landmarks:
                with ProcessPoolExecutor(1) as pool:
                    acc, seconds, peak = pool.submit(measure, n, method, m, options.gap).result()
                table_row(f"{n:,}", method, m, f"{acc:.3f}", f"{seconds:.1f}", f"{peak:.1f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["real", "large"])
    parser.add_argument("--sets", nargs="+", default=["handwritten", "coil20", "scene15"])
    parser.add_argument("--methods", nargs="+", default=list(METHODS), choices=METHODS)
    parser.add_argument("--landmarks", nargs="+", type=int, default=[300])
    parser.add_argument("--sizes", nargs="+", type=int, default=[10_000, 100_000])
    parser.add_argument("--gap", type=float, default=4.5)
    parser.add_argument("--plot", help="a file for the figure")
    options = parser.parse_args()
    (real if options.part == "real" else large)(options)


if __name__ == "__main__":
    main()
