cimport cython

from mlrun.learners.trees.criterion_kernel cimport Criterion


cdef class WekaCriterion(Criterion):
    cdef Py_ssize_t missing_count  # so many items without a value follow the others in `items`

    # `width` cells for each branch that has rows. `branch_weights` holds the branches' shares.
    cdef Py_ssize_t width
    cdef double[::1] table, at_best_cut

    # The node's best split so far.
    cdef double[::1] kept_table, kept_shares
    cdef int heavy_branches

    @cython.locals(previous=cython.longlong)
    cdef double label_splits(self, bint binary) noexcept nogil
    cdef double best_cut(self, Py_ssize_t column) noexcept nogil
    @cython.final
    cdef double _gain_with_missing_rows(self) noexcept nogil
    cdef void keep_split(self) noexcept nogil
    @cython.locals(child=int)
    cdef int children_added(self, int node) except -1 nogil
    cdef int node_value(self, int node) except -1 nogil
    @cython.final
    cdef void _clear(self, Py_ssize_t branch) noexcept nogil
    cdef Py_ssize_t _scan_cuts(self, Py_ssize_t column) noexcept nogil
    cdef void _add(self, Py_ssize_t branch, Py_ssize_t item, double share) noexcept nogil
    cdef void _sum_known(self) noexcept nogil
    cdef double _branch_weight(self, Py_ssize_t branch) noexcept nogil
    cdef double _gain(self) noexcept nogil
    cdef int _give_value(self, int node, Py_ssize_t branch) except -1 nogil


cdef class WekaEntropy(WekaCriterion):
    cdef const int[::1] classes
    cdef int[::1] slot_of, class_of  # slots are in the order of their classes
    cdef double[::1] n_ln_n  # of whole numbers

    cdef void start_node(self, int node) noexcept nogil
    cdef bint can_split(self, int node) noexcept nogil
    @cython.locals(best_at=Py_ssize_t)
    cdef Py_ssize_t _scan_cuts(self, Py_ssize_t column) noexcept nogil
    cdef void _add(self, Py_ssize_t branch, Py_ssize_t item, double share) noexcept nogil
    cdef double _branch_weight(self, Py_ssize_t branch) noexcept nogil
    cdef double _gain(self) noexcept nogil
    @cython.final
    cdef double _class_entropy(self) noexcept nogil
    @cython.final
    cdef inline double _entropy_in_branches(self) noexcept nogil
    @cython.final
    cdef inline double _n_ln_n(self, double n) noexcept nogil
    @cython.locals(stop=int)
    cdef int _give_value(self, int node, Py_ssize_t branch) except -1 nogil
