"""What the methods do with nothing but k, and with bad parameters."""

import inspect

import numpy as np
import pytest
from support import make_views, real_data, relative_error

import mvsc_toolbox as mv
from mvsc_toolbox.methods.subspace.rmsc.shared_walk import shared_walk
from mvsc_toolbox.methods.subspace.ssc.sparse_representation import sparse_representation

pytestmark = pytest.mark.filterwarnings(
    "error::RuntimeWarning", "error::sklearn.exceptions.ConvergenceWarning"
)

SELF_REPRESENTING = ["lrr", "pca_lrr", "ssc", "dimsc", "csmsc", "lmsc", "rc_msc"]
METHODS = [*SELF_REPRESENTING, "rmsc", "etlmsc", "rtc"]


@pytest.mark.parametrize("method", SELF_REPRESENTING)
@pytest.mark.parametrize(("dimension", "noise"), [(2, 0.05), (7, 0), (7, 0.05)])
def test_a_union_of_subspaces_is_separated(method, dimension, noise):
    rng = np.random.default_rng(0)
    truth = rng.permutation(np.arange(90) % 3)
    views = []
    for d in (40, 120):
        bases = rng.standard_normal((3, dimension, d))[truth]
        clean = np.einsum("ij,ijk->ik", rng.standard_normal((90, dimension)), bases)
        views.append(clean + noise * rng.standard_normal((90, d)))
    assert mv.evaluate(truth, mv.cluster(views, 3, method).labels)["acc"] > 0.95


@pytest.mark.parametrize("method", ["lrr", "pca_lrr", "ssc", "dimsc", "rmsc", "etlmsc", "rtc"])
def test_derived_defaults_follow_the_scale_of_the_data(method):
    views, _ = make_views(noise=0.5)
    plain, scaled = (
        mv.cluster([c * X for X in views], 3, method, normalize="none") for c in (1, 1024)
    )
    assert relative_error(abs(scaled.embedding), abs(plain.embedding)) < 1e-6


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("variant", ["corrected", "original"])
def test_views_without_information_are_harmless(method, variant):
    views, truth = make_views(30)
    empty = [np.zeros((30, 4)), np.ones((30, 40))]
    assert len(set(mv.cluster(empty[:1], 3, method, variant=variant).labels)) == 3
    result = mv.cluster([*empty, *views], 3, method, variant=variant)
    alone = mv.cluster(views, 3, method, variant=variant)
    assert mv.evaluate(truth, result.labels)["acc"] > mv.evaluate(truth, alone.labels)["acc"] - 0.1


@pytest.mark.parametrize("method", ["rmsc", "etlmsc"])
def test_disconnected_graphs_give_their_components(method):
    truth = np.random.default_rng(0).permutation(np.repeat([0, 1, 2], [10, 14, 20]))
    graph = (truth[:, None] == truth).astype(float)
    result = mv.cluster([graph, graph], 3, method, precomputed=True)
    assert mv.evaluate(truth, result.labels)["acc"] == 1


def test_a_start_follows_the_samples():
    views, _ = make_views(30)
    rng = np.random.default_rng(0)
    H0, order = rng.random((5, 30)), rng.permutation(30)
    given = mv.cluster(views, 3, "lmsc", H0=H0)
    moved = mv.cluster([X[order] for X in views], 3, "lmsc", H0=H0[:, order])
    assert relative_error(moved.variables["H"], given.variables["H"][:, order]) < 1e-8


@pytest.mark.parametrize(
    ("method", "name", "value"),
    [
        ("lrr", "lam", 0),
        ("pca_lrr", "n_components", 0),
        ("ssc", "alpha", [1, 2, 3, 4]),
        ("ssc", "affine", "yes"),
        ("dimsc", "lambda_s", [1, 2]),
        ("csmsc", "lambda_d", -1),
        ("lmsc", "H0", np.ones((99, 12))),
        ("rc_msc", "r", 1.5),
        ("rmsc", "E0", np.ones((12, 12, 2))),
        ("rmsc", "rho", 0.5),
        ("etlmsc", "mode", 4),
        ("rtc", "image_shape", (5, 5)),
    ],
)
def test_a_bad_parameter_is_named(method, name, value):
    with pytest.raises(ValueError, match=name):
        mv.cluster(make_views(12)[0], 3, method, **{name: value})


def test_negative_affinities_are_refused():
    with pytest.raises(ValueError, match=r"view 2 .* negative"):
        mv.cluster([np.eye(5), np.eye(5) - 0.1], 2, "rmsc", precomputed=True)


@pytest.mark.parametrize("method", METHODS)
def test_shuffled_msrc(method):
    data = mv.load(real_data("MSRC-v5.mat"))
    order = np.random.default_rng(0).permutation(len(data.labels))
    result = mv.cluster([X[order] for X in data.views], 7, method)
    assert mv.evaluate(data.labels[order], result.labels)["acc"] > 0.65


def signed_blobs(n, dims=(12, 20)):
    rng, truth = np.random.default_rng(0), np.arange(n) % 3
    views = [rng.standard_normal((3, d))[truth] + 0.25 * rng.standard_normal((n, d)) for d in dims]
    return views, truth


@pytest.mark.parametrize("method", SELF_REPRESENTING)
def test_copies_do_not_only_represent_each_other(method):
    views, truth = signed_blobs(15)
    result = mv.cluster([np.tile(X, (4, 1)) for X in views], 3, method)
    assert mv.evaluate(np.tile(truth, 4), result.labels)["acc"] == 1


@pytest.mark.parametrize("method", ["csmsc", "lmsc"])
def test_fixed_schedules_do_not_depend_on_the_scale(method):
    views, _ = signed_blobs(60)
    plain, scaled = (
        mv.cluster([c * X for X in views], 3, method, normalize="none") for c in (1, 2.0**30)
    )
    assert relative_error(scaled.affinity, plain.affinity) < 1e-8


def test_a_constant_view_does_not_set_the_weight_of_rc_msc():
    (_, X), _ = signed_blobs(60)
    alone, joined = (mv.cluster(views, 3, "rc_msc") for views in ([X], [np.ones((60, 4)), X]))
    assert joined.variables["lam"] == pytest.approx(alone.variables["lam"])


@pytest.mark.parametrize("method", ["csmsc", "ssc"])
def test_single_precision_barely_moves_the_affinity(method, monkeypatch):
    views, _ = signed_blobs(90)
    double = mv.cluster(views, 3, method).affinity
    monkeypatch.setattr("mvsc_toolbox.ops.linalg.accuracy._SINGLE_FROM", 0)
    single = mv.cluster(views, 3, method).affinity
    assert single.dtype == np.float64
    assert 0 < relative_error(single, double) < 1e-3


def test_tracking_the_projection_gives_the_same_ssc(monkeypatch):
    views, _ = signed_blobs(90)
    plain = mv.cluster(views, 3, "ssc")
    monkeypatch.setattr(inspect.getmodule(sparse_representation), "_TRACKED_FROM", 0)
    tracked = mv.cluster(views, 3, "ssc")
    assert tracked.n_iter == plain.n_iter
    assert 0 < relative_error(tracked.affinity, plain.affinity) < 1e-8


def test_the_randomised_passes_barely_move_rmsc(monkeypatch):
    views, _ = make_views(300, noise=0.6)
    fast = mv.cluster(views, 3, "rmsc")
    monkeypatch.setattr(inspect.getmodule(shared_walk), "_WIDEST", 300)
    assert 0 < relative_error(fast.affinity, mv.cluster(views, 3, "rmsc").affinity) < 1e-3
