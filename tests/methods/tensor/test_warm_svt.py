"""Shrinkage in an earlier matrix's singular vectors, against a plain SVD."""

import numpy as np
import pytest
from hypothesis import given, strategies as st

from mvsc_toolbox.ops.lowrank.warm_svt import WarmSvt, shrink_in_basis

SPECTRA = {
    "gapped": np.r_[np.linspace(1, 0.2, 25), np.logspace(-4, -11, 55)],
    "graded": np.logspace(0, -10, 80),
    "all long": np.linspace(1, 0.5, 80),
    "all short": np.logspace(-6, -9, 80),
    "low rank": np.r_[1, 1, 1, np.zeros(77)],
}
ALLOWED = 1e-10


def with_spectrum(name, rng):
    U, V = (np.linalg.qr(rng.standard_normal((rows, 80)))[0] for rows in (80, 190))
    return U, U * SPECTRA[name] @ V.T


def moved(A, distance, rng):
    noise = rng.standard_normal(A.shape)
    return A + distance / np.linalg.norm(noise) * noise


def shrinkage_error(out, A, tau):
    U, s, Vt = np.linalg.svd(A, full_matrices=False)
    return np.linalg.norm(out - U * np.maximum(s - tau, 0) @ Vt)


@pytest.mark.parametrize("name", SPECTRA)
def test_a_close_basis_is_used(name):
    rng = np.random.default_rng(0)
    basis, A = with_spectrum(name, rng)
    A, out = moved(A, 1e-6, rng), np.empty_like(A)
    kept = shrink_in_basis(A, basis, 1e-7, ALLOWED, out)
    exact = np.linalg.svd(A, compute_uv=False)
    assert np.sort(kept)[::-1] == pytest.approx(exact[exact > 1e-7], rel=1e-3)
    assert shrinkage_error(out, A, 1e-7) < ALLOWED


def test_first_order_terms_cover_a_drift_that_matters():
    rng = np.random.default_rng(0)
    basis, A = with_spectrum("gapped", rng)
    A, out = moved(A, 1e-3, rng), np.empty_like(A)
    assert shrink_in_basis(A, basis, 1e-5, ALLOWED, out) is not None
    assert shrinkage_error(out, A, 1e-5) < ALLOWED  # a hundredth of τ times the drift


def test_a_foreign_basis_is_refused():
    _, A = with_spectrum("gapped", np.random.default_rng(0))
    assert shrink_in_basis(A, np.eye(80), 1e-7, ALLOWED, np.empty_like(A)) is None


def test_parallel_rows_are_refused_at_any_threshold():
    A = np.ones((4, 9))
    assert shrink_in_basis(A, np.eye(4), 1e-15, ALLOWED, np.empty_like(A)) is None


@given(st.integers(0, 999), st.sampled_from(list(SPECTRA)), st.floats(-9, 0), st.floats(-13, -5))
def test_any_sequence_stays_near_the_allowed_error(seed, name, log_step, log_tau):
    rng, warm_svt = np.random.default_rng(seed), WarmSvt()
    A, tau = with_spectrum(name, rng)[1], 10**log_tau
    out = np.empty_like(A)
    for matrix in (A, moved(A, 10**log_step, rng), np.ones_like(A) / 80, 0 * A):
        warm_svt(matrix, out, tau, ALLOWED)
        assert shrinkage_error(out, matrix, tau) < 2 * ALLOWED
