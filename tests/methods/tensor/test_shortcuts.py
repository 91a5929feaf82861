"""The factored solvers against the direct port, on inputs that strain each shortcut."""

import runpy
import tracemalloc
from functools import partial

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.sparse import csr_array
from support import ROOT, make_views, relative_error, same_partition

import mvsc_toolbox as mv
from mvsc_toolbox.core.registry import get_method
from mvsc_toolbox.core.scaling import unit_rows
from mvsc_toolbox.models import State, state
from mvsc_toolbox.models._engine import array_kernels, backend
from mvsc_toolbox.ops.linalg.factor import factor_view

baseline = runpy.run_path(str(ROOT / "benchmarks" / "baseline.py"))
shaped = runpy.run_path(str(ROOT / "benchmarks" / "inputs.py"))["shaped"]

SOLVERS = {
    "released": ("lt_msc_matlab", (0.1,), "lt_msc", {"gamma": 0.1, "variant": "original"}),
    "published": ("lt_msc_paper", (0.5,), "lt_msc", {"gamma": 0.5}),
    "tmscdse": ("tmscdse", (3, 0.1, 1e-3, 1e-8), "tmscdse", {"lam": 0.1}),
    "diverse": (
        "tmscdse",
        (3, 0.5, 0.05, 1e-5),
        "tmscdse",
        {"lam": 0.5, "beta": 0.05, "alpha": 1e-5},
    ),
}
TENSOR_METHODS = ["lt_msc", "tmscdse", "t_svd_msc", "wtnnm"]


def awkward_views(kind):
    dims = {"narrow": (5, 9), "one": (30,)}.get(kind, (20, 150, 60))
    views, _ = make_views(45, dims=dims, noise=0.4)
    if kind == "duplicates":
        views = [np.vstack([X, X[:3]]) for X in views]
    if kind == "graded":
        views = [X * np.logspace(0, -9, X.shape[1]) for X in views]
    if kind == "repeated":
        views[2] = views[1]
    return [unit_rows(X) for X in views]


def assert_equals_the_direct_port(solver, views):
    direct, arguments, method, params = SOLVERS[solver]
    Z, passes = baseline[direct]([X.T for X in views], *arguments)
    solution = get_method(method).solver(mv.Views(views), 3, **params)
    assert solution.passes.n_iter == passes
    assert relative_error(solution.variables["Z"], Z.transpose(1, 2, 0)) < 1e-8


@pytest.mark.parametrize("kind", ["mixed", "narrow", "one", "duplicates", "graded", "repeated"])
@pytest.mark.parametrize("solver", SOLVERS)
def test_equals_the_direct_port(solver, kind):
    assert_equals_the_direct_port(solver, awkward_views(kind))


@given(st.integers(0, 999), st.lists(st.integers(3, 60), min_size=1, max_size=3), st.floats(-2, 2))
def test_released_lt_msc_equals_the_direct_port_at_any_weight(seed, dims, log_weight):
    views, _ = shaped(30, dims, 3, seed)
    Z, _ = baseline["lt_msc_matlab"]([X.T for X in views], 10**log_weight)
    result = mv.cluster(views, 3, "lt_msc", variant="original", gamma=10**log_weight)
    assert relative_error(result.variables["Z"], Z.transpose(1, 2, 0)) < 1e-8


@pytest.mark.parametrize("dims", [(6, 9), (12, 70, 200)])
@pytest.mark.parametrize("solver", SOLVERS)
def test_equals_the_direct_port_where_eigenproblems_are_staged(solver, dims):
    assert_equals_the_direct_port(solver, shaped(75, dims, 3)[0])


@pytest.mark.parametrize(
    ("n", "d", "seed", "gamma"), [(57, 16, 0, 0.47), (86, 85, 32, 0.014465325460837074)]
)
def test_a_multiplier_that_rests_by_chance_is_not_held(n, d, seed, gamma):
    views, _ = shaped(n, [d], 3, seed)
    Z, _ = baseline["lt_msc_matlab"]([views[0].T], gamma)
    result = mv.cluster(views, 3, "lt_msc", variant="original", gamma=gamma)
    assert relative_error(result.variables["Z"], Z.transpose(1, 2, 0)) < 1e-9


@pytest.mark.parametrize("params", [{"max_iter": 62}, {"mu": 0.05}])
def test_shortcuts_stay_negligible_once_one_penalty_outgrows_the_other(params, monkeypatch):
    views, _ = shaped(130, (31, 3), 4, seed=1)
    solve = partial(mv.cluster, views, 4, "lt_msc", variant="original", **params)
    fast = solve()
    monkeypatch.setattr(state, "negligible", lambda like: 0.0)
    assert relative_error(fast.variables["E"], solve().variables["E"]) < 1e-8


@pytest.mark.filterwarnings("ignore:.*did not converge")
@pytest.mark.parametrize("variant", ["corrected", "original"])
@pytest.mark.parametrize(
    ("method", "params", "scale"),
    [
        ("lt_msc", {}, 1),
        ("lt_msc", {}, 300),
        ("lt_msc", {"gamma": 1e13}, 1e-13),
        ("lt_msc", {"max_iter": 4}, 1),
        ("lt_msc", {"mu": 0.002, "growth": 1.2}, 1),
        ("lt_msc", {"mu": 0.002, "growth": 1, "max_iter": 60}, 1),
        ("t_svd_msc", {}, 1),
        ("t_svd_msc", {"lam": 1e-3}, 1),
        ("wtnnm", {}, 1),
        ("tlspnm", {}, 1),
    ],
)
def test_skipping_idle_passes_changes_nothing(method, params, scale, variant, monkeypatch):
    views = mv.Views([scale * X for X in awkward_views("mixed")])
    solve = partial(get_method(method).solver, views, 3, variant=variant, **params)
    skipped = solve()
    monkeypatch.setattr(State, "rests", lambda self: setattr(self, "rest_scale", 0.0))
    walked = solve()
    assert relative_error(skipped.variables["Z"], walked.variables["Z"]) < 1e-9
    for name, values in walked.passes.history.items():
        np.testing.assert_allclose(skipped.passes.history[name], values, rtol=1e-6, atol=1e-9)


@pytest.mark.parametrize("store", [np.asarray, csr_array])
@pytest.mark.parametrize(("d", "rank"), [(8, 8), (90, 30), (90, 11), (20, 0)])
def test_factor_finds_the_rank_and_restores_the_view(store, d, rank):
    rng = np.random.default_rng(0)
    X = (rng.standard_normal((30, rank)) * np.logspace(0, -8, rank)) @ rng.standard_normal(
        (rank, d)
    )
    factor = factor_view(store(X))
    assert len(factor.s) == rank
    assert relative_error(factor.expand(factor.coordinates), X.T) < 1e-11


@pytest.mark.parametrize("variant", ["corrected", "original"])
@pytest.mark.parametrize("method", TENSOR_METHODS)
def test_array_twins_run_the_same_solver(method, variant, monkeypatch):
    views = awkward_views("mixed")
    compiled = mv.cluster(views, 3, method, variant=variant)
    monkeypatch.setattr(backend, "compiled", array_kernels)
    twins = mv.cluster(views, 3, method, variant=variant)
    assert twins.n_iter == compiled.n_iter
    assert relative_error(twins.affinity, compiled.affinity) < 1e-8


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", TENSOR_METHODS)
def test_float32_gives_the_same_partition(method):
    views, _ = make_views(90, noise=0.3)
    double, single = (mv.cluster(views, 3, method, dtype=t) for t in ("float64", np.float32))
    assert single.variables["Z"].dtype == np.float32
    assert same_partition(single.labels, double.labels)
    assert relative_error(single.affinity, double.affinity) < 1e-2


@pytest.mark.parametrize("method", TENSOR_METHODS)
def test_the_constraint_holds_in_the_given_order(method):
    views = awkward_views("mixed")
    result = mv.cluster(views, 3, method)
    Z, E = result.variables["Z"], result.variables["E"]
    residual = np.vstack([X.T - X.T @ Z[:, :, v] for v, X in enumerate(views)])
    assert result.converged
    assert abs(residual - E).max() <= 1e-7


def test_cheap_history_bounds_the_exact_one():
    views = awkward_views("mixed")
    cheap, exact = (mv.cluster(views, 3, "tmscdse", exact_history=e).history for e in (False, True))
    for name in ("RE", "ME"):
        assert np.all(exact[name] <= cheap[name] * (1 + 1e-9))
        assert exact[name][-1] < 1e-7 < exact[name][0]


@pytest.mark.parametrize("method", TENSOR_METHODS)
def test_peak_memory_is_under_twelve_tensors_beyond_the_data(method):
    views, _ = make_views(120, dims=(130, 125, 140))
    mv.cluster([X[:20] for X in views], 3, method)  # imports
    tracemalloc.start()
    mv.cluster(views, 3, method)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak - sum(X.nbytes for X in views) < 12 * 8 * 120 * 120 * 3


@pytest.mark.parametrize("dims", [(190, 200), (197, 198), (1500, 1500)])
@pytest.mark.parametrize("solver", SOLVERS)
def test_the_solver_stays_under_twelve_tensors_with_two_views(solver, dims):
    *_, method, params = SOLVERS[solver]
    mv.cluster(make_views()[0], 3, method)  # imports
    views = mv.Views(shaped(200, dims, 3)[0])
    tracemalloc.start()
    get_method(method).solver(views, 3, **params)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 12 * 8 * 200 * 200 * 2


@pytest.mark.parametrize("store", [np.asarray, csr_array])
def test_the_parts_of_an_expansion_make_the_whole(store):
    X = make_views(12, dims=(41,))[0][0]
    factor = factor_view(store(X))
    assert relative_error(np.vstack(list(factor.expand_in_parts(factor.coordinates))), X.T) < 1e-10


@pytest.mark.parametrize("method", TENSOR_METHODS)
def test_defaults_do_not_collapse_on_sparse_text(method):
    rng = np.random.default_rng(0)
    truth = rng.integers(3, size=150)
    rates = [0.02 + 0.5 * (rng.random((3, 900)) < 0.04) for _ in range(2)]
    views = [csr_array(rng.poisson(rate[truth])) for rate in rates]
    assert mv.evaluate(truth, mv.cluster(views, 3, method).labels)["acc"] > 0.9


@pytest.mark.parametrize("method", TENSOR_METHODS)
def test_data_beyond_single_precision_is_refused(method):
    views = [1e40 * X for X in make_views()[0]]
    with pytest.raises(ValueError, match=r"overflow float32\. Scale"):
        mv.cluster(views, 3, method, normalize="none", dtype="float32")


@pytest.mark.parametrize("store", [np.asarray, csr_array])
@pytest.mark.parametrize("rank", [0, 5, 12])
def test_a_tall_view_gets_orthonormal_vectors(store, rank):
    rng = np.random.default_rng(0)
    X = (rng.standard_normal((1200, rank)) * np.logspace(0, -9, rank)) @ rng.random((rank, 12))
    factor = factor_view(store(X))
    np.testing.assert_allclose(factor.Q.T @ factor.Q, np.eye(len(factor.s)), atol=1e-13)
    np.testing.assert_allclose(factor.s, np.linalg.svd(X)[1][: len(factor.s)], atol=1e-13)
    assert relative_error(factor.Q @ (factor.Q.T @ X), X) < 1e-10
