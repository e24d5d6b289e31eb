cimport cython


@cython.final
cdef class RandomNumbers:
    cdef unsigned long long state

    @cython.locals(multiplier=cython.ulonglong, increment=cython.ulonglong, mask=cython.ulonglong)
    cdef int below(self, unsigned long long bound) noexcept nogil
    cdef double fraction(self) noexcept nogil
    cdef int _weighted_row(self, const double[::1] running_weight) noexcept nogil
    @cython.locals(is_weighted=bint)
    cpdef bootstrap(self, const double[::1] running_weight, int[:, ::1] draws)
