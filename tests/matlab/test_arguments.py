"""MATLAB's ways to pass a switch, to omit an argument, and to get either wrong."""

import numpy as np
import pytest
from support import make_views

import mvsc_toolbox as mv

VIEWS, TRUTH = make_views(24)
COLUMNS = [X.T for X in VIEWS]
SQUARE = VIEWS[0][:12]
SWITCHES = {
    "bSqrt": lambda on: mv.EuDist2(VIEWS[0], [], on),
    "row": lambda on: mv.NormalizeFea(VIEWS[0], on),
    "issymmetric": lambda on: mv.constructW_PKN(COLUMNS[0], 5, on),
    "isMax": lambda on: mv.eig1(SQUARE, 2, on)[1],
    "isSym": lambda on: mv.eig1(SQUARE, 2, 1, on)[1],
    "islocal": lambda on: mv.Updata_Sv(COLUMNS[0], 3, 5, on),
    "normData": lambda on: mv.GMC(COLUMNS, 3, 1, on)[1],
    "isWeight": lambda on: mv.wshrinkObj(SQUARE.ravel(), 0.5, [4, 6, 6], on)[0],
    "reg": lambda on: mv.solve_lrr(SQUARE, SQUARE, 0.1, on)[0],
}


@pytest.mark.parametrize("name", SWITCHES)
def test_a_switch_is_a_number_or_a_logical(name):
    call = SWITCHES[name]
    on = call(1)
    assert not np.allclose(on, call(False))
    for same in (True, np.ones((1, 1), np.uint8), np.ones((1, 1), bool)):
        np.testing.assert_array_equal(call(same), on)
    for wrong in ("false", np.nan, [1, 1]):
        with pytest.raises(ValueError, match=name):
            call(wrong)


def test_an_empty_matrix_omits_an_optional_argument():
    empty = np.zeros((0, 0))
    assert mv.rc_msc(COLUMNS, TRUTH, empty, empty) == mv.rc_msc(COLUMNS, TRUTH)
    assert mv.rtc(COLUMNS, TRUTH, empty, empty) == mv.rtc(COLUMNS, TRUTH)
    assert len(mv.eig1(SQUARE, empty)[1]) == 12


def test_arguments_of_the_wrong_kind_are_named():
    with pytest.raises(ValueError, match="must_link"):
        mv.convex_reg(COLUMNS, TRUTH, 1, "all")
    with pytest.raises(ValueError, match=r"T\{1\}"):
        mv.Tensor2Vector(None, 2, 2, 2)
    with pytest.raises(ValueError, match="E0"):
        mv.RMSC(np.full((4, 4, 1), 0.25), 0.1, E0="zeros")


@pytest.mark.filterwarnings("error")
def test_lrr_converges_on_data_whose_rounding_exceeds_its_tolerance():
    X = 1e10 * COLUMNS[0]
    Z, E = mv.solve_lrr(X, X, 0.5)
    assert abs(X - X @ Z - E).max() < 1e-12 * X.max()
