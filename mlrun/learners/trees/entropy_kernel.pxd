cimport cython

from mlrun.learners.trees.criterion_kernel cimport Criterion


cdef class Entropy(Criterion):
    cdef const int[::1] classes
    cdef const double[::1] n_log_n_table
    cdef bint bootstrap
    cdef bint uses_table  # whether the node's weights are whole numbers that the table covers

    # No cut lies between values that are within `min_gap` of each other.
    cdef double min_gap
    cdef const double[::1] levels
    cdef long cuts  # how many were admissible in the last scan

    cdef double[::1] class_weight  # of the node that is being weighed; all 0 between calls
    cdef double weighed  # their sum
    cdef int[::1] slot_of  # for each class
    # For each slot: its weight left of the cut, its n log n on both sides together, and the
    # weight on the left for which that term was worked out.
    cdef double[::1] left, terms, terms_left
    cdef double known_terms  # the sum of the terms before any row has moved left
    cdef int[::1] row_classes

    cdef int node_value(self, int node) except -1 nogil
    @cython.locals(stop=int, kept=int)
    cdef int weigh_classes(self, int node, int added_to) except -1 nogil
    @cython.locals(cost=cython.longlong)
    cdef inline int _sibling_to_subtract(self, int node) noexcept nogil
    cdef inline int _add_rows(self, int node, double sign, int stop) noexcept nogil
    cdef inline int _add_entries(self, int node, double sign, int stop) noexcept nogil
    cdef inline int _add_class(self, int label, double weight, int stop) noexcept nogil
    cdef void start_node(self, int node) noexcept nogil
    cdef inline bint _copy_weights(self) noexcept nogil
    cdef double best_cut(self, Py_ssize_t column) noexcept nogil
    @cython.locals(best_at=Py_ssize_t, updated=Py_ssize_t, is_bounded=bint)
    cdef double _scan_cuts(self, Py_ssize_t column, double least, double min_gain) noexcept nogil
    @cython.locals(is_long=bint)
    cdef inline double _update_terms(self, double terms, Py_ssize_t start, Py_ssize_t stop) noexcept nogil
    cdef inline double _update_term(self, Py_ssize_t slot) noexcept nogil
    cdef double missing_branch_gain(self) noexcept nogil
    cdef double _known_purity(self) noexcept nogil
    cdef double _label_purity(self, Py_ssize_t start, Py_ssize_t stop, double weight, bint with_rest) noexcept nogil
    cdef inline double _n_log_n(self, double n) noexcept nogil


cdef class GainRatio(Entropy):
    cdef bint mdl, count_rows
    cdef int class_count

    cdef double best_cut(self, Py_ssize_t column) noexcept nogil
    cdef double _merit(self, double gain) noexcept nogil
