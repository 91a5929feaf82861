"""eigs against full decompositions, on each of its paths, and against Octave."""

import numpy as np
import pytest
from octave_support import run_octave
from scipy import linalg, sparse

import mvsc_toolbox as mv
from mvsc_toolbox.matlab import eigs as module

KEYS = {"lm": lambda v: -abs(v), "sm": abs, "la": lambda v: -v.real, "sa": np.real}
RNG = np.random.default_rng(0)
X = RNG.standard_normal((120, 120))
GRAPH = np.kron(np.eye(3), np.ones((40, 40))) * (X > 1.2) * RNG.random((120, 120))
GRAPH += GRAPH.T
MATRICES = {
    "indefinite": X + X.T,
    "negative": -X @ X.T,
    "low rank": X[:, :9] @ X[:, :9].T + np.diag(np.linspace(0.1, 1, 120)),
    "laplacian": np.diag(GRAPH.sum(axis=1)) - GRAPH,
    "repeated": np.kron(np.eye(4), (X + X.T)[:30, :30]),
    "walk": GRAPH / GRAPH.sum(axis=1, keepdims=True),
    "unsymmetric": X,
}


@pytest.mark.parametrize("iterative", [False, True])
@pytest.mark.parametrize("store", [np.asarray, sparse.csc_array])
@pytest.mark.parametrize("name", MATRICES)
def test_values_come_in_matlabs_order(monkeypatch, name, store, iterative):
    if iterative:
        monkeypatch.setattr(module, "_ITERATIVE_FROM", 20)
    A = MATRICES[name]
    spectrum, size = linalg.eigvals(A), linalg.norm(A, 2)
    for sigma, key in [*KEYS.items(), (0.7, lambda v: abs(v - 0.7))]:
        V, D = mv.eigs(store(A), 5, sigma)
        np.testing.assert_allclose(key(np.diag(D)), np.sort(key(spectrum))[:5], atol=1e-11 * size)
        np.testing.assert_allclose(A @ V, V @ D, atol=1e-10 * size)
        if np.array_equal(A, A.T):
            np.testing.assert_allclose(V.T @ V, np.eye(5), atol=1e-11)


@pytest.mark.parametrize("store", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("B", [np.diag(GRAPH.sum(axis=1)), MATRICES["low rank"]])
def test_generalised_problem(store, B):
    A = MATRICES["laplacian"]
    V, D = mv.eigs(store(A), store(B), 4, "SA", {"disp": 0})
    np.testing.assert_allclose(np.diag(D), linalg.eigvalsh(A, B)[:4], atol=1e-12)
    np.testing.assert_allclose(V.T @ B @ V, np.eye(4), atol=1e-12)
    np.testing.assert_allclose(A @ V, B @ V @ D, atol=1e-11)


def test_ways_to_call_it():
    A = MATRICES["indefinite"]
    V, D = mv.eigs(A)
    assert V.shape == (120, 6) and mv.eigs(A[:3, :3])[0].shape == (3, 3)
    for call in ([np.array([[6.0]]), "largestabs", "Tolerance", 1e-3], [[], 6, "LM"]):
        np.testing.assert_array_equal(mv.eigs(A, *call)[0], V)
    np.testing.assert_allclose(mv.eigs(A + 1e-15 * X, k=6, sigma="lm")[1], D)
    with pytest.raises(ValueError, match="Unknown sigma"):
        mv.eigs(A, 2, "be")


def test_octave_finds_the_same_values(tmp_path):
    mv.savemat(tmp_path / "A.mat", {"A": (A := MATRICES["indefinite"])})
    calls = "".join(f"d.{sigma} = eigs(A, 4, '{sigma}');" for sigma in KEYS)
    run_octave(f"load A.mat; {calls} save -v7 d.mat d", tmp_path)
    for sigma, values in mv.loadmat(tmp_path / "d.mat")["d"].items():
        ours = np.diag(mv.eigs(A, 4, sigma)[1])  # Octave has an order of its own
        np.testing.assert_allclose(np.sort(ours), np.sort(values.ravel()), rtol=1e-9)
