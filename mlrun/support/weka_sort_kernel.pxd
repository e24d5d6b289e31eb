cimport cython


@cython.locals(is_greater=bint)
cdef void _exchange_if_greater(long long[::1] items, Py_ssize_t one, Py_ssize_t other) noexcept nogil
@cython.locals(rising=Py_ssize_t, falling=Py_ssize_t, left=Py_ssize_t, right=Py_ssize_t)
cpdef void quicksort(long long[::1] items, int[::1] stops, Py_ssize_t first, Py_ssize_t last) noexcept nogil
