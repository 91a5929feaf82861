"""The P_m alignment between a V x R x N stack Z and its unfoldings, as an index map.

An unfolding is a contiguous buffer of V * R rows of length N. Mode 1 orders the rows by
(i, v), so that it reads as [Z_1, ..., Z_V]. Any other mode orders them by (v, i), which reads
as [Z_1; ...; Z_V] (mode 2), as V flattened slices (mode 3), or as the tensor that is rotated
for the DFT. `ops/lowrank/array_kernels.py` has the twins, with the formulas.
"""

from cython cimport floating
from libc.math cimport fabs
from libc.stdlib cimport calloc, free

cdef enum:
    TILE = 16


cdef inline Py_ssize_t aligned_row(
    int mode, Py_ssize_t v, Py_ssize_t i, Py_ssize_t V, Py_ssize_t R
) noexcept nogil:
    return i * V + v if mode == 1 else v * R + i


def unfold_shifted(const floating[:, :, ::1] Z, floating[::1] A, int mode, double mu):
    cdef Py_ssize_t V = Z.shape[0], R = Z.shape[1], N = Z.shape[2], v, i, j
    cdef floating inverse = 1 / mu
    cdef const floating* z
    cdef floating* a
    if A.shape[0] != V * R * N:
        raise ValueError("The unfolding and the tensor differ in size.")
    with nogil:
        for v in range(V):
            for i in range(R):
                z, a = &Z[v, i, 0], &A[aligned_row(mode, v, i, V, R) * N]
                for j in range(N):
                    a[j] = z[j] + inverse * a[j]


def fold_update(
    const floating[:, :, ::1] Z, floating[::1] A, const floating[::1] G, floating[:, :, ::1] M,
    int mode, double mu, bint add, double copy_weight, double multiplier_weight,
):
    cdef Py_ssize_t V = Z.shape[0], R = Z.shape[1], N = Z.shape[2], v, i, j, start
    cdef floating step = mu, kept = add, wg = copy_weight, wa = multiplier_weight
    cdef floating gap, multiplier, largest = 0
    cdef const floating* z
    cdef const floating* g
    cdef floating* a
    cdef floating* m
    if not A.shape[0] == G.shape[0] == V * R * N or (M.shape[0], M.shape[1], M.shape[2]) != (V, R, N):
        raise ValueError("The unfoldings and the tensors differ in size.")
    # One running maximum per column, so that the inner loops vectorise.
    cdef floating* peaks = <floating*> calloc(N, sizeof(floating))
    if peaks == NULL:
        raise MemoryError()
    with nogil:
        for v in range(V):
            for i in range(R):
                start = aligned_row(mode, v, i, V, R) * N
                z, m, a, g = &Z[v, i, 0], &M[v, i, 0], &A[start], &G[start]
                for j in range(N):
                    gap = <floating> fabs(z[j] - g[j])
                    peaks[j] = peaks[j] if peaks[j] > gap else gap
                for j in range(N):
                    multiplier = step * (a[j] - g[j])
                    a[j] = multiplier
                    m[j] = kept * m[j] + wg * g[j] - wa * multiplier
        for j in range(N):
            largest = largest if largest > peaks[j] else peaks[j]
        free(peaks)
    return largest


def transpose_slices(floating[:, :, ::1] G):
    cdef Py_ssize_t V = G.shape[0], N = G.shape[1], tiles = (N + TILE - 1) // TILE
    cdef Py_ssize_t v, top, left, i, j
    if G.shape[2] != N:
        raise ValueError("The slices are not square.")
    with nogil:
        for v in range(V):
            for top in range(tiles):
                for left in range(top + 1):
                    for i in range(top * TILE, min(top * TILE + TILE, N)):
                        for j in range(left * TILE, min(left * TILE + TILE, i)):
                            G[v, i, j], G[v, j, i] = G[v, j, i], G[v, i, j]


def subtract_signed(
    floating[:, :, ::1] M, const floating[:, :, ::1] Z, const floating[:, ::1] P, double weight
):
    cdef Py_ssize_t V = Z.shape[0], R = Z.shape[1], N = Z.shape[2], v, i, j
    cdef floating up = weight, down = -weight, zero = 0, z
    if (M.shape[0], M.shape[1], M.shape[2], P.shape[0], P.shape[1]) != (V, R, N, R, N):
        raise ValueError("The tensors and the weights differ in size.")
    with nogil:
        for v in range(V):
            for i in range(R):
                for j in range(N):
                    z = Z[v, i, j]
                    M[v, i, j] -= P[i, j] * ((up if z > 0 else zero) + (down if z < 0 else zero))
