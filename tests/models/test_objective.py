"""Sums of terms: how they print, what is refused, and their use as a method."""

import pickle

import numpy as np
import pytest
from sklearn.base import clone
from support import make_views, relative_error, same_partition

import mvsc_toolbox as mv
from mvsc_toolbox import models as M

VIEWS, TRUTH = make_views(45, noise=0.4)
BASE = M.TubalNorm() + 0.1 * M.L21()


def test_an_objective_prints_as_a_formula():
    lt_msc = M.L21() + sum(np.float64(0.5) * M.UnfoldingNorm(mode) for mode in (1, 2))
    assert str(lt_msc) == "||E||_2,1 + 0.5 * ||Z_(1)||_* + 0.5 * ||Z_(2)||_*"
    mine = 2 * (M.TubalNorm(M.schatten(0.5), along="views") + M.L21(per_view=True) / 4)
    assert str(mine) == "2 * TNN[s^0.5](Z along views) + 0.5 * sum_v ||E_v||_2,1"


def test_scaling_a_term_leaves_it_as_it_was():
    term = M.L1()
    assert ((3 * term).weight, term.weight) == (3, 1)


def test_weights_have_names():
    objective = BASE + M.TubalNorm(along="views") + (M.Diversity() + M.Consensus()).named("beta")
    assert objective.weights == {"tubal": 1, "l21": 0.1, "tubal_2": 1, "beta": 1}
    assert [term.weight for term in objective.with_weights(beta=7).terms] == [1, 0.1, 1, 7, 7]


def solve(objective, **options):
    return M.solve(objective, VIEWS, **options)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: BASE + M.L1(), "two error terms"),
        (lambda: solve(M.TubalNorm()), "no error term"),
        (lambda: solve(M.L21() + M.Diversity()), "no penalty"),
        (lambda: -1 * M.L21(), "weight=-1"),
        (lambda: M.L21() * M.L1(), "weight="),
        (lambda: BASE + M.L1, "Call a term's class"),
        (lambda: BASE + 1, "Only terms"),
        (lambda: solve("lt_msc"), "not an objective"),
        (lambda: M.TubalNorm(M.log_det), "Call it first"),
        (lambda: M.TubalNorm(0.1), "not a rule"),
        (lambda: M.UnfoldingNorm(4), "mode=4"),
        (lambda: M.schatten(2), "p=2"),
        (lambda: solve(M.TubalNorm(lambda s, tau: s * np.nan) + M.L1()), "rule of TNN.*NaN"),
        (lambda: solve(M.UnfoldingNorm(1, lambda s, tau: s[:2]) + M.L1()), r"shape \(2,\)"),
        (lambda: solve(M.Penalty(lambda A, tau: None) + M.L1()), "returned None"),
        (lambda: solve(M.Penalty() + M.L1()), "needs its proximal map"),
        (lambda: solve(M.TubalNorm() + M.Error(lambda A, tau: A * 1j)), "complex"),
        (lambda: solve(BASE + M.GraphSmoothness(np.eye(7))), r"one of shape \(45, 45\)"),
        (lambda: M.GraphSmoothness(1 - np.eye(45)), "not a Laplacian"),
        (lambda: solve(BASE + M.GraphSmoothness(np.ones((45, 45)) - 0.5 * np.eye(45))), "semidef"),
        (lambda: solve(BASE, rho=[1, 2]), "rho has 2 values"),
        (lambda: solve(BASE, dictionary="identity"), "graphs of one size"),
        (lambda: solve(BASE, dictionary=VIEWS[:2]), "a matrix for each view"),
        (lambda: mv.cluster(VIEWS, 3, BASE, lam=1), "Choose from: tubal, l21"),
        (lambda: mv.cluster(VIEWS, 3, BASE.named("all")), "different names"),
        (lambda: mv.cluster(VIEWS, 3, M.TubalNorm() + M.L1().named("mu")), "another name"),
        (lambda: mv.cluster(VIEWS, 3, lambda lam: BASE), "a default value"),
    ],
)
def test_a_wrong_model_is_named(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_an_objective_is_ordered_and_labelled_as_the_built_in_is():
    built_in = mv.cluster(VIEWS, 3, "t_svd_msc", lam=0.3)
    for method, weight in [(BASE, "l21"), (lambda lam=1: M.TubalNorm() + lam * M.L21(), "lam")]:
        own = mv.cluster(VIEWS, 3, method, mu=1e-4, **{weight: 0.3})
        assert relative_error(own.variables["Z"], built_in.variables["Z"]) < 1e-8
        assert np.array_equal(own.labels, built_in.labels)
        assert own.variables["formula"] == "TNN(Z) + 0.3 * ||E||_2,1"


def test_a_users_laplacian_follows_the_samples():
    S = (TRUTH[:, None] == TRUTH) * np.random.default_rng(0).random((45, 45))
    L = np.diag((S + S.T).sum(axis=1)) - S - S.T
    objective = M.UnfoldingNorm(1) + M.L21() + 0.1 * M.GraphSmoothness(L)
    ordered = mv.cluster(VIEWS, 3, objective, normalize="none")
    assert relative_error(ordered.variables["Z"], solve(objective).variables["Z"]) < 1e-8


def test_a_function_gets_the_views_in_the_given_order():
    def model(views, n_clusters):
        assert np.array_equal(views[0], VIEWS[0])
        return BASE + 1e-8 * M.SpectralEmbedding(n_clusters)

    assert same_partition(mv.cluster(VIEWS, 3, model, normalize="none").labels, TRUTH)


def test_the_estimator_and_saved_results_take_an_objective(tmp_path):
    objective = M.TubalNorm(M.weighted([1, 5], M.schatten(0.5))) + 0.1 * M.L1()
    estimator = pickle.loads(pickle.dumps(clone(mv.MultiViewClustering(3, objective))))
    assert same_partition(estimator.fit_predict(VIEWS), TRUTH)
    mv.save_result(estimator.result_, tmp_path / "r.mat")
    opened = mv.load_result(tmp_path / "r.mat")
    assert opened.variables["formula"] == str(objective)
    assert np.array_equal(opened.variables["Z"], estimator.result_.variables["Z"])
