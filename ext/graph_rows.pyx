"""Row-by-row steps of the graph methods."""

from libc.math cimport INFINITY, sqrt

import numpy as np


def project_rows(const Py_ssize_t[::1] starts, double[::1] values):
    """Project each run values[starts[i]:starts[i + 1]] on the simplex, in place.

    Entries of −inf are left out and become 0. This is Michelot's method: the threshold that
    would make the entries above the last one sum to 1 rises until it drops no more of them.
    """
    cdef double[::1] kept = np.empty(np.diff(starts).max(initial=0) + 1)
    cdef Py_ssize_t i, e, count, before
    cdef double peak, total, threshold, value
    with nogil:
        for i in range(starts.shape[0] - 1):
            peak = -INFINITY
            for e in range(starts[i], starts[i + 1]):
                peak = max(peak, values[e])
            if peak == -INFINITY:
                peak = 0
            count = starts[i + 1] - starts[i]
            for e in range(count):  # measured from the peak, which keeps huge rows exact
                values[starts[i] + e] -= peak
                kept[e] = values[starts[i] + e]
            threshold, before = -1, -1
            while 0 < count != before:
                before, count, total = count, 0, 0
                for e in range(before):
                    value = kept[e]
                    kept[count] = value
                    count += value > threshold
                for e in range(count):
                    total += kept[e]
                if count:
                    value = (total - 1) / count
                    if value > threshold:
                        threshold, before = value, -1
            for e in range(starts[i], starts[i + 1]):
                values[e] = max(values[e] - threshold, 0)


def edge_products(
    const Py_ssize_t[::1] rows,
    const Py_ssize_t[::1] columns,
    const double[:, ::1] A,
    const double[:, ::1] B,
):
    """Return (A Bᵀ)[rows, columns]."""
    result = np.empty(rows.shape[0])
    cdef double[::1] out = result
    cdef Py_ssize_t e, k
    cdef double total
    with nogil:
        for e in range(rows.shape[0]):
            total = 0
            for k in range(A.shape[1]):
                total += A[rows[e], k] * B[columns[e], k]
            out[e] = total
    return result


def ascend_labels(const double[:, ::1] G, Py_ssize_t[::1] labels):
    """Raise Σ_k (sum of G[:, k] over cluster k)/√(its size) by one sweep of single moves.

    No cluster may be empty, and none is emptied.
    """
    cdef Py_ssize_t i, k, old, best, c = G.shape[1]
    cdef double[::1] sums = np.zeros(c), sizes = np.zeros(c)
    cdef double gain, best_gain
    with nogil:
        for i in range(G.shape[0]):
            sums[labels[i]] += G[i, labels[i]]
            sizes[labels[i]] += 1
        for i in range(G.shape[0]):
            best = old = labels[i]
            if sizes[old] == 1:
                continue
            best_gain = sums[old] / sqrt(sizes[old])
            sums[old] -= G[i, old]
            sizes[old] -= 1
            best_gain -= sums[old] / sqrt(sizes[old])
            for k in range(c):
                gain = (sums[k] + G[i, k]) / sqrt(sizes[k] + 1) - sums[k] / sqrt(sizes[k])
                if k != old and gain > best_gain:
                    best, best_gain = k, gain
            labels[i] = best
            sums[best] += G[i, best]
            sizes[best] += 1
