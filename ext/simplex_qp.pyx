"""Many small quadratic programs on the simplex, solved exactly by an active set."""

from libc.math cimport INFINITY, sqrt

import numpy as np

cdef double TOLERANCE = 1e-13


cdef struct Face:
    # The program min uᵀMu − 2Σu with M = G − b1ᵀ − 1bᵀ + c, restricted to `size` members.
    Py_ssize_t m, size
    const double* G
    const double* b
    double c
    Py_ssize_t* members
    double* R  # row t: the Cholesky row of member t, continued over all m variables
    double* y  # the forward substitution of the ones
    double* slack  # row t: 1 − Mu at the optimum over the first t members


cdef inline bint append(Face* f, Py_ssize_t j) noexcept nogil:
    """Add variable j, unless it depends on the members."""
    cdef Py_ssize_t t, k, m = f.m, s = f.size
    cdef double* row = f.R + s * m
    cdef const double* p
    cdef double a, a2, a3, a4, diagonal, shift = f.c - f.b[j]
    for k in range(m):
        row[k] = f.G[j * m + k] - f.b[k] + shift
    diagonal = row[j]
    t = 0
    while t + 4 <= s:
        p = f.R + t * m
        a, a2, a3, a4 = p[j], p[m + j], p[2 * m + j], p[3 * m + j]
        for k in range(m):
            row[k] -= a * p[k] + a2 * p[m + k] + a3 * p[2 * m + k] + a4 * p[3 * m + k]
        t += 4
    while t < s:
        p = f.R + t * m
        a = p[j]
        for k in range(m):
            row[k] -= a * p[k]
        t += 1
    if not row[j] > 1e-15 * diagonal:
        return False
    a = 1 / sqrt(row[j])
    a2 = f.slack[s * m + j] * a
    for k in range(m):
        row[k] *= a
        f.slack[(s + 1) * m + k] = f.slack[s * m + k] - a2 * row[k]
    f.slack[(s + 1) * m + j] = -INFINITY  # a member is never chosen again
    f.y[s], f.members[s] = a2, j
    f.size += 1
    return True


cdef inline void back_substitute(
    Face* f, const double* y, Py_ssize_t stride, double* target
) noexcept nogil:
    """Finish solving the members' system, given its forward substitution y."""
    cdef Py_ssize_t t, k, j
    for t in range(f.size):
        target[t] = y[t * stride]
    for t in range(f.size - 1, -1, -1):
        j = f.members[t]
        target[t] /= f.R[t * f.m + j]
        for k in range(t):
            target[k] -= target[t] * f.R[k * f.m + j]


cdef inline void drop(Face* f, Py_ssize_t leaving, double* u) noexcept nogil:
    """Remove the member at position `leaving`."""
    cdef Py_ssize_t t, j, size = f.size
    u[f.members[leaving]] = 0
    f.size = leaving
    for t in range(leaving + 1, size):
        j = f.members[t]
        if not append(f, j):
            u[j] = 0


cdef bint exchange(Face* f, Py_ssize_t j, double* u, double* w) noexcept nogil:
    """Add j, along which the objective falls without curving up, in place of other members.

    u is the members' optimum. It moves so that it stays their optimum as u[j] grows.
    """
    cdef Py_ssize_t t, blocking
    cdef double step
    while True:
        back_substitute(f, f.R + j, f.m, w)
        step, blocking = INFINITY, -1
        for t in range(f.size):
            if w[t] > 0 and u[f.members[t]] / w[t] < step:
                step, blocking = u[f.members[t]] / w[t], t
        if blocking < 0:
            u[j] = 0
            return False
        for t in range(f.size):
            u[f.members[t]] -= step * w[t]
        u[j] += step
        drop(f, blocking, u)
        if append(f, j):
            return True


cdef inline Py_ssize_t steepest(Face* f) noexcept nogil:
    """Return the variable along which the objective falls fastest, or −1 if there is none."""
    cdef double* slack = f.slack + f.size * f.m
    cdef Py_ssize_t j, best = -1
    cdef double slope = TOLERANCE
    for j in range(f.m):
        if slack[j] > slope:
            best, slope = j, slack[j]
    return best


cdef inline bint grow(Face* f, double* u, double* work) noexcept nogil:
    """From the members' optimum u, add the steepest variable; False if there is none."""
    cdef Py_ssize_t j
    while True:
        j = steepest(f)
        if j < 0 or append(f, j):
            return j >= 0
        if f.slack[f.size * f.m + j] > 100 * TOLERANCE and exchange(f, j, u, work):
            return True
        f.slack[f.size * f.m + j] = 0


cdef void retreat(Face* f, double* u, double* target) noexcept nogil:
    """Move the feasible u towards the members' optimum, dropping those that reach 0 on the way."""
    cdef Py_ssize_t t, j, blocking
    cdef double step, ratio
    while True:
        back_substitute(f, f.y, 1, target)
        step, blocking = INFINITY, -1
        for t in range(f.size):
            if target[t] <= 0:
                j = f.members[t]
                ratio = u[j] / (u[j] - target[t]) if u[j] > 0 else 0
                if ratio <= step:
                    step, blocking = ratio, t
        if blocking < 0:
            break
        for t in range(f.size):
            u[f.members[t]] += step * (target[t] - u[f.members[t]])
        drop(f, blocking, u)
    for t in range(f.size):
        u[f.members[t]] = target[t]


cdef void solve(Face* f, double* u, double* target) noexcept nogil:
    """Run Lawson and Hanson's method from the best vertex.

    Several variables join at a time until that overshoots; single steps then ensure the end.
    """
    cdef Py_ssize_t _, j, size, nearest = 0, stride = 8
    for j in range(f.m):
        if f.G[j * (f.m + 1)] - 2 * f.b[j] < f.G[nearest * (f.m + 1)] - 2 * f.b[nearest]:
            nearest = j
    f.size = 0
    append(f, nearest)
    retreat(f, u, target)
    for _ in range(30 * f.m):  # it ends long before; the cap only guards against rounding cycles
        if not grow(f, u, target):
            return
        size = f.size + stride - 1
        while f.size < size:
            j = steepest(f)
            if j < 0 or not append(f, j):
                break
        size = f.size
        retreat(f, u, target)
        if f.size < size:
            stride = max(1, stride // 2)


def solve_simplex_programs(const double[:, ::1] G, const double[:, ::1] B, const double[::1] c):
    """For each row b of B, return the z ≥ 0 with Σz = 1 that minimises zᵀGz − 2bᵀz.

    The objective must be convex on the simplex, and c[i] must make it positive there. Then, with
    M = G − b1ᵀ − 1bᵀ + c[i], z is the non-negative minimiser of uᵀMu − 2Σu, scaled to sum 1.
    """
    cdef Py_ssize_t i, j, m = G.shape[0]
    result = np.zeros((B.shape[0], m))
    cdef double[:, ::1] Z = result, R = np.empty((m + 1, m)), slack = np.ones((m + 1, m))
    cdef double[::1] y = np.empty(m), target = np.empty(m)
    cdef Py_ssize_t[::1] members = np.empty(m, dtype=np.intp)
    cdef double total
    cdef Face f
    f.m, f.G, f.members = m, &G[0, 0], &members[0]
    f.R, f.y, f.slack = &R[0, 0], &y[0], &slack[0, 0]
    with nogil:
        for i in range(B.shape[0]):
            f.b, f.c = &B[i, 0], c[i]
            solve(&f, &Z[i, 0], &target[0])
            total = 0
            for j in range(m):
                total += Z[i, j]
            for j in range(m):
                Z[i, j] /= total
    return result
