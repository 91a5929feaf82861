"""Guess why ours (`a`) differs from theirs (`b`), by trying the usual mistakes of a port."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, permutations
from math import isqrt

import numpy as np

from ..core.arrays import Array, Matrix, is_sparse
from .measure import Rules, compare_labels, entries, measure, norm

_ROW_MAJOR = "a row-major reshape or ravel; pass order='F'"
_DENSE_UP_TO = 2**22  # larger sparse matrices get only the tests that keep them sparse


def likely_cause(a: Matrix, b: Matrix, rules: Rules) -> str:
    """Return the most specific cause that fits."""
    if is_sparse(a) and max(np.prod(a.shape), np.prod(b.shape)) <= _DENSE_UP_TO:
        a, b = a.toarray(), b.toarray()
    if a.shape != b.shape:
        causes = chain(_transposes(a, b, rules), _other_shapes(a, b, rules))
        return next(causes, "the shapes differ")
    tests = [_complex, _transposes, _whole_array]
    if not is_sparse(a) and a.size > 2 and np.isfinite(a).all() and np.isfinite(b).all():
        tests += [_row_major, _off_by_one, _same_span, _same_values]
    return next(chain(*(test(a, b, rules) for test in tests)), "") or _size_of_difference(a, b)


def _agree(a: Matrix, b: Matrix, rules: Rules) -> bool:
    return measure(a, b, rules)[0]


def _complex(a: Matrix, b: Matrix, rules: Rules) -> Iterator[str]:
    x, y = entries(a, b)
    ours, theirs = (norm(z.imag) > max(rules.rtol, 1e-14) * norm(z.real) for z in (x, y))
    if ours and theirs and _agree(x.conj(), y, rules):
        yield "theirs is the complex conjugate; MATLAB's A' is A.conj().T"
    if ours != theirs:
        side, other, z, real = ("ours", "theirs", x, y) if ours else ("theirs", "ours", y, x)
        note = f"{side} is complex and {other} is real"
        if _agree(z.real, real.real, rules):
            yield f"{note}; the real parts agree"
        if _agree(abs(z), real.real, rules):
            yield f"{note}; {other} is the absolute value"
        if theirs and np.isnan(x).any():
            yield f"{note}; a root or log of a negative number is NaN in NumPy, complex in MATLAB"
        yield note


def _transposes(a: Matrix, b: Matrix, rules: Rules) -> Iterator[str]:
    if a.ndim == b.ndim <= 4:
        for axes in list(permutations(range(a.ndim)))[1:]:
            if tuple(a.shape[axis] for axis in axes) != b.shape:
                continue
            if _agree(a.T.tocsr() if is_sparse(a) else a.transpose(axes), b, rules):
                note = "agrees if transposed" if a.ndim == 2 else f"agrees after transpose{axes}"
                reversed_alike = a.shape == b.shape and axes == tuple(range(a.ndim))[::-1]
                yield f"{note}; or {_ROW_MAJOR}" if reversed_alike else note


def _other_shapes(a: Matrix, b: Matrix, rules: Rules) -> Iterator[str]:
    if is_sparse(a):
        return
    if a.size == b.size:
        for order in ("F", "C"):
            if _agree(a.reshape(b.shape, order=order), b, rules):
                yield f"agrees after reshape({b.shape}, order={order!r})"
    gaps = np.subtract(a.shape, b.shape) if a.ndim == b.ndim else np.zeros(1)
    if abs(gaps).sum() == 1:
        axis = int(abs(gaps).argmax())
        side, long, short = ("ours", b, a) if gaps[axis] < 0 else ("theirs", a, b)
        for end, position in ("first", 0), ("last", -1):
            if _agree(np.delete(long, position, axis), short, rules):
                yield f"an index is off by one: {side} lacks the {end} {_part(a, axis)}"


def _whole_array(a: Matrix, b: Matrix, rules: Rules) -> Iterator[str]:
    """Try NaN, an offset, signs, a factor and renamed labels."""
    x, y = entries(a, b)
    finite = np.isfinite(x) & np.isfinite(y)
    if not np.array_equal(x[~finite], y[~finite], equal_nan=True):
        counts = (~np.isfinite(x)).sum(), (~np.isfinite(y)).sum()
        yield "NaN or Inf do not match: {} in ours, {} in theirs".format(*counts)
    x, y = x[finite], y[finite]
    for offset, cause in (1, ": MATLAB counts from 1"), (-1, ""):
        if not is_sparse(a) and _is_whole(y) and np.array_equal(x + offset, y):
            yield f"theirs = ours {'+' if offset > 0 else '-'} 1{cause}"
    if _agree(a, b, Rules(rules.rtol, rules.atol, up_to_sign=True)):
        yield "agrees up to the signs of columns; see up_to_sign"
    if len(x) > 1 and x.any() and y.any():
        factor = np.vdot(x / norm(x), y) / norm(x)
        if _agree(factor * x, y, rules):
            yield f"theirs = {factor:.9g} * ours"
    if a.ndim == 1 and _repeats_labels(x) and _repeats_labels(y) and compare_labels(x, y)[0]:
        yield "the same partition with other labels; see up_to_permutation"


def _row_major(a: Array, b: Array, rules: Rules) -> Iterator[str]:
    """Look for an array T of up to three axes that MATLAB read by columns, and the port by rows.

    Each of its possible shapes is first tried on a few of the largest entries.
    """
    if not _agree(np.sort(a, axis=None), np.sort(b, axis=None), rules):
        return
    y = b.ravel(order="F")
    probes = np.argsort(abs(y))[-16:]
    # Either both reshapes of T went by rows, or only the flattening did.
    for x in (a.ravel(), a.ravel(order="F")):
        for shape in _shapes(a.size):
            positions = np.ravel_multi_index(np.unravel_index(probes, shape, order="F"), shape)
            if _agree(x[positions], y[probes], replace(rules, rtol=max(rules.rtol, 1e-6))) and (
                _agree(x.reshape(shape).ravel(order="F"), y, rules)
            ):
                yield _ROW_MAJOR


def _shapes(size: int) -> Iterator[tuple[int, int, int]]:
    small = [n for n in range(1, isqrt(size) + 1) if size % n == 0]
    divisors = sorted({*small, *(size // n for n in small)})
    for rows in divisors:
        for columns in divisors:
            if size % (rows * columns) == 0:
                yield rows, columns, size // (rows * columns)


def _off_by_one(a: Array, b: Array, rules: Rules) -> Iterator[str]:
    plain = Rules(rules.rtol, rules.atol)
    for axis in range(a.ndim):
        x, y, part = np.moveaxis(a, axis, 0), np.moveaxis(b, axis, 0), _part(a, axis)
        if len(x) < 2 or (a.ndim == 1 and len(x) < 4):
            continue
        head, tail = slice(None, -1), slice(1, None)
        for ours, theirs, note in [
            (head, tail, f"{part} i of ours is {part} i + 1 of theirs"),
            (tail, head, f"{part} i of ours is {part} i - 1 of theirs"),
            (tail, tail, f"only the first {part} differs"),
            (head, head, f"only the last {part} differs"),
        ]:
            if y[theirs].any() and _agree(x[ours], y[theirs], plain):
                yield f"{'perhaps ' * (ours == theirs)}an index is off by one: {note}"


def _same_span(a: Array, b: Array, rules: Rules) -> Iterator[str]:
    """Only for tall matrices of full rank: any two square ones span the same space."""
    if a.ndim != 2 or a.shape[0] <= a.shape[1] or not (a.any() and b.any()):
        return
    mix = np.linalg.lstsq(a, b)[0]
    if (
        np.isfinite(mix).all()
        and np.linalg.matrix_rank(mix) == len(mix)
        and _agree(a @ mix, b, rules)
    ):
        if _agree(a[:, ::-1], b, replace(rules, up_to_sign=True)):
            yield "the columns span the same space, in reverse order; see up_to_rotation"
        if _agree(a, b, replace(rules, up_to_rotation=True)):
            yield "the columns span the same space; see up_to_rotation"
        yield "the columns span the same space, but have other lengths or angles"


def _same_values(a: Array, b: Array, rules: Rules) -> Iterator[str]:
    if _agree(np.sort(a, axis=None), np.sort(b, axis=None), rules):
        reverse = a.ndim == 1 and _agree(a[::-1], b, rules)
        yield f"the same values in {'reverse' if reverse else 'another'} order"


def _size_of_difference(a: Matrix, b: Matrix) -> str:
    x, y = entries(a, b)
    x, y = x[np.isfinite(x)], y[np.isfinite(x)]
    note = f"largest difference {np.abs(x - y).max():.3g}"
    if a.shape in ((), (1,)):
        note += f" (ours {a.item():.10g}, theirs {b.item():.10g})"
    return note + "; if both should be 0, see atol" * (max(norm(x), norm(y)) < 1e-12)


def _part(a: Array, axis: int) -> str:
    return "entry" if a.ndim == 1 else ("row", "column", "slice")[min(axis, 2)]


def _is_whole(x: Array) -> bool:
    return bool((x == x.real.round()).all())


def _repeats_labels(x: Array) -> bool:
    """Tell whether `x` looks like labels: whole numbers, few of them distinct."""
    return _is_whole(x) and len(np.unique(x)) <= min(len(x) / 2, 1000)
