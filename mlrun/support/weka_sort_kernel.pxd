cimport cython


@cython.locals(is_greater=bint)
cdef void _exchange_if_greater(long long[::1] items, Py_ssize_t one, Py_ssize_t other) noexcept nogil
cpdef void quicksort(long long[::1] items, Py_ssize_t first, Py_ssize_t last) noexcept nogil
