"""Recurrences on a symmetric tridiagonal T with diagonal d and off-diagonal e.

Each step of a recurrence waits for a division. LAPACK runs one recurrence at a time; here many run
side by side, which hides that wait. Arrays are n x count, with one column per recurrence.
"""

import numpy as np

from libc.math cimport fabs

cdef double EPS = 2.220446049250313e-16


cdef int check(const double[::1] d, const double[::1] e) except -1:
    if d.shape[0] != e.shape[0] + 1:
        raise ValueError("The diagonal must be one longer than the off-diagonal.")
    return 0


def eigenvalues(const double[::1] d, const double[::1] e, Py_ssize_t start, Py_ssize_t stop):
    """Return the eigenvalues from `start` to `stop` by bisection. They must lie within (−1, 1)."""
    check(d, e)
    cdef Py_ssize_t count = stop - start, i, j
    cdef double[::1] values = np.zeros(count), pivots = np.empty(count), below = np.empty(count)
    cdef double step = 0.5, square, diagonal, pivot
    with nogil:
        while step > EPS / 4:
            pivots[:], below[:] = 1, 0
            for i in range(d.shape[0]):
                # With a positive square, a zero pivot gives an infinity and never a NaN.
                diagonal, square = d[i], (e[i - 1] * e[i - 1] + 1e-300 if i else 0)
                for j in range(count):
                    pivot = diagonal - values[j] - square / pivots[j]
                    pivots[j] = pivot
                    below[j] += 1.0 if pivot < 0 else 0.0
            for j in range(count):
                values[j] += -step if below[j] > start + j else step
            step /= 2
    return np.asarray(values)


def eigenvectors(const double[::1] d, const double[::1] e, const double[::1] values):
    """Return unscaled vectors of the eigenvalues `values`, by twisted factorisation.

    T − λ is eliminated from the top and from the bottom, up to the row where the two meet with the
    smallest pivot. Close eigenvalues give vectors that are not orthogonal.
    """
    check(d, e)
    cdef Py_ssize_t n = d.shape[0], count = values.shape[0], i, j
    cdef double[:, ::1] down = np.zeros((n, count)), up = np.zeros((n, count))
    cdef double[::1] least = np.full(count, np.inf), twist = np.zeros(count)
    cdef double diagonal, before, after, pivot, row, tiny = 1e-100
    with nogil:
        # Entry i of a vector is down[i] times the next entry, or up[i] times the previous one.
        for i in range(n - 1):
            diagonal, before, after = d[i], (e[i - 1] if i else 0), e[i]
            for j in range(count):
                down[i, j] = after / (values[j] - diagonal - before * down[max(i - 1, 0), j] + tiny)
        for i in range(n - 1, -1, -1):
            diagonal, before, after = d[i], (e[i - 1] if i else 0), (e[i] if i < n - 1 else 0)
            row = i
            for j in range(count):
                pivot = values[j] - diagonal - after * up[min(i + 1, n - 1), j]
                up[i, j] = before / (pivot + tiny)
                pivot = fabs(pivot - before * down[max(i - 1, 0), j])
                twist[j] = row if pivot < least[j] else twist[j]
                least[j] = pivot if pivot < least[j] else least[j]
        least[:] = 0
        for i in range(n - 1, -1, -1):
            row = i
            for j in range(count):
                least[j] = down[i, j] * least[j] + (1.0 if row == twist[j] else 0.0)
                down[i, j] = least[j]
        for i in range(1, n):
            row = i
            for j in range(count):
                pivot = up[i, j] * down[i - 1, j]
                down[i, j] += pivot if row > twist[j] else 0.0
    return np.asarray(down)


def solve_damped(
    const double[::1] d, const double[::1] e, const double[::1] weights, double[:, ::1] B
):
    """Overwrite each column b of B with the solution of (I + weight·T) x = b, unpivoted."""
    check(d, e)
    cdef Py_ssize_t n = d.shape[0], count = weights.shape[0], i, j
    if B.shape[0] != n or B.shape[1] != count:
        raise ValueError("The right-hand sides do not fit the matrix and the weights.")
    cdef double[:, ::1] ratios = np.zeros((n, count))
    cdef double diagonal, before, after, inverse
    cdef Py_ssize_t last
    with nogil:
        for i in range(n):
            diagonal, before, after = d[i], (e[i - 1] if i else 0), (e[i] if i < n - 1 else 0)
            last = max(i - 1, 0)
            for j in range(count):
                inverse = 1 / (1 + weights[j] * (diagonal - before * ratios[last, j]))
                ratios[i, j] = weights[j] * after * inverse
                B[i, j] = (B[i, j] - weights[j] * before * B[last, j]) * inverse
        for i in range(n - 2, -1, -1):
            for j in range(count):
                B[i, j] -= ratios[i, j] * B[i + 1, j]
