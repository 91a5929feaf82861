"""Parity with the authors' code, as recorded in Octave on the toy cases."""

import numpy as np
import pytest
from support import TOY_CASES, recording, relative_error, toy_case

import mvsc_toolbox as mv
from mvsc_toolbox.core.views import Views
from mvsc_toolbox.ops.graph.markov import transition_matrices


@pytest.fixture(params=TOY_CASES)
def case(request):
    return request.param


def run(method, X, **params):
    return mv.cluster([view.T for view in X], 3, method, variant="original", **params)


def assert_recorded(result, recorded, names, tolerance=1e-8):
    assert result.n_iter == recorded["iters"].item()
    assert relative_error(result.affinity, recorded["S"]) < tolerance
    for name in names:
        assert relative_error(result.variables[name], recorded[name]) < tolerance, name


@pytest.mark.parametrize(("reg", "suffix"), [(0, ""), (1, "_l1")])
def test_solve_lrr(case, reg, suffix):
    recorded, X = recording(f"solve_lrr__{case}"), toy_case(case)[0][0]
    Z, E = mv.solve_lrr(X, X, recorded["lambda"], reg)
    assert relative_error(Z, recorded["Z" + suffix]) < 1e-8
    assert relative_error(E, recorded["E" + suffix]) < 1e-8


def test_lrr_on_one_view_is_solve_lrr(case):
    recorded = recording(f"solve_lrr__{case}")
    result = run("lrr", toy_case(case)[0][:1], lam=recorded["lambda"])
    assert relative_error(result.variables["E"], recorded["E"]) < 1e-8
    assert relative_error(result.affinity, abs(recorded["Z"]) + abs(recorded["Z"]).T) < 1e-8


@pytest.mark.parametrize("name", [*TOY_CASES, "fullrank"])
def test_dimsc(name):
    recorded = recording(f"dimsc__{name}")
    X = list(recorded["X"].ravel()) if "X" in recorded else toy_case(name)[0]
    weights = {key: recorded[key] for key in ("lambda_s", "lambda_v")}
    assert_recorded(run("dimsc", X, **weights), recorded, ["Z"])
    assert relative_error(np.dstack(mv.diverse_rep(X, len(X), **weights)), recorded["Z"]) < 1e-8


def test_csmsc(case):
    recorded = recording(f"csmsc__{case}")
    weights = {key: recorded[key] for key in ("lambda_c", "lambda_d")}
    assert_recorded(run("csmsc", toy_case(case)[0], **weights), recorded, ["C", "D"])


# A hundred passes amplify a change of 1e-15 in the start to 1e-7.
@pytest.mark.parametrize(("name", "tolerance"), [("lmsc_short", 1e-8), ("lmsc", 1e-5)])
def test_lmsc(case, name, tolerance):
    recorded = recording(f"{name}__{case}")
    params = {key: recorded[key] for key in ("K", "H0", "max_iter")}
    result = run("lmsc", toy_case(case)[0], lam=recorded["lambda"], **params)
    assert_recorded(result, recorded, ["H", "Z"], tolerance)


@pytest.mark.parametrize("kind", ["", "_affine", "_outlier", "_outlier_affine", "_outlier_thr"])
def test_ssc(case, kind):
    recorded, (X, gt) = recording(f"ssc{kind}__{case}"), toy_case(case)
    params = {key: recorded[key] for key in ("r", "affine", "alpha", "outlier", "rho")}
    assert_recorded(run("ssc", X, thr=recorded["thr"], **params), recorded, [])

    solver = mv.admmOutlier_mat_func if params["outlier"] else mv.admmLasso_mat_func
    Y = mv.DataProjection(np.vstack(X), params["r"])
    CMat = solver(Y, params["affine"], params["alpha"], recorded["thr"])
    assert relative_error(CMat, recorded["CMat"]) < 1e-8
    S = mv.BuildAdjacency(mv.thrC(CMat[: len(gt)], params["rho"]))
    assert relative_error(S, recorded["S"]) < 1e-8
    if kind != "_outlier_thr":
        assert relative_error(mv.SSC(np.vstack(X), *params.values(), gt)[1], CMat) < 1e-8


@pytest.mark.parametrize("name", ["rmsc", "rmsc_randinit"])
def test_rmsc(case, name):
    recorded, T = recording(f"{name}__{case}"), recording(f"rmsc__{case}")["T"]
    lam, E0 = recorded["lambda"], recorded.get("E0")
    result = run("rmsc", toy_case(case)[0], lam=lam, tol=recorded["tol"], E0=E0)
    assert_recorded(result, recorded, ["P", "stationary"])
    S = mv.RMSC(T, lam, {"eps": recorded["tol"], "DEBUG": 0}, E0=E0)
    assert relative_error(S, recorded["S"]) < 1e-8


@pytest.mark.parametrize("name", ["etlmsc", "etlmsc_mode1"])
def test_etlmsc(case, name):
    recorded, X = recording(f"{name}__{case}"), toy_case(case)[0]
    result = run("etlmsc", X, lam=recorded["lambda"], mode=recorded["mode"])
    assert_recorded(result, recorded, ["Z", "stationary"])
    T = transition_matrices(Views(view.T for view in X), None)
    assert relative_error(T.transpose(1, 2, 0), recorded["T"]) < 1e-8
