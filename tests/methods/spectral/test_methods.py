"""The spectral methods against their definitions, at sizes where nothing is solved directly."""

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.spatial.distance import cdist
from support import make_views, relative_error, same_partition

import mvsc_toolbox as mv

KERNEL_METHODS = [
    "spc",
    "coreg_pairwise",
    "coreg_centroid",
    "cotrain",
    "min_disagreement",
    "convex_reg",
]
N, C = 310, 3
VIEWS, TRUTH = make_views(N, C, noise=0.9)
DISTANCES = [cdist(X, X) for X in VIEWS]
KERNELS = [np.exp(-((D / np.median(D)) ** 2) / 2) for D in DISTANCES]


def normalized(K):
    scale = abs(K.sum(axis=0)) ** -0.5
    return (K + K.T) / 2 * scale * scale[:, None]


def projector(A, count=C):
    U = np.linalg.eigh(A)[1][:, -count:]
    return U @ U.T


def solve(method, views=VIEWS, **params):
    return mv.cluster(views, C, method, variant="original", **params)


def assert_spans(vectors, projectors):
    for U, P in zip(vectors, projectors, strict=True):
        assert relative_error(U @ U.T, P) < 1e-8


@pytest.mark.parametrize("lam", [0.5, 0.01, 0])
def test_pairwise_rounds(lam):
    L = [normalized(K) for K in KERNELS]
    P = [projector(L_v) for L_v in L]
    for v in [1, 2, 0] * 2:
        P[v] = projector(L[v] + lam * (sum(P) - P[v]))
    result = solve("coreg_pairwise", lam=lam, numiter=2)
    assert_spans(result.variables["U"], P)
    objective = sum(np.vdot(L[v], P[v]) + lam * np.vdot(P[v], P[v - 1]) for v in range(3))
    assert result.history["objective"][-1] == pytest.approx(objective, rel=1e-10)


def test_centroid_rounds():
    lam, L = [0.5, 0.02, 0.1], [normalized(K) for K in KERNELS]
    P = [projector(L_v) for L_v in L]
    for _ in range(2):
        centre = projector(np.tensordot(lam, P, 1))
        P = [projector(L_v + weight * centre) for L_v, weight in zip(L, lam)]
    found = solve("coreg_centroid", lam=lam, numiter=2).variables
    assert_spans([*found["U"], found["Ustar"]], [*P, centre])


def test_cotraining_rounds():
    P = [projector(normalized(K), 5) for K in KERNELS]
    for _ in range(2):
        products = [K @ (sum(P) - P_v) for K, P_v in zip(KERNELS, P)]
        P = [projector(normalized(S + S.T), 5) for S in products]
    assert_spans(solve("cotrain", numiter=2).variables["U"], P)


@pytest.mark.parametrize("n_views", [2, 3])
def test_min_disagreement_cuts_the_multipartite_graph(n_views):
    K = [K_v / K_v.mean() for K_v in KERNELS[:n_views]]
    graph = np.block([[A @ B * (A is not B) for B in K] for A in K])
    U = np.vstack(solve("min_disagreement", VIEWS[:n_views]).variables["U"])
    assert_spans([U / np.sqrt(n_views)], [projector(normalized(graph))])


@pytest.mark.parametrize("method", ["coreg_pairwise", "coreg_centroid"])
def test_coregularization_never_lowers_its_objective(method):
    objective = mv.cluster(VIEWS, C, method, lam=0.05, numiter=6).history["objective"]
    assert (np.diff(objective) > -1e-10).all() and objective[-1] > objective[0]


@pytest.mark.parametrize("method", ["coreg_pairwise", "coreg_centroid", "cotrain"])
def test_a_useless_first_view_does_not_decide_the_result(method):
    views, truth = make_views(90)
    views[0] = np.random.default_rng(0).random((90, 10))
    params = {} if method == "cotrain" else {"lam": 0.001}
    assert same_partition(mv.cluster(views, 3, method, **params).labels, truth)


def test_convex_reg_reaches_the_optimum_of_its_objective():
    groups = np.where(np.arange(N) < 60, np.arange(N) % 7, -1)
    together = (groups[:, None] == groups) & (groups >= 0)
    penalty = np.diag(groups >= 0) - together / np.maximum(together.sum(axis=1), 1)
    A = sum(normalized(K) for K in KERNELS) / 3 - 0.3 * penalty
    found = mv.cluster(VIEWS, C, "convex_reg", normalize="none", lam=0.3, must_link=groups)
    assert_spans([found.variables["F"]], [projector(A)])
    assert found.variables["objective"] == pytest.approx(C - np.linalg.eigvalsh(A)[-C:].sum())


def test_must_link_groups_choose_between_two_equally_good_partitions():
    rng = np.random.default_rng(0)
    corners = rng.integers(2, size=(80, 2))
    views = [corners + 0.05 * rng.standard_normal((80, 2))]
    for wanted in corners.T:
        groups = np.where(np.arange(80) < 40, wanted, -1)
        result = mv.cluster(views, 2, "convex_reg", normalize="none", must_link=groups)
        assert same_partition(result.labels, wanted)


def test_spc_uses_the_named_view_or_the_mean_kernel():
    assert relative_error(solve("spc", view=1).affinity, KERNELS[1]) < 1e-12
    assert relative_error(solve("spc").affinity, sum(KERNELS) / 3) < 1e-12


@pytest.mark.parametrize("method", KERNEL_METHODS)
def test_kernels_give_what_their_features_give(method):
    ours, theirs = solve(method, KERNELS, precomputed=True).embedding, solve(method).embedding
    assert relative_error(ours @ ours.T, theirs @ theirs.T) < 1e-8


@pytest.mark.parametrize("method", KERNEL_METHODS)
@pytest.mark.parametrize("store", [csr_array, np.asarray])
def test_directed_graphs_with_one_component_per_cluster(method, store):
    views, truth = make_views(N, C)
    graphs = [store(cdist(X, X).argsort(axis=1).argsort(axis=1) < 8) for X in views]
    assert same_partition(mv.cluster(graphs, C, method, precomputed=True).labels, truth)


@pytest.mark.parametrize("method", [*KERNEL_METHODS, "concat_pca"])
def test_a_constant_view_does_no_harm(method):
    views, truth = make_views(N, C)
    assert same_partition(mv.cluster([*views, np.ones((N, 4))], C, method).labels, truth)


@pytest.mark.parametrize(
    ("method", "params", "message"),
    [
        ("spc", {"view": 3}, "view=3"),
        ("spc", {"sigma": 0}, "sigma=0"),
        ("spc", {"sigma": [1, 2]}, "one value or 3"),
        ("spc", {"sigma": 1, "precomputed": True}, "Omit it"),
        ("concat_pca", {"kernel": "rbf"}, "kernel"),
        ("coreg_pairwise", {"lam": -1}, "lam=-1"),
        ("coreg_centroid", {"numiter": 0}, "numiter=0"),
        ("cotrain", {"projev": 0.5}, "projev=0.5"),
        ("convex_reg", {"must_link": [0, 1]}, "must_link"),
        ("convex_reg", {"must_link": np.full(N, 0.5)}, "whole number"),
    ],
)
def test_bad_parameters_are_named(method, params, message):
    with pytest.raises(ValueError, match=message):
        mv.cluster(KERNELS, C, method, **params)
