"""Measure the difference between two numeric arrays of one shape."""

from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import Array, Matrix, is_sparse, to_dense
from ..metrics import best_matching, contingency


@dataclass(frozen=True)
class Rules:
    """What counts as agreement for one variable."""

    rtol: float
    atol: float
    up_to_sign: bool = False
    up_to_permutation: bool = False
    up_to_rotation: bool = False

    def for_causes(self, error: float) -> "Rules":
        """Return the rules for a guessed cause, which must remove nearly all of the `error`."""
        return replace(self, rtol=min(self.rtol, error / 100), atol=0.0)


def measure(a: Matrix, b: Matrix, rules: Rules) -> tuple[bool, float]:
    """Return the verdict and relative error. NaN and Inf must be in the same places."""
    if rules.up_to_rotation and a.ndim == 2:
        a, b = _rotated(to_dense(a), to_dense(b)), to_dense(b)
    elif rules.up_to_sign or rules.up_to_rotation:
        a = _match_signs(a, b)
    x, y = entries(a, b)
    finite = np.isfinite(x) & np.isfinite(y)
    if not np.array_equal(x[~finite], y[~finite], equal_nan=True):
        return False, np.inf
    difference = x[finite] - y[finite]
    distance, size = norm(difference), norm(y[finite])
    error = distance / size if size else np.inf if distance else 0.0
    return bool(error <= rules.rtol or np.abs(difference).max() <= rules.atol), error


def compare_labels(a: Array, b: Array) -> tuple[bool, float | None, str]:
    """Return whether two vectors make one partition, the share that differs, and a note."""
    if a.ndim != 1 or not (np.isfinite(a).all() and np.isfinite(b).all()):
        return False, None, "up_to_permutation is for vectors of labels without NaN or Inf"
    table = contingency(b, a)
    wrong = len(a) - int(table[best_matching(table)].sum())
    note = f"{wrong} of {len(a)} labels differ after the best renaming"
    return wrong == 0, wrong / len(a), note if wrong else "up to renaming"


def entries(a: Matrix, b: Matrix) -> tuple[Array, Array]:
    """Return matching entries as flat arrays: all, or those that either sparse matrix stores."""
    if not is_sparse(a):
        return a.ravel(), b.ravel()
    positions = ((a != 0) + (b != 0)).nonzero()
    return to_dense(a[positions]).ravel(), to_dense(b[positions]).ravel()


def norm(x: Array) -> float:
    """Return the 2-norm without overflow or underflow."""
    largest = float(np.abs(x).max(initial=0))
    return largest * float(np.linalg.norm(x / largest)) if 0 < largest < np.inf else largest


def _match_signs(a: Matrix, b: Matrix) -> Matrix:
    """Flip the columns of `a` that point away from those of `b`."""
    products = _bounded(a).conj() * _bounded(b)
    signs = np.where(products.sum(axis=0).real < 0, -1, 1)
    return (a * signs).tocsr() if is_sparse(a) else a * signs


def _rotated(a: Array, b: Array) -> Array:
    """Return aQ for the orthogonal Q that brings it nearest to `b`."""
    from ..ops.linalg.svd import svd

    U, _, Vh = svd(_bounded(a).conj().T @ _bounded(b))
    return a @ (U @ Vh)


def _bounded(a: Matrix) -> Matrix:
    """Return `a` scaled to length 1, with 0 for NaN and Inf, so that products are safe."""
    a = a.copy()
    values = a.data if is_sparse(a) else a
    values[~np.isfinite(values)] = 0
    return a / (norm(values) or 1)
