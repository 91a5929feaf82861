"""Each corrected solver against its stated objective, independently of the released code."""

import numpy as np
import pytest
from hypothesis import given, strategies as st
from support import make_views, relative_error

import mvsc_toolbox as mv
from mvsc_toolbox.core.views import Views
from mvsc_toolbox.methods.subspace import lmsc
from mvsc_toolbox.methods.subspace.dimsc.smooth_representation import gram_laplacian, solve_smooth
from mvsc_toolbox.ops.graph.markov import dominant_eigenpairs, transition_matrices, walk_affinity
from mvsc_toolbox.ops.linalg.factor import factor_view

seeds = st.integers(0, 2**16)


def nuclear(A):
    return np.linalg.norm(A, "nuc")


def l21(A):
    return np.linalg.norm(A, axis=0).sum()


def optimum(cp, objective, constraints=()):
    return cp.Problem(cp.Minimize(objective), list(constraints)).solve(solver="CLARABEL")


@pytest.fixture
def cp():
    return pytest.importorskip("cvxpy")


@given(seed=seeds, d=st.integers(2, 25), lam=st.floats(0.02, 5))
def test_both_lrr_solvers_reach_the_same_minimum(seed, d, lam):
    X = np.random.default_rng(seed).standard_normal((d, 15)) / np.arange(1, d + 1)[:, None]
    fast = mv.cluster([X.T], 2, "lrr", lam=lam, normalize="none").variables
    Z, E = mv.solve_lrr(X, X, lam)
    assert np.allclose(X @ fast["Z"][..., 0] + fast["E"], X)
    cost = nuclear(fast["Z"][..., 0]) + lam * l21(fast["E"])
    assert cost == pytest.approx(nuclear(Z) + lam * l21(E), rel=5e-3)


@pytest.mark.parametrize("reg", [0, 1])
def test_solve_lrr_is_optimal_for_another_dictionary(cp, reg):
    rng = np.random.default_rng(0)
    X, A = rng.standard_normal((7, 9)), rng.standard_normal((7, 4))
    Z, E = mv.solve_lrr(X, A, 0.4, reg)
    W = cp.Variable(Z.shape)
    error = cp.sum(cp.abs(X - A @ W) if reg else cp.norm(X - A @ W, axis=0))
    assert np.allclose(A @ Z + E, X, atol=1e-7)
    cost = nuclear(Z) + 0.4 * (abs(E).sum() if reg else l21(E))
    assert cost == pytest.approx(optimum(cp, cp.normNuc(W) + 0.4 * error), rel=1e-3)


@pytest.mark.parametrize("affine", [False, True])
@pytest.mark.parametrize("outlier", [False, True])
@pytest.mark.parametrize("d", [4, 16])
def test_corrected_ssc_is_optimal(cp, affine, outlier, d):
    Y = mv.NormalizeData(np.random.default_rng(0).standard_normal((d, 12)))
    options = {"affine": affine, "outlier": outlier, "alpha": 5, "thr": 1e-6, "max_iter": 10**5}
    C = cp.Variable((12, 12))
    if outlier:
        error = 5 / abs(Y).sum(axis=0).max() * cp.sum(cp.abs(Y - Y @ C))
    else:
        error = 2.5 / abs(Y.T @ Y - np.eye(12)).max(axis=0).min() * cp.sum_squares(Y - Y @ C)
    objective = cp.sum(cp.abs(C)) + error
    best = optimum(cp, objective, [cp.diag(C) == 0] + [cp.sum(C, axis=0) == 1] * affine)
    C.value = mv.cluster([Y.T], 2, "ssc", normalize="unit", **options).variables["C"]
    assert not C.value.diagonal().any()
    assert objective.value == pytest.approx(best, rel=1e-4)


def test_corrected_rmsc_is_near_its_optimum(cp):
    views, _ = make_views(12)
    found = mv.cluster(views, 3, "rmsc", normalize="none").variables
    P = cp.Variable((12, 12), nonneg=True)
    errors = sum(cp.sum(cp.abs(T - P)) for T in transition_matrices(Views(views), None))
    objective = cp.normNuc(P) + found["lam"] * errors
    best = optimum(cp, objective, [cp.sum(P, axis=1) == 1])
    P.value = found["P"]
    assert np.allclose(P.value.sum(axis=1), 1)
    assert objective.value == pytest.approx(best, rel=5e-3)


def test_corrected_dimsc_is_stationary_on_features_of_mixed_sign():
    rng = np.random.default_rng(0)
    views = [rng.standard_normal((20, d)) for d in (6, 30, 9)]
    options = {"lambda_s": 0.05, "lambda_v": 2, "tol": 1e-11, "max_iter": 500}
    Z = mv.cluster(views, 2, "dimsc", normalize="none", **options).variables["Z"].transpose(2, 0, 1)
    H = np.eye(20) - 1 / 20
    K = [H @ Z_v.T @ Z_v @ H for Z_v in Z]
    for X, Z_v, K_v in zip(views, Z, K):
        A = X @ X.T
        L = np.diag(abs(A).sum(axis=1)) - abs(A)
        assert relative_error(A @ Z_v + Z_v @ (0.05 * L + 2 * (sum(K) - K_v)), A) < 1e-8


def test_corrected_lmsc_improves_on_its_principal_components():
    views, _ = make_views()
    found = mv.cluster(views, 3, "lmsc").variables
    M = np.vstack([mv.NormalizeData(X.T) for X in views])
    P, H, Z = found["P"], found["H"], found["Z"]
    assert np.allclose(P.T @ P, np.eye(len(H)))
    U = np.linalg.svd(M)[0][:, : len(H)]
    by_pca = l21(M - U @ U.T @ M) + found["lam"] * len(H)
    assert l21(np.vstack([M - P @ H, H - H @ Z])) + found["lam"] * nuclear(Z) <= by_pca


def test_lmsc_in_a_thin_basis_equals_the_dense_iteration(monkeypatch):
    views, _ = make_views(90, noise=0.5)
    thin = mv.cluster(views, 3, "lmsc", K=6)
    dense = lmsc._Representation
    monkeypatch.setattr(lmsc, "_Representation", lambda n, thin: dense(n, thin=False))
    result = mv.cluster(views, 3, "lmsc", K=6)
    assert result.n_iter == thin.n_iter
    assert relative_error(thin.variables["Z"], result.variables["Z"]) < 1e-8


def test_rc_msc_meets_its_constraints_even_with_a_view_of_low_rank():
    views = [mv.NormalizeData(X.T).T for X in make_views(dims=(12, 80, 4))[0]]
    found = mv.cluster(views, 3, "rc_msc", normalize="unit", r=7).variables
    errors = np.split(found["E"], [12, 92])
    for X, Z, E, U, V in zip(views, found["Z"].transpose(2, 0, 1), errors, found["U"], found["V"]):
        assert np.allclose(U.T @ U, np.eye(7)) and np.allclose(V.T @ V, np.eye(7))
        assert np.allclose(Z, U @ found["C"] @ V.T)
        assert relative_error(X.T @ Z + E, X.T) < 1e-3


def test_rc_msc_on_equal_views_finds_the_convex_optimum_of_lrr():
    X = mv.NormalizeData(make_views(30)[0][0].T)
    found = mv.cluster([X.T, X.T], 3, "rc_msc", lam=3, r=12).variables
    Z, E = mv.solve_lrr(X, X, 2 / 3)
    cost = sum(map(l21, np.split(found["E"], 2))) + 3 * nuclear(found["C"])
    assert cost == pytest.approx(2 * l21(E) + 3 * nuclear(Z), rel=5e-3)


def smooth_images(height=12, width=16, n=45):
    rng = np.random.default_rng(0)
    truth = np.arange(n) % 3
    rows, columns = np.mgrid[:height, :width]
    patterns = np.array([np.sin(rows / 3), np.cos(columns / 4), np.sin((rows + columns) / 5)])
    return patterns[truth] + 0.2 * rng.standard_normal((n, height, width)), truth


def test_rtc_infers_the_shape_and_raises_its_objective():
    images, truth = smooth_images()
    pixels = images.transpose(0, 2, 1).reshape(len(images), -1)
    result = mv.cluster([pixels], 3, "rtc", normalize="none", rank=(3, 4), tol=0)
    (U,), (V,), objective = (
        result.variables["U"],
        result.variables["V"],
        result.history["objective"],
    )
    assert U.shape == (12, 3) and V.shape == (16, 4)
    assert np.allclose(U.T @ U, np.eye(3)) and np.allclose(V.T @ V, np.eye(4))
    assert abs(U.T @ (images - images.mean(axis=0)) @ V).sum() == pytest.approx(objective[-1])
    assert (np.diff(objective) > -1e-9).all() and objective[-1] > objective[0]
    assert mv.rtc(images.transpose(1, 2, 0), truth)[0] == 1


def test_rtc_does_not_fold_features_that_are_not_pixels():
    result = mv.cluster(make_views(dims=(144,))[0], 3, "rtc")
    assert result.variables["V"][0].shape == (1, 1)


@pytest.mark.parametrize("mode", [1, 2, 3])
def test_etlmsc_splits_the_walks_alike_in_both_precisions(mode):
    views, _ = make_views(41)
    double, single = (
        mv.cluster(views, 3, "etlmsc", mode=mode, normalize="none", dtype=dtype)
        for dtype in ("float64", "float32")
    )
    T = transition_matrices(Views(views), None).transpose(1, 2, 0)
    assert abs(double.variables["Z"] + double.variables["E"] - T).max() < 1e-6
    assert single.variables["Z"].dtype == np.float32 and single.converged
    assert relative_error(single.affinity, double.affinity) < 1e-3


@given(seed=seeds, n=st.integers(1, 80), variant=st.sampled_from(["original", "corrected"]))
def test_any_matrix_gives_a_finite_symmetric_walk_affinity(seed, n, variant):
    rng = np.random.default_rng(seed)
    P = rng.standard_normal((n, n)) * (rng.random((n, n)) < 0.1)
    S, stationary = walk_affinity(P, variant)
    assert np.isfinite(S).all() and np.array_equal(S, S.T)
    assert stationary.min() > 0 and stationary.sum() == pytest.approx(1)


@given(seed=seeds, n=st.integers(1, 12), count=st.integers(1, 12))
def test_dominant_eigenpairs_are_those_of_largest_modulus(seed, n, count):
    S = np.random.default_rng(seed).standard_normal((n, n))
    S += S.T
    values, vectors = dominant_eigenpairs(S, count)
    assert np.allclose(abs(values), np.sort(abs(np.linalg.eigvalsh(S)))[::-1][:count])
    assert np.allclose(S @ vectors, vectors * values)


@given(seed=seeds, d=st.integers(1, 8), weight=st.sampled_from([0, 1e-3, 1, 1e3]))
def test_the_iterative_sylvester_step_equals_the_direct_one(seed, d, weight):
    rng = np.random.default_rng(seed)
    factor = factor_view(rng.standard_normal((60, d)) * 0.1 ** np.arange(d))
    B = weight * gram_laplacian(factor, signed=False)
    assert relative_error(solve_smooth(factor, B, definite=True), solve_smooth(factor, B)) < 1e-8
