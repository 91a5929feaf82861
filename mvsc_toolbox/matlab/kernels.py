"""The helpers of multiple kernel k-means, under their MATLAB names.

K is one matrix, or a stack of them on the third axis; a cell or list counts as a stack.
"""

from typing import Any

import numpy as np

from ..core.arrays import Array, is_sparse
from ..core.validation import check_integer
from ..ops.graph.graphs import symmetrized
from .conventions import dense_matrix
from .copies import check_copy
from .eigs import largest_eigenpairs


def kcenter(K: Any) -> Array:
    """Centre each kernel in feature space, and symmetrise it.

    As in the original, a stack of several kernels also gets 1e-12 added to each diagonal.
    """
    kernels, result = _square_slices(K)
    for v, kernel in enumerate(kernels):
        means = kernel.mean(axis=0)
        means -= means.mean() / 2
        half = 0.5 * kernel - means
        centred = np.add(half, half.T, out=np.atleast_3d(result)[:, :, v].T)
        if len(kernels) > 1:
            centred[np.diag_indices_from(centred)] += 1e-12
    return result


def knorm(K: Any) -> Array:
    """Scale each kernel to a unit diagonal: K_ij/√(K_ii K_jj).

    A sample with K_ii = 0 gets zeros, where the original gives NaN.
    """
    kernels, result = _square_slices(K)
    for v, kernel in enumerate(kernels):
        diagonal = kernel.diagonal()
        if diagonal.min() < -1e-12 * abs(diagonal).max():
            raise ValueError(f"K(:,:,{v + 1}) has a negative diagonal entry. Pass a kernel matrix.")
        scale = np.where(diagonal > 0, diagonal, np.inf) ** -0.5
        np.multiply(kernel, np.outer(scale, scale).T, out=np.atleast_3d(result)[:, :, v])
    return result


def mycombFun(K: Any, gamma: Any) -> Array:
    """Return the sum of the slices of `K`, weighted by `gamma`. The weights are not squared."""
    return _weighted_sum(K, gamma, "gamma")


def sumKbeta(K: Any, beta: Any) -> Array:
    """Return the sum of the slices of `K`, weighted by `beta`. The weights are not squared."""
    return _weighted_sum(K, beta, "beta")


def mykernelkmeans(K: Any, cluster_count: Any, *, copy: str | None = None) -> tuple[Array, float]:
    """Solve relaxed kernel k-means. No k-means is run, and the rows of H are not scaled.

    Parameters
    ----------
    K : N x N matrix
        It is symmetrised.
    cluster_count : int
    copy : {"sum", "residual"}
        In "sum", obj is the sum of the eigenvalues. EE-IMVC's copy, "residual", subtracts the
        trace of K from it. If you leave this out, "sum" is taken with a warning.

    Returns
    -------
    H : N x cluster_count array
        The eigenvectors of the largest eigenvalues.
    obj : float
    """
    copy = check_copy("mykernelkmeans", copy, usual="sum")
    K = _square(dense_matrix(K, "K"))
    count = check_integer(cluster_count, "cluster_count", 1, len(K))
    values, H = largest_eigenpairs(symmetrized(K), count)
    return H, float(values.sum() - (copy == "residual") * np.trace(K))


def _is_stack(K: Any) -> bool:
    return isinstance(K, np.ndarray) and K.ndim == 3


def _is_cell(K: Any) -> bool:
    if isinstance(K, list | tuple):
        return len(K) > 0 and np.ndim(K[0]) == 2
    return isinstance(K, np.ndarray) and K.dtype == object


def _slices(K: Any) -> list[Any]:
    if isinstance(K, dict):
        raise ValueError("Kernels packed in a struct are not supported. Pass an N x N x V array.")
    if _is_stack(K):
        slices = list(K.transpose(2, 0, 1))
    elif _is_cell(K):
        slices = list(K.flat if isinstance(K, np.ndarray) else K)
    else:
        slices = [K if is_sparse(K) else np.asarray(K)]
    if len(shapes := {np.shape(kernel) for kernel in slices}) != 1:
        raise ValueError(f"The slices of K have the shapes {list(shapes)}. Give them one shape.")
    return slices


def _square(kernel: Array) -> Array:
    if kernel.shape[0] != kernel.shape[1]:
        raise ValueError(
            f"K has slices of shape {kernel.shape}. Pass square kernels, stacked as N x N x V."
        )
    return kernel


def _square_slices(K: Any) -> tuple[list[Array], Array]:
    """Return the checked kernels, and room for as many, each of them contiguous."""
    kernels = [_square(dense_matrix(x, f"K(:,:,{v + 1})")) for v, x in enumerate(_slices(K))]
    depth = (len(kernels),) if _is_stack(K) or _is_cell(K) else ()
    return kernels, np.empty(kernels[0].shape + depth, order="F")


def _weighted_sum(K: Any, weights: Any, name: str) -> Array:
    slices, weights = _slices(K), dense_matrix(weights, name).ravel()
    if len(weights) != len(slices):
        raise ValueError(
            f"{name} has {len(weights)} values and K has {len(slices)} slices on its third axis. "
            "Pass one weight per slice."
        )
    if _is_stack(K) and K.dtype == float:
        # One product reads the stack once. Bad entries show in the sum, and are named below.
        order: Any = "F" if K.flags.f_contiguous else "C"
        total = (K.reshape(-1, len(weights), order=order) @ weights).reshape(
            K.shape[:2], order=order
        )
        if np.isfinite(total).all():
            return total
    total = np.zeros(np.shape(slices[0]))
    for v in np.flatnonzero(weights):
        total += weights[v] * dense_matrix(slices[v], f"K(:,:,{v + 1})")
    return total
