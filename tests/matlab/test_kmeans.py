"""`kmeans` against its rules written out plainly, and who draws what from the stream."""

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.sparse import csr_matrix
from scipy.spatial.distance import cdist
from support import make_views, recording, relative_error, same_partition

import mvsc_toolbox as mv

pytestmark = pytest.mark.filterwarnings("ignore:.*did not converge")
VIEWS, TRUTH = make_views(30, noise=1.0)
VARIANTS = ["alg_LogDet_MSC", "alg_TLSpNM_MSC", "HL_L21_TLD"]
COLUMNS = [X.T for X in VIEWS]


def plain_kmeans(X, k, max_iter, replicates, metric="sqeuclidean"):
    runs = []
    for _ in range(replicates):
        C = X[[mv.randi(len(X)) - 1]]
        while len(C) < k:
            D = cdist(X, C, metric).min(axis=1)
            C = np.vstack([C, X[np.argmax(np.cumsum(D / D.sum()) > mv.rand())]])
        for _ in range(max_iter):
            idx = cdist(X, C, metric).argmin(axis=1)
            C = np.array([X[idx == c].mean(axis=0) for c in range(k)])
        D = cdist(X, C, metric)
        runs.append((idx + 1, C, np.bincount(idx, D[np.arange(len(X)), idx]), D))
    return min(runs, key=lambda run: round(run[2].sum(), 9))


@given(
    st.integers(0, 999),
    st.integers(1, 4),
    st.sampled_from([1, 2, 30]),
    st.sampled_from(["sqeuclidean", "cosine", "correlation"]),
    st.sampled_from([np.asarray, csr_matrix]),
)
def test_all_outputs_follow_the_rules(seed, k, max_iter, metric, store):
    X = Y = np.random.default_rng(seed).normal(size=(50, 4))
    if metric != "sqeuclidean":
        Y = mv.NormalizeFea(X - (metric == "correlation") * X.mean(axis=1, keepdims=True))
    mv.rng(seed)
    theirs, following = plain_kmeans(Y, k, max_iter, 3, metric), mv.rand()
    mv.rng(seed)
    ours = mv.kmeans(store(X), k, "maxiter", max_iter, "rep", 3, Distance=metric)
    assert mv.rand() == following
    assert max(map(relative_error, ours, theirs)) < 1e-10


def test_an_offset_changes_nothing():
    X = np.random.default_rng(0).integers(0, 20, (80, 2))
    near, far = (mv.kmeans(X + offset, 4, random_state=1) for offset in (0, 1e9))
    assert np.array_equal(near[0], far[0]) and relative_error(far[3], near[3]) < 1e-12
    np.testing.assert_allclose(far[1] - 1e9, near[1], atol=1e-6)


@pytest.mark.parametrize("start", ["plus", "sample", "uniform", "cluster"])
def test_every_start_finds_clear_clusters(start):
    (X, *_), truth = make_views(90)
    assert same_partition(mv.kmeans(X, 3, "Start", start, "Replicates", 10)[0], truth)


def test_vectors_given_starts_and_statset():
    for X in ([0, 1, 10], [[0, 1, 10]]):
        assert mv.kmeans(X, [], "Start", [9, 0])[0].tolist() == [2, 2, 1]
    pages = np.array([[[0, 0]], [[1, 9]]])
    assert mv.kmeans([0, 1, 10], 2, Start=pages, MaxIter=1)[2].tolist() == [0.5, 0]
    assert mv.kmeans([0, 1, 10], 2, Start=[0, 1], Options={"MaxIter": 1})[0].tolist() == [1, 2, 2]


def test_empty_clusters():
    arguments = [0, 1, 3], 2, "Start", [0, 99], "EmptyAction"
    assert mv.kmeans(*arguments, "singleton")[0].tolist() == [1, 1, 2]
    idx, C, sumd, D = mv.kmeans(*arguments, "drop")
    assert idx.tolist() == [1, 1, 1] and np.isnan([*C[1], sumd[1], *D[:, 1]]).all()
    with pytest.raises(ValueError, match="became empty"):
        mv.kmeans(*arguments, "error")
    assert set(mv.kmeans(np.ones((5, 2)), 3)[0]) == {1, 2, 3}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((6,), "k=6"),
        ((2, "Distance", "cityblock"), "sqeuclidean, cosine, correlation"),
        ((2, "OnlinePhase", "on"), "Choose from: off"),
        ((2, "Start", np.ones((3, 5))), "Pass 2 x 5"),
        ((2, "Start", np.ones((2, 5)), "Replicates", 3), "Omit Replicates"),
        ((2, "Distance", "cosine"), "Row 1 has no direction"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        mv.kmeans(np.diag(np.arange(5)), *arguments)


@pytest.mark.parametrize("copy", ["max", "mean"])
def test_myNMIACCwithmean_and_its_draws(copy):
    theirs = recording("helper_myNMIACCwithmean")
    following = mv.rand(1, int(theirs[f"draws_{copy}"].item()) + 1)[0, -1]
    ours = mv.myNMIACCwithmean(theirs["U"], theirs["Y"], theirs["numclass"], copy=copy)
    expected = theirs["res_max"] if copy == "max" else [theirs["res_mean"], theirs["res_std"]]
    assert relative_error(ours, expected) < 1e-12 and mv.rand() == following


def test_no_copy_is_chosen_silently():
    with pytest.warns(UserWarning, match="true labels"):
        ours = mv.myNMIACCwithmean(VIEWS[0], TRUTH, 3)
    assert np.array_equal(ours, mv.myNMIACCwithmean(VIEWS[0], TRUTH, 3, copy="max"))
    with pytest.raises(ValueError, match="needs copy="):
        mv.myNMIACC(VIEWS[0], TRUTH, 3)


@pytest.mark.parametrize("copy", ["best", "max", "kmeans"])
def test_myNMIACC(copy):
    theirs = recording("helper_myNMIACC")
    ours = mv.myNMIACC(theirs["U"], theirs["Y"], theirs["numclass"], copy=copy)
    assert relative_error(ours, theirs[f"res_{copy}"]) < 1e-12


@pytest.mark.parametrize("kind", ["symmetric", "directed", "signed"])
def test_SpectralClustering_is_kmeans_on_right_singular_vectors(kind):
    S = np.random.default_rng(0).random((40, 40)) ** 8
    S = {"symmetric": S + S.T, "directed": S, "signed": S + S.T - 0.1}[kind]
    scale = S.sum(axis=0) ** -0.5
    F = np.linalg.svd(np.eye(40) - S * scale * scale[:, None])[2][-5:].T
    theirs = mv.kmeans(mv.NormalizeFea(F), 5, MaxIter=1000, Replicates=20, random_state=0)[0]
    assert np.array_equal(mv.SpectralClustering(S, 5), theirs)
    assert np.array_equal(mv.SpectralClustering(csr_matrix(S), 5, random_state=0), theirs)


def test_lt_msc_scores_its_affinity_as_the_script_does():
    S = mv.cluster(VIEWS, 3, "lt_msc", variant="original", gamma=0.1).affinity
    for seed in range(3):
        C = mv.SpectralClustering(S, 3, random_state=seed)
        theirs = mv.Accuracy(C, TRUTH), mv.compute_f(TRUTH, C)[0], mv.RandIndex(TRUTH, C)[1]
        mv.rng(seed)
        acc, _, f, ri = mv.lt_msc(COLUMNS, TRUTH, 0.1)
        assert (acc, f, ri) == theirs


@pytest.mark.parametrize(
    ("name", "arguments", "draws"),
    [
        ("lt_msc", (COLUMNS, TRUTH, 0.1), 20 * 3),
        ("t_svd_msc", (COLUMNS, TRUTH, 0.1), 20 * 3),
        *((name, (COLUMNS, 3, TRUTH, {"maxIter": 30}), 20 * 3) for name in VARIANTS),
        ("diverse_msc", (COLUMNS, TRUTH, 0.01, 0.1), 10 * 3),
        ("etlmsc", (VIEWS, TRUTH, 0.1), 10 * 3),
        ("LRMSC", (COLUMNS, TRUTH, 3, 0.1, 5), 5 * 30 + 20 * 3),
        ("SSC", (COLUMNS[0], 0, False, 20, False, 1, TRUTH), 20 * 3),
        ("baseline_spectral", (VIEWS[0], 3, 1, TRUTH), 20 * 3),
        ("spectral_mindis", (*VIEWS[:2], 3, 1, 1, TRUTH), 3 * 20 * 3),
        ("spectral_pairwise_multview", (VIEWS, 3, 3, [1] * 3, 0.5, TRUTH, 1), 3 * 20 * 3),
        ("spectral_cotraining", (VIEWS, 2, 3, [1] * 3, TRUTH, 1.5, 2), 2 * 2 * 10 * 3),
    ],
)
def test_methods_use_as_many_uniforms_as_their_scripts(name, arguments, draws):
    following = mv.rand(1, draws + 1, random_state=4)[0, -1]
    mv.rng(4)
    private = getattr(mv, name)(*arguments, random_state=4)
    np.testing.assert_equal(getattr(mv, name)(*arguments), private)
    assert mv.rand() == following


def test_kumars_runs_are_single_calls_of_kmeans():
    S = mv.constructKernel(VIEWS[0], [], {"t": 2})
    V, *_, C = mv.baseline_spectral_onRW(S, 4, TRUTH, 1, random_state=0)
    assert np.array_equal(C, [mv.kmeans(mv.NormalizeFea(V), 4)[0] for _ in range(10)])


def test_gbs_takes_its_width_from_3000_samples(monkeypatch):
    X, seen = np.random.default_rng(0).random((2, 3001)), {}

    def stop(*_, **options):
        seen.update(options)
        raise InterruptedError

    monkeypatch.setattr("mvsc_toolbox.matlab.component_methods.solve_original", stop)
    with pytest.raises(InterruptedError):
        mv.GBS([X], 2, 2, 3, 1, 0)
    chosen = X.T[mv.randsample(3001, 3000, random_state=0) - 1]
    assert seen["sigma"] == pytest.approx([cdist(chosen, chosen).mean()], rel=1e-9)


def test_the_width_of_gbs_can_be_given():
    options = {"metric": "gaussian", "variant": "original", "norm_data": False}
    means = [cdist(X, X).mean() for X in VIEWS]
    default, same, other = (
        mv.cluster(VIEWS, 3, "gbs", sigma=sigma, **options).variables["S"][1]
        for sigma in (None, means, 1.0)
    )
    assert relative_error(same, default) < 1e-7 < 0.1 < relative_error(other, default)


def test_UOMvSC_and_lmv_restart_the_stream():
    mv.rng(4)
    following = mv.rand(1, 61)[0, -1]
    mv.UOMvSC(*mv.PreProcess(VIEWS, 3)[:2], 3, 0.5)
    assert mv.rand() == following
    U, labels = mv.lmv(VIEWS, TRUTH, [X[:6] for X in VIEWS], 1)
    following = mv.rand()
    mv.rand("twister", 5489)
    assert np.array_equal(mv.litekmeans(U, 3, Replicates=10)[0], labels) and mv.rand() == following
