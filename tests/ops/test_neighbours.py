"""Neighbour search and the graphs built on it."""

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist

from mvsc_toolbox.ops.graph.graphs import components, laplacian, pkn_graph
from mvsc_toolbox.ops.graph.neighbours import nearest_neighbours, strongest_links


@given(st.integers(1, 40), st.integers(1, 50), st.sampled_from([0.03, 0.6]), st.booleans())
def test_neighbours_are_those_of_a_stable_sort(n, count, density, sparse):
    rng = np.random.default_rng(n)
    X = rng.integers(1, 3, (n, 30)) * (rng.random((n, 30)) < density) * 1.0
    squared = cdist(X, X, "sqeuclidean") + np.diag(np.full(n, np.inf))
    expected = np.argsort(squared, axis=1, kind="stable")[:, : min(count, n - 1)]
    indices, found = nearest_neighbours(csr_array(X) if sparse else X, count)
    assert np.array_equal(indices, expected)
    assert np.array_equal(found, np.take_along_axis(squared, expected, axis=1))


@pytest.mark.parametrize("store", [np.asarray, csr_array])
def test_queries_across_several_blocks(store):
    rng = np.random.default_rng(0)
    X, queries = rng.random((9000, 3)), rng.random((500, 3))
    indices, squared = nearest_neighbours(X, 1, store(queries))
    expected = cdist(queries, X, "sqeuclidean")
    assert np.array_equal(indices[:, 0], expected.argmin(axis=1))
    np.testing.assert_allclose(squared[:, 0], expected.min(axis=1), atol=1e-14)


def test_overflow_is_an_error():
    with np.errstate(all="ignore"), pytest.raises(ValueError, match="overflow"):
        nearest_neighbours(np.arange(8.0).reshape(4, 2) * 1e200, 2)


def test_pkn_rows_sum_to_one_at_any_scale_and_among_duplicates():
    X = np.random.default_rng(0).random((30, 4))
    X[:10] = X[0]
    graph = pkn_graph(X * 1e-12, 5, symmetric=False)
    np.testing.assert_allclose(graph.sum(axis=1), 1)
    assert not graph.diagonal().any()


@pytest.mark.parametrize("store", [np.asarray, csr_array])
def test_laplacian_and_components(store):
    S = np.zeros((5, 5))
    S[0, 3] = S[3, 0] = 2
    S[1, 4] = S[4, 1] = 1e-300
    count, labels = components(store(S))
    assert (count, labels.tolist()) == (3, [0, 1, 2, 0, 1])
    assert np.array_equal(laplacian(store(S)) @ np.eye(5), np.diag(S.sum(axis=0)) - S)


@given(
    st.integers(2, 300),
    st.integers(1, 60),
    st.sampled_from(["normal", "ties", "sparse", "skewed", "constant"]),
    st.sampled_from([np.float32, np.float64]),
)
def test_strongest_links_are_those_of_a_stable_sort(n, count, kind, dtype):
    A = np.random.default_rng(n).normal(size=(n, n))
    changed = {
        "ties": A.round(),
        "sparse": A * (A > 2),
        "skewed": -np.exp(9 * A),
        "constant": 0 * A,
    }
    A = changed.get(kind, A).astype(dtype)
    expected = np.argsort(np.diag(np.full(n, np.inf)) - A, axis=1, kind="stable")
    indices, found = strongest_links(A, count)
    assert np.array_equal(indices, expected[:, : min(count, n - 1)])
    assert np.array_equal(found, np.take_along_axis(A, indices, axis=1))
