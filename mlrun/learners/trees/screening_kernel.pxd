cimport cython

from mlrun.learners.trees.samples_kernel cimport NodeSamples


@cython.locals(pairs=cython.ulonglong, fours=cython.ulonglong, eights=cython.ulonglong)
cdef int _bit_count(unsigned long long bits) noexcept nogil


@cython.final
cdef class Screen:
    cdef NodeSamples samples
    cdef bint is_useful
    cdef const double[::1] n_log_n
    cdef const unsigned char[::1] can_screen  # the numeric columns that can be cut anywhere
    cdef double least_side
    cdef long long buckets
    cdef double[::1] cells  # the weight of each bucket and slot; bucket 0 is for missing values
    cdef unsigned long long[::1] seen  # for each bucket, a bit for each of its codes, modulo 64
    cdef double[::1] left, right

    cdef bint start_node(self) noexcept nogil
    cdef bint rules_out(self, Py_ssize_t column) noexcept nogil
    @cython.locals(least=cython.longlong, most=cython.longlong, code=cython.longlong, one=cython.ulonglong)
    cdef void _count_rows(self) noexcept nogil
    cdef bint _cannot_pay(self) noexcept nogil
    cdef inline double _rough_n_log_n(self, double n) noexcept nogil
