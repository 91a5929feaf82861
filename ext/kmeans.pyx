"""One start of k-means: greedy k-means++ seeding, then Lloyd's iteration.

The comparisons make thousands of starts on a few hundred points, where the time of a general
library goes into Python overhead.
"""

import numpy as np

from libc.math cimport INFINITY
from scipy.linalg.cython_blas cimport dgemm

cdef enum:
    BLOCK = 256


cdef void products(
    const double* points, int n, const double* centres, int k, int d, double* out
) noexcept nogil:
    """out (n x k) = -2 points @ centres.T"""
    cdef double alpha = -2, beta = 0
    dgemm("T", "N", &k, &n, &d, &alpha, <double*> centres, &d, <double*> points, &d, &beta, out, &k)


def seed_centres(const double[:, ::1] X, const double[::1] squares, const double[:, ::1] draws):
    """Return a centre for each row of uniform `draws`: the best of that row's D²-sampled points."""
    cdef Py_ssize_t n = X.shape[0], d = X.shape[1], k = draws.shape[0], trials = draws.shape[1]
    cdef Py_ssize_t c, t, i, low, high, best
    cdef double[:, ::1] centres = np.empty((k, d)), candidates = np.empty((trials, d))
    cdef double[:, ::1] distances = np.empty((trials, n))
    cdef double[::1] nearest = np.full(n, np.inf), cumulative = np.arange(1.0, n + 1)
    cdef Py_ssize_t[::1] picks = np.empty(trials, np.intp)
    cdef double target, total, best_total, value
    cdef Py_ssize_t tried
    with nogil:
        for c in range(k):
            tried = trials if c else 1
            for t in range(tried):
                target, low, high = draws[c, t] * cumulative[n - 1], 0, n - 1
                while low < high:
                    i = (low + high) // 2
                    if cumulative[i] > target:
                        high = i
                    else:
                        low = i + 1
                picks[t] = low
                for i in range(d):
                    candidates[t, i] = X[low, i]
            products(&candidates[0, 0], tried, &X[0, 0], n, d, &distances[0, 0])
            best, best_total = 0, INFINITY
            for t in range(tried):
                total = 0
                for i in range(n):
                    value = min(max(distances[t, i] + squares[i] + squares[picks[t]], 0), nearest[i])
                    distances[t, i] = value
                    total += value
                if total < best_total:
                    best, best_total = t, total
            total = 0
            for i in range(n):
                nearest[i] = distances[best, i]
                total += nearest[i]
                cumulative[i] = total
            for i in range(d):
                centres[c, i] = candidates[best, i]
    return np.asarray(centres)


def lloyd(
    const double[:, ::1] X, const double[::1] squares, double[:, ::1] centres, int max_iter,
    double tol,
):
    """Move `centres` until their squared shift is at most `tol`; return (labels, inertia).

    No cluster ends empty: it takes the point that lies farthest from its centre.
    """
    cdef Py_ssize_t n = X.shape[0], d = X.shape[1], k = centres.shape[0]
    cdef Py_ssize_t i, j, c, block, best, iteration
    cdef Py_ssize_t[::1] labels = np.empty(n, np.intp), sizes = np.empty(k, np.intp)
    cdef double[::1] lengths = np.empty(k), distances = np.empty(n)
    cdef double[:, ::1] scores = np.empty((BLOCK, k)), sums = np.empty((k, d))
    cdef double value, least, shift, inertia = 0
    if not (1 <= k <= n == squares.shape[0] and centres.shape[1] == d and max_iter >= 1):
        raise ValueError("k-means needs from 1 to N centres of the points' dimension.")
    with nogil:
        for iteration in range(max_iter):
            for c in range(k):
                lengths[c], sizes[c] = 0, 0
                for j in range(d):
                    lengths[c] += centres[c, j] * centres[c, j]
                    sums[c, j] = 0
            for block in range((n + BLOCK - 1) // BLOCK):
                products(
                    &X[block * BLOCK, 0], min(BLOCK, n - block * BLOCK), &centres[0, 0], k, d,
                    &scores[0, 0],
                )
                for i in range(block * BLOCK, min(block * BLOCK + BLOCK, n)):
                    best, least = 0, INFINITY
                    for c in range(k):
                        value = scores[i % BLOCK, c] + lengths[c]
                        if value < least:
                            best, least = c, value
                    labels[i], distances[i] = best, least + squares[i]
                    sizes[best] += 1
            for c in range(k):
                if sizes[c] == 0:
                    best = -1
                    for i in range(n):
                        if sizes[labels[i]] > 1 and (best < 0 or distances[i] > distances[best]):
                            best = i
                    sizes[labels[best]] -= 1
                    labels[best], sizes[c], distances[best] = c, 1, 0
            inertia, shift = 0, 0
            for i in range(n):
                inertia += distances[i]
                c = labels[i]
                for j in range(d):
                    sums[c, j] += X[i, j]
            for c in range(k):
                for j in range(d):
                    value = sums[c, j] / sizes[c]
                    shift += (value - centres[c, j]) * (value - centres[c, j])
                    centres[c, j] = value
            if shift <= tol:
                break
    return np.asarray(labels), inertia
