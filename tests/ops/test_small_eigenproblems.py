"""The routes around a full eigendecomposition, on matrices whose spectrum is known."""

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from support import relative_error

from mvsc_toolbox._ext import tridiagonal as recurrences
from mvsc_toolbox.ops.linalg.eigen import bottom_eigenpairs
from mvsc_toolbox.ops.linalg.semidefinite import Eigenproblem, solve_shifted
from mvsc_toolbox.ops.proximal import svt

SPECTRA = {
    "even": lambda rng, n: rng.random(n),
    "graded": lambda rng, n: np.logspace(0, -rng.uniform(2, 30), n),
    "repeated": lambda rng, n: 10.0 ** -rng.integers(0, 9, n),
    "crowded": lambda rng, n: 1 + 10 ** -rng.uniform(5, 13) * rng.random(n),
    "low rank": lambda rng, n: rng.random(n) * (np.arange(n) < rng.integers(1, n // 2)),
    "faint tail": lambda rng, n: rng.random(n) * np.where(np.arange(n) < 9, 1, 1e-8),
}
seeds, sizes = st.integers(0, 9999), st.integers(40, 130)


def orthonormal(rng, rows, columns):
    return np.linalg.qr(rng.standard_normal((rows, columns)))[0]


def semidefinite(kind, seed, n):
    rng = np.random.default_rng(seed)
    values, U = np.sort(SPECTRA[kind](rng, n)), orthonormal(rng, n, n)
    return (U * values) @ U.T, values


def assert_eigenpairs(A, found, expected):
    values, vectors = found
    scale = abs(A).sum(axis=1).max()
    np.testing.assert_allclose(values, expected, rtol=0, atol=1e-14 * scale)
    assert abs(A @ vectors - vectors * values).max(initial=0) <= 1e-13 * scale
    assert abs(vectors.T @ vectors - np.eye(len(values))).max(initial=0) <= 2e-12


@pytest.mark.parametrize("kind", SPECTRA)
@given(seeds, sizes, st.integers(1, 40), st.sampled_from([1, -1, 1e-120, 1e120]))
def test_bottom_eigenpairs(kind, seed, n, count, scale):
    A, values = semidefinite(kind, seed, n)
    expected = np.sort(scale * values)[:count]
    assert_eigenpairs(scale * A, bottom_eigenpairs(scale * A, count), expected)


@pytest.mark.parametrize(
    "A",
    [
        np.zeros((60, 60)),
        np.eye(60),
        np.diag(np.arange(60.0)),
        np.eye(61, k=1) + np.eye(61, k=-1),  # with pivots that are exactly zero
        np.diag(abs(np.arange(-30.0, 31))) + np.eye(61, k=1) + np.eye(61, k=-1),  # close pairs
        np.kron(np.eye(4), 15 * np.eye(15) - 1),  # the Laplacian of four cliques
    ],
)
@pytest.mark.parametrize("count", [1, 5, 60])
def test_matrices_with_exact_zeros(A, count):
    assert_eigenpairs(A, bottom_eigenpairs(A, count), np.linalg.eigvalsh(A)[:count])


@pytest.mark.parametrize("kind", SPECTRA)
@given(seeds, sizes, st.sampled_from([3, 0.5, 0.03, 3e-7]))
def test_leading_eigenpairs(kind, seed, n, floor):
    A, values = semidefinite(kind, seed, n)
    problem, expected = Eigenproblem(A), values[values > floor][::-1]
    assert_eigenpairs(
        A, (problem.values[: len(expected)], problem.vectors(len(expected))), expected
    )


@pytest.mark.parametrize("kind", SPECTRA)
@settings(max_examples=40)
@given(seeds, sizes, st.floats(-13, 0), st.booleans())
def test_svt_at_any_threshold(kind, seed, n, log_tau, tall):
    rng, tau = np.random.default_rng(seed), 10**log_tau
    s, U, V = SPECTRA[kind](rng, n), orthonormal(rng, n, n), orthonormal(rng, 2 * n, n)
    if tall:
        U, V = V, U
    expected = (U * np.maximum(s - tau, 0)) @ V.T
    assert np.linalg.norm(svt((U * s) @ V.T, tau) - expected) < 2e-10 * np.linalg.norm(s)


@pytest.mark.parametrize("kind", SPECTRA)
@given(seeds, sizes, st.sampled_from([np.float64, np.float32]))
def test_solve_damped(kind, seed, n, dtype):
    A, rng = semidefinite(kind, seed, n)[0].astype(dtype), np.random.default_rng(seed)
    weights, B = 5 * rng.random((n - 3, 1), dtype), rng.standard_normal((n - 3, n), dtype)
    X = Eigenproblem(A).solve_damped(weights, B)
    assert X.dtype == dtype
    assert relative_error(X + weights * (X @ A), B) < 200 * np.finfo(dtype).eps
    for small in (A, 1e-9 * A):
        X = solve_shifted(small.copy(), B)
        assert relative_error(X + X @ small, B) < 200 * np.finfo(dtype).eps


def test_bad_input_is_refused():
    with pytest.raises(np.linalg.LinAlgError, match="not finite"):
        Eigenproblem(np.full((60, 60), np.nan))
    with pytest.raises(ValueError, match="one longer"):
        recurrences.eigenvectors(np.zeros(3), np.zeros(3), np.zeros(1))
    with pytest.raises(ValueError, match="do not fit"):
        recurrences.solve_damped(np.zeros(3), np.zeros(2), np.ones(2), np.zeros((3, 3)))
