"""Scalings, distances, kernels and the thin SVD under their MATLAB names."""

from typing import Any

import numpy as np

from ..core.arrays import Array, Matrix, is_sparse, to_dense
from ..core.scaling import row_norms, unit_rows
from ..core.threads import one_pool
from ..core.validation import check_choice, check_integer, check_matrix, check_number
from ..ops.graph.neighbours import matlab_squares, row_blocks
from ..ops.linalg.distances import (
    gaussian_kernel,
    inner_products,
    median_distance,
    squared_distances,
)
from ..ops.linalg.eigen import top_eigenpairs
from .conventions import optional, switch
from .structs import struct_fields


def NormalizeData(X: Any) -> Matrix:
    """Scale each column (a sample) to length 1. A sparse matrix stays sparse."""
    return unit_rows(_matrix(X, "X").T, floor=1e-12).T


def NormalizeFea(fea: Any, row: Any = 1, norm: Any = 2) -> Matrix:
    """Divide each row (each column if `row` is 0) by its p-norm, p = `norm`.

    The sum of powers is floored at 1e-14 before the root. A sparse matrix stays sparse.
    """
    fea, p = _matrix(fea, "fea"), check_number(norm, "norm", 1)
    axis = int(switch(row, "row"))
    lengths = np.expand_dims(np.maximum((abs(fea) ** p).sum(axis=axis), 1e-14) ** (1 / p), axis)
    return fea.multiply(1 / lengths).tocsr() if is_sparse(fea) else fea / lengths


def mapstd(X: Any, ymean: Any = 0, ystd: Any = 1) -> Array:
    """Give each row the mean `ymean` and the deviation `ystd`, with divisor N − 1.

    A constant row becomes `ymean`. MATLAB's second output, the settings, is not returned.
    """
    if isinstance(X, str):
        raise ValueError(f"mapstd({X!r}, ...) is not supported. Keep the rows' mean and std.")
    X = to_dense(_matrix(X, "X"))
    ymean, ystd = check_number(ymean, "ymean", -np.inf), check_number(ystd, "ystd", above=True)
    Y = X - X[:, :1]  # a constant row becomes exactly 0
    Y -= Y.mean(axis=1, keepdims=True)
    lengths = row_norms(Y)[:, None]
    Y *= ystd * np.sqrt(X.shape[1] - 1) / np.where(lengths > 0, lengths, np.inf)
    Y += ymean
    return Y


def EuDist2(fea_a: Any, fea_b: Any = None, bSqrt: Any = 1) -> Array:
    """Return the distances between rows, or their squares if `bSqrt` is 0.

    With `fea_b` omitted or empty, they are those within `fea_a`.
    """
    squared = squared_distances(*_row_samples(fea_a, fea_b))
    return np.sqrt(squared, out=squared) if switch(bSqrt, "bSqrt") else squared


def L2_distance_1(a: Any, b: Any, *, zero_diagonal: bool = False) -> Array:
    """Return the squared distances between the columns of `a` and those of `b`.

    The copy in GBS and GMC also zeroes the diagonal, even if the matrices differ: that is
    `zero_diagonal`.
    """
    same = b is a
    a, b = _matrix(a, "a"), _matrix(b, "b")
    if a.shape[0] != b.shape[0]:
        raise ValueError(
            f"a has {a.shape[0]} rows and b has {b.shape[0]}. Pass samples as columns, with the "
            "same features in both."
        )
    # Rounded as in MATLAB, since that decides which of two duplicate samples is nearer.
    squared = inner_products(a.T, None if same else b.T)
    left, right = matlab_squares(a.T), matlab_squares(b.T)
    squared *= -2
    for rows in row_blocks(*squared.shape):
        squared[rows] += left[rows, None] + right
    np.maximum(squared, 0, out=squared)
    if zero_diagonal:
        np.fill_diagonal(squared, 0)
    return squared


def optSigma(X: Any) -> float:
    """Return the median of all N² distances between rows, the N zeros included."""
    return median_distance(squared_distances(_matrix(X, "X")))


def constructKernel(fea_a: Any, fea_b: Any = None, options: Any = None) -> Array:
    """Return the kernel between the rows of `fea_a` and of `fea_b` (if empty, `fea_a`).

    Parameters
    ----------
    fea_a, fea_b : matrices with samples in rows
    options : dict or struct, optional
        ``KernelType`` is "Gaussian" (the default), exp(−d²/(2t²)) with ``t`` = 1; "Polynomial",
        ⟨x, y⟩^d with ``d`` = 2; "PolyPlus", (⟨x, y⟩ + 1)^d; or "Linear".
    """
    A, B = _row_samples(fea_a, fea_b)
    fields = {"KernelType": "gaussian", "t": 1, "d": 2} | struct_fields(options, "options")
    kind = str(fields["KernelType"]).lower()
    check_choice(kind, "KernelType", ("gaussian", "polynomial", "polyplus", "linear"))
    if kind == "gaussian":
        squared = squared_distances(A, B)
        return gaussian_kernel(squared, check_number(fields["t"], "t", above=True), out=squared)
    products = inner_products(A, B)
    if kind == "linear":
        return products
    return (products + (kind == "polyplus")) ** check_number(fields["d"], "d")


def mySVD(X: Any, ReducedDim: Any = 0) -> tuple[Array, Array, Array]:
    """Return the thin SVD (U, S, V), with X = U S Vᵀ, through the smaller Gram matrix.

    Singular values below 1e-5 of the largest are dropped, and at most `ReducedDim` are kept (0
    means all). S is a diagonal matrix.
    """
    X = _matrix(X, "X")
    count = check_integer(ReducedDim, "ReducedDim", 0) or min(X.shape)
    tall = X.shape[0] > X.shape[1]
    wide = X.T if tall else X
    with one_pool(wide.shape[0]):
        squares, short = top_eigenpairs(inner_products(wide), count)
    kept = (squares >= 1e-10 * squares[0]) & (squares > 0)
    s, short = np.sqrt(squares[kept]), short[:, kept]
    long = to_dense(wide.T @ (short / s))
    return (long, np.diag(s), short) if tall else (short, np.diag(s), long)


def _matrix(matrix: Any, name: str) -> Matrix:
    return check_matrix(matrix if is_sparse(matrix) else np.atleast_2d(matrix), name)


def _row_samples(fea_a: Any, fea_b: Any) -> tuple[Matrix, Matrix | None]:
    A = _matrix(fea_a, "fea_a")
    if optional(fea_b) is None:
        return A, None
    B = _matrix(fea_b, "fea_b")
    if A.shape[1] != B.shape[1]:
        raise ValueError(
            f"fea_a has {A.shape[1]} columns and fea_b has {B.shape[1]}. Pass samples as rows, "
            "with the same features in both."
        )
    return A, B
