"""Time every method and helper through each interface, and everything around them.

python benchmarks/sweep.py [cluster] [matlab] [command] [around] [--large 2000] [--only NAME ...]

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
    print()


def sweep_around(wanted, large):
    table_head("Start-up", "s")
    table_row("`import mvsc_toolbox`", seconds_to_run("-c", "import mvsc_toolbox", repeats=3))
    table_row("`mvsc --help`", seconds_to_run("-m", "mvsc_toolbox", "--help", repeats=3))
    print()
    rng, rows = np.random.default_rng(0), {}
    with tempfile.TemporaryDirectory() as folder:
        for n in (large // 10, large):
            data, data_file, file = dataset(n), Path(folder, f"x{n}.mat"), Path(folder, f"{n}.mat")
            result = mv.cluster(data.views, K, "spc")
            calls = {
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
