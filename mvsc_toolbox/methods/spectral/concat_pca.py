"""FeatConcatePCA: the baseline that ignores which view a feature comes from."""

import numpy as np

from ...core.registry import register
from ...core.scaling import unit_rows
from ...core.solution import Solution
from ...core.validation import check_choice, check_integer
from ...core.views import Views
from ...ops.graph.kernels import Kernel
from ...ops.linalg.distances import gaussian_kernel, squared_distances
from ...ops.linalg.pca import concatenated_pca


@register("concat_pca", "FeatConcatePCA", dense_arrays=(0, 4), sparse=True)
def concat_pca(
    views: Views, n_clusters: int, *, n_components: int = 300, kernel: str = "linear"
) -> Solution:
    """Concatenate the views, reduce them by PCA, and apply spectral clustering.

    Parameters
    ----------
    n_components : int
        The most principal components to keep.
    kernel : {"linear", "gaussian"}
        Inner products, or the Gaussian kernel of median width. Negative products become 0,
        since those of centred data would cancel every degree.
    """
    check_choice(kernel, "kernel", ("linear", "gaussian"))
    scores = views.cached(concatenated_pca, check_integer(n_components, "n_components"))
    if kernel == "linear":
        S = np.maximum(scores @ scores.T, 0)
    else:
        S = gaussian_kernel(squared_distances(scores))
    return Solution(
        affinity=S,
        embedding=unit_rows(Kernel.of(S).leading(n_clusters)[1]),
        variables={"scores": scores},
        sample_axes={"scores": (0,)},
    )
