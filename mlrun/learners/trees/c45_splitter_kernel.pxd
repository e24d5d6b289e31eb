cimport cython

from mlrun.learners.trees.screening_kernel cimport Screen
from mlrun.learners.trees.splitter_kernel cimport Splitter


cdef class C45Splitter(Splitter):
    cdef const unsigned char[::1] in_mean_gain
    cdef double[::1] ratios
    cdef Screen screen
    cdef bint is_screened  # the node that is being split
    cdef Py_ssize_t row_count
    cdef unsigned char[::1] is_trained_level  # whether a training row has it
    cdef unsigned char[::1] is_marked  # the columns for which that has been worked out

    @cython.locals(best=int, gains_enough=bint)
    cdef int _best_column(self) noexcept nogil
    cdef double _best_split(self, Py_ssize_t column) noexcept nogil
    cdef void _set_threshold(self, int node) noexcept nogil
    cdef void _mark_trained_levels(self, Py_ssize_t column) noexcept nogil
