"""The corrected variants of SFMC, SMVSC, FPMVS-CAG, TBGL, OPMC and BMVC."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from scipy.sparse import csr_array
from sklearn.cluster import KMeans
from support import make_views, real_data, relative_error, same_partition

import mvsc_toolbox as mv
from mvsc_toolbox.core import memory
from mvsc_toolbox.methods.scalable._shared import starts
from mvsc_toolbox.methods.scalable._shared.coclustering import (
    bipartite_components,
    cocluster,
    component_labels,
)

pytestmark = pytest.mark.filterwarnings("error")

METHODS = ["sfmc", "smvsc", "fpmvs_cag", "tbgl", "opmc", "bmvc"]
ON_ANCHORS = ["sfmc", "tbgl", "bmvc"]
VIEWS, TRUTH = make_views(60, noise=0.4)


def accuracy(views, truth, method, **params):
    return mv.evaluate(truth, mv.cluster(views, truth.max() + 1, method, **params))["acc"]


@pytest.mark.parametrize(
    ("method", "usual"), list(zip(METHODS, [0.82, 0.78, 0.81, 0.83, 0.87, 0.73]))
)
def test_the_defaults_reach_the_usual_scores_on_msrc(method, usual):
    data = mv.load(real_data("MSRC-v5.mat"))
    truth = np.unique(data.labels, return_inverse=True)[1]
    scores = [accuracy(data.views, truth, method, random_state=seed) for seed in range(5)]
    assert np.mean(scores) > usual - 0.03


@pytest.mark.parametrize("method", METHODS)
def test_wide_sparse_views_stay_sparse(method):
    rng, n, words = np.random.default_rng(0), 600, 30_000
    truth, rows = np.arange(n) % 3, np.repeat(np.arange(n), 30)
    own = 60 * truth[rows] + rng.integers(60, size=len(rows))
    columns = np.where(rng.random(len(rows)) < 0.5, own, rng.integers(words, size=len(rows)))
    text = csr_array((np.ones(len(rows)), (rows, columns)), shape=(n, words))
    params = {"n_anchors": 30} if method in ON_ANCHORS else {}
    tracemalloc.start()
    try:
        assert accuracy([text, text], truth, method, **params) > 0.95
        assert tracemalloc.get_traced_memory()[1] < 8 * n * words / 2
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("method", ["smvsc", "opmc", "bmvc"])
def test_a_start_from_some_samples_labels_them_all(method, monkeypatch):
    monkeypatch.setattr(starts, "_SAMPLES", 30)
    monkeypatch.setattr(starts, "_SAMPLES_PER_CLUSTER", 1)
    assert accuracy(VIEWS, TRUTH, method) == 1


@pytest.mark.parametrize("method", METHODS)
def test_a_constant_view_and_an_empty_one_do_no_harm(method):
    assert accuracy([VIEWS[0], np.ones((60, 9)), np.zeros((60, 9)), VIEWS[1]], TRUTH, method) == 1


@pytest.mark.parametrize("method", ON_ANCHORS)
def test_samples_that_lack_a_view_do_not_form_a_cluster(method):
    views = [X * (np.arange(60) % 4 != v)[:, None] for v, X in enumerate(VIEWS)]
    assert accuracy(views, TRUTH, method) > 0.95


@pytest.mark.parametrize("variant", ["corrected", "original"])
@pytest.mark.parametrize("method", ON_ANCHORS)
def test_given_anchors_are_used(method, variant):
    anchors = [X[:24] for X in VIEWS]
    result = mv.cluster(VIEWS, 3, method, anchors=anchors, normalize="none", variant=variant)
    assert [len(H) for H in result.variables["anchors"]] == [24] * 3
    assert result.variables["U" if method == "bmvc" else "B"][0].shape[1] == 24
    with pytest.raises(ValueError, match=r"anchors has shape \(12, 24\)"):
        mv.cluster(VIEWS, 3, method, anchors=[H.T for H in anchors], variant=variant)


@pytest.mark.parametrize("method", ["sfmc", "tbgl"])
def test_the_clusters_are_the_components_of_p(method):
    result = mv.cluster(make_views(60, noise=0.8)[0], 3, method)
    assert same_partition(result.labels, bipartite_components(result.variables["P"])[0])


@pytest.mark.parametrize("method", ["sfmc", "tbgl"])
@pytest.mark.parametrize("seed", range(4))
def test_too_many_components_are_joined_to_the_nearest(method, seed):
    rng, groups = np.random.default_rng(seed), np.arange(120) % 4
    X = np.array([[0, 0], [0, 1], [9, 0], [9, 1]])[groups] + 0.02 * rng.normal(size=(120, 2))
    assert accuracy([X], groups // 2, method, n_neighbours=8, normalize="none") == 1


def test_a_splinter_is_not_a_cluster():
    P = csr_array(np.repeat(np.eye(3), [60, 60, 1], axis=0))
    X = np.repeat([[0.0], [1], [9]], [60, 60, 1], axis=0)
    found = cocluster(P, 2, 50, original=False)
    labels = component_labels(found, mv.Views([X]), 2, np.random.default_rng(0), original=False)
    assert same_partition(labels, X > 0)


def test_sfmc_finds_the_best_weights_for_its_graph():
    found = mv.cluster(make_views(60, noise=0.8)[0], 3, "sfmc", max_iter=30).variables
    B, P = np.array([B_v.toarray().ravel() for B_v in found["B"]]), found["P"].toarray().ravel()
    slopes = B @ (found["alpha"] @ B - P)
    assert np.isclose(found["alpha"].sum(), 1) and np.ptp(slopes) < 1e-6 * (P @ P)


def test_tbgl_converges_and_its_tensor_term_draws_the_views_together():
    def disagreement(omega):
        result = mv.cluster(VIEWS, 3, "tbgl", omega=omega)
        C = np.array(result.variables["C"])
        assert result.converged and C.min() >= 0 and np.allclose(C.sum(axis=2), 1, atol=1e-5)
        return np.linalg.norm(C - C.mean(axis=0))

    assert disagreement([0, 5, 5]) < 0.7 * disagreement(0)


def test_smvsc_reports_its_stated_objective():
    result = mv.cluster(VIEWS, 3, "smvsc", normalize="none", lam=2)
    Z, A, W, alpha = (result.variables[name] for name in ("Z", "A", "W", "alpha"))
    errors = [np.sum(((X - X.mean(axis=0)).T - W_v @ A @ Z) ** 2) for X, W_v in zip(VIEWS, W)]
    assert np.isclose(result.history["objective"][-1], alpha**2 @ errors + 2 * np.sum(Z**2))
    assert np.allclose(A @ A.T, np.eye(3)) and np.allclose(Z.sum(axis=0), 1) and Z.min() >= 0


@settings(max_examples=10)
@given(st.integers(0, 1000))
def test_opmc_is_k_means(seed):
    rng = np.random.default_rng(seed)
    views, start = [rng.normal(size=(150, d)) for d in (2, 5)], np.arange(150) % 3
    X = np.hstack(views)
    start[np.argsort(X[:, 0])[:40]] = 0  # so that no cluster empties
    first = [X[start == j].mean(axis=0) for j in range(3)]
    y, _, _, _, obj = mv.opmc(views, 3, Y0=start + 1)
    peer = KMeans(3, init=np.array(first), tol=0, max_iter=len(obj) - 1 or 1).fit(X)
    assert np.array_equal(y - 1, peer.labels_)


def test_opmc_factors_the_means():
    result = mv.cluster(VIEWS, 3, "opmc", normalize="none")
    for X, C, W in zip(VIEWS, result.variables["C"], result.variables["W"]):
        means = np.array([X[result.labels == j].mean(axis=0) for j in range(3)])
        assert relative_error(C @ W, means) < 1e-12 and np.allclose(W @ W.T, np.eye(3))


def test_bmvc_keeps_its_weights_positive_when_a_view_fits_exactly():
    views, truth = make_views(60, noise=0.01)
    result = mv.cluster([views[0], VIEWS[1] + make_views(60, seed=1)[0][1]], 3, "bmvc", gamma=0.5)
    h, alpha = result.variables["h"], result.variables["alpha"]
    assert h.min() < 0 < alpha.min() and alpha.argmax() == h.argmin()
    assert same_partition(result.labels, truth)


@pytest.mark.parametrize("method", METHODS)
def test_a_saved_result_keeps_the_labels_and_no_features(method, tmp_path):
    result = mv.cluster(VIEWS, 3, method)
    for keep in (False, True):
        mv.save_result(result, tmp_path / f"{keep}.mat", keep_features=keep)
        loaded = mv.load_result(tmp_path / f"{keep}.mat")
        assert np.array_equal(loaded.labels, result.labels)
        assert bool({"anchors", "W"} & loaded.variables.keys()) == keep


@pytest.mark.parametrize("variant", ["corrected", "original"])
@pytest.mark.parametrize("method", ["tbgl", "bmvc"])
def test_dense_work_that_will_not_fit_is_refused(method, variant, monkeypatch):
    monkeypatch.setattr(memory, "free_memory", lambda: 10**7)
    with pytest.raises(MemoryError, match=method):
        mv.cluster(make_views(1200)[0], 3, method, variant=variant)
