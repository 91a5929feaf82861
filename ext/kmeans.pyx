"""The toolbox's one k-means: k-means++ seeding and Lloyd's iteration.

Both see the points only through a `Geometry`. The compiled one is for dense float64 points: the
comparisons make thousands of starts on a few hundred of them, where the time of a general library
goes into Python overhead. ops/kmeans.py has a subclass for every other kind of data.
"""

import numpy as np

from libc.math cimport INFINITY
from scipy.linalg.cython_blas cimport dgemm

cdef enum:
    BLOCK = 256


cdef class Geometry:
    """Points and k centres. Point i is at squares[i] + products[i, c] + offsets[c] from centre c."""

    cdef public const double[::1] squares
    cdef public double[::1] offsets
    cdef public Py_ssize_t block  # how many points `products` takes at a time
    cdef public object centres

    def place(self, centres):
        """Start from these centres, which are not modified."""
        raise NotImplementedError

    cpdef double[:, ::1] point_products(self, const Py_ssize_t[::1] rows):
        """Return −2 times the inner products of some points (down) with all points (across)."""
        raise NotImplementedError

    cpdef double[:, ::1] products(self, Py_ssize_t start, Py_ssize_t stop):
        """Return −2 times the inner products of a block of points (down) with the centres."""
        raise NotImplementedError

    cpdef double move(self, const Py_ssize_t[::1] labels, const Py_ssize_t[::1] sizes) except? -1:
        """Move each centre to its cluster, and return the sum of the squared shifts."""
        raise NotImplementedError


cdef class DenseGeometry(Geometry):
    """Squared Euclidean distances between dense float64 points and the means of clusters."""

    cdef const double[:, ::1] X
    cdef double[:, ::1] means, sums, scores

    def __init__(self, X):
        self.X, self.squares, self.block = X, np.einsum("ij,ij->i", X, X), BLOCK

    def place(self, centres):
        self.means = self.centres = np.array(centres, dtype=np.float64, order="C")
        if self.means.shape[1] != self.X.shape[1]:
            raise ValueError("k-means needs centres of the points' dimension.")
        self.sums, self.scores = np.empty_like(self.centres), np.empty((BLOCK, len(centres)))
        self.offsets = np.empty(len(centres))
        self.measure()

    cpdef double[:, ::1] point_products(self, const Py_ssize_t[::1] rows):
        cdef Py_ssize_t t, n = self.X.shape[0], d = self.X.shape[1], count = rows.shape[0]
        cdef double[:, ::1] chosen = np.empty((count, d)), out = np.empty((count, n))
        for t in range(count):
            chosen[t] = self.X[rows[t]]
        multiply(&chosen[0, 0], count, &self.X[0, 0], n, d, &out[0, 0])
        return out

    cpdef double[:, ::1] products(self, Py_ssize_t start, Py_ssize_t stop):
        cdef Py_ssize_t k = self.means.shape[0], d = self.means.shape[1]
        with nogil:
            multiply(&self.X[start, 0], stop - start, &self.means[0, 0], k, d, &self.scores[0, 0])
        return self.scores

    cpdef double move(self, const Py_ssize_t[::1] labels, const Py_ssize_t[::1] sizes) except? -1:
        cdef const double[:, ::1] X = self.X
        cdef double[:, ::1] means = self.means, sums = self.sums
        cdef Py_ssize_t i, j, c
        cdef double mean, shift = 0
        sums[:, :] = 0
        for i in range(X.shape[0]):
            c = labels[i]
            for j in range(X.shape[1]):
                sums[c, j] += X[i, j]
        for c in range(means.shape[0]):
            for j in range(X.shape[1]):
                mean = sums[c, j] / max(sizes[c], 1)
                shift += (mean - means[c, j]) * (mean - means[c, j])
                means[c, j] = mean
        self.measure()
        return shift

    cdef void measure(self) noexcept:
        cdef Py_ssize_t c, j
        for c in range(self.means.shape[0]):
            self.offsets[c] = 0
            for j in range(self.means.shape[1]):
                self.offsets[c] += self.means[c, j] * self.means[c, j]


cdef void multiply(const double* A, int n, const double* B, int k, int d, double* out) noexcept nogil:
    """out (n x k) = -2 A @ B.T"""
    cdef double alpha = -2, beta = 0
    dgemm("T", "N", &k, &n, &d, &alpha, <double*> B, &d, <double*> A, &d, &beta, out, &k)


def seed_rows(Geometry geometry, const double[:, ::1] draws):
    """Pick a point for each row of uniform `draws`: the best of that row's D²-sampled candidates.

    With one column this is plain k-means++, and with several its greedy form.
    """
    cdef const double[::1] squares = geometry.squares
    cdef Py_ssize_t n = squares.shape[0], c, t, i, tried, best
    cdef Py_ssize_t[::1] rows = np.empty(draws.shape[0], np.intp)
    cdef Py_ssize_t[::1] candidates = np.empty(draws.shape[1], np.intp)
    cdef double[::1] nearest = np.full(n, np.inf), cumulative = np.arange(1.0, n + 1)
    cdef double[:, ::1] distances
    cdef double total, best_total, own
    for c in range(draws.shape[0]):
        tried = draws.shape[1] if c else 1
        for t in range(tried):
            candidates[t] = first_above(cumulative, draws[c, t] * cumulative[n - 1])
        distances = geometry.point_products(candidates[:tried])
        best, best_total = 0, INFINITY
        for t in range(tried):
            total, own = 0, squares[candidates[t]]
            for i in range(n):
                distances[t, i] = min(max(distances[t, i] + squares[i] + own, 0), nearest[i])
                total += distances[t, i]
            if total < best_total:
                best, best_total = t, total
        rows[c], total = candidates[best], 0
        for i in range(n):
            nearest[i] = distances[best, i]
            total += nearest[i]
            cumulative[i] = total
    return np.asarray(rows)


cdef Py_ssize_t first_above(const double[::1] ascending, double target) noexcept nogil:
    cdef Py_ssize_t middle, low = 0, high = ascending.shape[0] - 1
    while low < high:
        middle = (low + high) // 2
        if ascending[middle] > target:
            high = middle
        else:
            low = middle + 1
    return low


def iterate(Geometry geometry, Py_ssize_t max_iter, double tol, bint refill):
    """Assign points and move centres until the labels repeat or the shift is at most `tol`.

    Return the labels, the inertia at the last assignment, and the number of passes.
    """
    cdef Py_ssize_t n = geometry.squares.shape[0], k = geometry.offsets.shape[0], i, c, n_iter = 0
    cdef Py_ssize_t[::1] labels = np.zeros(n, np.intp), previous = np.empty(n, np.intp)
    cdef Py_ssize_t[::1] sizes = np.empty(k, np.intp)
    cdef double[::1] distances = np.empty(n)
    cdef double inertia = 0, shift
    cdef bint changed
    if not (1 <= k <= n and max_iter >= 1):
        raise ValueError("k-means needs from 1 to N centres, and at least one pass.")
    for n_iter in range(1, max_iter + 1):
        labels, previous = previous, labels
        assign(geometry, labels, distances, sizes)
        if refill:
            refill_empty(labels, distances, sizes)
        shift = geometry.move(labels, sizes)
        for c in range(k):
            if sizes[c] == 0:
                geometry.offsets[c] = INFINITY
        inertia, changed = 0, False
        for i in range(n):
            inertia += distances[i]
            changed |= labels[i] != previous[i]
        if shift <= tol or not changed:
            break
    return np.asarray(labels), inertia, n_iter


cdef assign(Geometry geometry, Py_ssize_t[::1] labels, double[::1] distances, Py_ssize_t[::1] sizes):
    """Give each point its nearest centre, the first among equals."""
    cdef const double[::1] squares = geometry.squares, offsets = geometry.offsets
    cdef const double[:, ::1] products
    cdef Py_ssize_t i, c, best, stop, start = 0
    cdef double value, least
    sizes[:] = 0
    while start < labels.shape[0]:
        stop = min(start + geometry.block, labels.shape[0])
        products = geometry.products(start, stop)
        for i in range(start, stop):
            best, least = 0, INFINITY
            for c in range(sizes.shape[0]):
                value = products[i - start, c] + offsets[c]
                if value < least:
                    best, least = c, value
            labels[i], distances[i] = best, least + squares[i]
            sizes[best] += 1
        start = stop


cdef void refill_empty(Py_ssize_t[::1] labels, double[::1] distances, Py_ssize_t[::1] sizes) noexcept:
    """Give each empty cluster the point farthest from its centre that is not alone there."""
    cdef Py_ssize_t i, c, best
    for c in range(sizes.shape[0]):
        if sizes[c] == 0:
            best = -1
            for i in range(labels.shape[0]):
                if sizes[labels[i]] > 1 and (best < 0 or distances[i] > distances[best]):
                    best = i
            sizes[labels[best]] -= 1
            labels[best], sizes[c], distances[best] = c, 1, 0
