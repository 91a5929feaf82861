"""The E-step and the elementwise half of the Z-step, on the views' rank x N coordinates.

`ops/lowrank/array_kernels.py` has the twins, with the formulas and the layout of the arrays.
"""

from cython cimport floating
from libc.math cimport sqrt
from libc.stdlib cimport free, malloc

# A small increment may be in single precision beside iterates in double.
ctypedef fused increment:
    float
    double


cdef int has_shape(const floating[:, ::1] A, Py_ssize_t rows, Py_ssize_t columns) except -1:
    if A.shape[0] != rows or A.shape[1] != columns:
        raise ValueError("The arrays differ in shape.")
    return 0


cdef int check_view(
    const increment[:, ::1] P, const floating[::1] s, const floating[:, ::1] R,
    const floating[:, ::1] Y, const floating[:, ::1] moments,
) except -1:
    has_shape(P, s.shape[0], R.shape[1])
    has_shape(R, s.shape[0], R.shape[1])
    has_shape(Y, s.shape[0], R.shape[1])
    return has_shape(moments, 3, R.shape[1])


cdef inline void add_moments(
    const floating* r, const floating* y, floating* sums, Py_ssize_t N
) noexcept nogil:
    cdef Py_ssize_t j
    cdef floating a, b
    for j in range(N):
        a, b = r[j], y[j]
        sums[j] += a * a
        sums[N + j] += a * b
        sums[2 * N + j] += b * b


def move_residual(
    const increment[:, ::1] D, const floating[::1] s, floating[:, ::1] R,
    const floating[:, ::1] Y, floating[:, ::1] moments,
):
    cdef Py_ssize_t i, j
    cdef floating value
    check_view(D, s, R, Y, moments)
    with nogil:
        moments[:, :] = 0
        for i in range(R.shape[0]):
            value = s[i]
            for j in range(R.shape[1]):
                R[i, j] -= value * D[i, j]
            add_moments(&R[i, 0], &Y[i, 0], &moments[0, 0], R.shape[1])


def z_correction(
    increment[:, ::1] P, const floating[::1] s, floating[:, ::1] R, floating[:, ::1] Y,
    floating[:, ::1] moments, floating[:, ::1] mix, double mu, double rho,
):
    cdef Py_ssize_t N = R.shape[1], i, j
    cdef floating value, gain, step, move
    cdef increment* p
    cdef floating* r
    cdef floating* y
    check_view(P, s, R, Y, moments)
    has_shape(mix, 4, N)
    cdef floating* w = &mix[0, 0]
    cdef floating* gap = <floating*> malloc(N * sizeof(floating))
    if gap == NULL:
        raise MemoryError()
    with nogil:
        moments[:, :] = 0
        for j in range(2 * N):  # from R − E to R − E + Y/μ
            w[2 * N + j] += w[j] / mu
        for i in range(R.shape[0]):
            value, p, r, y = s[i], &P[i, 0], &R[i, 0], &Y[i, 0]
            gain = mu * value / (rho + mu * value * value)
            # Compilers vectorise a loop only if few of its arrays could overlap.
            for j in range(N):
                gap[j] = w[2 * N + j] * r[j] + w[3 * N + j] * y[j]
            for j in range(N):
                y[j] = w[j] * r[j] + w[N + j] * y[j]
            for j in range(N):
                step = value * p[j]
                move = gain * (gap[j] - step)
                p[j] = <increment> move
                r[j] -= step + value * move
            add_moments(r, y, &moments[0, 0], N)
        free(gap)
        mix[:, :] = 0
        mix[1, :] = 1


cdef inline double squared_length(
    const floating* sums, double of_r, double of_y, Py_ssize_t N
) noexcept nogil:
    return of_r * (of_r * sums[0] + 2 * of_y * sums[N]) + of_y * of_y * sums[2 * N]


def e_step(
    const floating[:, :, ::1] moments, floating[:, :, ::1] mix, double weight, double mu,
    Py_ssize_t start, Py_ssize_t stop,
):
    cdef Py_ssize_t V = mix.shape[0], N = mix.shape[2], v, j
    cdef double inverse = 1 / mu, tau = weight / mu, size = 0, longest = 0
    cdef double length, rest, of_r, of_y
    if (moments.shape[0], moments.shape[1], moments.shape[2], mix.shape[1]) != (V, 3, N, 4):
        raise ValueError("The arrays differ in shape.")
    with nogil:
        for j in range(N):
            length = 0
            for v in range(V):
                of_r, of_y = inverse * mix[v, 0, j], inverse * mix[v, 1, j]
                length += squared_length(&moments[v, 0, j], 1 + of_r, of_y, N)
            length, rest = sqrt(max(length, 0.0)), 1
            if not length <= tau:
                rest = tau / length
                size += (length - tau) * (length - tau)
            for v in range(V):
                of_r = rest + (rest - 1) * inverse * mix[v, 0, j]
                of_y = (rest - 1) * inverse * mix[v, 1, j]
                mix[v, 2, j], mix[v, 3, j] = of_r, of_y
                length = squared_length(&moments[v, 0, j], of_r, of_y, N)
                if length > longest or length != length:  # the caller reports a NaN
                    longest = length
                if start <= v < stop:
                    mix[v, 0, j] = rest * (mu + mix[v, 0, j])
                    mix[v, 1, j] *= rest
    return sqrt(size), sqrt(longest)
