"""The default method: its choices, its estimate of k and its precomputed input."""

import runpy
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from scipy.sparse import csr_array
from sklearn.datasets import make_blobs, make_circles, make_moons
from sklearn.neighbors import kneighbors_graph
from support import ROOT, make_mask, make_views, real_data, same_partition

import mvsc_toolbox as mv

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

STRESS = runpy.run_path(str(ROOT / "benchmarks" / "stress_sets.py"))


def accuracy(truth, result):
    return mv.evaluate(truth, result.labels)["acc"]


FLOORS = {"shifted_batches": 0.4}  # the manual's limit: a shifted batch can take a cluster


@pytest.mark.parametrize("maker", STRESS["MAKERS"], ids=lambda maker: maker.__name__)
def test_copes_with_flawed_views(maker):
    views, truth = maker(np.random.default_rng(1))
    assert accuracy(truth, mv.cluster(views, truth.max() + 1)) > FLOORS.get(maker.__name__, 0.85)


@pytest.mark.parametrize("flaw", ["unbalanced", "rings"])
def test_most_draws_keep_every_class_whole(flaw):
    draws = (STRESS[flaw](np.random.default_rng(seed)) for seed in (11, 12, 13))
    assert np.median([accuracy(y, mv.cluster(views, y.max() + 1)) for views, y in draws]) > 0.95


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


def test_estimate_goes_beyond_50_clusters_if_the_data_do():
    views, _ = make_views(360, 60, dims=(60,), noise=0.05)
    assert mv.cluster(views).n_clusters == 60


@pytest.mark.parametrize("anchors_from", [100, 12_000])
def test_noise_is_one_cluster_and_a_given_k_is_doubted(anchors_from, tmp_path):
    views = list(np.random.default_rng(0).normal(size=(2, 200, 10)))
    estimate = mv.cluster(views, anchors_from=anchors_from)
    assert estimate.n_clusters == 1 and not estimate.predict(views).any()
    mv.save_result(mv.cluster(views, 3, anchors_from=anchors_from), tmp_path / "result.mat")
    saved = mv.load_result(tmp_path / "result.mat")
    assert saved.n_clusters == 3 and "no better than noise" in repr(saved)
    assert "noise" not in repr(mv.cluster(make_views()[0], 3))


@pytest.mark.parametrize("anchors_from", [100, 12_000])
def test_links_samples_that_have_no_view_in_common(anchors_from):
    views, truth = make_views(500, 4, dims=(12, 20), noise=0.3)
    mask = np.array([[1, 0], [0, 1]] * 4 + [[1, 1]] * 2, bool)[np.arange(500) % 10]
    result = mv.cluster([X[:400] for X in views], 4, mask=mask[:400], anchors_from=anchors_from)
    assert mv.evaluate(truth, result.predict(views, mask))["acc"] > 0.95


def test_after_a_fit_with_a_mask_new_rows_of_zeros_are_data():
    views, truth = make_views(90, dims=(12, 20))
    views = [X * (truth[:, None] != 2) for X in views]
    result = mv.cluster(views, 3, mask=make_mask(90, 2, 0.1))
    assert same_partition(result.labels, truth)
    assert np.array_equal(result.predict(views), result.labels)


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


@pytest.mark.parametrize(("name", "floor"), [("MSRC-v5.mat", 0.85), ("BBCSport.mat", 0.97)])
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


def test_views_of_one_or_two_chance_features_do_not_mislead():
    rng = np.random.default_rng(0)
    truth, links = rng.integers(5, size=400), np.eye(30)[rng.integers(30, size=(3, 400))]
    dense = 0.7 * rng.normal(size=(5, 30))[truth] + rng.normal(size=(400, 30))
    assert accuracy(truth, mv.cluster([links[0], links[1] + links[2], dense], 5)) > 0.85


@pytest.mark.parametrize("seed", range(3))
def test_samples_with_the_same_views_are_not_taken_for_a_cluster(seed):
    rng, mask = np.random.default_rng(seed), mv.draw_mask(600, 2, 0.4, random_state=0)
    truth = rng.integers(3, size=600)
    views = [2.6 * np.eye(60)[truth] + rng.normal(size=(600, 60)) for _ in range(2)]
    assert accuracy(truth, mv.cluster(views, 3, mask=mask)) > 0.75  # a lost class gives 2/3 at most


@pytest.mark.parametrize("anchors_from", [100, 12_000])
def test_a_class_that_lacks_a_view_is_still_found(anchors_from):
    views, truth = make_views(400, 4, dims=(12, 20), noise=0.5)
    mask = np.column_stack([truth != 0, truth != 1])
    assert accuracy(truth, mv.cluster(views, 4, mask=mask, anchors_from=anchors_from)) > 0.95


def test_anchors_hold_on_weak_text_and_the_saved_result_predicts(tmp_path):
    data = mv.load(real_data("Cora.mat"))
    result = mv.cluster(data.views, 7, anchors_from=1000)
    assert accuracy(data.labels, result) > 0.55
    mv.save_result(result, tmp_path / "result.mat", keep_features=True)
    assert np.array_equal(
        mv.load_result(tmp_path / "result.mat").predict(data.views), result.labels
    )


def test_incomplete_msrc():
    data = mv.load(real_data("MSRC-v5.mat"))
    masks = (mv.draw_mask(210, 5, 0.3, random_state=seed) for seed in range(4))
    assert np.mean([accuracy(data.labels, mv.cluster(data.views, 7, mask=m)) for m in masks]) > 0.86


@settings(max_examples=40)
@given(st.integers(0, 10**6))
def test_any_small_input_gets_k_clusters(seed):
    rng = np.random.default_rng(seed)
    n = int(rng.choice([3, 6, 20, 130]))
    k, shapes = (
        int(rng.integers(1, min(n, 30) + 1)),
        [(n, rng.choice([1, 3, 40])) for _ in range(3)],
    )
    views = [rng.normal(size=shapes[0]), rng.poisson(0.1, shapes[1]), np.ones(shapes[2])]
    mask = rng.random((n, 3)) < rng.choice([0.3, 1])
    mask[:, 0] = mask[0] = True
    result = mv.cluster(views, k, mask=mask, anchors_from=int(rng.choice([2, 1000])))
    assert set(result.labels) == set(range(k))
