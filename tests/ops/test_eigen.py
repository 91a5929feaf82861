"""Partial eigendecompositions against LAPACK's full one."""

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy import sparse

from mvsc_toolbox.ops.graph.graphs import laplacian, pkn_graph, symmetrized
from mvsc_toolbox.ops.linalg.eigen import bottom_eigenpairs, top_eigenpairs
from mvsc_toolbox.ops.linalg.lanczos import lanczos_bottom


def assert_bottom(A, values, vectors):
    dense = A.toarray() if sparse.issparse(A) else A
    np.testing.assert_allclose(values, np.linalg.eigvalsh(dense)[: len(values)], atol=1e-10)
    np.testing.assert_allclose(A @ vectors, vectors * values, atol=1e-10)
    np.testing.assert_allclose(vectors.T @ vectors, np.eye(len(values)), atol=1e-10)


def cloud_graph(n, seed=0):
    return pkn_graph(np.random.default_rng(seed).standard_normal((n, 5)), 8)


def hypercube(dimension):
    nodes = np.arange(2**dimension)
    ends = (nodes[:, None] ^ 2 ** np.arange(dimension)).ravel()
    return sparse.csr_array((np.ones(len(ends)), (nodes.repeat(dimension), ends)))


def weakly_joined():
    chain = sparse.eye_array(600, k=100) * 1e-18
    return (sparse.block_diag([cloud_graph(100)] * 6) + chain + chain.T).tocsr()


GRAPHS = {
    "cloud": lambda: cloud_graph(600),
    "hypercube": lambda: hypercube(9),
    "ring": lambda: symmetrized(sparse.csr_array(np.roll(np.eye(400), 1, axis=0))),
    "complete": lambda: sparse.csr_array(np.ones((320, 320))),
    "weakly joined copies": weakly_joined,
}


@pytest.mark.parametrize("name", GRAPHS)
def test_repeated_eigenvalues_are_all_found_and_repeatably(name):
    L = laplacian(GRAPHS[name]())
    values, vectors = bottom_eigenpairs(L, 12)
    assert vectors.shape == (L.shape[0], 12)
    assert_bottom(L, values, vectors)
    assert np.array_equal(bottom_eigenpairs(L, 12)[1], vectors)
    assert_bottom(L, *lanczos_bottom(L.dot, L.shape[0], 12, abs(L).sum(axis=1).max()))
    assert_bottom(L, *bottom_eigenpairs(L.toarray(), 12))


def test_lanczos_gives_up_at_its_budget():
    L = laplacian(GRAPHS["ring"]())
    assert lanczos_bottom(L.dot, 400, 5, 2.0, budget=50) is None


def test_larger_components_win_ties():
    sizes = [1, 2, 40, 1, 3, 90, 30]
    L = laplacian(sparse.csr_array(sparse.block_diag([cloud_graph(n) for n in sizes])))
    assert np.count_nonzero(bottom_eigenpairs(L, 4)[1], axis=0).tolist() == [90, 40, 30, 3]


@given(st.integers(1, 70), st.floats(0, 0.1), st.integers(1, 80), st.integers(0, 99))
def test_any_sparse_symmetric_matrix(n, density, count, seed):
    rng = np.random.default_rng(seed)
    A = sparse.csr_array(symmetrized(rng.standard_normal((n, n)) * (rng.random((n, n)) < density)))
    values, vectors = top_eigenpairs(A, count)
    assert vectors.shape == (n, min(n, count))
    assert_bottom(-A, -values, vectors)
