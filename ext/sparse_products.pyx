"""Products of sparse matrices that give dense ones."""

cpdef enum:
    LANES = 16  # columns whose sums stay in registers


def add_product(
    const Py_ssize_t[::1] row_starts,
    const Py_ssize_t[::1] columns,
    const double[::1] values,
    const Py_ssize_t[::1] right_starts,
    const Py_ssize_t[::1] right_columns,
    const double[::1] right_values,
    double[:, ::1] out,
):
    """Add the product of two CSR matrices, each given as (indptr, indices, data), to `out`."""
    cdef Py_ssize_t i, p, q
    cdef double value
    cdef double* row
    with nogil:
        for i in range(out.shape[0]):
            row = &out[i, 0]
            for p in range(row_starts[i], row_starts[i + 1]):
                value = values[p]
                for q in range(right_starts[columns[p]], right_starts[columns[p] + 1]):
                    row[right_columns[q]] += value * right_values[q]


def thin_product(
    const Py_ssize_t[::1] row_starts,
    const Py_ssize_t[::1] columns,
    const float[::1] values,
    const float[:, ::1] right,
    float[:, ::1] out,
):
    """Multiply a CSR matrix by a dense one whose width is a multiple of `LANES`, into `out`."""
    cdef Py_ssize_t i, block, p, lane
    cdef float[<int>LANES] sums
    cdef const float* row
    with nogil:
        for block in range(right.shape[1] // LANES):
            for i in range(out.shape[0]):
                for lane in range(LANES):
                    sums[lane] = 0
                for p in range(row_starts[i], row_starts[i + 1]):
                    row = &right[columns[p], block * LANES]
                    for lane in range(LANES):
                        sums[lane] += values[p] * row[lane]
                for lane in range(LANES):
                    out[i, block * LANES + lane] = sums[lane]
