cimport cython

from mlrun.learners.trees.builder_kernel cimport Pruner
from mlrun.learners.trees.entropy_kernel cimport Entropy
from mlrun.learners.trees.partitioner_kernel cimport Partitioner


cdef class C45Pruner(Pruner):
    cdef Entropy criterion
    cdef Partitioner partitioner
    cdef bint collapses, estimates_errors, raises_subtrees
    cdef double confidence, z

    @cython.locals(may_collapse=bint)
    cdef int prune(self, int node) except -1 nogil
    @cython.locals(is_leaf=bint, is_grown=bint)
    cdef void _sum_children(self, int node) noexcept nogil
    cdef int _heaviest_child(self, int node) noexcept nogil
    cdef void _make_leaf(self, int node) noexcept nogil
    @cython.locals(is_added=bint)
    cdef double _error_if_raised(self, int node, int child) except? -1 nogil
    cdef int _copy_subtree(self, int root, bint is_added) except -1 nogil
    cdef double _pessimistic_error(self, int node) noexcept nogil
    cdef double _added_error(self, double weight, double error) noexcept nogil
