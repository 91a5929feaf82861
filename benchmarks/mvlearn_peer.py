"""Time Co-Reg and Co-Training against mvlearn's, with the same number of rounds.

mvlearn is not a dependency, and its pins conflict with ours. Run:

    pip install --no-deps mvlearn
    MVSC_DATA=folder python benchmarks/mvlearn_peer.py

The folder holds BBCSport.mat (N = 544) and Handwritten.mat (N = 2000). Both sides get the same
shuffled, dense, unit-length views, a Gaussian kernel of median width, and their own default
k-means. mvlearn's Co-Training needs minutes on Handwritten.
"""

import argparse
import os
import sys
import time
from functools import partial
from pathlib import Path
from types import ModuleType

import numpy as np
from threadpoolctl import threadpool_limits

import mvsc_toolbox as mv
from mvsc_toolbox.core.arrays import to_dense
from mvsc_toolbox.core.scaling import unit_rows

LAM = 0.5


def contenders(k, rounds):
    """Return, for each method, our function from views to labels and mvlearn's."""
    sys.modules["mvlearn.plotting"] = ModuleType("plotting")  # it would import seaborn
    from mvlearn.cluster import MultiviewCoRegSpectralClustering, MultiviewSpectralClustering

    def ours(method, views, **params):
        return mv.cluster(views, k, method, normalize="unit", numiter=rounds, **params).labels

    # mvlearn's Co-Reg counts the start as a round, and its Co-Training projects on k vectors.
    coreg = MultiviewCoRegSpectralClustering(k, v_lambda=LAM, max_iter=rounds + 1, random_state=0)
    cotrain = MultiviewSpectralClustering(k, max_iter=rounds, random_state=0)
    return {
        "Co-Reg": (partial(ours, "coreg_pairwise", lam=LAM), coreg.fit_predict),
        "Co-Training": (partial(ours, "cotrain", projev=1), cotrain.fit_predict),
    }


def measure(function, views, truth, clock):
    """Return the best time of up to five runs (one, if it is slow) and the accuracy."""
    function([X[:100] for X in views])  # imports are not part of the comparison
    times = []
    while len(times) < 5 and sum(times) < 5:
        start = clock()
        labels = function(views)
        times.append(clock() - start)
    return min(times), mv.evaluate(truth, labels)["acc"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("sets", nargs="*", default=["BBCSport", "Handwritten"])
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--threads", type=int, default=1, help="BLAS threads, on both sides")
    parser.add_argument("--cpu-time", action="store_true", help="for a busy machine")
    options = parser.parse_args()
    if "MVSC_DATA" not in os.environ:
        parser.error("set MVSC_DATA to the folder that holds the data sets")
    clock = time.process_time if options.cpu_time else time.perf_counter

    print("| Data | N | Method | Ours (s) | mvlearn (s) | Speed-up | Our ACC | mvlearn's ACC |")
    print("|---|--:|---|--:|--:|--:|--:|--:|")
    for name in options.sets:
        data = mv.load(Path(os.environ["MVSC_DATA"]) / f"{name}.mat")
        order = np.random.default_rng(0).permutation(len(data.labels))
        views, truth = [unit_rows(to_dense(X))[order] for X in data.views], data.labels[order]
        for method, pair in contenders(len(np.unique(truth)), options.rounds).items():
            with threadpool_limits(options.threads):
                (ours, our_acc), (peer, peer_acc) = (measure(f, views, truth, clock) for f in pair)
            print(
                f"| {name} | {len(truth)} | {method} | {ours:.3f} | {peer:.2f} | "
                f"{peer / ours:.1f}x | {our_acc:.3f} | {peer_acc:.3f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
