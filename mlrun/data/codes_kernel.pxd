cimport cython


@cython.final
cdef class CodeReader:
    cdef int[::1] rows
    cdef int[::1] found
    cdef bint is_sparse
    cdef const int[:, ::1] dense

    # As in `ranks.SparseCodes`, column by column.
    cdef const long long[::1] starts
    cdef const int[::1] cell_rows
    cdef const int[::1] offsets
    cdef const int[::1] zero_codes
    cdef int[::1] scattered  # an offset for each row; all 0 between calls

    cdef void read(self, Py_ssize_t column, Py_ssize_t count) noexcept nogil
    cdef void _search_cells(self, Py_ssize_t column, Py_ssize_t count) noexcept nogil
    cdef void _scatter_cells(self, Py_ssize_t column, Py_ssize_t count) noexcept nogil
