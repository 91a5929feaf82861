"""The three solvers beside the direct NumPy port in baseline.py, with one BLAS thread each.

python benchmarks/solvers.py [headline] [orl] [shapes] [single] [large] [--repeats 3]
"""

import argparse
import tracemalloc
from functools import partial

import baseline
import numpy as np
from inputs import IMAGE_DIMS, real, shaped
from threadpoolctl import threadpool_limits
from timing import best_times, table_head, table_row

import mvsc_toolbox as mv
from mvsc_toolbox.core.registry import get_method

SOLVERS = {
    "LT-MSC original": (
        lambda X, k: baseline.lt_msc_matlab(X, 0.1),
        "lt_msc",
        {"gamma": 0.1, "variant": "original"},
    ),
    "LT-MSC corrected": (lambda X, k: baseline.lt_msc_paper(X, 1.0), "lt_msc", {"gamma": 1.0}),
    "TMSCDSE": (
        lambda X, k: baseline.tmscdse(X, k, 0.1, 1e-3, 1e-8),
        "tmscdse",
        {"lam": 0.1, "beta": 1e-3, "alpha": 1e-8},
    ),
}
GROUPS = {
    "headline": {
        "MSRC": lambda: real("MSRC-v5.mat"),
        "Yale-shaped": lambda: shaped(165, IMAGE_DIMS, 15),
    },
    "orl": {"ORL-shaped": lambda: shaped(400, IMAGE_DIMS, 40)},
    "shapes": {
        "200 x (30, 30)": lambda: shaped(200, (30, 30), 5),
        "211 x (150, 300)": lambda: shaped(211, (150, 300), 5),
        "240 x (30, 30, 30)": lambda: shaped(240, (30, 30, 30), 5),
        "300 x (80, 120)": lambda: shaped(300, (80, 120), 5),
        "200 x 6 views of 190": lambda: shaped(200, (190,) * 6, 9),
        "200 x 10 views of 100": lambda: shaped(200, (100,) * 10, 5),
        "500 x (50, 200, 1000)": lambda: shaped(500, (50, 200, 1000), 10),
    },
    "single": {"200 x one view of 100": lambda: shaped(200, (100,), 5)},
    "large": {"1500 x (300, 900)": lambda: shaped(1500, (300, 900), 8)},
}


def solve(method, views, k, params):
    """Factor the views, iterate, and form Z and the affinity; nothing is reused."""
    return get_method(method).solver(mv.Views(views), k, **params)


def peak_tensors(run, views):
    """Return the peak memory beyond the views, in N x N x V arrays."""
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / (8 * len(views[0]) ** 2 * len(views))


def compare(name, views, k, solver, options):
    direct, method, params = SOLVERS[solver]
    X = [np.ascontiguousarray(view.T) for view in views]
    ours = partial(solve, method, views, k, params)
    whole = partial(mv.cluster, views, k, method, **params)
    times, ((Z, passes), solution, _) = best_times(
        [partial(direct, X, k), ours, whole], options.repeats
    )
    error = np.linalg.norm(solution.variables["Z"].transpose(2, 0, 1) - Z) / np.linalg.norm(Z)
    if error > 1e-8 or passes != solution.passes.n_iter:
        raise SystemExit(
            f"{solver} on {name}: error {error}, passes {passes}, {solution.passes.n_iter}"
        )
    cells = [f"{times[0]:.2f}", f"{times[1]:.3f}", f"{times[0] / times[1]:.1f}x", f"{times[2]:.3f}"]
    cells += [f"{error:.0e}", f"{peak_tensors(ours, views):.1f}"]
    table_row(name, solver, *cells)
    return times[0] / times[1]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", default=["headline"], help=", ".join(GROUPS))
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--solver", choices=SOLVERS, help="only this one")
    options = parser.parse_args()
    mv.cluster(shaped(30, (5, 6), 2)[0], 2, "tmscdse")  # imports
    columns = [
        "Data",
        "Solver",
        "Baseline, s",
        "Solver, s",
        "Ratio",
        "`cluster`, s",
        "Error",
        "Memory",
    ]
    with threadpool_limits(1):
        for group in options.groups:
            table_head(*columns)
            ratios = [
                compare(name, data[0], len(np.unique(data[1])), solver, options)
                for name, make in GROUPS[group].items()
                if (data := make())
                for solver in ([options.solver] if options.solver else SOLVERS)
            ]
            print(f"\nGeometric mean: {np.exp(np.log(ratios).mean()):.1f}x\n")


if __name__ == "__main__":
    main()
