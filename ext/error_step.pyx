"""The E-step and the elementwise half of the Z-step, for one view.

R = X − XZ, the error E and its multiplier Y have one shape. `models/_engine/array_kernels.py` has
the twins, with the formulas. Compilers vectorise a loop only if few of its arrays could overlap,
so each row takes several short loops.
"""

from cython cimport floating


cdef int check(const floating[:, ::1] A, const floating[:, ::1] B, const floating[:, ::1] C) except -1:
    if not (A.shape[0] == B.shape[0] == C.shape[0] and A.shape[1] == B.shape[1] == C.shape[1]):
        raise ValueError("The arrays differ in shape.")
    return 0


cdef int check_length(const floating[::1] values, Py_ssize_t length) except -1:
    if values.shape[0] != length:
        raise ValueError("The arrays differ in shape.")
    return 0


cdef inline void add_squares(
    const floating* r, const floating* y, floating inverse, floating* sums, Py_ssize_t N
) noexcept nogil:
    cdef Py_ssize_t j
    cdef floating shifted
    for j in range(N):
        shifted = r[j] + inverse * y[j]
        sums[j] += shifted * shifted


def z_correction(
    floating[:, ::1] P, const floating[::1] s, floating[:, ::1] R,
    const floating[:, ::1] E, const floating[:, ::1] Y, double mu, double rho,
    floating[::1] squares,
):
    cdef Py_ssize_t N = R.shape[1], i, j
    cdef floating inverse = 1 / mu, value, gain
    cdef floating* p
    cdef floating* r
    cdef const floating* e
    cdef const floating* y
    check(P, R, R)
    check(R, E, Y)
    check_length(s, R.shape[0])
    check_length(squares, N)
    with nogil:
        squares[:] = 0
        for i in range(R.shape[0]):
            p, r, e, y = &P[i, 0], &R[i, 0], &E[i, 0], &Y[i, 0]
            value = s[i]
            gain = mu * value / (rho + mu * value * value)
            for j in range(N):
                r[j] -= value * p[j]
            for j in range(N):
                p[j] = gain * (r[j] - e[j] + inverse * y[j])
            for j in range(N):
                r[j] -= value * p[j]
            add_squares(r, y, inverse, &squares[0], N)


def shifted_squares(
    const floating[:, ::1] R, const floating[:, ::1] Y, double mu, floating[::1] out
):
    cdef Py_ssize_t N = R.shape[1], i
    cdef floating inverse = 1 / mu
    check(R, Y, Y)
    check_length(out, N)
    with nogil:
        out[:] = 0
        for i in range(R.shape[0]):
            add_squares(&R[i, 0], &Y[i, 0], inverse, &out[0], N)


cdef inline void close_row(
    const floating* r, const floating* e, floating* y, floating* gaps, floating mu, Py_ssize_t N
) noexcept nogil:
    cdef Py_ssize_t j
    cdef floating gap
    for j in range(N):
        gap = r[j] - e[j]
        gaps[j] += gap * gap
    if mu:
        for j in range(N):
            y[j] += mu * (r[j] - e[j])


def scale_columns(
    const floating[:, ::1] R, floating[:, ::1] E, floating[:, ::1] Y, const floating[::1] scales,
    double mu, double step, floating[::1] gaps,
):
    cdef Py_ssize_t N = R.shape[1], i, j
    cdef floating inverse = 1 / mu
    cdef const floating* scale = &scales[0]
    cdef const floating* r
    cdef floating* e
    cdef floating* y
    check(R, E, Y)
    check_length(scales, N)
    check_length(gaps, N)
    with nogil:
        gaps[:] = 0
        for i in range(R.shape[0]):
            r, e, y = &R[i, 0], &E[i, 0], &Y[i, 0]
            for j in range(N):
                e[j] = scale[j] * (r[j] + inverse * y[j])
            close_row(r, e, y, &gaps[0], <floating> step, N)


def shrink_entries(
    const floating[:, ::1] R, floating[:, ::1] E, floating[:, ::1] Y, double tau,
    double mu, double step, floating[::1] gaps,
):
    cdef Py_ssize_t N = R.shape[1], i, j
    cdef floating inverse = 1 / mu, high = tau, low = -tau, shifted, clipped
    cdef const floating* r
    cdef floating* e
    cdef floating* y
    check(R, E, Y)
    check_length(gaps, N)
    with nogil:
        gaps[:] = 0
        for i in range(R.shape[0]):
            r, e, y = &R[i, 0], &E[i, 0], &Y[i, 0]
            for j in range(N):
                shifted = r[j] + inverse * y[j]
                clipped = shifted if shifted < high else high
                e[j] = shifted - (clipped if clipped > low else low)
            close_row(r, e, y, &gaps[0], <floating> step, N)
