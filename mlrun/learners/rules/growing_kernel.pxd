cimport cython

from mlrun.data.codes_kernel cimport CodeReader


@cython.final
cdef class Grower:
    cdef CodeReader reader
    cdef const long long[::1] sizes
    cdef const unsigned char[::1] is_numeric, is_positive
    cdef const double[::1] weights
    cdef double min_cover

    # The rows that the rule covers so far.
    cdef Py_ssize_t count, positive_count
    cdef int[::1] rows
    cdef double[::1] row_weights
    cdef unsigned char[::1] row_signs
    cdef unsigned char[::1] is_covered  # for sparse codes: whether each row is among `rows`
    cdef double positive, total  # their weights
    cdef double base  # their smoothed precision

    cdef double[:, ::1] tally  # [rank + 1, 0:2]: negative and positive weight; all 0 between scans
    cdef unsigned char[::1] marks  # the blocks of 8 ranks in the tally, so few rows make a short scan
    cdef double[:, ::1] cover
    cdef int[:, ::1] grown  # `length` conditions, and then the best next one so far
    cdef Py_ssize_t length
    cdef double best_gain, best_cover

    cpdef covered(self, const int[:, ::1] rule, const unsigned char[::1] among)
    cpdef cover_by_length(self, const int[:, ::1] rule, const unsigned char[::1] among)
    cpdef grow(self, const int[:, ::1] rule, const unsigned char[::1] among)
    cdef void select(self, const int[:, ::1] rule, const unsigned char[::1] among) noexcept nogil
    @cython.locals(count=Py_ssize_t)
    cdef void narrow(self, Py_ssize_t column, int low, int high) noexcept nogil
    cdef void weigh(self) noexcept nogil
    cdef void mark_covered(self, unsigned char mark) noexcept nogil
    @cython.locals(slot=size_t)
    cdef void tally_rows(self, Py_ssize_t column) noexcept nogil
    cdef bint tally_cells(self, Py_ssize_t column) noexcept nogil
    @cython.locals(positive_below=double, total_below=double, positive_above=double)
    cdef void scan(self, Py_ssize_t column) noexcept nogil
    cdef inline void offer(self, double positive, double total, Py_ssize_t column, Py_ssize_t low, Py_ssize_t high) noexcept nogil
