cimport cython

from mlrun.learners.trees.pruning_kernel cimport C45Pruner


cdef class PartialPruner(C45Pruner):
    @cython.locals(best=int)
    cdef int next_child(self, int node, int finished) except -2 nogil
    cdef bint _waits(self, int child) noexcept nogil
    @cython.locals(has_only_leaves=bint)
    cdef int prune(self, int node) except -1 nogil
    @cython.locals(is_leaf=bint)
    cdef void _keep_heaviest_branch(self, int node) noexcept nogil
    cdef int _weigh(self, int child) except -1 nogil
