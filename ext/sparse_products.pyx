"""Inner products of sparse rows, added straight into a dense matrix."""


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
