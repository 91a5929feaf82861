"""The t-product functions against a recording made in Octave, and against their algebra."""

import numpy as np
import pytest
from hypothesis import given, strategies as st
from support import recording, relative_error

import mvsc_toolbox as mv

tensors = st.tuples(*[st.integers(1, 6)] * 3).map(
    lambda shape: np.random.default_rng(shape).standard_normal(shape)
)


@pytest.mark.parametrize("case", range(5))
def test_recorded_outputs(case):
    theirs = recording("tproduct__cases")
    A, B, rho = (theirs[name][0, case] for name in ("A", "B", "rho"))
    names = ["tran", "tnn", "tsn", "tubalrank", "bcirc", "Frontal2Lateral"]
    names += ["tinv"] * (A.shape[0] == A.shape[1])
    ours = {name: getattr(mv, name)(A) for name in names} | {"tprod": mv.tprod(A, B)}
    ours |= zip(["prox_X", "prox_tnn", "prox_trank"], mv.prox_tnn(A, rho))
    for opt in ("full", "econ", "skinny"):
        U, ours[f"S_{opt}"], V = mv.tsvd(A, opt)
        assert U.shape == tuple(theirs[f"sizeU_{opt}"][case])
        assert V.shape == tuple(theirs[f"sizeV_{opt}"][case])
    for name, value in ours.items():
        assert relative_error(value, theirs[name][0, case]) < 1e-11, name


@given(tensors, st.sampled_from(["full", "econ", "skinny"]))
def test_tsvd_has_orthogonal_factors_that_rebuild_the_tensor(A, opt):
    U, S, V = mv.tsvd(A, opt)
    assert relative_error(mv.tprod(mv.tprod(U, S), mv.tran(V)), A) < 1e-12
    for Q in (U, V):
        assert relative_error(mv.tprod(mv.tran(Q), Q), mv.teye(*Q.shape[1:])) < 1e-12


@given(tensors)
def test_the_block_circulant_matrix_has_the_same_algebra(A):
    M = mv.bcirc(A)
    assert relative_error(mv.bcirc(mv.tprod(A, mv.tran(A))), M @ M.T) < 1e-12
    assert mv.tnn(A) == pytest.approx(np.linalg.norm(M, "nuc") / A.shape[2])
    assert mv.tsn(A) == pytest.approx(np.linalg.norm(M, 2))
    assert np.array_equal(mv.Lateral2Frontal(mv.Frontal2Lateral(A)), A)


@given(tensors, st.floats(0, 5))
def test_prox_tnn_minimises_its_objective(A, rho):
    def objective(X):
        return rho * mv.tnn(X) + np.sum((X - A) ** 2) / 2

    X, norm, _ = mv.prox_tnn(A, rho)
    assert norm == pytest.approx(mv.tnn(X), abs=1e-10)
    for step in 1e-3 * np.random.default_rng(0).standard_normal((5, *A.shape)):
        assert objective(X + step) > objective(X)


def test_a_matrix_is_a_tensor_with_one_slice():
    A = np.uint8([[200, 1], [3, 100]])
    np.testing.assert_allclose(mv.tprod(A, A)[:, :, 0], A.astype(float) @ A)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda A: mv.tprod(A, A), "3 x l x 4"),
        (mv.tinv, "square"),
        (lambda A: mv.tinv(A[:, :2]), "singular"),
        (lambda A: mv.tsvd(A, "thin"), "opt"),
        (lambda A: mv.tnn(A[None]), "n1 x n2 x n3"),
        (lambda A: mv.prox_tnn(A, -1), "rho=-1"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call(np.ones((2, 3, 4)))
