"""The operators behind `auto`, against dense calculations."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.spatial.distance import pdist
from support import make_views, relative_error, same_partition

from mvsc_toolbox.methods.scalable.auto import candidates
from mvsc_toolbox.methods.scalable.auto.association import association, cohesion, fuse
from mvsc_toolbox.methods.scalable.auto.completion import completed
from mvsc_toolbox.methods.scalable.auto.consensus import consensus
from mvsc_toolbox.ops.anchors import similarity
from mvsc_toolbox.ops.anchors.components import principal_scores
from mvsc_toolbox.ops.anchors.directions import fit_directions
from mvsc_toolbox.ops.anchors.rough_spectral import rough_eigenpairs
from mvsc_toolbox.ops.graph.graphs import pkn_graph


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
    assert cohesion(graph, truth) == pytest.approx(1)
    assert association(graph, truth) == pytest.approx(4 * (1 / 4 - 1 / 16) * 2)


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
