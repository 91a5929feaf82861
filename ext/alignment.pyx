"""The P_m alignment between a V x R x N stack Z and its unfoldings, as an index map.

An unfolding is a contiguous buffer of V * R rows of length N. Mode 1 orders the rows by
(i, v), so that it reads as [Z_1, ..., Z_V]. Any other mode orders them by (v, i), which reads
as [Z_1; ...; Z_V] (mode 2) or as V flattened slices (mode 3).
`models/_engine/array_kernels.py` has the twins, with the formulas.
"""

from cython cimport floating

cdef enum:
    TILE = 16


cdef inline Py_ssize_t aligned_row(
    int mode, Py_ssize_t v, Py_ssize_t i, Py_ssize_t V, Py_ssize_t R
) noexcept nogil:
    return i * V + v if mode == 1 else v * R + i


def unfold_shifted(const floating[:, :, ::1] Z, floating[::1] A, int mode, double rho):
    cdef Py_ssize_t V = Z.shape[0], R = Z.shape[1], N = Z.shape[2], v, i, j
    cdef floating inverse = 1 / rho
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
    floating[:, ::1] gaps, int mode, double rho, bint add, double copy_weight,
    double multiplier_weight,
):
    cdef Py_ssize_t V = Z.shape[0], R = Z.shape[1], N = Z.shape[2], v, i, j, start
    cdef floating step = rho, kept = add, wg = copy_weight, wa = multiplier_weight, multiplier
    cdef const floating* z
    cdef const floating* g
    cdef floating* a
    cdef floating* m
    cdef floating* sums
    if not A.shape[0] == G.shape[0] == V * R * N or (
        M.shape[0], M.shape[1], M.shape[2], gaps.shape[0], gaps.shape[1]
    ) != (V, R, N, V, N):
        raise ValueError("The unfoldings and the tensors differ in size.")
    with nogil:
        gaps[:, :] = 0
        for v in range(V):
            sums = &gaps[v, 0]
            for i in range(R):
                start = aligned_row(mode, v, i, V, R) * N
                z, m, a, g = &Z[v, i, 0], &M[v, i, 0], &A[start], &G[start]
                for j in range(N):
                    sums[j] += (z[j] - g[j]) * (z[j] - g[j])
                for j in range(N):
                    multiplier = step * (a[j] - g[j])
                    a[j] = multiplier
                    m[j] = kept * m[j] + wg * g[j] - wa * multiplier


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
