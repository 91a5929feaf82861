"""quadprog against the conditions for a minimum, and against Octave's qp."""

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from octave_support import run_octave

import mvsc_toolbox as mv


def on_simplex(H, f):
    n = len(H)
    return mv.quadprog(H, f, [], [], np.ones((1, n)), 1, np.zeros((n, 1)), np.ones((n, 1)))


@settings(max_examples=300, deadline=None, derandomize=True)
@given(
    seed=st.integers(0, 10**6),
    n=st.integers(1, 40),
    rank=st.integers(0, 45),
    powers=st.tuples(st.integers(-6, 6), st.integers(-4, 2), st.integers(0, 8)),
    whole=st.booleans(),
)
def test_no_vertex_lies_downhill(seed, n, rank, powers, whole):
    rng = np.random.default_rng(seed)
    B, f = rng.standard_normal((n, rank)), rng.standard_normal(n)
    B, f = (B.round(), f.round()) if whole else (B * np.logspace(0, -powers[2], rank), f)
    H, f = 10.0 ** powers[0] * B @ B.T, 10.0 ** (powers[0] + powers[1]) * f
    x, fval = on_simplex(H, f)
    gradient, scale = H @ x + f, abs(H).max() + abs(f).max()
    assert x.min() >= 0 and x.sum() == pytest.approx(1, abs=1e-14)
    assert gradient @ x - gradient.min() <= 1e-10 * scale
    assert fval == pytest.approx(x @ H @ x / 2 + f @ x, abs=1e-14 * scale)


def test_a_multiple_of_the_identity_gives_the_projection():
    f = np.array([0.3, -1.0, -0.4, 2.0])
    np.testing.assert_allclose(on_simplex(2 * np.eye(4), f)[0], mv.EProjSimplex_new(-f / 2)[0])


def test_other_sums_and_bounds_as_in_octave(tmp_path):
    rng = np.random.default_rng(0)
    B, f, lb = rng.random((8, 8)), rng.standard_normal(8), -rng.random(8) / 9
    H = B @ B.T
    mv.savemat(tmp_path / "p.mat", dict(H=H, f=f, lb=lb))
    code = (
        "load p.mat; [x, v] = qp(zeros(8, 1), H, f, 2 * ones(1, 8), 5, lb, []); save -v7 x.mat x v"
    )
    run_octave(code, tmp_path)
    theirs, total = mv.loadmat(tmp_path / "x.mat"), (np.full(8, 2), 5)
    for x, fval in (
        mv.quadprog(H + B - B.T, f, None, None, *total, lb),
        mv.quadprog(H, f, -np.eye(8), -lb, *total),
    ):
        np.testing.assert_allclose(x, theirs["x"].ravel(), atol=1e-12)
        assert fval == pytest.approx(theirs["v"].item(), rel=1e-12)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        (dict(H=-np.eye(3)), "not convex"),
        (dict(Aeq=[1, 2, 3]), "needs the sum"),
        (dict(Aeq=[], beq=[]), "needs the sum"),
        (dict(lb=[]), "needs a lower bound"),
        (dict(lb=[1, 1, 1]), "add up to more"),
        (dict(ub=[0.2, 1, np.inf]), "ub cuts off"),
        (dict(A=[[1, 1, 0]], b=0.1), "A and b cut off"),
        (dict(f=[1, 2]), "f has 2 values"),
        (dict(f=[1, 2, np.nan]), "not finite"),
    ],
)
def test_other_programs_are_refused(changes, message):
    program = dict(H=np.eye(3), f=[], Aeq=np.ones(3), beq=1, lb=np.zeros(3))
    with pytest.raises(ValueError, match=message):
        mv.quadprog(**program | changes)
