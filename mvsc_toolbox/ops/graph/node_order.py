"""An order of the nodes of graphs that does not depend on how they are numbered."""

import numpy as np

from ...core.arrays import Array, Matrix, is_sparse
from ...core.scaling import squared_norms
from .neighbours import row_blocks

_ROUNDING = 1e-11  # keys this close, relative to the largest, count as equal
# These bound the time on graphs with very many symmetries, and on sparse ones with hubs.
_ROUNDS, _MOST_WALKS = 200, 10**8


def node_order(graphs: list[Matrix]) -> Array:
    """Sort the nodes by colour refinement.

    Nodes of one colour are split by the colours of their neighbours, until each has its own. Where
    that stalls, walks of two steps split them. If those cannot, the nodes are taken to be
    interchangeable and the first is singled out.
    """
    n, rng = graphs[0].shape[0], np.random.default_rng(0)
    peaks = [max(A.max(), -A.min()) or 1.0 for A in graphs]
    colours, walked, rest = np.zeros(n, np.intp), False, None
    for _ in range(_ROUNDS):
        tied = np.flatnonzero(np.bincount(colours)[colours] > 1)
        if not len(tied):
            break
        key = np.zeros(n)
        for A, peak in zip(graphs, peaks):
            outward, inward, own = rng.uniform(1, 2, (3, n))[:, colours] / peak
            key += A @ outward + inward @ A + own * A.diagonal()
        refined = _split(colours, key)
        if refined.max() == colours.max():
            key = np.zeros(n)
            if not walked:
                for A, peak in zip(graphs, peaks):
                    key[tied] += rng.uniform(1, 2) * _walks(A, peak, tied)
                walked = True
            elif rest is not None:  # singling one out told nothing apart, so the rest are twins
                key[rest], rest = np.arange(len(rest)), None
            else:
                rest = np.flatnonzero(colours == colours[tied].min())[1:]
                key[rest] = 1
            refined = _split(colours, key)
        else:
            rest = None
        colours = refined
    return np.argsort(colours, kind="stable")


def _split(colours: Array, key: Array) -> Array:
    """Number the distinct pairs of colour and key in ascending order."""
    order = np.lexsort((key, colours))
    steps = (np.diff(colours[order]) > 0) | (np.diff(key[order]) > _ROUNDING * abs(key).max())
    refined = np.zeros_like(colours)
    refined[order[1:]] = np.cumsum(steps)
    return refined


def _walks(A: Matrix, peak: float, nodes: Array) -> Array:
    """Describe nodes by their edges, triangles and squares, which differ even at equal degrees."""
    reach = A.shape[0]
    if is_sparse(A):
        counts = (A[nodes] != 0) @ (A != 0).sum(axis=1)
        if counts.sum() > _MOST_WALKS:
            return np.zeros(len(nodes))
        reach = min(reach, int(counts.max()) + 1)
    parts = []
    for rows in row_blocks(len(nodes), reach):
        one = A[nodes[rows]] / peak
        two = one @ A / peak
        edges, triangles, squares = squared_norms(one), (one * two).sum(axis=1), squared_norms(two)
        parts.append(np.pi * edges + np.e * triangles + np.sqrt(squares))
    return np.concatenate(parts)
