"""What `auto` and `anchor_tensor` share: prediction, odd input and linear memory."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from scipy.sparse import csr_array
from support import make_views, relative_error, same_partition

import mvsc_toolbox as mv

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

PATHS = [
    {"method": "auto"},
    {"method": "auto", "anchors_from": 1},
    {"method": "anchor_tensor"},
]


def documents(n, width, seed=0):
    """Two views of 12 words each, drawn from the 60 of one of three topics."""
    rng = np.random.default_rng(seed)
    truth = rng.integers(3, size=n)
    words = rng.integers(60, size=(2, n, 12)) + 60 * truth[:, None]
    rows = np.repeat(np.arange(n), 12)
    return [csr_array((np.ones(12 * n), (rows, w.ravel())), (n, width)) for w in words], truth


@pytest.mark.parametrize("path", [*PATHS, {"method": "anchor_tensor", "max_samples": 100}])
@pytest.mark.parametrize("sparse", [False, True])
def test_predicts_new_samples_also_after_saving(path, sparse, tmp_path):
    views, truth = documents(400, 500) if sparse else make_views(400)
    result = mv.cluster([X[:300] for X in views], 3, **path)
    predicted = result.predict(views)
    assert np.array_equal(predicted[:300], result.labels)
    assert same_partition(predicted, truth)
    assert result.predict([X[-1:] for X in views]) == predicted[-1]
    mv.save_result(result, tmp_path / "result.mat", keep_features=True)
    assert np.array_equal(mv.load_result(tmp_path / "result.mat").predict(views), predicted)


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize("factor", [1e-100, 1e100])
def test_units_and_empty_views_do_not_matter(path, factor):
    views, truth = make_views(150)
    odd = [views[0] * factor, views[1], np.zeros((150, 9)), np.ones((150, 2))]
    assert same_partition(mv.cluster(odd, 3, **path).labels, truth)


@pytest.mark.parametrize("path", PATHS)
@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.data())
def test_any_small_input_gives_exactly_k_clusters(path, data):
    n = data.draw(st.integers(1, 25))
    k, levels = data.draw(st.integers(1, n)), data.draw(st.sampled_from([1, 2, 1000]))
    widths = data.draw(st.lists(st.integers(1, 12), min_size=1, max_size=3))
    rng = np.random.default_rng(n)
    result = mv.cluster([rng.integers(levels, size=(n, d)) for d in widths], k, **path)
    assert np.array_equal(np.unique(result.labels), np.arange(k))
    assert np.isfinite(result.embedding).all()


@pytest.mark.parametrize("path", [{}, {"method": "anchor_tensor", "max_samples": 2000}])
def test_large_sparse_input_forms_neither_n_by_n_nor_a_dense_view(path):
    n = 25_000
    views, truth = documents(n, n)
    tracemalloc.start()
    result = mv.cluster(views, 3, **path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < n * n  # a quarter of one float32 array
    assert mv.evaluate(truth, result.labels)["acc"] > 0.99


def test_tensor_keeps_the_anchor_weights_if_errors_are_dear_and_shrinks_them_if_not():
    views, _ = make_views(90, noise=0.7)
    kept, shrunk = (mv.cluster(views, 3, "anchor_tensor", lam=lam, tol=1e-7) for lam in (50, 0.85))
    assert kept.variables["Z"].shape == (30, 90, 4)
    assert np.allclose(kept.variables["Z"].sum(axis=0), 1, atol=1e-5)
    assert shrunk.converged
    assert shrunk.history["objval"][-1] < 0.9 * kept.history["objval"][-1]


def test_tensor_iterates_in_single_precision():
    views, _ = make_views(90)
    double, single = (
        mv.cluster(views, 3, "anchor_tensor", dtype=t) for t in ("float64", "float32")
    )
    assert single.variables["Z"].dtype == np.float32
    assert relative_error(single.variables["Z"], double.variables["Z"]) < 1e-4


@pytest.mark.parametrize(
    ("method", "name", "value"),
    [
        ("auto", "max_clusters", 1),
        ("auto", "anchors_from", 0),
        ("anchor_tensor", "n_anchors", 2),
        ("anchor_tensor", "n_anchors", 61),
        ("anchor_tensor", "n_neighbours", 0),
        ("anchor_tensor", "max_samples", 2),
        ("anchor_tensor", "lam", 0),
    ],
)
def test_bad_parameters_are_named(method, name, value):
    with pytest.raises(ValueError, match=name):
        mv.cluster(make_views()[0], 3, method, **{name: value})


@pytest.mark.parametrize("method", ["auto", "anchor_tensor", "lmvsc"])
def test_words_common_to_all_texts_do_not_drown_the_topics(method):
    views, truth = documents(300, 5000)
    common = np.zeros((300, 5000))
    common[:, -8:] = np.random.default_rng(0).geometric(0.15, (300, 8))
    result = mv.cluster([X + csr_array(common) for X in views], 3, method)
    assert mv.evaluate(truth, result.labels)["acc"] > 0.95


@pytest.mark.parametrize("normalize", ["auto", "zscore"])
def test_new_samples_are_scaled_as_the_fitted_ones(normalize, tmp_path):
    (X, words), truth = documents(150, 5000)
    views = [1000 + 10 * truth[:, None] + X[:, :2].toarray(), words]
    result = mv.cluster([X[:100] for X in views], 3, normalize=normalize)
    mv.save_result(result, tmp_path / "result.mat", keep_features=True)
    for fitted in (result, mv.load_result(tmp_path / "result.mat")):
        assert same_partition(fitted.predict([X[100:] for X in views]), truth[100:])
