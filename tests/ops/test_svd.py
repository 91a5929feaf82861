"""The SVD survives a failure of LAPACK's fast driver."""

import numpy as np
import pytest

from mvsc_toolbox.ops.linalg.svd import svd


@pytest.mark.parametrize("shape", [(5, 3), (4, 3, 6)])
@pytest.mark.parametrize("dtype", [np.float32, float, complex])
def test_gesvd_takes_over(shape, dtype, monkeypatch):
    A = np.random.default_rng(0).standard_normal(shape).astype(dtype)
    expected = np.linalg.svd(A)

    def fail(*args, **kwargs):
        raise np.linalg.LinAlgError("SVD did not converge")

    monkeypatch.setattr(np.linalg, "svd", fail)
    U, s, Vh = svd(A)
    assert U.dtype == A.dtype and np.allclose(U * s[..., None, :] @ Vh, A, atol=1e-5)
    assert np.allclose(svd(A, compute_uv=False), expected.S)
    assert [part.shape for part in svd(A, True)] == [part.shape for part in expected]
    with pytest.raises(np.linalg.LinAlgError):
        svd(A * np.nan)
