"""The recorder runs in Octave, and ports with and without faults follow its records."""

import numpy as np
import pytest
from octave_support import run_octave
from scipy.sparse import eye_array

import mvsc_toolbox as mv

SCRIPT = """
try, mvsc_trace('x', 1); catch problem, disp(problem.message); end
mvsc_trace('-start', 'admm');
for i = 1:200, mvsc_trace('stale', i); end
mvsc_trace('-start', 'admm');
clear all; randn('state', 1);
X = randn(6, 3) * randn(3, 10) + 0.1 * randn(6, 10);
mvsc_trace('X', X);
Z = zeros(10); G = Z; W = Z; mu = 1e-2;
for iter = 1:48
    Z = (X' * X + mu * eye(10)) \\ (X' * X + mu * G - W);
    [U, S, V] = svd(Z + W / mu);
    G = U * max(S - 0.5 / mu, 0) * V';
    W = W + mu * (Z - G);
    mvsc_trace('Z', Z, 'G', G, 'W', W, 'gap', norm(Z - G, 'fro'));
    mu = 2 * mu;
end
[F, ~] = svd(X, 'econ');
mvsc_trace('F', -F(:, 1:2), 'labels', [2 2 1]');

mvsc_trace('-start', 'a [second] folder');
cd admm
mvsc_trace('C', {eye(2), 'text'}, 'opts', struct('k', 3), 'mask', speye(3) > 0, 'none', []);
mvsc_trace('range', 1:3, 'z', 2i, 'count', int32(4));
try, mvsc_trace('Z{1}', 1); catch problem, disp(problem.message); end
try, mvsc_trace(eye(2)); catch problem, disp(problem.message); end
mvsc_trace('-off');
mvsc_trace('z', 3);
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("script")
    mv.save_recorder(folder)
    (folder / "admm").mkdir()
    (folder / "admm" / "mine.mat").write_text("kept")
    (folder / "printed").write_text(run_octave(SCRIPT, folder))
    return folder


def port(trace, *, passes=48, cap=np.inf, threshold=0.5, late=False, names="Z G W gap"):
    X = trace.take("X")
    Z = G = W = np.zeros((10, 10))
    mu = 1e-2
    for _ in range(passes):
        previous, Z = Z, np.linalg.inv(X.T @ X + mu * np.eye(10)) @ (X.T @ X + mu * G - W)
        U, s, Vt = np.linalg.svd(Z + W / mu)
        G = U * np.maximum(s - threshold / mu, 0) @ Vt
        W = W + mu * (Z - G)
        shown = previous if late and mu > 0.1 else Z
        ours = {"Z": shown, "G": G, "W": W, "gap": np.linalg.norm(Z - G)}
        trace(**{name: ours[name] for name in names.split()})
        mu = min(2 * mu, cap)
    return X


def mismatch(folder, options=None, **faults):
    with pytest.raises(mv.TraceMismatch) as caught, mv.Trace(folder, **options or {}) as trace:
        port(trace, **faults)
    return caught.value


def test_a_right_port_passes_although_the_penalty_magnifies_rounding(folder):
    with mv.Trace(folder / "admm", up_to_sign="F", up_to_permutation="labels") as trace:
        F = np.linalg.svd(port(trace))[0][:, :2] * [1, -1]
        assert np.allclose(abs(trace.take("F", F)), abs(F))
        assert trace.take("labels", np.array([0, 0, 1])).tolist() == [2, 2, 1]
    assert max(trace.errors["Z"]) < 1e-10 and max(trace.errors["W"]) > 1e-4
    verdicts = {line.split()[0]: line for line in str(trace).splitlines()}
    assert "taken" in verdicts["X"] and "48 of 48" in verdicts["Z"]
    assert "but for rounding" in verdicts["W"] and "rounding" not in verdicts["Z"]
    strict = mismatch(folder / "admm", {"allow_rounding": False}, names="Z W")
    assert strict.name == "W" and strict.pass_number > 20


def test_rounding_is_called_so_where_nothing_else_vouches_for_it(folder):
    error = mismatch(folder / "admm", names="W")
    assert error.is_rounding and "does not point to a fault" in str(error)


def test_a_wrong_constant_is_found_when_it_first_acts(folder):
    error = mismatch(folder / "admm", threshold=0.5001)
    assert (error.name, error.is_rounding) == ("G", False) and not any(error.errors[:-1])
    assert "test_trace.py line" in str(error) and "octave_job.m line 15" in str(error)
    assert f"last agreement: Z in pass {error.pass_number}" in str(error)


def test_a_late_fault_stands_out_from_the_rounding(folder):
    error = mismatch(folder / "admm", cap=1e-2 * 2**12)
    assert (error.name, error.pass_number, error.is_rounding) == ("Z", 14, False)
    assert "Error by pass: 1: " in str(error) and len(error.errors) == 14


def test_a_stale_value_is_recognised(folder):
    assert "equals the previous recorded value" in str(mismatch(folder / "admm", late=True))


@pytest.mark.parametrize(("passes", "message"), [(47, "ended early"), (49, "ends with pass 48")])
def test_the_numbers_of_passes_must_agree(folder, passes, message):
    assert message in str(mismatch(folder / "admm", passes=passes))


def test_every_kind_of_value_is_recorded(folder):
    with mv.Trace(folder / "a [second] folder") as trace:
        trace(C=[np.eye(2), "text"], opts={"k": 3}, mask=eye_array(3), none=None, z=2j)
        assert trace.take("count", 4) == 4
        with pytest.raises(mv.TraceMismatch, match="MATLAB counts from 1"):
            trace(range=range(3))
    assert "DIFFERS" in str(trace)


def test_a_new_record_replaces_only_the_old_one(folder):
    assert (folder / "admm" / "mine.mat").read_text() == "kept"
    assert len(list((folder / "admm").glob("mvsc_trace_*.mat"))) == 50


def test_mistakes_are_named(folder):
    for message in ("No record is open", "must be a name", "Pass names and values"):
        assert message in (folder / "printed").read_text()
    with pytest.raises(FileNotFoundError, match="holds no record"):
        mv.Trace(folder)
    with pytest.raises(FileNotFoundError, match="no folder"):
        mv.save_recorder(folder / "absent")
    with pytest.raises(ValueError, match="Did you mean 'gap'"):
        mv.Trace(folder / "admm")(gaps=1)
    with pytest.raises(mv.TraceMismatch, match="Nothing was compared"):
        mv.Trace(folder / "admm").finish()


def test_the_recorder_replaces_only_itself(tmp_path):
    path = mv.save_recorder(tmp_path)
    assert mv.save_recorder(tmp_path) == path
    path.write_text("x = 1;")
    with pytest.raises(FileExistsError, match="not replaced"):
        mv.save_recorder(tmp_path)
