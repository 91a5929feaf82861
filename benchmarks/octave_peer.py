"""Time the toolbox beside the plain solvers of matlab_ref in GNU Octave, and compare results.

Only the solvers are timed, from views in memory to Z and S: no start-up, files, spectral step or
k-means. MSRC is read from the folder MVSC_DATA. Octave is not MATLAB, whose times will differ.
"""

import argparse
import os
import runpy
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from inputs import IMAGE_DIMS, real, shaped
from threadpoolctl import threadpool_limits

import mvsc_toolbox as mv
from mvsc_toolbox.core.threads import one_pool
from mvsc_toolbox.io.mat.matfile import read_mat, write_mat
from mvsc_toolbox.pipeline import prepare

octave = runpy.run_path(str(Path(__file__).parents[1] / "matlab_ref" / "regenerate.py"))["octave"]

# Title: method, variant, parameters, and the same call in Octave.
SOLVERS = {
    "LT-MSC original": ("lt_msc", "original", {"gamma": 0.1}, "lt_msc_released(X, 0.1)"),
    "LT-MSC corrected": (
        "lt_msc",
        "corrected",
        {"gamma": 1.0, "mu": 1e-4, "growth": 2.0},
        "lt_msc_published(X, 1, 1e-4, 2)",
    ),
    "TMSCDSE": (
        "tmscdse",
        "original",
        {"lam": 0.1, "beta": 1e-3, "alpha": 1e-8, "gamma": 1.0},
        "tmscdse(X, k, 0.1, 1e-3, 1e-8, 1)",
    ),
}
# Name: data, solvers, and Octave's SVD drivers, of which gesvd is its default.
CASES = {
    "msrc": (lambda: real("MSRC-v5.mat"), SOLVERS, ["gesvd"]),
    "yale": (lambda: shaped(165, IMAGE_DIMS, 15), SOLVERS, ["gesvd"]),
    "orl": (lambda: shaped(400, IMAGE_DIMS, 40), ["LT-MSC original"], ["gesvd", "gesdd"]),
    "tiny": (lambda: shaped(30, (20, 50, 40), 3), SOLVERS, ["gesvd", "gesdd"]),
}
DEFAULT_CASES = ["msrc", "yale", "orl"]


def time_toolbox(views, k, method, variant, params):
    """Return the time and outputs of one run. A new problem each time has nothing cached."""
    problem = prepare(views, k, method, variant=variant, normalize="none")
    arguments = problem.method.with_defaults(params)
    if "variant" in problem.method.keywords:
        arguments["variant"] = variant
    mv.cluster([X[:9] for X in views], 2, method)  # warm, as Octave is
    with one_pool(len(views[0])):
        start = time.perf_counter()
        solution = problem.method.solver(problem.views, k, **arguments)
        seconds = time.perf_counter() - start
    Z, S = (problem.restore(A, (0, 1)) for A in (solution.variables["Z"], solution.affinity))
    return seconds, {"Z": Z, "S": S, "iters": solution.passes.n_iter}


def time_octave(views, k, call, driver, repeats, env):
    """Return the best time and the outputs. An untimed run on a few samples loads the code."""
    code = f"""
        load in.mat; svd_driver('{driver}'); solve = @(X, k) {call};
        solve(cellfun(@(x) x(1:min(end, 9), 1:9), X, 'UniformOutput', false), 2);
        best = inf;
        for i = 1:{repeats}, tic; out = solve(X, k); best = min(best, toc); end
        out.seconds = best; save('-v6', 'out.mat', '-struct', 'out');"""
    with TemporaryDirectory() as folder:
        write_mat(Path(folder, "in.mat"), {"X": [X.T for X in views], "k": k})
        octave(code, folder, env)
        outputs = read_mat(Path(folder, "out.mat"))
    return outputs["seconds"].item(), outputs


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", nargs="+", choices=CASES, default=DEFAULT_CASES)
    parser.add_argument("--threads", type=int, default=2, help="BLAS threads on both sides")
    parser.add_argument("--repeats", type=int, default=1, help="runs on each side; the best counts")
    args = parser.parse_args()
    if min(args.threads, args.repeats) < 1:
        parser.error("--threads and --repeats must be at least 1")
    env = os.environ | dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], str(args.threads))
    about = octave("printf('Octave %s, %s', version, version('-blas'))", ".", env)
    if "OpenBLAS" not in about:
        sys.exit(f"{about}: a slow BLAS would be unfair to Octave. Install libopenblas0-pthread.")
    for method, variant, params, _ in SOLVERS.values():  # loads the code, as in Octave
        time_toolbox(shaped(9, (9, 9), 2)[0], 2, method, variant, params)

    print(f"{about}. Up to {args.threads} threads on each side, best of {args.repeats}.\n")
    print("| Data | Solver | Octave's SVD | Passes | Octave (s) | Toolbox (s) | Ratio | Error |")
    print("|---|---|---|--:|--:|--:|--:|--:|")
    failures = []
    for case in args.cases:
        load, titles, drivers = CASES[case]
        if (data := load()) is None:
            continue
        views, k = data[0], len(np.unique(data[1]))
        for title in titles:
            *setting, call = SOLVERS[title]
            with threadpool_limits(args.threads):
                runs = [time_toolbox(views, k, *setting) for _ in range(args.repeats)]
            seconds, ours = min(runs, key=lambda run: run[0])
            for driver in drivers:
                peer_seconds, theirs = time_octave(views, k, call, driver, args.repeats, env)
                if not (report := mv.check_parity(ours, theirs)):
                    failures.append(f"{title} on {case} differs:\n{report}")
                print(
                    f"| {case}, N = {len(views[0])} | {title} | {driver} | {ours['iters']} "
                    f"| {peer_seconds:.2f} | {seconds:.2f} | {peer_seconds / seconds:.1f} "
                    f"| {max(row.error for row in report):.0e} |",
                    flush=True,
                )
    sys.exit("\n".join(failures) or None)


if __name__ == "__main__":
    main()
