"""The views side by side, as one view."""

import numpy as np

from ...core.arrays import Matrix, is_sparse, to_dense
from ...core.views import Views
from .factor import Factor, factor_view


def stacked(views: Views) -> Matrix:
    """Concatenate the features; the result is sparse if nearly all of them are."""
    from scipy.sparse import csr_array, hstack

    widths = np.array([X.shape[1] for X in views])
    if 0.9 * widths.sum() <= widths @ [is_sparse(X) for X in views]:
        return hstack([csr_array(X) for X in views], format="csr")
    return np.hstack([to_dense(X) for X in views])


def factor_stacked(views: Views) -> Factor:
    """Factor the concatenated views; call it as ``views.cached(factor_stacked)``."""
    return factor_view(stacked(views))
