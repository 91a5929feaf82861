"""What every registered method promises."""

import tracemalloc
import warnings

import numpy as np
import pytest
from scipy.sparse import csr_matrix, issparse
from sklearn.exceptions import ConvergenceWarning
from support import make_views, relative_error, same_partition

import mvsc_toolbox as mv
from mvsc_toolbox.core import memory
from mvsc_toolbox.core.registry import get_method

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture(params=mv.list_methods())
def method(request):
    return request.param


def assert_usable(result, truth):
    assert np.array_equal(np.unique(result.labels), np.unique(truth))
    assert mv.evaluate(truth, result.labels)["acc"] > 0.8


@pytest.mark.parametrize(("n", "dims"), [(60, (12,)), (61, (12, 90)), (48, (9, 12, 7, 20, 11))])
def test_finds_clear_clusters_for_any_number_of_views_and_odd_or_even_n(method, n, dims):
    views, truth = make_views(n, dims=dims)
    assert_usable(mv.cluster(views, np.int32(3), method), truth)


def in_a_row(k, dims, spread=0.5):
    """Classes at 10, 20, 30 and so on in every feature."""
    rng = np.random.default_rng(0)
    truth = rng.permutation(np.arange(15 * k) % k)
    return [rng.normal(10.0 * truth[:, None] + 10, spread, (15 * k, d)) for d in dims], truth


def transformed(k, change):
    views, truth = make_views(15 * k, k, dims=(5, 12))
    return [change(X) for X in views], truth


EASY = {
    "on one ray": (in_a_row(3, (1, 3)), None),
    "more classes than features": (in_a_row(5, (1,)), None),
    "opposite each other": (transformed(2, lambda X: X), "zscore"),
    "far from the origin": (transformed(3, lambda X: X + 1000), None),
    "mixed units": (transformed(3, lambda X: (X + 5) * np.logspace(-3, 3, X.shape[1])), None),
}


@pytest.mark.parametrize("case", EASY)
@pytest.mark.parametrize("name", [m for m in mv.list_methods() if m != "rtc"])
def test_the_scaling_does_not_erase_easy_classes(name, case):
    (views, truth), normalize = EASY[case]
    result = mv.cluster(views, truth.max() + 1, name, normalize=normalize)
    assert mv.evaluate(truth, result.labels)["acc"] > 0.9


@pytest.mark.parametrize(
    "name", [m for m in mv.list_methods() if "max_iter" in get_method(m).defaults]
)
@pytest.mark.parametrize("params", [{}, {"max_iter": 1}])
def test_a_fit_never_stops_short_in_silence(name, params):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        result = mv.cluster(make_views(24, noise=0.7)[0], 3, name, **params)
    warned = any(w.category is ConvergenceWarning for w in caught)
    assert (result.converged, warned) != (False, False)


def test_the_memory_guard_knows_the_need_of_wide_views(method, monkeypatch):
    views, _ = make_views(24, dims=(4000, 4000))
    views[1] += 1000  # so that the scaling lifts it
    mv.cluster([X[:6, :9] for X in views], 3, method)  # imports take memory too
    tracemalloc.start()
    try:
        mv.cluster(views, 3, method)
        room = 0.85 * tracemalloc.get_traced_memory()[1]
        monkeypatch.setattr(memory, "_ASKED_FROM", 0)
        monkeypatch.setattr(
            memory, "free_memory", lambda: room - tracemalloc.get_traced_memory()[0]
        )
        with pytest.raises(MemoryError):
            mv.cluster(views, 3, method)
    finally:
        tracemalloc.stop()


def test_row_order_changes_no_output(method):
    views, _ = make_views(51, noise=0.7)
    order = np.random.default_rng(1).permutation(51)
    given = mv.cluster(views, 3, method)
    moved = mv.cluster([X[order] for X in views], 3, method)
    assert np.array_equal(moved.labels, given.labels[order])
    if given.affinity is not None:
        assert relative_error(moved.affinity, given.affinity[order][:, order]) < 1e-8
    if given.embedding is not None:
        assert relative_error(moved.embedding, given.embedding[order]) < 1e-8
    for name, value in given.variables.items():
        pairs = zip(value, moved.variables[name]) if isinstance(value, list) else None
        for before, after in pairs or [(value, moved.variables[name])]:
            if 51 in getattr(before, "shape", ()):
                expected = before.toarray() if issparse(before) else before
                for axis in np.flatnonzero(np.array(expected.shape) == 51):
                    expected = expected.take(order, axis)
                assert relative_error(after, expected) < 1e-8, name


def test_storage_type_does_not_matter(method):
    views, truth = make_views()
    counts = [np.rint(80 * X).clip(0, 255) for X in views]
    stored = [csr_matrix(counts[0]), counts[1].astype(np.uint8), counts[2].astype(np.float32)]
    result = mv.cluster(stored, 3, method)
    assert_usable(result, truth)
    assert same_partition(result.labels, mv.cluster(counts, 3, method).labels)


def test_duplicates_and_zero_samples(method):
    views, truth = make_views()
    for X in views:
        X[1:4], X[10] = X[0], 0
    truth[1:4] = truth[0]
    views[0][20] = 0
    result = mv.cluster(views, 3, method)
    assert_usable(result, truth)
    assert len(set(result.labels[:4])) == 1
    order = np.random.default_rng(2).permutation(60)
    moved = mv.cluster([X[order] for X in views], 3, method)
    assert same_partition(moved.labels, result.labels[order])


@pytest.mark.parametrize(("n", "k"), [(1, 1), (2, 2), (8, 1), (8, 2), (8, 8)])
def test_tiny_inputs_give_exactly_k_clusters(method, n, k):
    views, _ = make_views(n, k=2)
    assert np.array_equal(np.unique(mv.cluster(views, k, method).labels), np.arange(k))


@pytest.mark.parametrize("variant", ["corrected", "original"])
def test_inputs_stay_unmodified_and_the_seed_fixes_the_labels(method, variant):
    views, _ = make_views(noise=0.7)
    for X in views:
        X.flags.writeable = False
    options = {"variant": variant, "normalize": "none", "random_state": 5}
    first = mv.cluster(views, 3, method, **options)
    estimator = mv.MultiViewClustering(3, method, **options)
    assert np.array_equal(estimator.fit_predict(views), first.labels)


@pytest.mark.parametrize("name", [m for m in mv.list_methods() if get_method(m).precomputed])
def test_graph_methods_take_precomputed_affinities(name):
    views, truth = make_views()
    kernels = [np.exp(-((X[:, None] - X) ** 2).sum(axis=2) / 2) for X in views]
    assert_usable(mv.cluster(kernels, 3, name, precomputed=True), truth)


def test_k_distinct_samples_are_the_k_clusters(method):
    views, _ = make_views(3)
    truth = np.arange(30) % 3
    assert same_partition(mv.cluster([X[truth] for X in views], 3, method).labels, truth)
