"""Orders that depend on the samples alone."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.linalg import block_diag
from scipy.sparse import csr_array
from support import make_views

import mvsc_toolbox as mv
from mvsc_toolbox.core.arrays import to_dense
from mvsc_toolbox.ops import ordering
from mvsc_toolbox.ops.graph.graphs import graph_from_rows, pkn_graph
from mvsc_toolbox.ops.graph.neighbours import nearest_neighbours


def binary_graph(X, count=3):
    return graph_from_rows(nearest_neighbours(X, count)[0], np.ones((len(X), count)))


def regular_graph(n, rng):
    directed = sum(np.eye(n)[rng.permutation(n)] for _ in range(3))
    return directed + directed.T


GRAPHS = {
    "equal row sums": lambda X, rng: binary_graph(X),
    "random walk": lambda X, rng: pkn_graph(X, 3, symmetric=False).toarray(),
    "symmetric": lambda X, rng: binary_graph(X).maximum(binary_graph(X).T),
    "regular": lambda X, rng: regular_graph(len(X), rng),
    "ring": lambda X, rng: csr_array(sum(np.roll(np.eye(len(X)), step, 0) for step in (1, -1))),
    "cliques": lambda X, rng: block_diag(*[np.ones((size, size)) for size in (15, 15, 10)]),
}


@pytest.mark.parametrize("kind", GRAPHS)
@given(seed=st.integers(0, 999))
def test_graphs_are_sorted_alike_however_their_nodes_are_numbered(kind, seed):
    rng = np.random.default_rng(seed)
    A, moved = GRAPHS[kind](rng.random((40, 2)), rng), rng.permutation(40)
    given_and_moved = [A, A[moved][:, moved] * (1 + 1e-15 * rng.random((40, 40)))]
    first, second = (
        to_dense(ordering.take_samples(B, ordering.content_order([B], True), (0, 1)))
        for B in (csr_array(given_and_moved[1]), given_and_moved[0])
    )
    assert np.allclose(first, second)


def test_neighbour_graphs_give_one_partition():
    graphs = [binary_graph(X) for X in make_views(60, noise=0.9)[0]]
    moved = np.random.default_rng(0).permutation(60)
    given_order = mv.cluster(graphs, 3, "etlmsc", precomputed=True)
    shuffled = mv.cluster([A[moved][:, moved] for A in graphs], 3, "etlmsc", precomputed=True)
    assert np.array_equal(shuffled.labels, given_order.labels[moved])


@pytest.mark.parametrize("precomputed", [False, True])
def test_many_samples_are_ordered_without_an_n_by_n_array(precomputed, monkeypatch):
    monkeypatch.setattr(ordering, "_EXACT_UP_TO", 300)
    views, truth = make_views(4000, k=4, noise=0.3)
    views = [binary_graph(X, 8) for X in views[:1]] if precomputed else views
    tracemalloc.start()
    order = ordering.neighbour_order(mv.Views(views, precomputed=precomputed), 4)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * 4000**2
    assert np.array_equal(np.sort(order), np.arange(4000))
    assert np.count_nonzero(np.diff(truth[order])) < 20
