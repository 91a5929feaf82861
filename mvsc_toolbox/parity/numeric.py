"""Compare two numeric arrays, and guess why they differ."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import permutations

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


def compare_numbers(a: Matrix, b: Matrix, rules: Rules) -> tuple[bool, float | None, str]:
    """Return whether ours (`a`) agrees with theirs (`b`), the error, and a note."""
    if 0 in a.shape or 0 in b.shape:
        both = 0 in a.shape and 0 in b.shape
        return both, None, "" if both else "one is empty"
    if not (is_sparse(a) and is_sparse(b)) or _is_vector(a) or rules.up_to_permutation:
        a, b = to_dense(a), to_dense(b)
    a, b = _as_float(a), _as_float(b)
    if a.shape != b.shape:
        return False, None, _rearrangement(a, b, rules) or "the shapes differ"
    if rules.up_to_permutation:
        return _compare_labels(a, b)
    agrees, error = _measure(a, b, rules)
    if agrees:
        note = "within atol" if error > rules.rtol else "up to sign" if rules.up_to_sign else ""
        return True, error, note
    return False, error, _rearrangement(a, b, rules) or next(_causes(a, b, rules))


def _is_vector(a: Matrix) -> bool:
    return a.ndim == 1 or 1 in a.shape


def _as_float(a: Matrix) -> Matrix:
    """Widen the type, and drop what MATLAB does not keep: trailing 1s, a vector's orientation."""
    a = a.astype(complex if a.dtype.kind == "c" else float, copy=False)
    if is_sparse(a):
        from scipy.sparse import csr_array

        return csr_array(a)
    while a.ndim and a.shape[-1] == 1:
        a = a[..., 0]
    return a.ravel() if a.size == max(a.shape, default=1) else a


def _entries(a: Matrix, b: Matrix) -> tuple[Array, Array]:
    """Return matching entries as flat arrays: all, or those that either sparse matrix stores."""
    if not is_sparse(a):
        return a.ravel(), b.ravel()
    positions = ((a != 0) + (b != 0)).nonzero()
    return to_dense(a[positions]).ravel(), to_dense(b[positions]).ravel()


def _norm(x: Array) -> float:
    """Return the 2-norm without overflow or underflow."""
    largest = float(np.abs(x).max(initial=0))
    return largest * float(np.linalg.norm(x / largest)) if 0 < largest < np.inf else largest


def _measure(a: Matrix, b: Matrix, rules: Rules) -> tuple[bool, float]:
    """Return the verdict and relative error. NaN and Inf must be in the same places."""
    x, y = _entries(_match_signs(a, b) if rules.up_to_sign else a, b)
    finite = np.isfinite(x) & np.isfinite(y)
    if not np.array_equal(x[~finite], y[~finite], equal_nan=True):
        return False, np.inf
    difference = x[finite] - y[finite]
    distance, size = _norm(difference), _norm(y[finite])
    error = distance / size if size else np.inf if distance else 0.0
    return bool(error <= rules.rtol or np.abs(difference).max() <= rules.atol), error


def _match_signs(a: Matrix, b: Matrix) -> Matrix:
    """Flip the columns of `a` that point away from those of `b`."""
    products = _bounded(a).conj() * _bounded(b)
    signs = np.where(products.sum(axis=0).real < 0, -1, 1)
    return (a * signs).tocsr() if is_sparse(a) else a * signs


def _bounded(a: Matrix) -> Matrix:
    """Return `a` scaled to length 1, with 0 for NaN and Inf, so that products are safe."""
    a = a.copy()
    values = a.data if is_sparse(a) else a
    values[~np.isfinite(values)] = 0
    return a / (_norm(values) or 1)


def _compare_labels(a: Array, b: Array) -> tuple[bool, float | None, str]:
    if a.ndim != 1 or not (np.isfinite(a).all() and np.isfinite(b).all()):
        return False, None, "up_to_permutation is for vectors of labels without NaN or Inf"
    table = contingency(b, a)
    wrong = len(a) - int(table[best_matching(table)].sum())
    note = f"{wrong} of {len(a)} labels differ after the best renaming"
    return wrong == 0, wrong / len(a), note if wrong else "up to renaming"


def _rearrangement(a: Matrix, b: Matrix, rules: Rules) -> str:
    """Name the transpose or reshape that makes `a` agree, if there is one."""
    if a.ndim == b.ndim <= 4:
        for axes in list(permutations(range(a.ndim)))[1:]:
            if tuple(a.shape[axis] for axis in axes) != b.shape:
                continue
            if _measure(a.T.tocsr() if is_sparse(a) else a.transpose(axes), b, rules)[0]:
                return "agrees if transposed" if a.ndim == 2 else f"agrees after transpose{axes}"
    if not is_sparse(a) and a.size == b.size and a.shape != b.shape:
        for order in ("F", "C"):
            if _measure(a.reshape(b.shape, order=order), b, rules)[0]:
                return f"agrees after reshape({b.shape}, order={order!r})"
    return ""


def _causes(a: Matrix, b: Matrix, rules: Rules) -> Iterator[str]:
    """Yield the likely causes of a difference, the most specific first."""
    x, y = _entries(a, b)
    finite = np.isfinite(x) & np.isfinite(y)
    if not np.array_equal(x[~finite], y[~finite], equal_nan=True):
        counts = (~np.isfinite(x)).sum(), (~np.isfinite(y)).sum()
        yield "NaN or Inf do not match: {} in ours, {} in theirs".format(*counts)
    x, y = x[finite], y[finite]
    for offset, cause in (1, ": MATLAB counts from 1"), (-1, ""):
        if not is_sparse(a) and _is_whole(y) and np.array_equal(x + offset, y):
            yield f"theirs = ours {'+' if offset > 0 else '-'} 1{cause}"
    if _measure(a, b, Rules(rules.rtol, rules.atol, up_to_sign=True))[0]:
        yield "agrees up to the signs of columns; see up_to_sign"
    if len(x) > 1 and x.any() and y.any():
        factor = np.vdot(x / _norm(x), y) / _norm(x)
        if _measure(factor * x, y, rules)[0]:
            yield f"theirs = {factor:.9g} * ours"
    if a.ndim == 1 and _repeats_labels(x) and _repeats_labels(y) and _compare_labels(x, y)[0]:
        yield "the same partition with other labels; see up_to_permutation"
    yield f"largest difference {np.abs(x - y).max():.3g}"


def _is_whole(x: Array) -> bool:
    return bool((x == x.real.round()).all())


def _repeats_labels(x: Array) -> bool:
    """Tell whether `x` looks like labels: whole numbers, few of them distinct."""
    return _is_whole(x) and len(np.unique(x)) <= min(len(x) / 2, 1000)
