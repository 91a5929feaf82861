"""One k-means gives the same answer for every storage, and for several views."""

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.sparse import csr_array
from support import relative_error

from mvsc_toolbox.core.scaling import unit_rows
from mvsc_toolbox.ops import kmeans as module
from mvsc_toolbox.ops.kmeans import Spherical, euclidean, kmeans_centres, lloyd


def mostly_zero(seed, n=300, d=200):
    rng = np.random.default_rng(seed)
    return rng.random((n, d)) * (rng.random((n, d)) < 0.05)


@given(st.integers(0, 99), st.integers(1, 30), st.booleans())
def test_sparse_points_end_where_dense_ones_do(seed, k, refill):
    X = mostly_zero(seed)
    start = X[:k] + 9 * (np.arange(k) == 1)[:, None]  # the second cluster starts empty
    dense, sparse = (lloyd(euclidean(Y), start, 5, refill=refill) for Y in (X, csr_array(X)))
    assert np.array_equal(dense.labels, sparse.labels) and dense.n_iter == sparse.n_iter
    assert relative_error(sparse.centres, dense.centres) < 1e-12
    assert sparse.inertia == pytest.approx(dense.inertia)
    assert (1 in dense.labels) == (refill and k > 1)


@pytest.mark.parametrize("dense_entries", [0, 2**24])
def test_spherical_views(dense_entries, monkeypatch):
    monkeypatch.setattr(module, "_DENSE_ENTRIES", dense_entries)
    views = [unit_rows(mostly_zero(seed)) for seed in range(3)]
    weights, centres = [0.7, 0.0, 0.3], [X[:8] for X in views]
    for _ in range(3):
        labels = sum(w * X @ C.T for w, X, C in zip(weights, views, centres)).argmax(axis=1)
        centres = [unit_rows(np.eye(8)[labels].T @ X) for X in views]
    stored = [csr_array(views[0], dtype=np.float32), views[1], views[2].astype(np.float32)]
    ours = lloyd(Spherical(stored, weights), [X[:8] for X in stored], 3)
    assert np.array_equal(ours.labels, labels)
    assert [C.dtype for C in ours.centres] == [X.dtype for X in stored]
    assert max(map(relative_error, ours.centres, centres)) < 1e-6


@pytest.mark.parametrize("store", [np.asarray, csr_array])
def test_seeding_finds_many_small_groups(store):
    points = mostly_zero(0, n=60)
    centres = kmeans_centres(store(np.tile(points, (3, 1))), 60, np.random.default_rng(0), 30)
    assert abs(centres[:, None] - points).max(axis=2).min(axis=0).max() < 1e-12
