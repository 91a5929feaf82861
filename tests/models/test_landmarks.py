"""Models that solve for the columns of some samples only."""

import tracemalloc

import numpy as np
import pytest
from scipy.sparse import csr_array
from support import make_views, relative_error, same_partition

import mvsc_toolbox as mv
from mvsc_toolbox import models as M
from mvsc_toolbox.core import memory
from mvsc_toolbox.core.registry import get_method
from mvsc_toolbox.models._engine.footprint import footprint
from mvsc_toolbox.ops.graph.graphs import graph_from_rows, laplacian, pkn_graph

METHODS = [name for name in mv.list_methods() if "n_landmarks" in get_method(name).defaults]
OWN = M.TubalNorm(lambda s, tau: np.maximum(s - tau / (1 + s), 0)) + 0.01 * M.L1()


def accuracy(truth, labels):
    return mv.evaluate(truth, labels)["acc"]


@pytest.mark.parametrize("method", [*METHODS, OWN + 0.01 * M.GraphSmoothness()], ids=str)
def test_landmarks_find_the_clusters_and_predict(method):
    views, truth = make_views(300, dims=(12, 90), noise=0.3)
    result = mv.cluster([X[:240] for X in views], 3, method, n_landmarks=30)
    assert result.affinity is None and result.variables["Z"].shape == (240, 30, 2)
    assert accuracy(truth[:240], result.labels) > 0.9
    labels = np.concatenate([result.labels, result.predict([X[240:] for X in views])])
    assert accuracy(truth, labels) > 0.9


@pytest.mark.parametrize("method", ["lt_msc", "tmscdse", "etlmsc"])
@pytest.mark.parametrize("m", [40, 500])
def test_with_every_sample_it_is_the_exact_solver(method, m):
    views, _ = make_views(40, noise=0.5)
    exact, whole = (mv.cluster(views, 3, method, n_landmarks=count) for count in (None, m))
    assert relative_error(whole.variables["Z"], exact.variables["Z"]) < 1e-8
    assert np.mean(whole.predict(views) == whole.labels) > 0.9


@pytest.mark.parametrize(
    "objective",
    [
        M.L21() + sum(M.UnfoldingNorm(mode) for mode in (1, 2, 3)),
        M.TubalNorm(M.log_det()) + 0.1 * M.L21() + 0.01 * M.Diversity() + 0.1 * M.Consensus(),
    ],
)
def test_one_of_each_three_copies_gives_the_exact_columns(objective):
    views = [np.repeat(X, 3, axis=0) / 3 for X in make_views(12, dims=(5, 7), noise=0.5)[0]]
    exact, sampled = (
        M.solve(objective, views, tol=0, max_iter=30, n_landmarks=m) for m in (36, 12)
    )
    columns = sampled.variables["landmarks"]
    assert np.array_equal(columns // 3, np.arange(12))
    assert relative_error(sampled.variables["Z"], exact.variables["Z"][:, columns]) < 1e-4


@pytest.mark.parametrize(("tol", "bound"), [(None, 1e-4), (1e-5, 1e-5)])
def test_columns_belong_to_the_landmarks_in_any_row_order(tol, bound):
    views, _ = make_views(90, noise=0.4)
    order = np.random.default_rng(0).permutation(90)
    options = {"n_landmarks": 20, "normalize": "none", "tol": tol}
    given, moved = (
        mv.cluster(v, 3, "tmscdse", **options) for v in (views, [X[order] for X in views])
    )
    Z, E, landmarks = (given.variables[name] for name in ("Z", "E", "landmarks"))
    residual = np.vstack([X[landmarks].T - X.T @ Z[:, :, v] for v, X in enumerate(views)])
    assert abs(residual - E).max() < bound
    assert np.array_equal(order[moved.variables["landmarks"]], landmarks)
    assert np.array_equal(moved.labels, given.labels[order])


def test_nothing_is_as_large_as_n_by_n():
    n = 5000
    views, truth = make_views(n, dims=(10, 14))
    words = 1500 * truth[:, None] + np.random.default_rng(0).zipf(1.3, (n, 10)) % 1500
    views.append(graph_from_rows(words, np.ones(words.shape), 4500))
    L = laplacian(pkn_graph(views[0], 5))
    smooth = 1e-3 * (M.Diversity() + M.GraphSmoothness(L)) + 1e-5 * M.SpectralEmbedding(3)
    tracemalloc.start()
    result = mv.cluster(views, 3, M.TubalNorm() + 0.01 * M.L21() + smooth, n_landmarks=30)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * n * n  # a quarter of one such array
    assert accuracy(truth, result.labels) > 0.9


def test_wide_sparse_text():
    rng = np.random.default_rng(0)
    truth = rng.integers(3, size=400)
    rates = [0.01 + 0.3 * (rng.random((3, 2000)) < 0.03) for _ in range(2)]
    views = [csr_array(rng.poisson(rate[truth])) for rate in rates]
    assert same_partition(mv.cluster(views, 3, "lt_msc", n_landmarks=60).labels, truth)


@pytest.mark.parametrize("method", ["lt_msc", "tmscdse", "etlmsc", OWN], ids=str)
def test_the_memory_error_names_a_number_of_landmarks_that_fits(method, monkeypatch):
    monkeypatch.setattr(memory, "free_memory", lambda: 3 * 10**7)
    views, truth = make_views(1000)
    with pytest.raises(MemoryError, match=r"Pass n_landmarks=\d+") as refusal:
        mv.cluster(views, 3, method)
    m = int(str(refusal.value).split("n_landmarks=")[1].split(",")[0])
    assert accuracy(truth, mv.cluster(views, 3, method, n_landmarks=m).labels) > 0.9


@pytest.mark.parametrize("m", [40, 240])
@pytest.mark.parametrize("dims", [(10, 20), (250, 900)])
@pytest.mark.parametrize(
    "objective", [OWN + 1e-3 * M.Diversity(), M.L21() + M.UnfoldingNorm(1)], ids=str
)
def test_the_memory_estimate_is_not_too_low(objective, dims, m):
    views = mv.Views([X / 5 for X in make_views(240, dims=dims)[0]])
    tracemalloc.start()
    dict(M.solve(objective, views, 3, n_landmarks=m, max_iter=25, tol=0).variables)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.1 * footprint(objective, views, None, m)["cpu"] + 3 * 8 * 240**2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "lt_msc", "n_landmarks": 2}, "n_landmarks=2"),
        ({"method": "lt_msc", "n_landmarks": 9, "variant": "original"}, "square Z"),
        ({"method": "tmscdse", "n_landmarks": 9, "labels_from": "F"}, "whole affinity"),
    ],
)
def test_what_landmarks_cannot_do_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        mv.cluster(make_views()[0], 3, **options)
