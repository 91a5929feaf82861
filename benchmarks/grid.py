"""A 20-point grid with 20 repeats on MSRC: `benchmark` against a plain loop over `cluster`.

MVSC_DATA=folder python benchmarks/grid.py [--method lt_msc] [--points 20] [--repeats 20] [--jobs 2]

The runner's time includes starting its workers, storing every fit and writing the tables.
"""

import argparse
import tempfile

import numpy as np
from timing import best_times, table_head, table_row

import mvsc_toolbox as mv

PARAMETERS = {"lt_msc": "gamma", "tmscdse": "lam", "coreg_centroid": "lam"}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--method", choices=PARAMETERS, default="lt_msc")
    parser.add_argument("--points", type=int, default=20)
    parser.add_argument("--repeats", type=int, default=20)
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()
    data, name = mv.fetch_dataset("msrc"), PARAMETERS[args.method]
    values = np.geomspace(0.01, 10, args.points)

    def accuracy(value, seed):
        result = mv.cluster(data.views, 7, args.method, random_state=seed, **{name: value})
        return mv.evaluate(data.labels, result.labels)["acc"]

    def loop():
        return [[accuracy(value, seed) for seed in range(args.repeats)] for value in values]

    def runner():
        entry = {"method": args.method, name: values}
        with tempfile.TemporaryDirectory() as out:
            report = mv.benchmark(data, entry, repeats=args.repeats, n_jobs=args.jobs, out=out)
        return [point.scores["acc"] for point in report.rows[0].points]

    accuracy(1.0, 0)  # imports
    (plain, ours), (expected, scores) = best_times([loop, runner], 1)
    same = "yes" if np.array_equal(expected, scores) else "NO"
    size = f"{args.points} x {args.repeats}"
    table_head("method", "points x repeats", "loop (s)", "benchmark (s)", "speed-up", "same scores")
    table_row(args.method, size, f"{plain:.1f}", f"{ours:.1f}", f"{plain / ours:.1f}x", same)


if __name__ == "__main__":
    main()
