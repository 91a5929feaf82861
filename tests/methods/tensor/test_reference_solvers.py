"""The tensor solvers against matlab_ref's results and the recordings of the authors' code."""

from functools import cache
from itertools import combinations

import h5py
import numpy as np
import pytest
from scipy.io import loadmat
from support import ROOT, TOY_CASES, recording, relative_error, toy_case

import mvsc_toolbox as mv

RESULTS = ROOT / "matlab_ref" / "results"
CASES = ["even", "odd"]
ABLATIONS = ["tmscdse", "tmscdse_s", "tmscdse_d", "tmscdse_talr"]
RUNS = [
    *["lt_msc_published", "lt_msc_three_weights", "lt_msc_released", "t_svd_msc", "wtnnm"],
    *["tmscdse_paper", "tmscdse_gamma", *ABLATIONS],
]


@cache
def through_scipy(case):
    return loadmat(RESULTS / f"{case}.mat", simplify_cells=True)


@cache
def through_h5py(case):
    def read(node):
        if isinstance(node, h5py.Group):
            return {name: read(child) for name, child in node.items() if name[0] != "#"}
        values, kind = node[()].T.squeeze(), node.attrs["MATLAB_class"]
        if kind == b"cell":
            return [read(node.file[reference]) for reference in values]
        return "".join(map(chr, values)) if kind == b"char" else values[()]

    with h5py.File(RESULTS / f"{case}_v73.mat") as file:
        return read(file)


def solve(X, gt, method, variant="original", **params):
    views, k = [x.T for x in X], len(np.unique(gt))
    return mv.cluster(views, k, method, variant=variant, normalize="none", **params)


def assert_matches(result, expected):
    assert result.n_iter == np.asarray(expected["iters"]).item()
    assert relative_error(result.affinity, expected["S"]) < 1e-8
    assert relative_error(result.variables["Z"], expected["Z"]) < 1e-8
    if "E" in expected:
        assert relative_error(result.variables["E"], expected["E"]) < 1e-8
    if "objval" in expected:
        assert relative_error(result.history["objval"], expected["objval"]) < 1e-8
    if "F" in expected:
        ours, theirs = result.variables["F"], expected["F"]
        assert relative_error(ours @ ours.T, theirs @ theirs.T) < 1e-8


@pytest.mark.parametrize("read", [through_scipy, through_h5py])
@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("name", RUNS)
def test_matches_our_reference(name, case, read):
    file = read(case)
    run = file[name]
    assert np.linalg.norm(run["E"]) > 0.5
    assert_matches(
        solve(file["X"], file["gt"], run["method"], run["variant"], **run["params"]), run
    )


@pytest.mark.parametrize("case", CASES)
def test_every_stored_run_is_tested_and_both_formats_agree(case):
    assert set(through_h5py(case)) == {"X", "gt", *RUNS}
    assert mv.check_parity(RESULTS / f"{case}.mat", RESULTS / f"{case}_v73.mat", rtol=0)


@pytest.mark.parametrize("case", CASES)
def test_each_tmscdse_term_moves_the_reference(case):
    for first, second in combinations([*ABLATIONS, "tmscdse_gamma"], 2):
        file = through_scipy(case)
        assert relative_error(file[first]["Z"], file[second]["Z"]) > 1e-3


@pytest.mark.parametrize("case", TOY_CASES)
@pytest.mark.parametrize(
    ("prefix", "method", "weight"),
    [("lt_msc", "lt_msc", "gamma"), ("tsvdmsc", "t_svd_msc", "lam"), ("wtnnm", "wtnnm", "lam")],
)
def test_matches_the_authors_code(prefix, method, weight, case):
    recorded = recording(f"{prefix}__{case}")
    params = {weight: recorded["lambda"].item()}
    if "beta" in recorded:
        params["beta"] = recorded["beta"].ravel()
    assert_matches(solve(*toy_case(case), method, **params), recorded)


@pytest.mark.parametrize("name", ["t_svd_msc", "wtnnm"])
def test_the_scripts_scale_their_own_input(name):
    file = through_scipy("odd")
    views = [(x * np.arange(1, 18)).T for x in file["X"]]
    assert_matches(
        mv.cluster(views, 2, name, variant="original", **file[name]["params"]), file[name]
    )
