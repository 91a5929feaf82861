"""LogDet-MSC, TLSpNM, WTSNM and HL-L21-TLD against recordings of their authors' code."""

from types import SimpleNamespace

import numpy as np
import pytest
from support import TOY_CASES, recording, relative_error, toy_case

import mvsc_toolbox as mv
from mvsc_toolbox.methods.tensor import tlspnm
from mvsc_toolbox.methods.tensor.hl_l21_tld.terms import ExclusiveRows

pytestmark = [
    pytest.mark.filterwarnings("ignore:.*did not converge"),
    pytest.mark.filterwarnings("ignore::mvsc_toolbox.SampleOrderWarning"),
]
NAMES = {"logdet_msc": "alg_LogDet_MSC", "tlspnm": "alg_TLSpNM_MSC", "hl_l21_tld": "HL_L21_TLD"}


def unit_case(case):
    X, gt = toy_case(case)
    return [mv.NormalizeData(x) for x in X], gt


def numbers(recorded):
    return {k: v.item() for k, v in recorded.items() if k[0] != "_" and v.size == 1}


@pytest.mark.parametrize("case", TOY_CASES)
@pytest.mark.parametrize("suffix", ["", "_opts"])
@pytest.mark.parametrize("method", NAMES)
def test_matlab_names(method, suffix, case):
    recorded, (X, gt) = recording(f"{method}{suffix}__{case}"), unit_case(case)
    C, S, Out = getattr(mv, NAMES[method])(X, len(set(gt)), gt, numbers(recorded))
    assert relative_error(S, recorded["S"]) < 1e-8
    assert Out["ACC"] == mv.Accuracy(C, gt) and C.min() == 1
    for name in Out["history"].keys() & recorded.keys():
        assert relative_error(Out["history"][name], recorded[name]) < 1e-8
    if method == "hl_l21_tld":
        assert relative_error(np.dstack(Out["Z"]), recorded["Z"]) < 1e-8
        assert len(Out["history"]) == 5
    else:
        assert min(Out["history"]["norm_Z"], Out["history"]["norm_Z_G"]) > 1e-7


@pytest.mark.parametrize("case", TOY_CASES)
@pytest.mark.parametrize(
    ("method", "params"),
    [("logdet_msc", {}), ("tlspnm", {}), ("wtsnm", {}), ("hl_l21_tld", {"n_neighbours": 8})],
)
def test_original_variants(method, params, case):
    recorded, (X, gt) = recording(f"{method}__{case}"), unit_case(case)
    result = mv.cluster([x.T for x in X], len(set(gt)), method, variant="original", **params)
    assert result.n_iter == recorded["iters"].item()
    assert relative_error(result.affinity, recorded["S"]) < 1e-8
    for name in "ZE":
        assert relative_error(result.variables[name], recorded[name]) < 1e-8
    if "objval" in recorded:
        assert relative_error(result.history["objval"], recorded["objval"]) < 1e-8


@pytest.mark.parametrize("case", TOY_CASES)
@pytest.mark.parametrize("prefix", ["wtsnm", "wtsnm_opts"])
def test_solve_WTSNM_MVSC(prefix, case):
    r, (X, gt) = recording(f"{prefix}__{case}"), unit_case(case)
    Z, E, F, *rest = mv.solve_WTSNM_MVSC(
        X, len(set(gt)), r["alpha"], r["lambda"], r["beta"], r["p"]
    )
    ours = [np.dstack(Z), np.vstack(E), *rest]
    for value, name in zip(ours, ["Z", "E", "S", "converge_Z", "converge_Z_G"], strict=True):
        assert relative_error(value, r[name]) < 1e-8
    assert relative_error(F @ F.T, r["F"] @ r["F"].T) < 1e-8


def test_the_rules_match_their_recordings():
    released = tlspnm.objective(1, "original").terms[0].rule
    for name, rule in [("logdet_msc", mv.models.log_square), ("tlspnm", released)]:
        cases = recording(f"{name}__cases")
        np.testing.assert_allclose(rule(cases["y"], cases["t"]), cases["x"], rtol=1e-9, atol=1e-14)
    assert recording("tlspnm__cases")["x"].min() < 0
    assert tlspnm.objective(1, "corrected").terms[0].rule(cases["y"], cases["t"]).min() == 0

    cases, term = recording("hl_l21_tld__cases"), ExclusiveRows().start(SimpleNamespace(gain=1))
    for k, t in enumerate(cases["t"].ravel()):
        assert (
            relative_error(term.prox(cases["A"][:, :, None].copy(), t / 2), cases["J"][..., k])
            < 1e-10
        )


def test_solve_Lp_w():
    cases = recording("solve_Lp_w__cases")
    for y, lam, p, x in zip(*(cases[key][0] for key in ("y", "lambda", "p", "x"))):
        np.testing.assert_allclose(mv.solve_Lp_w(y, lam, p), x, rtol=1e-13)
    assert np.array_equal(mv.solve_Lp_w([3.0, -0.5], 1, 1), [2, 0])


@pytest.mark.parametrize(
    ("prefix", "function", "last"),
    [
        ("wshrinkObj_weight_lp", "wshrinkObj_weight_lp", "p"),
        ("wshrinkObj_omega", "wshrinkObj", "omega"),
    ],
)
def test_six_argument_shrinkage(prefix, function, last):
    cases = recording(f"{prefix}__cases")
    columns = (cases[key][0] for key in ("x", "rho", "isWeight", "mode", last, "y", "objV"))
    for sX, x, rho, isWeight, mode, sixth, y, objV in zip(cases["sX"], *columns, strict=True):
        shrunk, total = getattr(mv, function)(x, rho, sX, isWeight, mode, sixth)
        assert relative_error(shrunk, y) < 1e-12
        assert total == pytest.approx(objV, rel=1e-12)
