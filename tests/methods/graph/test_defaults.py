"""What the corrected graph methods promise beyond the common contract."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from scipy.io import loadmat, savemat
from scipy.sparse import csr_array
from support import make_views, real_data, same_partition

import mvsc_toolbox as mv
from mvsc_toolbox.ops.graph.graphs import pkn_graph

pytestmark = pytest.mark.filterwarnings("error")

ON_GRAPHS = ["awp", "mcgc", "gbs", "gmc", "uomvsc", "famvc"]
METHODS = [*ON_GRAPHS, "lmvsc"]


def accuracy(truth, result):
    return mv.evaluate(truth, result.labels)["acc"]


@pytest.mark.parametrize("method", METHODS)
@settings(max_examples=12)
@given(n=st.integers(1, 40), share=st.floats(0, 1), levels=st.sampled_from([1, 2, 3, 1000]))
def test_exactly_k_clusters_on_structureless_and_tied_data(method, n, share, levels):
    rng, k = np.random.default_rng(n), max(1, round(share * n))
    views = [rng.integers(levels, size=(n, d)) for d in (1, 3)]
    assert np.array_equal(np.unique(mv.cluster(views, k, method).labels), np.arange(k))


@pytest.mark.parametrize("method", ON_GRAPHS)
def test_many_copies_and_blanks_take_no_cluster(method):
    views, truth = make_views(90, noise=0.4)
    padded = [np.vstack([X, X[[0] * 40], 0 * X[:40]]) for X in views]
    labels = mv.cluster(padded, 3, method).labels
    assert np.array_equal(labels[:90], mv.cluster(views, 3, method).labels)
    assert (labels[90:130] == labels[0]).all()
    assert mv.evaluate(truth, labels[:90])["acc"] > 0.95


@pytest.mark.parametrize("method", METHODS)
def test_k_distinct_samples_are_the_k_clusters(method):
    views, truth = make_views(noise=0)
    assert same_partition(mv.cluster(views, 3, method).labels, truth)


@pytest.mark.parametrize("method", ON_GRAPHS)
def test_more_separate_groups_than_clusters_are_merged_whole(method):
    views, truth = make_views(150, k=5, noise=0.05)
    labels = mv.cluster(views, 3, method).labels
    assert len(set(labels)) == 3
    assert len(set(zip(truth, labels))) == 5


@pytest.mark.parametrize("method", METHODS)
def test_feature_scale_does_not_matter(method):
    views, _ = make_views(noise=0.7)
    small, large = (
        mv.cluster([X * scale for X in views], 3, method, normalize="none").labels
        for scale in (2.0**-30, 2.0**30)
    )
    assert same_partition(small, large)


@pytest.mark.parametrize("method", METHODS)
def test_a_mostly_blank_and_a_wholly_blank_view_do_no_harm(method):
    views, truth = make_views(90)
    views[0][10:], views[2][:] = 0, 0
    assert accuracy(truth, mv.cluster(views, 3, method)) > 0.9


@pytest.mark.parametrize("method", ON_GRAPHS)
def test_sparse_graphs_with_an_isolated_sample_and_a_lone_pair(method):
    views, truth = make_views(120, noise=0.4)
    graphs = [pkn_graph(X, 8).toarray() for X in views]
    for W in graphs:
        W[:3] = W[:, :3] = 0
        W[1, 2] = W[2, 1] = 1
    result = mv.cluster(list(map(csr_array, graphs)), 3, method, precomputed=True)
    assert accuracy(truth, result) > 0.9


@pytest.mark.parametrize(
    ("graph", "metric"), [("knn", "binary"), ("knn", "cosine"), ("complete", "gaussian")]
)
def test_other_gbs_graphs(graph, metric):
    views, truth = make_views()
    assert accuracy(truth, mv.cluster(views, 3, "gbs", graph=graph, metric=metric)) == 1


@pytest.mark.parametrize(("method", "name"), [("awp", "Fs"), ("uomvsc", "H0")])
def test_eigenvector_signs_do_not_matter(method, name):
    views, _ = make_views(90, k=4, noise=0.8)
    Fs = mv.cluster(views, 4, "awp").variables["Fs"]
    flipped = [F * signs for F, signs in zip(Fs, np.random.default_rng(0).choice([-1, 1], (3, 4)))]
    starts = (Fs, flipped) if name == "Fs" else (Fs[0], flipped[0])
    first, second = (mv.cluster(views, 4, method, **{name: start}).labels for start in starts)
    assert same_partition(first, second)


@pytest.mark.parametrize(("method", "name"), [("awp", "y0"), ("uomvsc", "y0"), ("famvc", "Q0")])
def test_a_start_in_the_given_order_numbers_the_clusters(method, name):
    views, truth = make_views()
    rows = np.r_[0, 0, :60]
    start = truth[rows] + 1 if name == "y0" else [np.eye(3)[truth[rows]]] * 3
    result = mv.cluster([X[rows] for X in views], 3, method, **{name: start})
    assert np.array_equal(result.labels, truth[rows])


@pytest.mark.parametrize(("method", "sign"), [("awp", -1), ("uomvsc", 1)])
def test_the_objective_never_worsens(method, sign):
    result = mv.cluster(make_views(150, k=5, noise=1.2)[0], 5, method)
    assert result.n_iter > 2
    assert (sign * np.diff(result.history["objective"]) > -1e-12).all()


@pytest.mark.parametrize("method", ["awp", "gmc", "lmvsc"])
def test_no_dense_square_is_formed(method):
    views, truth = make_views(4000, dims=(6, 5))
    mv.cluster([X[:50] for X in views], 3, method)
    tracemalloc.start()
    result = mv.cluster(views, 3, method)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 0.6 * 8 * 4000**2
    assert accuracy(truth, result) > 0.99


@pytest.mark.parametrize(
    ("method", "params", "message"),
    [
        ("gbs", {"graph": "complete"}, "complete graph"),
        ("gbs", {"metric": "gauss"}, "gaussian"),
        ("gmc", {"lam": 0}, "lam=0"),
        ("mcgc", {"n_neighbours": 0}, "n_neighbours"),
        ("uomvsc", {"lam": 2}, "at most 1"),
        ("awp", {"y0": np.zeros(60)}, "y0 has 1 clusters"),
        ("famvc", {"Q0": [np.ones((60, 3))]}, "one per view"),
        ("awp", {"Fs": [np.ones((60, 2))] * 3}, r"Pass \(60, 3\)"),
        ("lmvsc", {"anchors": [np.ones((4, 12))] * 3}, "view 2"),
        ("lmvsc", {"n_anchors": 61}, "n_anchors"),
    ],
)
def test_bad_parameters_are_named(method, params, message):
    with pytest.raises(ValueError, match=message):
        mv.cluster(make_views()[0], 3, method, **params)


def test_matlab_names_take_what_loadmat_returns(tmp_path):
    views, truth = make_views()
    X, Fs = np.empty((2, 3, 1), dtype=object)
    for v, F in enumerate(mv.cluster(views, 3, "awp").variables["Fs"]):
        X[v, 0], Fs[v, 0] = csr_array(np.rint(50 * views[v].T)), F
    savemat(tmp_path / "a.mat", {"X": X, "Fs": Fs, "c": 3.0, "opts": {"NITER": 7.0}})
    saved = loadmat(tmp_path / "a.mat")
    assert same_partition(mv.GMC(saved["X"], saved["c"])[0], truth)
    assert len(mv.AWP(saved["Fs"], saved["opts"])[2]) == 7
    assert mv.constructW_PKN(saved["X"][0, 0], saved["c"]).shape == (60, 60)
    with pytest.raises(ValueError, match="samples are the columns"):
        mv.constructW_PKN(views[2], 15)


@pytest.mark.parametrize("method", METHODS)
def test_msrc(method):
    data = loadmat(real_data("MSRC-v5.mat"))
    assert accuracy(data["y"], mv.cluster(data["X"], 7, method)) > 0.7


@pytest.mark.parametrize("method", ON_GRAPHS)
def test_a_constant_view_has_no_say(method):
    views, truth = make_views()
    assert accuracy(truth, mv.cluster([*views[:2], np.ones((60, 4))], 3, method)) == 1


@pytest.mark.parametrize("method", METHODS)
def test_an_offset_does_not_cancel_the_distances(method):
    views, truth = make_views()
    assert accuracy(truth, mv.cluster([X + 1e9 for X in views], 3, method, normalize="none")) == 1


@pytest.mark.parametrize("method", ["gbs", "gmc"])
@pytest.mark.parametrize("sizes", [(80, 12, 6), (100, 100, 5)])
def test_a_small_cluster_is_not_taken_for_outliers(method, sizes):
    rng, truth = np.random.default_rng(0), np.repeat(range(3), sizes)
    views = [rng.normal(rng.standard_normal((3, d))[truth], 0.25) for d in (12, 20)]
    assert accuracy(truth, mv.cluster(views, 3, method)) == 1


@pytest.mark.parametrize(
    ("method", "name"), [("mcgc", "islocal"), ("gbs", "norm_data"), ("gmc", "spectra")]
)
def test_text_is_no_switch(method, name):
    with pytest.raises(ValueError, match=name):
        mv.cluster(make_views()[0], 3, method, **{name: "false"})
