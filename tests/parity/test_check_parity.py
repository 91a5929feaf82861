import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.io import loadmat, savemat
from scipy.sparse import coo_array, csc_matrix, csr_array, eye_array
from support import RECORDINGS, toy_case

import mvsc_toolbox as mv
from mvsc_toolbox.io.mat.matfile import read_mat, write_mat

rng = np.random.default_rng(0)
A, B, Z = rng.standard_normal((4, 4)), rng.standard_normal((3, 4)), rng.standard_normal((4, 4, 3))
TALL = rng.standard_normal((9, 3))
LABELS = np.array([0, 0, 1, 2, 1, 2, 0, 1])


def check(ours, theirs, **options):
    return mv.check_parity({"x": ours}, {"x": theirs}, **options)


@pytest.mark.parametrize("version", ["7", "7.3"])
def test_a_saved_workspace(tmp_path, version):
    ours = {
        "X": [A, B],
        "Z": Z,
        "W": csr_array(A * (A > 0)),
        "gt": LABELS,
        "mask": A > 0,
        "opts": {"tol": 1e-7, "name": "yale", "inner": {"k": 3}},
    }
    savemat(path := tmp_path / "theirs.mat", {**ours, "X": np.array([A, B], object), "tmp": 1})
    loaded = loadmat(path)
    write_mat(path, read_mat(path), version=version)
    for theirs in path, str(path), loaded:
        report = mv.check_parity(ours, theirs)
        assert report, report
        assert report.not_compared == ("tmp",)
        assert {"X{2}", "opts.name", "opts.inner.k"} < {row.name for row in report}
    report = mv.check_parity({**ours, "X": [A, B + 1e-5]}, path)
    assert [row.name for row in report if row.verdict != "agrees"] == ["X{2}"]
    assert not report


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (LABELS, LABELS[:, None].astype(np.uint8)),
        (LABELS[None].tolist(), LABELS[:, None]),
        (3, np.array([[3.0]])),
        (Z[:, :, :1], Z[:, :, 0]),
        (Z, list(Z.transpose(2, 0, 1))),
        (Z[:, :, :1], [Z[:, :, 0]]),
        (np.vstack([A, B]), [A, B]),
        ([1.0, 2.0], [np.array([[1.0]]), np.array([[2.0]])]),
        (coo_array(A), csc_matrix(A)),
        (A, csc_matrix(A)),
        (csr_array((3, 3)), csr_array((3, 3))),
        (csr_array(A[:1]), csr_array(A[:1].T)),
        ([1, np.nan, -np.inf], [1, np.nan, -np.inf]),
        (np.nan, np.nan),
        (2**80, 2.0**80),
        ([1, 2**80], [1.0, 2.0**80]),
        (A + 1j * A.T, A + 1j * A.T),
        (1e300 * A, 1e300 * A * (1 + 1e-12)),
        ([], np.empty((0, 0))),
        (None, np.empty((0, 0))),
        ([{"a": 1}], {"a": 1}),
        ("abc", np.array(["abc"])),
    ],
)
def test_storage_makes_no_difference(ours, theirs):
    assert check(ours, theirs)
    assert check(theirs, ours)


@pytest.mark.parametrize(
    ("ours", "theirs", "note"),
    [
        (A.T, A, "transposed"),
        (B.T, B, "transposed"),
        (csr_array(B.T), csr_array(B), "transposed"),
        (Z.transpose(2, 0, 1), Z, "transpose(1, 2, 0)"),
        (B.ravel(order="F"), B, "order='F'"),
        (A / 6, A, "theirs = 6 * ours"),
        (LABELS, LABELS + 1, "counts from 1"),
        (np.uint8(3), np.uint8(2), "ours - 1"),
        (A * [1, -1, 1, 1], A, "up_to_sign"),
        ((LABELS + 1) % 3, LABELS, "up_to_permutation"),
        ([1, np.nan], [1, 2], "NaN"),
        ([1, np.inf], [1, -np.inf], "NaN or Inf"),
        (csr_array([[np.nan, 0], [0, 1]]), csr_array([[0, 0], [0, 1]]), "NaN"),
        (1e-300 * A, 1e-300 * A**2, "largest difference"),
        (A + 1j, A, "ours is complex and theirs is real; the real parts agree"),
        (abs(A + 1j), A + 1j, "ours is the absolute value"),
        (A + 1j, A**2, "ours is complex and theirs is real"),
        ([1, np.nan], [1, 2j], "negative number"),
        (A + 1j * B[0], A - 1j * B[0], "conjugate"),
        (B.ravel(), B.ravel(order="F")[:, None], "row-major"),
        (Z.ravel(), Z.ravel(order="F"), "row-major"),
        (A.ravel().reshape(2, 8), A.ravel().reshape(2, 8, order="F"), "row-major"),
        (Z.reshape(4, 12), Z.reshape(4, 12, order="F"), "row-major"),
        (Z.ravel().reshape(6, 8, order="F"), Z.reshape(6, 8, order="F"), "row-major"),
        (A.ravel().reshape(4, 4), A.ravel().reshape(4, 4, order="F"), "row-major"),
        (TALL[1:], TALL[:-1], "off by one: row i of ours is row i + 1 of theirs"),
        (np.roll(Z, 1, axis=2), Z, "off by one: slice i of ours is slice i - 1 of theirs"),
        (TALL[1:6, 0], TALL[:5, 0], "off by one: entry i"),
        (A * [1, 1, 1, 0], A, "only the last column differs"),
        (A[1:], A, "off by one: ours lacks the first row"),
        (csr_array(A), csr_array(A[:, :-1]), "theirs lacks the last column"),
        (TALL @ np.linalg.qr(A[:3, :3])[0], TALL, "span the same space; see up_to_rotation"),
        (-TALL[:, ::-1], TALL, "same space, in reverse order"),
        (TALL @ A[:3, :3], TALL, "span the same space, but"),
        (TALL + 1, TALL, "largest difference 1"),
        (A @ A, A, "largest difference"),
        (A[0, ::-1], A[0], "same values in reverse order"),
        (TALL * (1 + 2e-8 * TALL[::-1]), TALL, "largest difference"),
        (1e-17 * A, 0 * A, "see atol"),
        (0.25, 0.5, "ours 0.25, theirs 0.5"),
        (A, 0 * A, "largest difference"),
        (A, B, "shapes differ"),
        (np.ones(4), 1, "shapes differ"),
        ([], A, "empty"),
        ([A, B], [A, B, B], "numbers of items"),
        ({"a": 1}, {"a": 1, "b": 2}, "not in ours"),
        ("abc", "abd", "'abd'"),
        ("1", 1, "cannot be compared"),
        (print, print, "cannot be compared"),
    ],
)
def test_differences_are_explained(ours, theirs, note):
    report = check(ours, theirs)
    assert not report
    assert note in report.rows[-1].note


@given(exponent=st.integers(-14, -1), scale=st.sampled_from([1e-200, 1.0, 1e200]))
def test_the_error_is_relative(exponent, scale):
    error = 3 * 10.0**exponent
    report = check(scale * A * (1 + error), scale * A)
    assert report["x"].error == pytest.approx(error, rel=0.01)
    assert bool(report) == (error <= 1e-8)
    assert check(scale * A * (1 + error), scale * A, rtol=2 * error)


def test_options():
    assert check(1e-17 * A, 0 * A, atol=1e-15)
    for form in np.asarray, csr_array:
        assert check(form(A * [1, -1, -1, 1]), form(A), up_to_sign="x")
        assert not check(form(A * [[1], [-1], [-1], [1]]), form(A), up_to_sign="x")
    assert check(-A[0], A[:1], up_to_sign=["x"])
    assert check(5 - LABELS, LABELS[:, None], up_to_permutation="x")
    merged = check(np.minimum(LABELS, 1), LABELS, up_to_permutation="x")
    assert not merged
    assert merged["x"].error == 2 / 8


def test_up_to_rotation():
    assert check(TALL @ np.linalg.qr(A[:3, :3])[0], TALL, up_to_rotation="x")
    assert not check(TALL @ A[:3, :3], TALL, up_to_rotation="x")
    assert check(-TALL[:, :1], TALL[:, 0], up_to_rotation="x")


def test_an_imaginary_part_of_rounding_size_is_noted():
    report = check(A + 1e-17j, A)
    assert report and "ours is complex" in report["x"].note


@given(st.lists(st.integers(2, 5), min_size=3, max_size=3), st.integers(0, 2))
def test_any_row_major_unfolding_is_recognised(shape, axis):
    T = np.arange(np.prod(shape)).reshape(shape) ** 1.5
    report = check(T.reshape(shape[axis], -1), T.reshape(shape[axis], -1, order="F"))
    assert not report and "row-major" in report["x"].note


def test_shared_only_takes_a_whole_namespace():
    ours = {"np": np, "check": check, "A": A, "lam": 0.1}
    report = mv.check_parity(ours, {"A": A, "lambda": 0.1}, shared_only=True)
    assert report and report.not_compared == ("np", "check", "lam", "lambda")
    assert not mv.check_parity(ours, {"A": A}, shared_only=True, rename={"lam": "lambda"})
    assert not mv.check_parity(ours, {"B": B}, shared_only=True)


def test_missing_variables_fail_until_renamed_or_left_out():
    ours, theirs = {"A": A, "lam": 0.1}, {"A": A, "lambda": 0.1}
    report = mv.check_parity(ours, theirs)
    assert not report
    assert str(report).splitlines() == [
        "variable  ours    theirs  error    verdict  note",
        "A         4x4     4x4     0.0e+00  agrees",
        "lam       scalar  -       -        MISSING  not in theirs; try rename={'lam': 'lambda'}",
        "1 of 2 agree.",
        "Not compared: lambda.",
    ]
    assert mv.check_parity(ours, theirs, rename={"lam": "lambda"})
    assert mv.check_parity(ours, theirs, names=["A"])


def test_comparing_nothing_is_not_agreement():
    report = mv.check_parity({}, {"A": A})
    assert not report
    assert "Nothing was compared" in str(report)


def test_large_sparse_matrices_stay_sparse():
    identity = eye_array(300_000, format="csr")
    assert check(identity, identity)
    assert check(identity, 2 * identity)["x"].note == "theirs = 2 * ours"


def test_a_result_against_the_authors_recording():
    X, _ = toy_case("toy_shuffled")
    result = mv.cluster([x.T for x in X], 3, "lt_msc", variant="original", gamma=0.1)
    path = RECORDINGS / "lt_msc__toy_shuffled.mat"
    report = mv.check_parity(result, path, rename={"n_iter": "iters"})
    assert report, report
    assert {row.name for row in report} == {"Z", "E", "affinity", "n_iter"}
    assert mv.check_parity(result, {"C": 3 - result.labels}, rename={"labels": "C"})
    assert not mv.check_parity(result, path, rename={"labels": "C"})
    assert not mv.check_parity(result, {"unrelated": 1})


@pytest.mark.parametrize(
    ("ours", "options", "message"),
    [
        (A, {}, "dict such as"),
        ({"x": 1}, {"names": ["y"]}, "in names: 'y'"),
        ({"x": 1}, {"up_to_sign": True}, "variable's name"),
        ({"x": 1}, {"rename": ["x"]}, "Pass a dict"),
        ({"x": 1}, {"rtol": -1}, "rtol=-1"),
    ],
)
def test_bad_arguments_are_named(ours, options, message):
    with pytest.raises(ValueError, match=message):
        mv.check_parity(ours, {"x": 1}, **options)
