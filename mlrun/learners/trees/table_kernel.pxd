cimport cython

from mlrun.learners.trees.criterion_kernel cimport Criterion


cdef class BranchTable(Criterion):
    cdef double min_gain  # a split must gain more

    # `width` cells for each branch that has rows. `branch_weights` holds the branches' shares.
    cdef Py_ssize_t width
    cdef double[::1] table, at_best_cut

    # The node's best split so far.
    cdef double[::1] kept_table, kept_shares
    cdef int heavy_branches

    @cython.locals(previous=cython.longlong)
    cdef double score(self, Py_ssize_t column, Py_ssize_t size) noexcept nogil
    cdef void keep(self) noexcept nogil
    @cython.locals(child=int)
    cdef int give_values(self, int node) except -1 nogil
    cdef int node_value(self, int node) except -1 nogil
    @cython.final
    cdef void _clear(self, Py_ssize_t branch) noexcept nogil
    cdef void _start_scan(self) noexcept nogil
    cdef double _end_scan(self, Py_ssize_t best_at) noexcept nogil
    cdef void _add(self, Py_ssize_t branch, Py_ssize_t item, double share) noexcept nogil
    cdef void _note_whole(self, Py_ssize_t branches) noexcept nogil
    cdef double _branch_weight(self, Py_ssize_t branch) noexcept nogil
    cdef double _gain(self, Py_ssize_t size) noexcept nogil
    cdef int _give_value(self, int node, Py_ssize_t branch) except -1 nogil


cdef class ClassTable(BranchTable):
    cdef const int[::1] classes
    cdef int[::1] slot_of, class_of  # slots are in the order of their classes
    cdef double[::1] n_ln_n  # of whole numbers

    cdef void start_node(self, int node) noexcept nogil
    cdef bint can_split(self, int node) noexcept nogil
    @cython.locals(best_at=Py_ssize_t)
    cdef double best_cut(self, Py_ssize_t column) noexcept nogil
    cdef void _add(self, Py_ssize_t branch, Py_ssize_t item, double share) noexcept nogil
    cdef double _branch_weight(self, Py_ssize_t branch) noexcept nogil
    cdef double _gain(self, Py_ssize_t size) noexcept nogil
    @cython.final
    cdef double _class_entropy(self) noexcept nogil
    @cython.final
    cdef inline double _entropy_in_branches(self) noexcept nogil
    @cython.final
    cdef inline double _n_ln_n(self, double n) noexcept nogil
    @cython.locals(stop=int)
    cdef int _give_value(self, int node, Py_ssize_t branch) except -1 nogil


cdef class SumsTable(BranchTable):
    cdef const double[::1] outcomes  # less `offset`
    cdef double[::1] target  # the outcomes of the node's rows
    cdef double offset
    cdef double unit  # turns a squared outcome into the units in which tolerances hold
    cdef double min_variance, least_variance  # as a part of the root's, and outright
    cdef double whole, whole_sum, whole_squares  # of the rows that have a value

    @cython.locals(is_constant=bint)
    cdef int node_value(self, int node) except -1 nogil
    cdef void start_node(self, int node) noexcept nogil
    cdef bint can_split(self, int node) noexcept nogil
    cdef double node_gain(self, int node, double gain) noexcept nogil
    @cython.locals(best_at=Py_ssize_t)
    cdef double best_cut(self, Py_ssize_t column) noexcept nogil
    @cython.final
    cdef inline void _note_side(self, int side, double weight, double summed, double squares) noexcept nogil
    cdef void _add(self, Py_ssize_t branch, Py_ssize_t item, double share) noexcept nogil
    cdef void _note_whole(self, Py_ssize_t branches) noexcept nogil
    cdef double _branch_weight(self, Py_ssize_t branch) noexcept nogil
    cdef double _gain(self, Py_ssize_t size) noexcept nogil
    cdef int _give_value(self, int node, Py_ssize_t branch) except -1 nogil


cdef class FifthRoots(SumsTable):
    cdef const double[::1] levels
    cdef double min_gap

    @cython.locals(best_at=Py_ssize_t)
    cdef double best_cut(self, Py_ssize_t column) noexcept nogil
    @cython.final
    cdef inline double _side_term(self, int cell) noexcept nogil
    cdef double _gain(self, Py_ssize_t size) noexcept nogil
