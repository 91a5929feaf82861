"""Each proximal map against its definition.

X minimises tau·‖X‖ + ½‖X − A‖² for a norm exactly when R = A − X has a dual norm of at most tau
and ⟨R, X⟩ = tau·‖X‖. That certificate shares no formula with the maps.
"""

import numpy as np
import pytest
from hypothesis import given, strategies as st
from support import relative_error

from mvsc_toolbox.models import log_det
from mvsc_toolbox.ops import proximal
from mvsc_toolbox.ops.fourier import ReleasedShrinkage, shrink_fourier_slices

seeds, sizes = st.integers(0, 10**6), st.integers(1, 9)
taus = st.sampled_from([0.0, 1e-6, 0.3, 1.0, 2.5, 100.0])


def normal(seed, *shape):
    return np.random.default_rng(seed).standard_normal(shape)


def singular_values(A):
    return np.linalg.svd(A, compute_uv=False)


def circulant_values(T):
    """Singular values of the block-circulant matrix of T's middle-axis slices, without a DFT."""
    n = T.shape[1]
    return singular_values(np.block([[T[:, (i - j) % n] for j in range(n)] for i in range(n)]))


def assert_optimal(A, X, tau, magnitudes, weight=1.0):
    """The norm is `weight` times the sum of the `magnitudes`; the dual norm is the largest."""
    assert X.shape == A.shape
    assert magnitudes(A - X).max() <= tau + 1e-10
    assert np.vdot(A - X, X) == pytest.approx(tau * weight * magnitudes(X).sum(), abs=1e-10)


@pytest.mark.parametrize(
    ("prox", "magnitudes"),
    [
        (proximal.soft, np.abs),
        (proximal.shrink_columns, lambda A: np.linalg.norm(A, axis=0)),
        (proximal.svt, singular_values),
    ],
)
@given(seed=seeds, m=sizes, n=sizes, rank=sizes, tau=taus)
def test_norm_maps(prox, magnitudes, seed, m, n, rank, tau):
    A = normal(seed, m, rank) @ normal(seed + 1, rank, n)
    A[:, 1::4] = 0
    before = A.copy()
    assert_optimal(A, prox(A, tau), tau, magnitudes)
    assert np.array_equal(A, before)


def test_column_scales_leave_a_zero_column_at_zero():
    assert proximal.column_scales(np.array([0.0, 1.0, 2.0, 8.0]), 2.0).tolist() == [0, 0, 0, 0.75]


@pytest.mark.parametrize("tau", [1e-12, 1e-9, 1e-6, 1e-3])
def test_svt_resolves_values_that_the_gram_matrix_blurs(tau):
    U, V = np.linalg.qr(normal(0, 12, 12))[0], np.linalg.qr(normal(1, 40, 12))[0]
    s = np.logspace(0, -13, 12)
    expected = (U * np.maximum(s - tau, 0)) @ V.T
    assert relative_error(proximal.svt((U * s) @ V.T, tau), expected) < 1e-10


@given(seed=seeds, p=st.integers(1, 4), n=sizes, q=sizes, tau=taus)
def test_fourier_shrinkage_is_the_prox_of_the_tensor_nuclear_norm(seed, p, n, q, tau):
    T = normal(seed, p, n, q)
    X, values = shrink_fourier_slices(T.transpose(1, 0, 2), lambda s: np.maximum(s - tau, 0))
    X = X.transpose(1, 0, 2)
    assert_optimal(T, X, tau, circulant_values, weight=1 / n)
    slices = np.fft.rfft(X, axis=1).transpose(1, 0, 2)
    np.testing.assert_allclose(values, singular_values(slices), atol=1e-9)


@pytest.mark.parametrize("n", [6, 7])
@pytest.mark.parametrize("repeat_last", [False, True])
@pytest.mark.parametrize(
    "rule",
    [lambda s: np.maximum(s - [6, 0.5, 2], 0), lambda s: log_det(0.5)(s, 9.0)],
    ids=["unordered weights", "log"],
)
def test_fourier_shrinkage_applies_any_rule_slice_by_slice(rule, repeat_last, n):
    T = normal(n, 3, n, 8)
    slices = np.fft.fft(T, axis=1)
    for k in [*range(n), *([n // 2, n // 2 + 1] if repeat_last and n % 2 else [])]:
        U, s, Vh = np.linalg.svd(slices[:, k], full_matrices=False)
        slices[:, k] = (U * rule(s)) @ Vh
    shrunk, _ = shrink_fourier_slices(
        T.transpose(1, 0, 2), ReleasedShrinkage(rule, n) if repeat_last else rule
    )
    assert relative_error(shrunk.transpose(1, 0, 2), np.fft.ifft(slices, axis=1)) < 1e-10


@given(y=st.floats(0, 10), tau=st.floats(0.01, 10), gamma=st.floats(0.1, 10))
def test_log_shrink_is_where_descent_from_y_ends(y, tau, gamma):
    """That is the largest local minimum, and the proximal map wherever the problem is convex."""
    grid = np.linspace(0, y, 20001)
    cost = tau * np.log1p(gamma * grid) / gamma + (grid - y) ** 2 / 2
    falling = np.flatnonzero(np.diff(cost) < 0)
    x = log_det(gamma)(np.array([y]), tau)[0]
    assert x == pytest.approx(grid[falling[-1] + 1] if len(falling) else 0, abs=1e-3)
    if tau * gamma <= 1:
        assert x == pytest.approx(grid[cost.argmin()], abs=1e-3)


@given(seed=seeds, n=sizes, total=st.sampled_from([0.1, 1.0, 7.0]))
def test_simplex_projection(seed, n, total):
    rows = 2 * normal(seed, 5, n)
    X = total * proximal.project_simplex(rows / total)
    assert (X >= 0).all()
    np.testing.assert_allclose(X.sum(axis=1), total)
    # No vertex of the simplex lies in a direction of descent.
    assert (total * (rows - X).max(axis=1) <= ((rows - X) * X).sum(axis=1) + 1e-10).all()
    padded = proximal.project_simplex(np.c_[np.full(5, -1e3), rows / total])
    np.testing.assert_allclose(total * padded, np.c_[np.zeros(5), X])
