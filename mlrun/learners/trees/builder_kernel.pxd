cimport cython

from mlrun.learners.trees.criterion_kernel cimport Criterion
from mlrun.learners.trees.nodes_kernel cimport Nodes
from mlrun.learners.trees.partitioner_kernel cimport Partitioner
from mlrun.learners.trees.splitter_kernel cimport Splitter


cdef class Pruner:
    cdef Nodes nodes

    cdef int next_child(self, int node, int finished) except -2 nogil
    cdef int prune(self, int node) except -1 nogil


@cython.final
cdef class DepthFirstBuilder:
    cdef readonly Nodes nodes
    cdef Criterion criterion
    cdef readonly Splitter splitter
    cdef Partitioner partitioner
    cdef Pruner pruner
    cdef long long max_depth

    cpdef build(self, const double[:, ::1] weights, int[::1] roots)
    @cython.locals(finished=int)
    cdef int _build_tree(self, int root) except -1 nogil
    cdef int _expand(self, int node) except -1 nogil
