"""The E-step and the elementwise half of the Z-step, on one view's rank x N coordinates.

`ops/lowrank/array_kernels.py` has the twins, with the formulas.
"""

from cython cimport floating

# A small increment may be in single precision beside iterates in double.
ctypedef fused increment:
    float
    double


cdef int same_shape(const floating[:, ::1] A, const floating[:, ::1] B) except -1:
    if A.shape[0] != B.shape[0] or A.shape[1] != B.shape[1]:
        raise ValueError("The arrays differ in shape.")
    return 0


cdef int has_length(const floating[::1] x, Py_ssize_t length) except -1:
    if x.shape[0] != length:
        raise ValueError("A vector does not fit the arrays.")
    return 0


def z_correction(
    increment[:, ::1] P, const floating[::1] s, const floating[:, ::1] E, const floating[:, ::1] Y,
    floating[:, ::1] R, double mu, double rho,
):
    cdef Py_ssize_t rank = R.shape[0], N = R.shape[1], i, j
    cdef floating inverse = 1 / mu, value, gain, residual, correction
    same_shape(R, E)
    same_shape(R, Y)
    has_length(s, rank)
    if P.shape[0] != rank or P.shape[1] != N:
        raise ValueError("The arrays differ in shape.")
    with nogil:
        for i in range(rank):
            value = s[i]
            gain = mu * value / (rho + mu * value * value)
            for j in range(N):
                residual = R[i, j] - value * P[i, j]
                correction = gain * (residual - E[i, j] + inverse * Y[i, j])
                P[i, j] = <increment> correction
                R[i, j] = residual - value * correction


def shifted_squares(
    const floating[:, ::1] R, const floating[:, ::1] Y, double mu, floating[::1] out
):
    cdef Py_ssize_t rank = R.shape[0], N = R.shape[1], i, j
    cdef floating inverse = 1 / mu, shifted
    same_shape(R, Y)
    has_length(out, N)
    with nogil:
        out[:] = 0
        for i in range(rank):
            for j in range(N):
                shifted = R[i, j] + inverse * Y[i, j]
                out[j] += shifted * shifted


def e_step(
    const floating[:, ::1] R, floating[:, ::1] Y, floating[:, ::1] E, const floating[::1] scales,
    double mu, bint update, floating[::1] gap_squares,
):
    cdef Py_ssize_t rank = R.shape[0], N = R.shape[1], i, j
    cdef floating inverse = 1 / mu, step = mu, gap
    same_shape(R, Y)
    same_shape(R, E)
    has_length(scales, N)
    has_length(gap_squares, N)
    with nogil:
        gap_squares[:] = 0
        for i in range(rank):
            for j in range(N):
                E[i, j] = scales[j] * (R[i, j] + inverse * Y[i, j])
            for j in range(N):
                gap = R[i, j] - E[i, j]
                gap_squares[j] += gap * gap
            if update:
                for j in range(N):
                    Y[i, j] += step * (R[i, j] - E[i, j])
