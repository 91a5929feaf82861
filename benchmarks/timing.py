"""Side-by-side timing and Markdown output for the benchmarks."""

import time


def best_times(functions, repeats):
    """Call the functions in turn, `repeats` times over; return best seconds and last results."""
    times, results = [float("inf")] * len(functions), [None] * len(functions)
    for _ in range(repeats):
        for i, function in enumerate(functions):
            start = time.perf_counter()
            results[i] = function()
            times[i] = min(times[i], time.perf_counter() - start)
    return times, results


def table_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def table_head(*names):
    table_row(*names)
    print("|" + "---|" * len(names))
