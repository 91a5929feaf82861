"""Each compiled kernel against its array twin, and the alignment against its definition."""

import numpy as np
import pytest
from hypothesis import given, strategies as st

from mvsc_toolbox.models._engine import array_kernels
from mvsc_toolbox.models._engine.backend import compiled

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


@given(st.integers(1, 4), sizes, sizes, st.integers(1, 3), st.booleans(), dtypes)
def test_alignment_kernels(V, R, N, mode, add, dtype):
    stack, flat = (V, R, N), (V * R * N,)
    assert_twins_agree("unfold_shifted", dtype, stack, flat, mode, 0.7)
    assert_twins_agree(
        "fold_update", dtype, stack, flat, flat, stack, (V, N), mode, 0.7, add, 0.3, 1.9
    )
    assert_twins_agree("transpose_slices", dtype, (V, N, N))


@given(st.integers(0, 9), sizes, dtypes)
def test_step_kernels(rank, N, dtype):
    A, row = (rank, N), (N,)
    assert_twins_agree("z_correction", dtype, A, (rank,), A, A, A, 0.7, 2.0, row)
    assert_twins_agree("shifted_squares", dtype, A, A, 0.7, row)
    assert_twins_agree("scale_columns", dtype, A, A, A, row, 0.7, 0.3, row)
    assert_twins_agree("shrink_entries", dtype, A, A, A, 0.9, 0.7, 0.3, row)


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
        compiled.shifted_squares(np.zeros((2, 3)), np.zeros((3, 3)), 1.0, np.zeros(3))
