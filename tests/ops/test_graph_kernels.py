"""The compiled steps of the graph methods against their definitions."""

import numpy as np
from hypothesis import given, strategies as st
from scipy.sparse import csr_array

from mvsc_toolbox._ext.graph_rows import ascend_labels
from mvsc_toolbox.methods.scalable.lmvsc import mix_anchors
from mvsc_toolbox.ops.graph.edges import Edges
from mvsc_toolbox.ops.graph.partitions import (
    covering_argmax,
    one_hot,
    pivoted_labels,
    scaled_indicator,
)
from mvsc_toolbox.ops.proximal import project_simplex

seeds = st.integers(0, 999)


@given(seeds, st.sampled_from([0, 1e-3, 1, 100]))
def test_edges_project_each_row_over_its_allowed_entries(seed, scale):
    rng = np.random.default_rng(seed)
    allowed, values = rng.random((25, 25)) < rng.random((25, 1)), scale * rng.normal(size=(25, 25))
    edges = Edges([csr_array(allowed * 1.0)])
    at = edges.rows, edges.columns
    ours = edges.graph(edges.project(values[at], allowed[at])).toarray()
    used = allowed.any(axis=1)
    expected = project_simplex(np.where(allowed, values, -1e6)[used])
    np.testing.assert_allclose(ours[used], expected, atol=1e-12)
    assert not ours[~used].any()
    assert np.array_equal(values[at][edges.mirror()], values.T[at])
    np.testing.assert_allclose(edges.products(values, values.T), (values @ values)[at], atol=1e-9)


@given(seeds, st.integers(1, 60), st.integers(1, 30), st.sampled_from([0, 1e-6, 0.01, 1, 1e3]))
def test_anchor_mixtures_are_optimal(seed, m, d, alpha):
    rng = np.random.default_rng(seed)
    H, X = rng.normal(size=(m, d)), rng.normal(size=(40, d)) * rng.choice([0, 0.3, 1, 30], (40, 1))
    H[-1] = X[0] = H[0]
    Z = mix_anchors(X + 100, H + 100, alpha)
    assert Z.min() >= 0
    np.testing.assert_allclose(Z.sum(axis=1), 1)
    gradient = (Z @ H - X) @ H.T + alpha * Z
    duality_gap = (gradient * Z).sum(axis=1) - gradient.min(axis=1)
    assert duality_gap.max() < 1e-8


@given(seeds)
def test_label_moves_ascend_to_a_local_optimum_and_keep_every_cluster(seed):
    G, labels = np.random.default_rng(seed).normal(size=(12, 4)), np.arange(12) % 4

    def objective(labels):
        return np.vdot(G, scaled_indicator(labels, 4))

    for _ in range(20):
        before = objective(labels)
        ascend_labels(G, labels)
        assert objective(labels) >= before and len(set(labels)) == 4
    moves = [np.where(np.arange(12) == i, k, labels) for i, k in np.ndindex(12, 4)]
    best = max(objective(moved) for moved in moves if len(set(moved)) == 4)
    assert best <= objective(labels) + 1e-12


@given(seeds, st.integers(1, 8))
def test_roundings_use_every_cluster_and_ignore_the_basis(seed, c):
    rng = np.random.default_rng(seed)
    assert len(set(covering_argmax(rng.random((8, c)) + np.arange(c)))) == c
    F = one_hot(np.arange(30) % c, c) + 0.2 * rng.normal(size=(30, c))
    rotation = np.linalg.qr(rng.normal(size=(c, c)))[0]
    assert np.array_equal(pivoted_labels(F @ rotation), pivoted_labels(F))
