"""SFMC, TBGL and their helpers, against recordings of the released code."""

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.sparse import csr_array
from support import TOY_CASES, make_views, recording, relative_error, same_partition, toy_case

import mvsc_toolbox as mv
from mvsc_toolbox.methods.scalable._shared.coclustering import cocluster

cases = pytest.mark.parametrize("case", TOY_CASES)
VIEWS, TRUTH = make_views(36, noise=0.5)


def demo_input(case):
    views, truth = toy_case(case)
    return [X.T / X.max() for X in views], truth.max()


def assert_search_agrees(G, c, want):
    y1, y2, P, U, R, _ = mv.coclustering_bipartite_fast1(G, c, 50)
    assert relative_error(P, want["P"]) < 1e-10
    assert np.array_equal(y1, want["y"].ravel())
    assert np.array_equal(mv.my_graphconncomp(csr_array(G), c, 50), y1)
    assert np.array_equal(P != 0, (P != 0) & (y1[:, None] == y2))
    assert np.allclose(U.T @ U + R.T @ R, np.eye(c))
    assert cocluster(G, c, 50, original=True).n_iter == want["iters_inner"].ravel()[-1]


@cases
@pytest.mark.parametrize("name", ["sfmc", "sfmc_k5"])
def test_sfmc_matches_the_recording(name, case):
    (X, c), want = demo_input(case), recording(f"{name}__{case}")
    rate, k = want["anchor_rate"], want["k"]
    anchor, ind, score = mv.graphgen_anchor(np.hstack(X), want["anchors"].size)
    assert np.array_equal(ind, want["anchors"].ravel())
    assert np.array_equal(anchor, np.hstack(X)[ind - 1])
    assert np.array_equal(np.sort(score.argmax(axis=0)) + 1, ind)
    B = mv.My_Bipartite_Con(X, c, rate, {"k": k}, anchors=want["anchors"])[1]
    assert relative_error(np.dstack(B), want["B"]) < 1e-10

    # Rounding decides where SimplexQP_acc gives up, so α is fixed to about √ε only.
    P, alpha, label = mv.FastmultiCLR(X, c, rate, {"style": 1, "IterMax": 50, "k": k}, 10)
    assert relative_error(alpha, want["alpha"]) < 1e-6
    assert relative_error(np.dstack(B) @ alpha[:, -1], want["G"]) < 1e-6
    assert relative_error(P, want["P"]) < 1e-6
    assert np.array_equal(label, want["y"].ravel())
    assert_search_agrees(want["G"], c, want)

    raw = [X_v.T for X_v in toy_case(case)[0]]
    result = mv.cluster(raw, c, "sfmc", variant="original", n_anchors=len(ind), n_neighbours=k)
    assert np.array_equal(result.labels + 1, label)
    assert result.history["lam"][-1] == want["lambda_end"]
    assert np.array_equal(
        result.history["search_passes"], want["iters_inner"][0, 1 : result.n_iter + 1]
    )


@cases
@pytest.mark.parametrize(("name", "tolerance"), [("tbgl", 1e-5), ("tbgl_weighted", 1e-10)])
def test_tbgl_matches_the_recording(name, tolerance, case):
    # At β = 10, an unused anchor multiplies the rounding in a singular vector by 7e7.
    (X, c), want = demo_input(case), recording(f"{name}__{case}")
    assert np.array_equal(mv.VDA(np.hstack(X), len(X[0]) // 2)[1], want["anchors"].ravel())
    assert relative_error(np.dstack(mv.My_Bipartite_Con(X, c, 0.5)[1]), want["B"]) < 1e-10
    arguments = [want[key] for key in ("weight_vector", "p", "alpha", "beta", "gama")]
    C, kesai = mv.Train_TBGL(X, c, 7, *arguments)
    assert relative_error(np.dstack(C), want["C"]) < tolerance
    assert relative_error(kesai, want["kesai"]) < tolerance
    assert relative_error(np.dstack(C) @ (1 / kesai) / sum(1 / kesai), want["Common_C"]) < tolerance
    assert_search_agrees(want["Common_C"], c, want)

    params = (
        {} if name == "tbgl" else dict(zip(("omega", "p", "alpha", "beta", "gamma"), arguments))
    )
    result = mv.cluster(
        [X_v.T for X_v in toy_case(case)[0]], c, "tbgl", variant="original", **params
    )
    assert relative_error(result.variables["P"], want["P"]) < tolerance
    assert np.array_equal(result.labels + 1, want["y"].ravel())
    assert (result.n_iter, result.history["beta"][-1]) == (want["iters"], want["beta_end"])


def test_sfmc_takes_its_graphs_in_place_of_the_views():
    anchors = mv.graphgen_anchor(np.hstack(VIEWS), 18)[1]
    B = mv.My_Bipartite_Con(VIEWS, 3, 0.5, [], anchors=anchors)[1]
    from_graphs = mv.FastmultiCLR(B, 3, 0.5, [], 1, 1)
    for ours, theirs in zip(from_graphs, mv.FastmultiCLR(VIEWS, 3, 0.5, [], 1)):
        assert np.array_equal(ours, theirs)


def test_the_random_styles_draw_from_the_shared_stream():
    joined = np.hstack(VIEWS)
    rows = mv.randperm(36)[:18] - 1
    _, centres, _, _, D = mv.litekmeans(joined, 18, random_state=0)
    expected = {2: joined[rows], 3: joined[np.sort(D.argmin(axis=0))], 4: centres}
    for style, anchors in expected.items():
        mv.rng("default")
        found = mv.My_Bipartite_Con(VIEWS, 3, 0.5, {"style": style})[0]
        assert np.array_equal(np.hstack(found), anchors)


def test_a_graph_that_has_c_components_is_returned_and_one_with_more_is_refused():
    G = np.kron(np.eye(3), np.full((4, 2), 0.5))
    P, _, label = mv.FastmultiCLR([G, G], 3, 0.5, [], 2, 1)
    assert np.allclose(P, G) and same_partition(label, np.arange(12) // 4)
    with pytest.raises(ValueError, match="more than 2 components"):
        mv.my_graphconncomp(G, 2)


def test_islocal_0_may_add_edges():
    G = mv.My_Bipartite_Con(VIEWS, 3, 0.5, {"k": 7})[1][0]
    y, _, P, *_ = mv.coclustering_bipartite_fast1(G, 3, 30, 0)
    assert y.max() == 3 and P[G == 0].any()
    assert not mv.coclustering_bipartite_fast1(G, 3)[2][G == 0].any()


@given(st.integers(0, 1000), st.floats(0, 5))
def test_solve_L12norm_meets_the_condition_for_a_minimum(seed, t):
    X = np.random.default_rng(seed).standard_normal((7, 3)).round(1)
    Y = mv.solve_L12norm(X, t)
    for x, y in zip(X.T, Y.T):
        assert np.allclose(y, mv.prox_l1(x, t * abs(y).sum()))
        assert np.array_equal(mv.solve_L12norm(x, t), y)


def test_prox_l1_keeps_any_shape():
    b = np.arange(-4.0, 4).reshape(2, 2, 2)
    assert np.array_equal(mv.prox_l1(b, 2), np.reshape([-2, -1, 0, 0, 0, 0, 0, 1], b.shape))


def test_SimplexQP_acc_descends_towards_the_minimum():
    x, obj = mv.SimplexQP_acc(np.eye(3), [[2.0], [1.6], [0]], [1, 0, 0])
    assert np.allclose(x, [0.6, 0.4, 0]) and np.all(np.diff(obj) <= 0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mv.FastmultiCLR(VIEWS, 3, 0.2), "more anchors than neighbours"),
        (lambda: mv.FastmultiCLR(VIEWS, 3, 50), "anchor_rate"),
        (lambda: mv.FastmultiCLR(VIEWS, 3, 0.5, {"style": 5}), "style"),
        (lambda: mv.FastmultiCLR(VIEWS, 3, 0.5, anchors=range(18)), "from 1 to 36"),
        (lambda: mv.FastmultiCLR(VIEWS, 3, 0.5, [], 1, 1), "N x m for every view"),
        (lambda: mv.Train_TBGL(VIEWS, 3, 0, [1, 1], 0.9, 0.025, 10, 1e-4), "2 values"),
        (lambda: mv.my_graphconncomp(-np.ones((4, 3)), 2), "at least 0"),
        (lambda: mv.SimplexQP_acc(np.eye(2), [1, 2, 3]), "n x n"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
