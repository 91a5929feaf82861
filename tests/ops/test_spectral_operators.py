"""The block eigensolver, distances and PCA against direct computations."""

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA
from sklearn.exceptions import ConvergenceWarning
from support import relative_error

from mvsc_toolbox.core.views import Views
from mvsc_toolbox.ops.linalg import block_krylov
from mvsc_toolbox.ops.linalg.block_krylov import leading_eigenpairs
from mvsc_toolbox.ops.linalg.distances import gaussian_kernel, median_distance, squared_distances
from mvsc_toolbox.ops.linalg.pca import concatenated_pca

SIZE = 320
ROTATION = np.linalg.qr(np.random.default_rng(0).standard_normal((SIZE, SIZE)))[0]
SPECTRA = {
    "decaying": 0.8 ** np.arange(SIZE),
    "repeated": np.r_[np.ones(9), np.linspace(0.5, 0, SIZE - 9)],
    "mostly negative": np.r_[0.3, 0.2, 0.1, np.linspace(0, -1, SIZE - 3)],
    "crowded": np.cos(np.linspace(0, 3, SIZE)),
    "rank two": np.r_[2, 1, np.zeros(SIZE - 2)],
    "zero": np.zeros(SIZE),
}


@pytest.mark.parametrize("name", SPECTRA)
@pytest.mark.parametrize("warm", [False, True])
def test_leading_eigenpairs(name, warm):
    A = (ROTATION * SPECTRA[name]) @ ROTATION.T
    start = np.repeat(ROTATION[:, :2] + 0.01, 2, axis=1) if warm else None
    values, U = leading_eigenpairs(A.dot, SIZE, 6, start)
    np.testing.assert_allclose(values, SPECTRA[name][:6], atol=1e-12)
    np.testing.assert_allclose(U.T @ U, np.eye(6), atol=1e-12)
    np.testing.assert_allclose(A @ U, U * values, atol=1e-10)


def test_an_unfinished_search_warns(monkeypatch):
    monkeypatch.setattr(block_krylov, "_DIRECT_AFFORDABLE", 0)
    monkeypatch.setattr(block_krylov, "_MAX_STEPS", 3)
    with pytest.warns(ConvergenceWarning, match="too close"):
        leading_eigenpairs(np.diag(SPECTRA["crowded"]).dot, SIZE, 4)


@pytest.mark.parametrize("density", [0, 0.01, 0.6])
@pytest.mark.parametrize("store", [np.asarray, np.asfortranarray, csr_array])
def test_squared_distances_for_any_storage(density, store):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((310, 320)) * (rng.random((310, 320)) < density)
    squared = squared_distances(store(X))
    np.testing.assert_allclose(squared, cdist(X, X, "sqeuclidean"), atol=1e-10)
    assert np.array_equal(squared, squared.T) and not squared.diagonal().any()
    np.testing.assert_allclose(squared_distances(store(X), X[:7]), squared[:, :7], atol=1e-10)


@given(st.integers(1, 30), st.integers(0, 99))
def test_median_distance(n, seed):
    X = np.random.default_rng(seed).random((n, 3))
    assert median_distance(squared_distances(X)) == pytest.approx(np.median(cdist(X, X)))


@pytest.mark.parametrize("copies", [1, 40])
def test_default_kernel_ignores_the_scale_even_if_most_samples_are_copies(copies):
    X = np.random.default_rng(0).random((6, 5))[[0] * copies + [1, 2, 3, 4, 5]]
    small, large = (gaussian_kernel(squared_distances(scale * X)) for scale in (1e-4, 1e4))
    np.testing.assert_allclose(small, large, atol=1e-10)
    assert 0.01 < small.min() < 0.9


@pytest.mark.parametrize("dims", [(5, 9), (30, 50)])
def test_concatenated_pca(dims):
    rng = np.random.default_rng(0)
    dense, sparse = (rng.random((40, d)) for d in dims)
    views = Views([dense + 1e6, csr_array(sparse)])
    expected = PCA(6, svd_solver="full").fit_transform(np.hstack([dense, sparse]))
    assert relative_error(abs(concatenated_pca(views, 6)), abs(expected)) < 1e-8
    assert concatenated_pca(views, 300).shape == (40, min(39, sum(dims)))
