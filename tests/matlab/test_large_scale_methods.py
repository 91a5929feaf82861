"""SMVSC, FPMVS-CAG, OPMC and BMVC, against recordings of the released code."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from support import TOY_CASES, make_views, recording, relative_error, toy_case

import mvsc_toolbox as mv
from mvsc_toolbox.methods.scalable.bmvc import kernel_features, learn_codes, released_codes

cases = pytest.mark.parametrize("case", TOY_CASES)
VIEWS, TRUTH = make_views(36, noise=0.5)


def rows(case):
    views, truth = toy_case(case)
    return [X.T for X in views], truth


@cases
@pytest.mark.parametrize("name", ["smvsc", "smvsc_randstart", "smvsc_lam0"])
def test_smvsc_matches_the_recording(name, case):
    (X, truth), want = rows(case), recording(f"{name}__{case}")
    W0 = want["W0"] if name == "smvsc_randstart" else None
    U, R, A, W, Z, n_iter, obj = mv.smvsc_algo_qp(
        X, truth, want["lambda"], want["d"], want["m"], W0=W0
    )
    assert n_iter == want["iters"]
    assert relative_error(Z, want["Z"]) < 1e-10
    assert relative_error(obj, want["obj"]) < 1e-10
    # Centring can leave one direction of W_v and A free, and unused anchors leave columns of U.
    for W_v, recorded in zip(W, want["W"].ravel()):
        if name != "smvsc_lam0":
            assert relative_error(W_v, recorded) < 1e-10
    if name != "smvsc_lam0":
        assert relative_error(A, want["A"]) < 1e-10
    rank = np.linalg.matrix_rank(Z, 1e-4)  # a singular vector has the error of Z divided by σ
    ours, theirs = U[:, :rank], want["U"][:, :rank]
    assert relative_error(ours @ ours.T, theirs @ theirs.T) < 1e-10
    assert np.allclose(U * np.linalg.svd(Z, compute_uv=False) @ R.T, Z.T)
    params = {"lam": want["lambda"], "n_anchors": want["m"], "W0": W0}
    result = mv.cluster(X, truth.max(), "smvsc", variant="original", **params)
    assert relative_error(result.variables["alpha"], want["alpha"]) < 1e-10


@cases
def test_fpmvs_cag_is_smvsc_without_the_ridge(case):
    (X, truth), want = rows(case), recording(f"smvsc_lam0__{case}")
    c = truth.max()
    U, A, W, Z, n_iter, obj, alpha, _ = mv.fpmvs_algo_qp(X, truth, 0, c, c)
    assert n_iter == want["iters"] and U.shape == (len(truth), c)
    assert all(np.allclose(M.T @ M, np.eye(c)) for M in (A, *W))
    for ours, key in ((Z, "Z"), (obj, "obj"), (alpha, "alpha")):
        assert relative_error(ours, want[key]) < 1e-10
    assert np.array_equal(mv.cluster(X, c, "fpmvs_cag", variant="original").variables["Z"], Z)


def test_smvsc_standardises_a_sparse_view_as_a_dense_one():
    rng = np.random.default_rng(0)
    X = np.hstack([rng.poisson(0.05, (36, 200)), np.full((36, 1), 0.1)])
    dense, sparse = (mv.smvsc_algo_qp([VIEWS[0], M], TRUTH, 1, 3, 6) for M in (X, csr_array(X)))
    assert (
        relative_error(sparse[4], dense[4]) < 1e-10 and relative_error(sparse[6], dense[6]) < 1e-10
    )


@cases
def test_opmc_matches_the_recording(case):
    (X, truth), want = rows(case), recording(f"opmc__{case}")
    start = {key: want[key] for key in ("Y0", "C0", "W0")}
    y, C, W, beta, obj = mv.opmc([mv.mapstd(X_v) for X_v in X], truth.max(), **start)
    assert np.array_equal(y, want["y"].ravel()) and len(obj) == want["iters"]
    assert relative_error(obj, want["obj"]) < 1e-10
    for ours, theirs in zip(C + W, [*want["C"].ravel(), *want["W"].ravel()], strict=True):
        assert relative_error(ours, theirs) < 1e-10
    assert np.array_equal(beta, np.full(len(X), 1 / len(X)))


def test_opmc_draws_the_labels_and_then_each_views_factors():
    Y0 = mv.randi(3, 36, 1)
    C0, W0 = zip(*[(mv.rand(3, 3), mv.rand(3, X.shape[1])) for X in VIEWS])
    following = mv.rand()
    mv.rng("default")
    obj = mv.opmc(VIEWS, 3)[4]
    assert mv.rand() == following
    assert np.array_equal(obj, mv.opmc(VIEWS, 3, Y0=Y0, C0=C0, W0=W0)[4])


def test_opmc_puts_an_empty_cluster_at_the_origin():
    X = np.array([[0.1, 0], [0, 0.1], [5, 5], [5, 6], [6, 5], [6, 6]])
    assert np.array_equal(mv.opmc([X], 2, Y0=np.ones(6))[0], [2, 2, 1, 1, 1, 1])


@cases
def test_bmvc_matches_the_recording(case):
    (X, truth), want = rows(case), recording(f"bmvc__{case}")
    draws = {key: want[key] for key in ("pca_idx", "center_idx")}
    labels = mv.bmvc(X, truth.max(), want["Anchor"], want["L"], want["start_view"], **draws)
    assert np.array_equal(labels, want["y"].ravel())

    sampled, centres = (value.ravel().astype(int) - 1 for value in draws.values())
    Phi, sigma = kernel_features(X, list(want["Anchor"].ravel()), truth.max(), original=True)
    B0 = released_codes(Phi[int(want["start_view"].item()) - 1], len(want["B0"]), sampled)
    assert relative_error(sigma, want["sigma"]) < 1e-10 and np.array_equal(B0, want["B0"])
    for n_passes, h in enumerate(want["h"].T, 1):
        found = learn_codes(Phi, B0, B0[:, centres], max_iter=n_passes, original=True).variables
        assert relative_error(found["h"], h) < 1e-10
    assert np.array_equal(found["B"].T, want["B"]) and np.array_equal(found["C"].T, want["C"])
    assert relative_error(np.dstack(found["U"]), want["U"]) < 1e-10
    assert relative_error(found["alpha"], want["alpha"]) < 1e-10


def test_bmvc_seeds_the_shared_stream_unless_it_has_its_own():
    arguments = VIEWS, 3, [X[:20] for X in VIEWS], 16, 1
    mv.bmvc(*arguments, random_state=3)
    assert round(mv.rand(), 4) == 0.8147
    labels, following = mv.bmvc(*arguments), mv.rand()
    mv.rand("seed", 500)
    centres = mv.randsample(36, 3)
    assert mv.rand() == following
    assert np.array_equal(mv.bmvc(*arguments, center_idx=centres), labels)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mv.smvsc_algo_qp(VIEWS, TRUTH[1:], 1, 3, 6), "35 entries"),
        (lambda: mv.smvsc_algo_qp(VIEWS, TRUTH, 1, 3, 37), "numanchor"),
        (lambda: mv.smvsc_algo_qp(VIEWS, TRUTH, 1, 3, 6, W0=VIEWS), r"W0 .* Pass \(12, 3\)"),
        (lambda: mv.fpmvs_algo_qp(VIEWS, TRUTH, 1, 3, 3), "smvsc_algo_qp"),
        (lambda: mv.opmc(VIEWS, 3, Y0=TRUTH), "Y0"),
        (lambda: mv.bmvc(VIEWS, 3, VIEWS, 16), "start_view=4"),
        (lambda: mv.bmvc(VIEWS, 3, VIEWS, 128, 1), "L=128"),
        (lambda: mv.bmvc(VIEWS, 3, [X.T for X in VIEWS]), "Anchor has shape"),
        (lambda: mv.bmvc(VIEWS, 3, VIEWS, 16, 1, center_idx=[1, 2]), "one per cluster"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
