"""A paper's experiments: a method of our own against eight baselines, on three data sets.

The folder paper_results gets the combined table, the running times, the statistics and the figures.
For real benchmarks, pass names such as ["msrc", "bbcsport", "orl"] as the data sets.
"""

import numpy as np

import mvsc_toolbox as mv
from mvsc_toolbox import models as M


def ours(lam=0.1, beta=0.01):
    """Add TMSCDSE's diversity term to a tensor penalty that spares large singular values."""
    penalty = M.TubalNorm(M.concave(lambda s: np.exp(-s / 10), steps=5))
    return penalty + lam * M.L21() + beta * M.Diversity()


def digits(classes):
    """Return a small data set: the bundled handwritten digits of these classes."""
    data = mv.load_digit_views(200)
    kept = np.isin(data.labels, classes)
    return mv.Dataset([X[kept] for X in data.views], data.labels[kept])


if __name__ == "__main__":
    datasets = {
        "Digits 0 to 4": digits([0, 1, 2, 3, 4]),
        "Digits 5 to 9": digits([5, 6, 7, 8, 9]),
        "Odd digits": digits([1, 3, 5, 7, 9]),
    }
    proposed = {"method": ours, "title": "Ours", "lam": [0.1, 1], "beta": [0.001, 0.1]}
    proposed["figures"] = ["convergence", "embedding", "sensitivity-3d"]
    baselines = [{"method": "spc", "views": "best"}, "coreg_centroid", "awp", "gmc", "lmvsc"]
    baselines += ["lt_msc", "t_svd_msc", "tmscdse"]
    report = mv.benchmark(
        datasets,
        [*baselines, proposed],
        repeats=3,
        subsample=0.8,
        scores=["acc", "nmi", "purity"],
        percent=True,
        figures="comparison",
        figure_formats="pdf",
        out="paper_results",
    )
    for kind in ("combined", "times", "statistics"):
        print(report.to_markdown(kind))
