"""The operators behind `auto`, against dense calculations."""

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.sparse import csc_array, csr_array
from scipy.spatial.distance import pdist
from support import make_mask, make_views, relative_error, same_partition

from mvsc_toolbox.methods.scalable.auto import candidates
from mvsc_toolbox.methods.scalable.auto.association import fuse, rate
from mvsc_toolbox.methods.scalable.auto.completion import completed
from mvsc_toolbox.methods.scalable.auto.consensus import consensus
from mvsc_toolbox.methods.scalable.auto.regression import Regression
from mvsc_toolbox.methods.scalable.auto.relabelling import Relabeller
from mvsc_toolbox.ops.anchors import similarity
from mvsc_toolbox.ops.anchors.components import principal_scores
from mvsc_toolbox.ops.anchors.directions import fit_directions
from mvsc_toolbox.ops.anchors.rough_spectral import rough_eigenpairs
from mvsc_toolbox.ops.graph.graphs import pkn_graph
from mvsc_toolbox.ops.linalg.thin_products import multiplier


def neighbour_graph(n, k, noise):
    views, truth = make_views(n, k, noise=noise)
    graph = pkn_graph(views[1], 10)
    return graph / graph.sum(), truth


@pytest.mark.parametrize("noise", [0.1, 0.7])  # separate components, and one
def test_rough_eigenvalues_match_lapack(noise):
    graph, _ = neighbour_graph(500, 6, noise)
    degrees = graph.sum(axis=1)
    scale = (degrees + 1e-3 * degrees.mean()) ** -0.5
    exact = np.linalg.eigvalsh(graph.toarray() * scale * scale[:, None])[::-1]
    assert np.allclose(rough_eigenpairs(graph, 6)[0][:6], exact[:6], atol=1e-3)


def test_separate_equal_clusters_have_known_scores():
    graph, truth = neighbour_graph(200, 4, 0.1)
    assert rate(graph, truth).cohesion == pytest.approx(1)
    assert rate(graph, truth).association == pytest.approx(4 * (1 / 4 - 1 / 16) * 2)


def test_fusion_mends_two_partitions_with_different_mistakes():
    graph, truth = neighbour_graph(300, 6, 0.1)
    half = np.arange(300) % 2 == 0
    first = np.where((truth == 2) & half, 1, np.where(truth == 1, 0, truth))
    second = np.where((truth == 5) & half, 4, np.where(truth == 4, 3, truth))
    assert same_partition(fuse(graph, [first, second], np.random.default_rng(0)), truth)


def test_blocked_search_finds_the_same_graphs(monkeypatch):
    def graphs():
        units = [fit_directions(X, True).apply(X) for X in make_views(120, noise=0.7)[0]]
        found = similarity.similarities_of(units)
        components = candidates.leading_components(found, 3)
        return candidates.candidate_graphs(found, components, 3, ridge=False)

    whole = graphs()[0]
    monkeypatch.setattr(similarity, "DENSE_UP_TO", 0)
    monkeypatch.setattr(candidates, "row_blocks", lambda n, _: [slice(0, 1), slice(1, n)])
    for name, graph in graphs()[0].items():
        assert relative_error(graph, whole[name]) < 1e-4


@pytest.mark.parametrize("seed", range(4))
def test_consensus_is_average_linkage(seed):
    rng = np.random.default_rng(seed)
    truth, votes = np.arange(120) % 4, rng.uniform(0.5, 1, 5)
    table = np.where(rng.random((5, 120)) < 0.25, rng.integers(4, size=(5, 120)), truth)
    tree = linkage(pdist(table.T, "hamming", w=votes), "average")
    assert same_partition(consensus(list(table), votes), cut_tree(tree, 4))


def test_rough_components_are_those_of_the_present_samples():
    X = np.random.default_rng(0).normal(size=(200, 40)) * 0.7 ** np.arange(40) + 1
    present = np.arange(200) % 4 > 0
    scores = principal_scores(X.astype(np.float32), 3, present)
    U, s, _ = np.linalg.svd(X[present] - X[present].mean(axis=0), full_matrices=False)
    assert relative_error(abs(scores[present]), abs(U * s)[:, :3]) < 1e-3
    assert not scores[~present].any()


def test_absent_samples_get_the_rows_of_their_cluster():
    members, present = np.eye(3)[np.arange(30) % 3], np.arange(30) >= 6
    embedding = members + 0.01 * np.random.default_rng(0).random((30, 3))
    assert np.allclose(completed(members * present[:, None], present, embedding), members)


def test_chance_links_are_those_of_multilayer_modularity():
    graph, _ = neighbour_graph(300, 4, 0.7)
    mask, degrees = make_mask(300, 3, 0.4), graph.sum(axis=1)
    filled = graph.toarray() + np.outer(degrees, degrees)
    for part in (mask * (degrees / mask.sum(axis=1))[:, None]).T:
        filled -= np.outer(part, part) / part.sum()
    scale = (degrees + 1e-3 * degrees.mean()) ** -0.5
    exact = np.linalg.eigvalsh(filled * scale * scale[:, None])[::-1]
    assert np.allclose(rough_eigenpairs(graph, 4, mask=mask)[0][:4], exact[:4], atol=1e-3)


@given(st.integers(1, 30), st.integers(1, 30), st.integers(1, 40))
def test_thin_products_match_scipy(n, d, width):
    rng = np.random.default_rng(width)
    A, U = rng.normal(size=(n, d)) * (rng.random((n, d)) < 0.3), rng.normal(size=(d, width))
    assert np.allclose(multiplier(csc_array(A))(U), A @ U, atol=1e-5)


@pytest.mark.parametrize("with_words", [False, True])
def test_regression_leaves_each_sample_out(with_words):
    rng = np.random.default_rng(0)
    X, present = rng.normal(size=(40, 12)) * 0.8 ** np.arange(12), np.arange(40) >= 5
    centred, targets = X[present] - X[present].mean(axis=0), rng.normal(size=(35, 2))
    U, s, _ = np.linalg.svd(centred, full_matrices=False)
    scores = np.vstack([np.zeros((5, 4)), (U * s)[:, :4]])
    # The ridge penalty of each component; the later ones count as having the fourth's variance.
    shrunk = s**2 / (np.maximum(s, s[3]) ** 2 + 0.5 * np.sum(s[:4] ** 2) / 35)
    width = 12 if with_words else 4
    design, penalties = np.c_[np.ones(35), U[:, :width]], np.r_[0, 1 / shrunk[:width] - 1]
    expected = []
    for i in range(35):
        A, b = np.delete(design, i, 0), np.delete(targets, i, 0)
        expected.append(design[i] @ np.linalg.solve(A.T @ A + np.diag(penalties), A.T @ b))
    found = Regression(scores, present, csr_array(X) if with_words else None).predict(targets)
    assert relative_error(found, expected - targets.mean(axis=0)) < 1e-4


def test_relabelling_mends_scattered_mistakes():
    views, truth = make_views(300, 4, noise=0.7)
    units, present = [fit_directions(X, True).apply(X) for X in views], np.ones(300, bool)
    graph = pkn_graph(np.hstack(units), 10)
    regressions = [Regression(principal_scores(U, 8), present) for U in units]
    spoilt = np.where(np.arange(300) % 3 == 0, np.roll(truth, 7), truth)
    assert np.mean(spoilt == truth) < 0.8
    assert np.mean(Relabeller(graph / graph.sum(), regressions)(spoilt) == truth) > 0.97
