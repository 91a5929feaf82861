"""The MATLAB names and the original variants against recordings of the authors' code."""

import numpy as np
import pytest
from scipy.sparse import issparse
from support import TOY_CASES, recording, relative_error, same_partition, toy_case

import mvsc_toolbox as mv


@pytest.fixture(params=TOY_CASES)
def case(request):
    return request.param


def assert_close(ours, theirs):
    if isinstance(ours, list):
        ours = np.dstack([M.toarray() if issparse(M) else M for M in ours])
    assert relative_error(ours, theirs) < 1e-8


def assert_same_span(ours, theirs):
    assert_close(ours @ ours.T, theirs @ theirs.T)


def original(method, views, record, **params):
    return mv.cluster([X.T for X in views], record["c"], method, variant="original", **params)


def test_awp(case):
    record = recording(f"awp__{case}")
    y, p, obj = mv.AWP(list(np.moveaxis(record["Fs"], 2, 0)), {"NITER": record["NITER"]})
    assert np.array_equal(y, record["y"].ravel())
    assert_close(p, record["p"])
    assert_close(obj, record["obj"])
    ours = original("awp", toy_case(case)[0], record).variables["Fs"]
    for v, F in enumerate(ours):
        assert_same_span(F, record["Fs"][:, :, v])


@pytest.mark.parametrize("name", ["mcgc", "mcgc_nonlocal"])
def test_mcgc(case, name):
    (views, gt), record = toy_case(case), recording(f"{name}__{case}")
    W = [mv.Updata_Sv(X, record["c"], record["k"], record["islocal"]) for X in views]
    assert_close(W, record["W"])
    y, *scores, OBJ = mv.obj_MVCC(np.dstack(W), len(W), record["c"], 0.6, gt, record["numiter"])
    assert np.array_equal(y, record["y"].ravel())
    assert_close(np.array(scores), record["metrics"])
    assert_close(OBJ, record["OBJ"])
    result = original("mcgc", views, record, n_neighbours=record["k"], islocal=name == "mcgc")
    assert_close(result.affinity, record["S"])
    assert result.history["gamma"][-1] == record["gamma"].item()
    assert np.array_equal(result.variables["inner_passes"], record["iters_inner"].ravel())


def assert_fusion_matches(record, y, U, S0, F, evs):
    assert np.array_equal(y, record["y"].ravel())
    assert_close(U, record["U"])
    assert_close(S0, record["S0"])
    assert_same_span(F, record["F"])
    assert_close(evs, record["evs"])


@pytest.mark.parametrize("name", ["gbs", "gbs_kb", "gbs_kc", "gbs_kg", "gbs_cc", "gbs_cg"])
def test_gbs(case, name):
    record = recording(f"{name}__{case}")
    choices = record["choice_graph"], record["choice_metric"]
    F, y, U, S0, evs = mv.GBS(toy_case(case)[0], record["c"], *choices)
    assert_fusion_matches(record, y, U, S0, F, evs)


def test_gmc(case):
    record = recording(f"gmc__{case}")
    y, U, S0, S0_initial, F, evs = mv.GMC(toy_case(case)[0], record["c"])
    assert_fusion_matches(record, y, U, S0, F, evs)
    assert_close(S0_initial, record["S0_initial"])


@pytest.mark.parametrize("name", ["gbs", "gmc"])
def test_fusion_weights_and_penalty(case, name):
    record = recording(f"{name}__{case}")
    result = original(name, toy_case(case)[0], record)
    assert_close(result.variables["w"], record["w"])
    assert (result.n_iter, result.variables["lam"]) == (record["iters"], record["lambda"])
    assert "evs" not in result.variables


@pytest.mark.parametrize("name", ["uomvsc", "uomvsc_badstart"])
def test_uomvsc(case, name):
    views, record, graphs = (
        toy_case(case)[0],
        *(recording(f"{n}__{case}") for n in (name, "uomvsc")),
    )
    A_x, A_h, _ = mv.PreProcess([X.T for X in views], record["c"])
    assert_close(A_x, graphs["A_x"])
    assert_close(A_h, graphs["A_h"])
    start = {"H0": record["H0"], "y0": record["y0"]}
    outputs = mv.UOMvSC(A_x, A_h, record["c"], record["lambda"], **start)
    for ours, key in zip(outputs, ["H_star", "F", "A_star", "Obj"]):
        assert_close(ours, record[key])
    result = original("uomvsc", views, record, lam=record["lambda"], **start)
    assert np.array_equal(result.labels + 1, record["y"].ravel())
    assert_close(result.variables["alpha"], record["alpha"])
    assert_close(result.variables["beta"], record["beta"])


@pytest.mark.parametrize("name", ["famvc", "famvc_b1"])
def test_famvc(case, name):
    (views, gt), record = toy_case(case), recording(f"{name}__{case}")
    weights = {key: record[key] for key in ("alpha", "beta")}
    res, Obj, E, A, S, w, obj1, obj3, y = mv.FAMvC([X.T for X in views], gt, **weights, knn=10)
    assert np.array_equal(y, record["y"].ravel())
    found = {"res": res, "Obj": Obj, "A": A, "S": S, "w": w, "obj1": obj1, "obj3": obj3}
    for key, ours in found.items():
        assert_close(ours, record[key])
    assert_close(E, record["S"] - record["A"])
    assert_close(
        original("famvc", views, record, **weights, Q0=record["Q0"]).embedding, record["F"]
    )


def test_lmvsc(case):
    (views, gt), record = toy_case(case), recording(f"lmvsc__{case}")
    U, labels = mv.lmv([X.T for X in views], gt, record["H"], record["alpha"])
    assert_close(U @ U.T, record["P"])
    result = original("lmvsc", views, record, anchors=record["H"], alpha=record["alpha"])
    assert_close([Z.T for Z in result.variables["Z"]], record["Z"])
    assert labels.min() == 1 and same_partition(labels, result.labels)


def test_constructW_PKN():
    record = recording("helper_constructW_PKN")
    assert_close(mv.constructW_PKN(record["X"]), record["W_default"])
    assert_close(mv.constructW_PKN(record["X1d"], 3), record["W_1d_k3"])
    assert_close(mv.constructW_PKN(record["Xties"].astype(np.int8), 3, 0), record["W_ties_k3_asym"])
    for function in (mv.InitializeSIGs, mv.constructS_PNG):
        W, squared = function(record["X"], 10, 0)
        assert_close(W, record["W_k10_asym"])
        assert_close(squared, ((record["X"][:, None] - record["X"][:, :, None]) ** 2).sum(axis=0))


def test_EProjSimplex_new():
    record = recording("helper_EProjSimplex_new")
    for v, k, x, ft in zip(*(record[key].ravel() for key in ("v", "k", "x", "ft"))):
        ours, steps = mv.EProjSimplex_new(v, k)
        assert (ours.shape, steps) == (x.shape, ft)
        assert_close(ours, x)


@pytest.mark.parametrize(
    ("suffix", "matrix", "arguments"),
    [("all", "A", ()), ("max", "A", (3,)), ("min", "A", (3, 0)), ("nosym", "B", (2, 0, 0))],
)
def test_eig1(suffix, matrix, arguments):
    record = recording("helper_eig1")
    vectors, values, spectrum = mv.eig1(record[matrix], *arguments)
    theirs = record[f"vec_{suffix}"]
    assert_close(vectors * np.sign((vectors * theirs).sum(axis=0)), theirs)
    assert_close(values, record[f"val_{suffix}"])
    assert_close(spectrum, record["full_max" if suffix == "all" else f"full_{suffix}"])
