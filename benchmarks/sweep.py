"""Time every method and helper through each interface, and everything around them.

python benchmarks/sweep.py [cluster terms matlab command around] [--large 2000] [--only NAME ...]

Memory is the peak that NumPy allocates. The exponent is that of time against N.
"""

import argparse
import math
import subprocess
import sys
import tempfile
import tracemalloc
import warnings
from functools import partial
from pathlib import Path

import numpy as np
from inputs import shaped, text
from matlab_calls import matlab_calls
from timing import best_times, table_head, table_row

import mvsc_toolbox as mv
from mvsc_toolbox import models as M

K, DIMS, MEDIUM = 6, (50, 200, 400), 500


def measure(function):
    """Return seconds and peak megabytes. Quick calls are timed again, without the tracing."""
    tracemalloc.start()
    [seconds], _ = best_times([function], 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    if seconds < 5:
        [seconds], _ = best_times([function], 1 if seconds > 0.2 else 3)
    return seconds, peak / 1e6


def growth_table(title, columns, rows, small, large):
    """Print a row for each name's calls, the last two of which differ only in N."""
    table_head(title, *columns, "MB", "Exponent")
    for name, calls in rows.items():
        calls[0]()  # imports
        measured = [measure(call) for call in calls]
        exponent = math.log(measured[-1][0] / measured[-2][0], large / small)
        times = [f"{seconds:.3g}" for seconds, _ in measured]
        table_row(name, *times, f"{measured[-1][1]:.0f}", f"{exponent:.1f}")
    print()


def sweep_cluster(wanted, large):
    inputs = {
        "100 x 2 narrow": shaped(100, (20, 30), K),
        "300 x 3 wide": shaped(300, (2000, 3000, 5000), K),
        "300 x 10 views": shaped(300, (60,) * 10, K),
        "500 x 2 text": text(500, (5000, 4000), K),
        f"N = {MEDIUM}": shaped(MEDIUM, DIMS, K),
        f"N = {large}": shaped(large, DIMS, K),
    }
    rows = {
        method: [partial(mv.cluster, views, K, method) for views, _ in inputs.values()]
        for method in filter(wanted, mv.list_methods())
    }
    growth_table("`cluster`, s", inputs, rows, MEDIUM, large)


def sweep_terms(wanted, large):
    """Time 25 passes of an objective that has each term, exactly and with 200 landmarks."""
    tubal, error = M.TubalNorm(), 0.1 * M.L21()
    objectives = {
        "TubalNorm": tubal + error,
        "along views": M.TubalNorm(along="views") + error,
        "schatten": M.TubalNorm(M.schatten(0.5)) + error,
        "log_det": M.TubalNorm(M.log_det()) + error,
        "log_square": M.TubalNorm(M.log_square) + error,
        "concave": M.TubalNorm(M.concave(lambda s: np.exp(-s))) + error,
        **{f"UnfoldingNorm({mode})": M.UnfoldingNorm(mode) + error for mode in (1, 2, 3)},
        "Penalty": M.Penalty(lambda T, tau: T / (1 + tau)) + error,
        "L21 per view": tubal + 0.1 * M.L21(per_view=True),
        "L1": tubal + 0.01 * M.L1(),
        "Frobenius": tubal + M.Frobenius(),
        "GraphSmoothness": tubal + error + 0.01 * M.GraphSmoothness(),
        "Diversity": tubal + error + 1e-3 * M.Diversity(),
        "Consensus": tubal + error + 0.01 * M.Consensus(),
        "SpectralEmbedding": tubal + error + 1e-3 * M.SpectralEmbedding(K),
    }
    sizes = ((10 * large, 200), (large // 10, None), (large // 2, None))
    inputs = [(shaped(n, DIMS, K)[0], m) for n, m in sizes]
    rows = {
        name: [
            partial(M.solve, objectives[name], views, K, tol=0, max_iter=25, n_landmarks=m)
            for views, m in inputs
        ]
        for name in filter(wanted, objectives)
    }
    columns = [f"N = {n}" + (f", m = {m}" if m else "") for n, m in sizes]
    growth_table("`models.solve`, s", columns, rows, large // 10, large // 2)


def sweep_matlab(wanted, large):
    sizes = (100, large // 4)
    calls = [matlab_calls(*shaped(n, DIMS, K)) for n in sizes]
    rows = {name: [at_size[name] for at_size in calls] for name in filter(wanted, calls[0])}
    growth_table("MATLAB name, s", [f"N = {n}" for n in sizes], rows, *sizes)


def seconds_to_run(*arguments, repeats=1):
    run = partial(subprocess.run, [sys.executable, *arguments], check=True, capture_output=True)
    return f"{best_times([run], repeats)[0][0]:.2f}"


def dataset(n):
    views, labels = shaped(n, DIMS, K)
    return mv.Dataset(views=views, labels=labels, name="shaped")


def sweep_command(wanted, large):
    table_head("`mvsc run`, s", "N = 100", f"N = {MEDIUM}")
    with tempfile.TemporaryDirectory() as folder:
        files = {n: Path(folder, f"{n}.mat") for n in (100, MEDIUM)}
        for n, file in files.items():
            mv.save_dataset(dataset(n), file)
        for method in filter(wanted, mv.list_methods()):
            command = partial(seconds_to_run, "-m", "mvsc_toolbox", "run", "--method", method)
            table_row(method, *map(command, files.values()))
        others = {
            "run --trust": ["run", "--trust"],
            "run --out": ["run", "--out", Path(folder, "labels.csv")],
            "benchmark": [
                "benchmark",
                "--methods",
                "auto",
                "gmc",
                "--out",
                Path(folder, "a"),
                "--",
            ],
            "benchmark --missing": [
                "benchmark",
                "--methods",
                "auto",
                "--missing",
                "0.3",
                "--out",
                Path(folder, "b"),
                "--",
            ],
        }
        for name in filter(wanted, others):
            command = partial(seconds_to_run, "-m", "mvsc_toolbox", *others[name])
            table_row(f"`{name}`", *map(command, files.values()))
    print()


def sweep_around(wanted, large):
    table_head("Start-up", "s")
    table_row("`import mvsc_toolbox`", seconds_to_run("-c", "import mvsc_toolbox", repeats=3))
    table_row("`mvsc --help`", seconds_to_run("-m", "mvsc_toolbox", "--help", repeats=3))
    scripts = Path(__file__).parents[1] / "matlab_ref"
    table_row("`mvsc scan matlab_ref`", seconds_to_run("-m", "mvsc_toolbox", "scan", scripts))
    print()
    rng, rows = np.random.default_rng(0), {}
    with tempfile.TemporaryDirectory() as folder:
        for n in (large // 10, large):
            data, data_file, file = dataset(n), Path(folder, f"x{n}.mat"), Path(folder, f"{n}.mat")
            result = mv.cluster(data.views, K, "spc")
            table = Path(folder, f"x{n}.csv")
            np.savetxt(table, data.views[-1], "%.8g", ",")
            workspace = {"S": result.affinity, "X": data.views}
            calls = {
                "load, CSV": partial(mv.load, table),
                "np.loadtxt, for comparison": partial(np.loadtxt, table, delimiter=","),
                "check_parity": partial(mv.check_parity, workspace, workspace),
                "draw_mask, 50 N": partial(mv.draw_mask, 50 * n, 3, 0.5),
                "add_noise": partial(mv.add_noise, data.views, 0.5),
                "assess": partial(mv.assess, data.views, K),
                "save_dataset": partial(mv.save_dataset, data, data_file),
                "load": partial(mv.load, data_file),
                "save_result": partial(mv.save_result, result, file),
                "load_result": partial(mv.load_result, file),
                "extract_features, 64 x 64": partial(mv.extract_features, rng.random((n, 64, 64))),
                "evaluate, 500 N labels": partial(
                    mv.evaluate, *rng.integers(100, size=(2, 500 * n))
                ),
            }
            for name, call in calls.items():
                rows.setdefault(name, []).append(call)
        columns = [f"N = {large // 10}", f"N = {large}"]
        growth_table("Function, s", columns, rows, large // 10, large)


def main():
    parts = {
        "cluster": sweep_cluster,
        "terms": sweep_terms,
        "matlab": sweep_matlab,
        "command": sweep_command,
        "around": sweep_around,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    parser.add_argument("--large", type=int, default=2000, help="the largest N")
    parser.add_argument("--only", nargs="+", help="these methods or functions")
    options = parser.parse_args()
    warnings.simplefilter("ignore", mv.SampleOrderWarning)
    for part in options.parts:
        parts[part](lambda name: not options.only or name in options.only, options.large)


if __name__ == "__main__":
    main()
