"""Each compiled kernel against its array twin, and the alignment against its definition."""

import numpy as np
import pytest
from hypothesis import given, strategies as st

from mvsc_toolbox.ops.lowrank import array_kernels
from mvsc_toolbox.ops.lowrank.backend import compiled
from mvsc_toolbox.ops.proximal import shrink_columns

sizes = st.integers(1, 40)
dtypes = st.sampled_from([np.float64, np.float32])


def assert_twins_agree(name, dtype, *arguments):
    """Tuples among `arguments` are the shapes of random arrays."""
    outcomes = []
    for kernels in (compiled, array_kernels):
        rng = np.random.default_rng(0)
        values = [
            rng.standard_normal(a).astype(dtype) if isinstance(a, tuple) else a for a in arguments
        ]
        outcomes.append([getattr(kernels, name)(*values) or 0, *values])
    tolerance = 500 * np.finfo(dtype).eps
    for ours, twin in zip(*outcomes):
        np.testing.assert_allclose(ours, twin, rtol=tolerance, atol=tolerance)


@given(st.integers(1, 4), sizes, sizes, st.integers(0, 3), st.booleans(), dtypes)
def test_alignment_kernels(V, R, N, mode, add, dtype):
    stack, flat = (V, R, N), (V * R * N,)
    assert_twins_agree("unfold_shifted", dtype, stack, flat, mode, 0.7)
    assert_twins_agree("fold_update", dtype, stack, flat, flat, stack, mode, 0.7, add, 0.3, 1.9)
    assert_twins_agree("subtract_signed", dtype, stack, stack, (R, N), 0.3)
    assert_twins_agree("transpose_slices", dtype, (V, N, N))


@given(st.integers(0, 9), sizes, dtypes)
def test_z_step_kernels(rank, N, dtype):
    view = (rank, N), (rank,), (rank, N), (rank, N), (3, N)
    assert_twins_agree("z_correction", dtype, *view, (4, N), 0.7, 2.0)
    assert_twins_agree("move_residual", dtype, *view)


@pytest.mark.parametrize("kernels", [compiled, array_kernels])
@given(st.integers(0, 999), st.integers(1, 4), sizes, st.floats(0, 8), st.booleans())
def test_e_step_shrinks_the_stacked_columns(kernels, seed, V, N, weight, update_all):
    rng, mu = np.random.default_rng(seed), 0.7
    R, Y = rng.standard_normal((2, V, 5, N))
    mix, updated = rng.standard_normal((V, 4, N)), slice(0, V) if update_all else slice(V - 1, V)

    def mixed(row):
        return mix[:, [row]] * R + mix[:, [row + 1]] * Y

    multiplier = mixed(0)
    E = shrink_columns(np.vstack(R + multiplier / mu), weight / mu).reshape(R.shape)
    multiplier[updated] += mu * (R - E)[updated]
    moments = np.stack([(R * R).sum(axis=1), (R * Y).sum(axis=1), (Y * Y).sum(axis=1)], axis=1)
    size, longest = kernels.e_step(moments, mix, weight, mu, updated.start, updated.stop)
    np.testing.assert_allclose(mixed(0), multiplier, atol=1e-12)
    np.testing.assert_allclose(mixed(2), R - E, atol=1e-12)
    assert size == pytest.approx(np.linalg.norm(E), abs=1e-12)
    assert longest == pytest.approx(np.linalg.norm(R - E, axis=1).max(), abs=1e-12)


def test_unfoldings_are_the_papers():
    Z = np.arange(24.0).reshape(2, 3, 4)
    for mode, expected in [(1, np.hstack(Z)), (2, np.vstack(Z)), (3, Z.reshape(2, -1))]:
        unfolded = np.zeros(24)
        compiled.unfold_shifted(Z, unfolded, mode, 1.0)
        assert np.array_equal(unfolded.reshape(expected.shape), expected)


def test_kernels_refuse_arrays_that_do_not_fit():
    with pytest.raises(ValueError, match="size"):
        compiled.unfold_shifted(np.zeros((2, 3, 3)), np.zeros(17), 1, 1.0)
    with pytest.raises(ValueError, match="shape"):
        compiled.move_residual(*map(np.zeros, [(2, 3), 2, (2, 3), (3, 3), (3, 3)]))
