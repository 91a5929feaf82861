"""Default threading against one thread, and float32 against float64, through `cluster`.

python benchmarks/options.py threads|float32 [--sizes 100 200 600] [--methods lt_msc ...]
"""

import argparse
from functools import partial

from inputs import shaped
from threadpoolctl import ThreadpoolController
from timing import best_times, table_head, table_row

import mvsc_toolbox as mv
from mvsc_toolbox.core.registry import get_method


def threads(run, repeats):
    pools = ThreadpoolController()

    def on_one_thread():
        with pools.limit(limits=1):
            run()

    (default, one), _ = best_times([run, on_one_thread], repeats)
    return f"{default / one:.2f}"


def float32(run, repeats):
    (double, single), results = best_times([run, partial(run, dtype="float32")], repeats)
    agreement = mv.evaluate(*(result.labels for result in results))["acc"]
    return f"{double / single:.1f}x ({agreement:.0%})"


def repeats_for(run):
    """Warm `run` up, and return how many calls fill about half a second."""
    [seconds], _ = best_times([run], 1)
    return max(2, min(20, round(0.5 / seconds)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("option", choices=["threads", "float32"])
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 200, 600])
    parser.add_argument("--methods", nargs="+")
    options = parser.parse_args()
    if options.option == "threads":
        print("Time with default threading over time on one thread\n")
        compare, methods = threads, mv.list_methods()
    else:
        print("Speed-up of float32 (share of samples in the same cluster)\n")
        compare, methods = float32, [m for m in mv.list_methods() if get_method(m).accelerated]
    table_head("Method", *(f"N = {n}" for n in options.sizes))
    inputs = {n: shaped(n, (50, 200, 1000), 10)[0] for n in options.sizes}
    for method in options.methods or methods:
        runs = [partial(mv.cluster, views, 10, method) for views in inputs.values()]
        cells = [compare(run, repeats_for(run)) for run in runs]
        table_row(method, *cells)


if __name__ == "__main__":
    main()
