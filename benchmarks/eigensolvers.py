"""What each eigensolver earns: whole fits as they are, and with another solver in its place.

MVSC_DATA=folder python benchmarks/eigensolvers.py [SWAP ...]

One thread, the best of the repeats. A ratio above 1 speaks for the solver in use.
"""

import sys
from unittest.mock import patch

from threadpoolctl import threadpool_limits
from timing import best_times, table_head, table_row

import mvsc_toolbox as mv
from mvsc_toolbox.ops.graph.spectral import normalized_affinity
from mvsc_toolbox.ops.linalg.block_krylov import leading_eigenpairs
from mvsc_toolbox.ops.linalg.lanczos import lanczos_bottom


def block_for_lanczos(multiply, n, count, norm, budget):
    values, vectors = leading_eigenpairs(lambda X: norm * X - multiply(X), n, count)
    return norm - values, vectors


def lanczos_for_block(apply, size, count, start, tolerance):
    norm = 10.0  # above the eigenvalues of a normalised kernel and its coupling terms
    values, vectors = lanczos_bottom(lambda x: -apply(x[:, None])[:, 0], size, count, norm)
    return -values, vectors


def block_for_chebyshev(graph, count, start, mask):
    degrees = graph.sum(axis=1)
    A = normalized_affinity(graph, degrees + 1e-3 * degrees.mean())
    return leading_eigenpairs(A.dot, A.shape[0], count, start, tolerance=1e-3)


def lanczos_for_chebyshev(graph, count, start, mask):
    degrees = graph.sum(axis=1)
    A = -normalized_affinity(graph, degrees + 1e-3 * degrees.mean())
    with patch("mvsc_toolbox.ops.linalg.lanczos._TOLERANCE", 1e-4):
        values, vectors = lanczos_bottom(A.dot, A.shape[0], count, 1.0)
    return -values, vectors


ROUGH = "methods.scalable.auto.graph_search.rough_eigenpairs"
# What is replaced, by what, and the fits that use it.
SWAPS = {
    "lanczos->block": (
        "ops.linalg.eigen.lanczos_bottom",
        block_for_lanczos,
        "gmc:handwritten uomvsc:handwritten awp:cora",
    ),
    "block->lanczos": (
        "ops.graph.kernels.leading_eigenpairs",
        lanczos_for_block,
        "coreg_centroid:bbcsport coreg_pairwise:handwritten",
    ),
    "chebyshev->block": (ROUGH, block_for_chebyshev, "auto:handwritten auto:100leaves"),
    "chebyshev->lanczos": (ROUGH, lanczos_for_chebyshev, "auto:handwritten auto:100leaves"),
}


def fit_times(data, method, target, replacement):
    def as_it_is():
        mv.cluster(data.views, data.n_classes, method)

    swapped = patch(f"mvsc_toolbox.{target}", replacement)(as_it_is)
    with threadpool_limits(1):
        return best_times([as_it_is, swapped], 9 if data.n_samples < 1000 else 2)[0]


if __name__ == "__main__":
    table_head("Swap", "Fit", "As it is (s)", "Swapped (s)", "Ratio")
    for swap in sys.argv[1:] or SWAPS:
        target, replacement, fits = SWAPS[swap]
        for fit in fits.split():
            method, name = fit.split(":")
            ours, other = fit_times(mv.fetch_dataset(name), method, target, replacement)
            table_row(swap, fit, f"{ours:.3f}", f"{other:.3f}", f"{other / ours:.2f}")
