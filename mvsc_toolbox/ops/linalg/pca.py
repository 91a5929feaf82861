"""Principal components of the views placed side by side."""

import numpy as np

from ...core.arrays import Array, to_dense
from ...core.scaling import squared_norms
from ...core.views import Views
from .distances import inner_products
from .eigen import fix_signs, top_eigenpairs

# Variances below this share of the data's mean square are rounding noise.
_NOISE = 1e-12


def concatenated_pca(views: Views, n_components: int) -> Array:
    """Return the samples' scores on the leading principal components, as a dense N x r array.

    Components without variance are left out, so r may be below `n_components`, but is at
    least 1. Wide data go through their N x N Gram matrix, so sparse views stay sparse.
    """
    if sum(X.shape[1] for X in views) < views.n_samples:
        data = np.hstack([to_dense(X) for X in views])
        data -= data.mean(axis=0)
        scatter = data.T @ data
        floor = _NOISE * scatter.trace()
        variances, axes = top_eigenpairs(scatter, n_components)
        scores = fix_signs(data @ axes)
    else:
        gram = np.zeros((views.n_samples,) * 2)
        for X in views:
            # Centring only the Gram matrix keeps zeros, but a large mean would cancel digits.
            mean = X.mean(axis=0)
            is_offset = 2 * mean @ mean > np.mean(squared_norms(X))
            gram += inner_products(to_dense(X) - mean if is_offset else X)
        floor = _NOISE * gram.trace()
        gram -= gram.mean(axis=0)
        gram -= gram.mean(axis=1, keepdims=True)
        variances, vectors = top_eigenpairs(gram, n_components)
        scores = vectors * np.sqrt(np.maximum(variances, 0))
    kept = variances > floor
    return np.ascontiguousarray(scores[:, kept]) if kept.any() else np.zeros((len(scores), 1))
