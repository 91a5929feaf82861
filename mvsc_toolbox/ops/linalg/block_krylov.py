"""Leading eigenpairs of a symmetric operator that is cheap to apply to a block of vectors."""

import warnings
from collections.abc import Callable

import numpy as np

from ...core.arrays import Array
from .eigen import fix_signs, top_eigenpairs

# Maps an n x m block X to AX.
Operator = Callable[[Array], Array]

# Tolerances: enough to compare eigenvectors to 1e-8, and far finer than k-means can notice.
EXACT, FOR_CLUSTERING = 1e-11, 1e-7

_ROUNDING = 2e-14
# A direct solve is faster up to the first size, and affordable up to the second.
_DIRECT_BEST, _DIRECT_AFFORDABLE = 300, 4000
_SPARE_VECTORS = 2
_BLOCKS_BEFORE_RESTART = 6
_MAX_STEPS = 2000


def leading_eigenpairs(
    apply: Operator, size: int, count: int, start: Array | None = None, tolerance: float = EXACT
) -> tuple[Array, Array]:
    """Return what `top_eigenpairs` would for the `size` x `size` matrix behind `apply`.

    This is block Lanczos with thick restarts: the search space grows by the residuals of its
    leading Ritz vectors. Unlike ARPACK it multiplies whole blocks, finds repeated eigenvalues,
    and profits from a `start`, whose columns (of any number and rank) begin the search space.
    With the factor of a low-rank term among them, that term is solved at once.

    Residuals end below `tolerance` times the last eigenvalue, or at rounding level.
    """
    block = count + _SPARE_VECTORS
    capacity = _BLOCKS_BEFORE_RESTART * block + (0 if start is None else start.shape[1])
    if size <= max(_DIRECT_BEST, 2 * capacity):
        return _direct(apply, size, count)

    # Vectors are rows here, so that the part in use is contiguous.
    basis, images = np.empty((2, capacity, size))
    projected = np.empty((capacity, capacity))
    noise = np.random.default_rng(0).uniform(-1, 1, (block, size))
    fresh = noise if start is None else np.vstack([start.T, noise[:_SPARE_VECTORS]])
    fresh = _orthonormal_rows(fresh, basis[:0])
    if len(fresh) < count:
        fresh = np.vstack([fresh, _orthonormal_rows(noise[_SPARE_VECTORS:], fresh)])
    used = 0
    affordable = size <= _DIRECT_AFFORDABLE
    for _ in range(max(30, size // (2 * block)) if affordable else _MAX_STEPS):
        new, used = slice(used, used + len(fresh)), used + len(fresh)
        basis[new], images[new] = fresh, apply(fresh.T).T
        projected[new, :used] = images[new] @ basis[:used].T
        values, mixes = np.linalg.eigh(projected[:used, :used])
        values, mixes = values[::-1], np.ascontiguousarray(mixes[:, ::-1].T)

        ritz = mixes[:block] @ basis[:used]
        residuals = mixes[:block] @ images[:used] - values[:block, None] * ritz
        limit = max(tolerance * abs(values[count - 1]), _ROUNDING * abs(values).max())
        unsettled = np.einsum("ij,ij->i", residuals, residuals) > limit**2
        if not unsettled[:count].any():
            break
        fresh = _orthonormal_rows(residuals[unsettled], basis[:used])
        if used + len(fresh) > capacity:
            kept = capacity // 2
            basis[:kept], images[:kept] = mixes[:kept] @ basis[:used], mixes[:kept] @ images[:used]
            projected[:kept, :kept], used = np.diag(values[:kept]), kept
    else:
        if affordable:
            return _direct(apply, size, count)
        from sklearn.exceptions import ConvergenceWarning

        message = (
            "The leading eigenvalues are too close to tell apart, so the embedding is approximate. "
            "Use a better connected graph: a larger sigma, or more neighbours."
        )
        warnings.warn(message, ConvergenceWarning, stacklevel=2)
    return values[:count], fix_signs(ritz[:count].T)


def _direct(apply: Operator, size: int, count: int) -> tuple[Array, Array]:
    matrix, step = np.empty((size, size)), max(_DIRECT_BEST, size // 8)
    for start in range(0, size, step):
        matrix[start : start + step] = apply(np.eye(size, min(step, size - start), -start)).T
    return top_eigenpairs(matrix, count)


def _orthonormal_rows(rows: Array, against: Array) -> Array:
    """Return an orthonormal basis of what `rows` add to the orthonormal rows of `against`."""
    for _ in range(2):  # the second pass removes what rounding left in the first
        rows = rows - (rows @ against.T) @ against
        gram = rows @ rows.T
        scale = 1 / np.sqrt(np.maximum(gram.diagonal(), np.finfo(float).tiny))
        squares, mixes = np.linalg.eigh(gram * scale * scale[:, None])
        kept = squares > 1e-12
        rows = (mixes[:, kept] * scale[:, None] / np.sqrt(squares[kept])).T @ rows
    return rows
