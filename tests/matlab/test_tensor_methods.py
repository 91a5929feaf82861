"""The MATLAB-named tensor methods and their helpers."""

import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.sparse import csc_matrix
from support import recording, relative_error

import mvsc_toolbox as mv

HELPERS = recording("helper_tensor_rank")
T, SIZES = HELPERS["T"], (5, 5, 3)
METHODS = {
    "lt_msc": {"gamma": 0.1},
    "tmscdse": {"lam": 0.02, "beta": 0.3, "alpha": 1e-6, "gamma": 2.0},
    "t_svd_msc": {"lam": 0.01},
    "wtnnm": {"lam": 0.05, "beta": [1.0, 10.0]},
}


def as_cell(items):
    cell = np.empty((1, len(items)), dtype=object)
    for i, item in enumerate(items):
        cell[0, i] = item
    return cell


def assert_same(ours, theirs):
    assert ours.shape == theirs.shape
    assert relative_error(ours, theirs) < 1e-12


@pytest.mark.parametrize("form", [lambda _: T, list, as_cell], ids=["stack", "list", "cell"])
@pytest.mark.parametrize("mode", [1, 2, 3])
def test_unfoldings_match_the_recording(mode, form):
    tensor = form(T.transpose(2, 0, 1))
    assert_same(mv.Tensor2Vector(tensor, *SIZES, 3), HELPERS["vec"])
    assert_same(mv.Tensor2Matrix(tensor, mode, *SIZES), HELPERS[f"M{mode}"])
    assert_same(mv.Matrix2Vector(HELPERS[f"M{mode}"], mode, *SIZES, 3), HELPERS[f"v{mode}"])
    gamma = as_cell(HELPERS["gamma"].reshape(3, 1, 1))
    G = mv.updateG_tensor(HELPERS["WT"], tensor, np.array([SIZES], float), 2, gamma, 3, mode)
    assert_same(G, HELPERS[f"G{mode}"])


@given(shape=st.tuples(*[st.integers(1, 4)] * 3))
def test_vector_round_trip(shape):
    vector = np.arange(np.prod(shape), dtype=float)[:, None]
    cell = mv.Vector2Tensor(vector, *shape, shape[2])
    assert not any(np.shares_memory(item, vector) for item in cell)
    assert np.array_equal(mv.Tensor2Vector(cell, *shape), vector)
    assert np.array_equal(mv.Matrix2Vector(mv.Tensor2Matrix(cell, 2, *shape), 2, *shape), vector)


@pytest.mark.parametrize("form", [np.asarray, csc_matrix])
def test_matrix_shrinkage_matches_the_recording(form):
    assert_same(mv.softth(form(HELPERS["F"]), HELPERS["tau"]), HELPERS["soft"])
    assert_same(mv.solve_l1l2(form(HELPERS["F"]), HELPERS["tau"]), HELPERS["l1l2"])


@pytest.mark.parametrize("name", ["wshrinkObj", "wshrinkObj_weight"])
def test_fourier_shrinkage_matches_the_recording(name):
    cases = recording(f"{name}__cases")
    columns = (cases[key][0] for key in ("x", "rho", "isWeight", "mode", "y", "objV"))
    for sX, x, rho, isWeight, mode, y, objV in zip(cases["sX"], *columns, strict=True):
        shrunk, total = getattr(mv, name)(x, rho, sX, isWeight, mode)
        assert_same(shrunk, y)
        assert total == pytest.approx(objV, rel=1e-12)


def test_wshrinkObj_keeps_a_flat_vector_flat_and_takes_a_single_slice():
    F, tau = HELPERS["F"], HELPERS["tau"]
    shrunk, total = mv.wshrinkObj(F.ravel(order="F"), tau, [7, 1, 9], False)
    assert_same(shrunk, HELPERS["soft"].ravel(order="F"))
    assert total == pytest.approx(np.linalg.norm(HELPERS["soft"], "nuc"))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mv.Tensor2Matrix(T, 4, *SIZES), "mode=4"),
        (lambda: mv.Tensor2Vector(T, 5, 3, 5), "slices of shapes"),
        (lambda: mv.Tensor2Vector(T, *SIZES, 2), "V=2"),
        (lambda: mv.Vector2Tensor(np.ones(7), *SIZES), "7 entries"),
        (lambda: mv.Matrix2Vector(HELPERS["M1"], 2, *SIZES), "mode-2 unfolding"),
        (lambda: mv.softth([[np.nan]], 1), "NaN"),
        (lambda: mv.solve_l1l2(T[0], -1), "tau=-1"),
        (lambda: mv.wshrinkObj(T, 1, [25, 3], 0), "three sizes"),
        (lambda: mv.wshrinkObj_weight(T, [1, 2], SIZES, 0, 3), "2 values"),
        (lambda: mv.lt_msc([T[0]], [1, 2, 1], -1), "lam=-1"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("name", METHODS)
def test_methods_score_the_original_variant(name):
    case = recording("cases/toy_shuffled")
    # Wrong labels keep the four scores apart, so that their order is tested.
    gt = np.where(np.arange(39)[:, None] < 9, 1, case["gt"])
    scores = getattr(mv, name)(case["X"], gt, *METHODS[name].values())
    result = mv.cluster([x.T for x in case["X"][0]], 3, name, variant="original", **METHODS[name])
    labels = mv.kmeans(result.embedding, 3, MaxIter=1000, Replicates=20, random_state=0)[0]
    expected = mv.evaluate(gt, labels)
    assert scores == tuple(expected[key] for key in ("acc", "nmi", "f", "ri"))
    assert len(set(scores)) == 4


def test_sorted_samples_draw_a_warning_at_the_callers_line():
    case = recording("cases/toy_sorted")
    with pytest.warns(mv.SampleOrderWarning) as caught:
        acc, *_ = mv.t_svd_msc(case["X"], case["gt"], 0.2)
    assert caught[0].filename == __file__
    assert acc > 0.9


def test_lt_mscs_scaling_and_scores_match_the_recordings():
    assert_same(mv.NormalizeData(HELPERS["F"]), HELPERS["normalized"])
    recorded = recording("helper_metrics")
    gt, C = recorded["gt"], recorded["C"]
    ours = {"acc": mv.Accuracy(C, gt), "mapped": mv.bestMap(gt, C), "cont": mv.Contingency(gt, C)}
    ours |= zip(["A", "nmi", "avgent"], mv.compute_nmi(gt, C), strict=True)
    ours |= zip(["f", "p", "r"], mv.compute_f(gt, C), strict=True)
    ours |= zip(["AR", "RI", "MI", "HI"], mv.RandIndex(gt, C), strict=True)
    report = mv.check_parity(ours, recorded, rtol=1e-12)
    assert report, report
