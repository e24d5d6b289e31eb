cimport cython

from mlrun.learners.trees.weka_criterion_kernel cimport WekaCriterion


cdef class WekaVariance(WekaCriterion):
    cdef const double[::1] outcomes  # less `offset`
    cdef double[::1] target  # the outcomes of the node's rows
    cdef double offset
    cdef double unit  # turns a squared outcome into the units in which tolerances hold
    cdef double min_variance, least_variance  # as a part of the root's, and outright
    cdef double known_weight, known_sum, known_squares  # of the rows that have a value

    @cython.locals(is_constant=bint)
    cdef int node_value(self, int node) except -1 nogil
    cdef void start_node(self, int node) noexcept nogil
    cdef bint can_split(self, int node) noexcept nogil
    cdef double node_gain(self, int node, double gain) noexcept nogil
    @cython.locals(best_at=Py_ssize_t)
    cdef Py_ssize_t _scan_cuts(self, Py_ssize_t column) noexcept nogil
    @cython.final
    cdef inline void _note_side(self, int side, double weight, double summed, double squares) noexcept nogil
    cdef void _add(self, Py_ssize_t branch, Py_ssize_t item, double share) noexcept nogil
    cdef void _sum_known(self) noexcept nogil
    cdef double _branch_weight(self, Py_ssize_t branch) noexcept nogil
    cdef double _gain(self) noexcept nogil
    cdef int _give_value(self, int node, Py_ssize_t branch) except -1 nogil


cdef class M5Criterion(WekaVariance):
    cdef const double[::1] levels
    cdef double min_gap

    @cython.locals(best_at=Py_ssize_t)
    cdef Py_ssize_t _scan_cuts(self, Py_ssize_t column) noexcept nogil
    @cython.final
    cdef inline double _side_term(self, int cell) noexcept nogil
    cdef double _gain(self) noexcept nogil
