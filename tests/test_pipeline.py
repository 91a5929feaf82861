"""Bad input, ordinary odd input, and the pipeline's own options."""

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.sparse import csc_matrix
from sklearn.exceptions import ConvergenceWarning
from support import make_views, relative_error, same_partition

import mvsc_toolbox as mv
from mvsc_toolbox.ops import ordering
from mvsc_toolbox.ops.kmeans import kmeans

VIEWS, TRUTH = make_views(30)


def with_value(value, store=np.asarray):
    spoiled = VIEWS[1].copy()
    spoiled[4, 2] = value
    return [VIEWS[0], store(spoiled)]


@pytest.mark.parametrize(
    ("views", "options", "message"),
    [
        (with_value(np.nan), {}, r"view 2 .*nan.*row 4, column 2.*Remove"),
        (with_value(np.inf, csc_matrix), {}, r"view 2 .*inf.*row 4, column 2"),
        ([VIEWS[0], VIEWS[1].T], {}, "has 30 and view 2 .* has 20.*transpose"),
        ([VIEWS[0] + 1j], {}, "complex"),
        ([np.full((30, 2), "a")], {}, "not numeric"),
        ([VIEWS[0][:, 0]], {}, "2-D"),
        (np.ones((30, 30, 2)), {}, "Pass a list"),
        ([np.ma.masked_greater(VIEWS[0], 2)], {}, "masked"),
        ([], {}, "no views"),
        ("data.mat", {}, r"load\(path\)"),
        (VIEWS, {"n_clusters": 0}, "n_clusters=0.*from 1 to 30"),
        (VIEWS, {"n_clusters": 31}, "n_clusters=31.*from 1 to 30"),
        (VIEWS, {"n_clusters": 2.5}, "whole number"),
        (VIEWS, {"n_clusters": None}, "pass the number of clusters.*auto"),
        (VIEWS, {"method": "ltmsc"}, "Did you mean 'lt_msc'"),
        (VIEWS, {"gama": 1}, "Did you mean 'gamma'"),
        (VIEWS, {"gamma": -1}, "gamma=-1"),
        (VIEWS, {"gamma": [1, 2]}, "one value or 3"),
        (VIEWS, {"variant": "paper"}, "corrected, original"),
        (VIEWS, {"normalize": "l2"}, "unit, zscore, none"),
        (VIEWS, {"precomputed": True}, "The methods that do: .*spc"),
        (VIEWS, {"method": "spc", "precomputed": True}, "N x N"),
        (VIEWS, {"method": "spc", "dtype": "float32"}, "The methods that do: .*lt_msc"),
        (VIEWS, {"device": "gpu"}, "'cpu' or 'cuda'"),
    ],
)
def test_bad_input_names_the_cause_and_the_remedy(views, options, message):
    with pytest.raises(ValueError, match=message):
        mv.cluster(views, **{"n_clusters": 3, "method": "lt_msc", **options})


def test_cuda_without_cupy_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "cupy", None)
    with pytest.raises(ImportError, match=r"pip install 'cupy-cuda12x\[ctk\]'"):
        mv.cluster(VIEWS, 3, "lt_msc", device="cuda")


def test_a_missing_extension_is_a_clear_import_error():
    code = (
        "import importlib.util as u; find = u.find_spec\n"
        "u.find_spec = lambda name: None if '_ext' in name else find(name)\n"
        "from mvsc_toolbox import cluster"
    )
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "compiled kernels are missing. Run `make`" in run.stderr


def test_every_public_name_imports_and_is_documented():
    for name in set(mv.__all__) - {"__version__"}:
        assert getattr(mv, name).__doc__, name


@pytest.mark.parametrize("method", ["lt_msc", "tmscdse", "t_svd_msc"])
def test_logical_views_and_a_bare_matrix(method):
    result = mv.cluster(VIEWS[0] > 1.5, np.uint8(3), method)
    assert same_partition(result.labels, TRUTH)


@pytest.mark.parametrize("factor", [1e-170, 1e-8, 1e170])
def test_the_scale_of_a_view_does_not_matter(factor):
    scaled = mv.cluster([factor * VIEWS[0], VIEWS[1]], 3, "lt_msc")
    assert relative_error(scaled.affinity, mv.cluster(VIEWS[:2], 3, "lt_msc").affinity) < 1e-8


def test_zscore_undoes_the_units_of_features():
    units = [X * np.logspace(0, 6, X.shape[1]) + 5 for X in VIEWS]
    results = [mv.cluster(v, 3, "lt_msc", normalize="zscore") for v in (VIEWS, units)]
    assert results[0].normalize == "zscore"
    assert relative_error(results[0].affinity, results[1].affinity) < 1e-8


def test_the_cap_warns_and_progress_sees_each_pass():
    seen = []
    with pytest.warns(ConvergenceWarning, match="Raise max_iter"):
        result = mv.cluster(
            VIEWS, 3, "lt_msc", max_iter=4, progress=lambda p: seen.append(p.n_iter)
        )
    assert (seen, result.n_iter, result.converged) == ([1, 2, 3, 4], 4, False)
    assert len(result.history["RE"]) == 4


def test_a_drawn_seed_is_recorded():
    first = mv.cluster(VIEWS, 9, "lt_msc", random_state=None)
    again = mv.cluster(VIEWS, 9, "lt_msc", random_state=first.random_state)
    assert np.array_equal(first.labels, again.labels)


@given(st.integers(0, 999), st.integers(1, 40))
def test_content_order_ignores_the_given_order(seed, n):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 3, (n, 3)).astype(float)
    moved = rng.permutation(X)
    assert np.array_equal(X[ordering.content_order([X])], moved[ordering.content_order([moved])])


@pytest.mark.parametrize("k", [2, 4, 6])
def test_rounding_does_not_order_the_samples_of_separate_clusters(k, monkeypatch):
    views = mv.Views(make_views(120, k=4, noise=0.01)[0])
    order, embed = ordering.neighbour_order(views, k), ordering.spectral_embedding
    noise = 1e-15 * np.random.default_rng(0).standard_normal((120, k))
    monkeypatch.setattr(ordering, "spectral_embedding", lambda S, k: embed(S, k) + noise)
    assert np.array_equal(ordering.neighbour_order(views, k), order)


@given(st.integers(0, 999), st.integers(1, 12), st.integers(0, 20))
def test_kmeans_leaves_no_cluster_empty(seed, k, extra):
    rng = np.random.default_rng(seed)
    points = rng.integers(0, 2, (k + extra, 2)).astype(float)
    assert np.array_equal(np.unique(kmeans(points, k, rng)), np.arange(k))


def test_kmeans_is_as_good_as_scikit_learns():
    from sklearn.cluster import KMeans

    points = np.hstack(make_views(600, k=8, noise=0.6)[0])
    labels = kmeans(points, 8, np.random.default_rng(0))
    inertia = sum(points[labels == c].var(axis=0).sum() * np.sum(labels == c) for c in range(8))
    assert inertia < 1.001 * KMeans(8, n_init=20, random_state=0).fit(points).inertia_
