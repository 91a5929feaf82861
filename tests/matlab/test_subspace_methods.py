"""Arguments and outputs of the MATLAB-named functions."""

import io
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.io import loadmat, savemat
from scipy.sparse import csc_matrix
from sklearn.exceptions import ConvergenceWarning
from support import make_views, recording, relative_error, toy_case

import mvsc_toolbox as mv


@pytest.fixture
def case():
    loaded = recording("cases/toy_shuffled")
    return loaded["X"], loaded["gt"]


def scores(method, case, names, runs=1, replicates=20, **params):
    """The mean scores of `kmeans` on the original variant's embedding."""
    X, gt = case
    views, k = [view.T for view in X.ravel()], len(np.unique(gt))
    F = mv.cluster(views, k, method, variant="original", **params).embedding
    options = {"Replicates": replicates, "Start": "sample" if method == "csmsc" else "plus"}
    found = [mv.evaluate(gt, mv.kmeans(F, k, **options)[0]) for _ in range(runs)]
    return tuple(fmean(run[name] for run in found) for name in names.split())


@pytest.mark.parametrize(
    ("name", "params"),
    [
        ("pca_lrr", {"lam": 0.05, "n_components": 4}),
        ("csmsc", {"lambda_c": 0.05, "lambda_d": 0.1}),
        ("rc_msc", {"lam": 2, "r": 2}),
        ("rtc", {"rank": 2}),
    ],
)
def test_scripts_return_four_scores(case, name, params):
    assert getattr(mv, name)(*case, *params.values(), random_state=0) == scores(
        name, case, "acc nmi f ri", **params
    )


def test_etlmsc_takes_rows_and_warns_about_sorted_classes(case):
    X, gt = case
    found = mv.etlmsc([view.T for view in X.ravel()], gt, 0.1, random_state=0)
    assert found == scores("etlmsc", case, "acc nmi f ri", runs=10, replicates=1, lam=0.1)
    X, gt = toy_case("toy_sorted")
    with pytest.warns(mv.SampleOrderWarning):
        mv.etlmsc([view.T for view in X], gt, 0.1)


def test_lrmsc_returns_nmi_first_and_the_latent_matrix(case):
    *found, H = mv.LRMSC(*case, len(np.unique(case[1])), 0.1, 12, random_state=0)
    assert tuple(found) == scores("lmsc", case, "nmi acc f ri", lam=0.1, K=12, H0=mv.rand(12, 39))
    assert H.shape == (12, 39)


def test_diverse_msc_uses_three_views():
    views, truth = make_views()
    X = [view.T for view in views]
    noise = 100 * np.random.default_rng(0).standard_normal((50, 60))
    assert mv.diverse_msc([*X, noise], truth + 1, 1, 1) == pytest.approx((1,) * 6)


@pytest.mark.parametrize("centred", [False, True])
def test_one_view_solves_satisfy_their_equations(centred):
    rng = np.random.default_rng(0)
    X, W = rng.integers(0, 255, (5, 12), dtype=np.uint8), rng.standard_normal((12, 12))
    W -= centred * W.mean(axis=0)
    A, K = X.T.astype(float) @ X, W @ W.T
    L = np.diag(A.sum(axis=1)) - A
    Z = mv.smooth_rep(csc_matrix(X), 0.1)
    assert relative_error(A @ Z + 0.1 * Z @ L, A) < 1e-10
    Z = mv.SMR_mtv(X, K, 0.1, 1e3)
    assert relative_error(A @ Z + Z @ (0.1 * L + 1e3 * K), A) < 1e-10


def test_ssc_reports_the_share_of_errors():
    views, truth = make_views()
    truth[:6] = (truth[:6] + 1) % 3
    X = csc_matrix(np.hstack(views).T)
    assert mv.SSC(X, s=truth + 1)[0] == pytest.approx(0.1)
    with pytest.raises(ValueError, match="s is missing"):
        mv.SSC(X)


@given(seed=st.integers(0, 2**16), rho=st.floats(0.05, 0.99))
def test_thrc_keeps_the_fewest_entries_that_suffice(seed, rho):
    C = np.random.default_rng(seed).standard_normal((9, 5))
    kept, wanted = abs(mv.thrC(C, rho)), rho * abs(C).sum(axis=0)
    smallest = kept.min(axis=0, where=kept > 0, initial=np.inf)
    assert (kept.sum(axis=0) >= wanted).all() and (kept.sum(axis=0) - smallest < wanted).all()
    assert (abs(C) - kept <= smallest).all()


def test_the_rmsc_demo_runs_with_a_loaded_struct():
    file = io.BytesIO()
    savemat(file, {"opts": {"eps": 1e-6, "DEBUG": 0, "max_iter": 300}})
    recorded, gt = recording("rmsc__toy_shuffled"), toy_case("toy_shuffled")[1]
    S = mv.RMSC(recorded["T"], recorded["lambda"], loadmat(file)["opts"])
    assert relative_error(S, recorded["S"]) < 1e-8
    file = io.BytesIO()
    savemat(file, {"opts": {"eps": 1e-6, "max_iter": 2}})
    with pytest.warns(ConvergenceWarning, match="2 passes"):
        mv.RMSC(recorded["T"], recorded["lambda"], loadmat(file)["opts"])

    V, E, *spreads, C = mv.baseline_spectral_onRW(S, 3, gt, 1.5)
    assert V.shape == (39, 5) and np.allclose(S @ V, V @ E)
    assert C.shape == (10, 39) and set(C.ravel()) == {1, 2, 3}
    runs = [mv.evaluate(gt, labels) for labels in C]
    for spread, name in zip(spreads, ["f", "precision", "recall", "nmi", None, "ari", "acc"]):
        if name:
            values = [run[name] for run in runs]
            assert np.allclose(spread, [np.mean(values), np.std(values, ddof=1)])


def test_nonnegasc_projects_rows():
    assert np.allclose(mv.nonnegASC([[2, 0, 0], [0.2, 0.2, 0]]), [[1, 0, 0], [0.4, 0.4, 0.2]])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mv.solve_lrr(np.ones((3, 4)), np.ones((4, 3)), 1), "rows"),
        (lambda: mv.RMSC(np.ones((2, 5, 5)), 1), "N x N x V"),
        (lambda: mv.BuildAdjacency(np.ones((5, 3))), "square"),
        (lambda: mv.SMR_mtv(np.ones((2, 3)), np.tri(3), 1, 1), "symmetric"),
        (lambda: mv.baseline_spectral_onRW_acc(np.tri(3), 2, [1, 1, 2]), "symmetric"),
    ],
)
def test_bad_shapes_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
