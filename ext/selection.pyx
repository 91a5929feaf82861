"""Pick the nearest samples from a block of inner products."""

import numpy as np

from cython cimport floating
from libc.float cimport DBL_MAX
from libc.math cimport INFINITY


def select_nearest(
    const floating[:, ::1] products,
    const double[::1] offsets,
    const Py_ssize_t[::1] skipped,
    Py_ssize_t[:, ::1] indices,
    double[:, ::1] values,
    const double[::1] own=None,
):
    """Fill each row with the smallest of offsets[j] − 2·products[i, j], ascending, and their j.

    Row i leaves out column skipped[i]. Ties go to the lower j. With the rows' `own` squared
    lengths, the values are whole distances: (own[i] + offsets[j]) − 2·products[i, j], at least 0.
    """
    cdef Py_ssize_t i, j, place, n = products.shape[1], count = indices.shape[1]
    cdef double value, worst, base = 0, floor = -INFINITY if own is None else 0
    cdef double[::1] row = np.empty(n), minima = np.empty(count)
    cdef Py_ssize_t[:, ::1] work = np.empty((4, n + 1), np.intp)
    if count == 0:
        return
    with nogil:
        for i in range(products.shape[0]):
            for place in range(count):
                values[i, place], indices[i, place] = INFINITY, 0
            worst = INFINITY
            if own is not None:
                base = own[i]
            if n > 4 * count * count:  # few entries get in, so one pass is the fastest
                for j in range(n):
                    value = (base + offsets[j]) - 2 * <double>products[i, j]
                    if value < worst and worst > floor and j != skipped[i]:
                        insert(max(value, floor), j, count - 1, &indices[i, 0], &values[i, 0])
                        worst = values[i, count - 1]
                continue
            for j in range(n):
                row[j] = max((base + offsets[j]) - 2 * <double>products[i, j], floor)
            if 0 <= skipped[i] < n:
                row[skipped[i]] = INFINITY
            for place in range(shortlist(&row[0], n, count, &minima[0], work)):
                j = work[0, place]
                if row[j] < values[i, count - 1]:
                    insert(row[j], j, min(place, count - 1), &indices[i, 0], &values[i, 0])


cdef inline void insert(
    double value, Py_ssize_t index, Py_ssize_t place, Py_ssize_t* indices, double* values
) noexcept nogil:
    """Overwrite `place` in a sorted list, and move the new entry before all larger ones."""
    while place > 0 and values[place - 1] > value:
        values[place], indices[place] = values[place - 1], indices[place - 1]
        place -= 1
    values[place], indices[place] = value, index


cdef Py_ssize_t shortlist(
    const double* row, Py_ssize_t n, Py_ssize_t count, double* minima, Py_ssize_t[:, ::1] work
) noexcept nogil:
    """Put in work[0] columns that hold the `count` smallest, nearly sorted; return how many.

    Each of `count` groups has an entry up to the largest of their minima, so larger ones are out.
    The rest are sorted into buckets, which saves the insertion most of its steps.
    """
    cdef Py_ssize_t *listed = &work[0, 0]
    cdef Py_ssize_t *columns = &work[1, 0]
    cdef Py_ssize_t *buckets = &work[2, 0]
    cdef Py_ssize_t *starts = &work[3, 0]
    cdef Py_ssize_t j, group, found = 0
    cdef double position, scale, low = INFINITY, high = -INFINITY
    for j in range(count):
        minima[j] = DBL_MAX
    for group in range(n // count):
        for j in range(count):
            minima[j] = min(minima[j], row[group * count + j])
    for j in range(count):
        low, high = min(low, minima[j]), max(high, minima[j])
    for j in range(n):
        columns[found] = j
        found += row[j] < high
    j = 0
    while found < count and j < n:  # a sparse row has far more ties than are needed
        columns[found] = j
        found += row[j] == high
        j += 1

    scale = found / (high - low)
    for j in range(found + 1):
        starts[j] = 0
    for j in range(found):
        position = max((row[columns[j]] - low) * scale, 0)
        buckets[j] = <Py_ssize_t>position if position < found else found - 1  # NaN goes last
        starts[buckets[j] + 1] += 1
    for j in range(found):
        starts[j + 1] += starts[j]
    for j in range(found):
        listed[starts[buckets[j]]] = columns[j]
        starts[buckets[j]] += 1
    return found
