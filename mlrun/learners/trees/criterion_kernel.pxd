cimport cython

from mlrun.learners.trees.nodes_kernel cimport Nodes, RowStack
from mlrun.learners.trees.samples_kernel cimport NodeSamples


cdef class Criterion:
    cdef Nodes nodes
    cdef RowStack stack
    cdef NodeSamples samples
    cdef double min_leaf, empty_weight
    cdef double min_gain  # a split must gain more
    cdef double tolerance  # a gain must be this much larger to count as better
    cdef double negligible  # a weight or an error up to this counts as 0

    # The arrays of `samples`.
    cdef long long[::1] items
    cdef int[::1] slot
    cdef double[::1] weight, known

    # The split that was last scored.
    cdef int low, high  # the codes on either side of a cut; `low` is also a single label
    cdef double merit  # what splits are ranked by: the gain, or C4.5's gain ratio
    cdef double[::1] branch_weights
    cdef Py_ssize_t branches

    cdef int node_value(self, int node) except -1 nogil
    cdef void start_node(self, int node) noexcept nogil
    cdef void keep_split(self) noexcept nogil
    cdef int children_added(self, int node) except -1 nogil
    cdef double node_gain(self, int node, double gain) noexcept nogil
    cdef double best_cut(self, Py_ssize_t column) noexcept nogil
    cdef double missing_branch_gain(self) noexcept nogil
    cdef double _known_purity(self) noexcept nogil
    cdef double _label_purity(self, Py_ssize_t start, Py_ssize_t stop, double weight, bint with_rest) noexcept nogil
    cdef double _merit(self, double gain) noexcept nogil

    cdef bint can_split(self, int node) noexcept nogil
    cdef double min_side(self, double wanted, double total_weight) noexcept nogil
    @cython.locals(start=Py_ssize_t, stop=Py_ssize_t, heavy_branches=int)
    cdef double label_splits(self, bint binary) noexcept nogil


cdef class SquaredError(Criterion):
    cdef const double[::1] outcomes

    cdef int node_value(self, int node) except -1 nogil
    cdef void start_node(self, int node) noexcept nogil
    cdef double node_gain(self, int node, double gain) noexcept nogil
    @cython.locals(best_at=Py_ssize_t)
    cdef double best_cut(self, Py_ssize_t column) noexcept nogil
    cdef double missing_branch_gain(self) noexcept nogil
    cdef double _known_purity(self) noexcept nogil
    cdef double _label_purity(self, Py_ssize_t start, Py_ssize_t stop, double weight, bint with_rest) noexcept nogil
    @cython.locals(is_empty=bint)
    cdef inline double _purity(self, double summed, double weight) noexcept nogil
