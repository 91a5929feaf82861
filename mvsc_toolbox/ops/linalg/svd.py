"""The one SVD. LAPACK's fast driver, gesdd, can fail on finite input; gesvd then takes over."""

from typing import Any

import numpy as np

from ...core.arrays import Array, namespace


def svd(A: Array, full_matrices: bool = False, compute_uv: bool = True) -> Any:
    """Return what ``numpy.linalg.svd`` does for a matrix or a stack, but thin by default."""
    xp = namespace(A)
    try:
        return xp.linalg.svd(A, full_matrices=full_matrices, compute_uv=compute_uv)
    except np.linalg.LinAlgError:
        if xp is not np or not np.isfinite(A).all():
            raise
    import scipy.linalg

    return scipy.linalg.svd(A, full_matrices, compute_uv, lapack_driver="gesvd")
