"""Pick the nearest samples from a block of inner products, in one pass."""

from libc.math cimport INFINITY


def select_nearest(
    const double[:, ::1] products,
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
    cdef Py_ssize_t i, j, slot, last = indices.shape[1] - 1
    cdef double value, worst, base = 0, floor = -INFINITY if own is None else 0
    if last < 0:
        return
    with nogil:
        for i in range(products.shape[0]):
            for slot in range(last + 1):
                values[i, slot] = INFINITY
                indices[i, slot] = 0
            worst = INFINITY
            if own is not None:
                base = own[i]
            for j in range(products.shape[1]):
                value = (base + offsets[j]) - 2 * products[i, j]
                if value < worst and worst > floor and j != skipped[i]:
                    value = max(value, floor)
                    slot = last
                    while slot > 0 and values[i, slot - 1] > value:
                        values[i, slot] = values[i, slot - 1]
                        indices[i, slot] = indices[i, slot - 1]
                        slot -= 1
                    values[i, slot] = value
                    indices[i, slot] = j
                    worst = values[i, last]
