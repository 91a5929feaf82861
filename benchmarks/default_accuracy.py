"""Every method's ACC with nothing but k, on shuffled real data.

MVSC_DATA=folder python benchmarks/default_accuracy.py [DATASET ...]
"""

import sys

from timing import table_head, table_row

import mvsc_toolbox as mv

if __name__ == "__main__":
    names = sys.argv[1:] or ["msrc", "bbcsport", "3sources", "handwritten"]
    entries = [{"method": method, "title": method} for method in mv.list_methods()]
    report = mv.benchmark(names, entries, repeats=1)  # the corrected variants ignore row order
    table_head("Method", *names)
    for method in mv.list_methods():
        table_row(f"`{method}`", *(f"{report[n, method].chosen.mean('acc'):.2f}" for n in names))
