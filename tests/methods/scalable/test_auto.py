"""The default method: its choices, its estimate of k and its precomputed input."""

import runpy
import tracemalloc

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.datasets import make_blobs, make_circles, make_moons
from sklearn.neighbors import kneighbors_graph
from support import ROOT, make_views, real_data, same_partition

import mvsc_toolbox as mv

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

STRESS = runpy.run_path(str(ROOT / "benchmarks" / "stress_sets.py"))


def accuracy(truth, result):
    return mv.evaluate(truth, result.labels)["acc"]


@pytest.mark.parametrize(
    "flaw",
    [
        "useless_views",
        "misleading_view",
        "one_dominant",
        "duplicates",
        "outliers",
        "mixed_scales",
        "faint_features",
        "along_a_ray",
        "complementary",
        "missing_rows",
        "subspaces",
    ],
)
def test_copes_with_flawed_views(flaw):
    views, truth = STRESS[flaw](np.random.default_rng(1))
    assert accuracy(truth, mv.cluster(views, truth.max() + 1)) > 0.85


@pytest.mark.parametrize(
    ("X", "truth"),
    [
        make_moons(400, noise=0.06, random_state=0),
        make_circles(400, noise=0.04, factor=0.5, random_state=0),
    ],
)
def test_follows_curved_clusters(X, truth):
    assert same_partition(mv.cluster([X], 2).labels, truth)


def test_useless_views_get_little_weight():
    views, _ = STRESS["useless_views"](np.random.default_rng(1))
    assert mv.cluster(views, 5).variables["view_weights"][2:].sum() < 0.25


@pytest.mark.parametrize(("n", "k"), [(30, 2), (60, 3), (400, 7)])
def test_estimates_k_and_shows_the_evidence(n, k):
    views, truth = make_views(n, k)
    result = mv.cluster(views)
    found = result.variables
    assert result.n_clusters == found["k_candidates"][found["k_evidence"].argmax()] == k
    assert same_partition(result.labels, truth)
    assert "graph of the" in found["choice"]


@pytest.mark.parametrize("n", [90, 900])
def test_estimates_k_for_blobs_in_the_plane(n):
    X, _ = make_blobs(n, centers=[(0, 0), (9, 0), (0, 9)], random_state=0)
    assert mv.cluster([X]).n_clusters == 3


def test_estimate_obeys_its_cap_and_works_on_anchors_and_single_samples():
    views, _ = make_views(600, 6)
    assert mv.cluster(views, max_clusters=4).variables["k_candidates"].tolist() == [2, 3, 4]
    assert mv.cluster(views, anchors_from=100).n_clusters == 6
    assert mv.cluster([X[:1] for X in views]).n_clusters == 1


@pytest.mark.parametrize("anchors_from", [100, 12_000])
def test_takes_sparse_directed_graphs(anchors_from):
    views, truth = make_views(300)
    graphs = [csr_array(kneighbors_graph(X, 8)) for X in views]
    result = mv.cluster(graphs, 3, precomputed=True, anchors_from=anchors_from)
    assert same_partition(result.labels, truth)
    with pytest.raises(ValueError, match="fitted on"):
        result.predict(graphs)


@pytest.mark.parametrize(("name", "floor"), [("MSRC-v5.mat", 0.75), ("BBCSport.mat", 0.97)])
def test_real_sets(name, floor):
    data = mv.load(real_data(name))
    assert accuracy(data.labels, mv.cluster(data.views, len(np.unique(data.labels)))) > floor


def test_many_views_do_not_each_hold_an_n_by_n_array(monkeypatch):
    monkeypatch.setattr("mvsc_toolbox.ops.anchors.similarity._KEPT_ENTRIES", 10**6)
    views, truth = make_views(600, 30, dims=(3,) * 40, noise=0.05)
    tracemalloc.start()
    result = mv.cluster(views, 30)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.7 * 40 * 4 * 600**2
    assert accuracy(truth, result) > 0.99
