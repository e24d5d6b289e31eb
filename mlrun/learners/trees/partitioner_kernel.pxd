cimport cython

from mlrun.data.codes_kernel cimport CodeReader
from mlrun.learners.trees.nodes_kernel cimport Nodes, RowStack
from mlrun.learners.trees.random_kernel cimport RandomNumbers
from mlrun.support.weka_sort_kernel cimport quicksort


@cython.final
cdef class Partitioner:
    cdef Nodes nodes
    cdef RowStack stack
    cdef CodeReader reader
    cdef RandomNumbers random
    cdef const unsigned char[::1] complete
    cdef bint draws_missing, has_missing_branch

    # A copy of the node's rows, and each one's code in the tested column.
    cdef int[::1] row, codes
    cdef double[::1] weight

    # A group is a branch plus 1, so that group 0 holds the rows without a value.
    cdef int[::1] group_of  # for each row
    cdef int[::1] group_sizes  # all 0 between calls
    cdef long long[::1] groups  # those that have rows, in rising order, in the high 32 bits
    cdef int[::1] stops  # scratch space for the quicksort

    @cython.locals(top=cython.longlong)
    cdef int add_root(self, const double[:, ::1] weights, Py_ssize_t tree) except -1 nogil
    cdef int partition(self, int node) except -1 nogil
    @cython.locals(middle=cython.longlong)
    cdef int _partition_in_two(self, int node) except -1 nogil
    @cython.locals(start=int)
    cdef int _partition_in_groups(self, int node) except -1 nogil
    @cython.locals(known=int, branch=int)
    cdef void _find_groups(self, int node, Py_ssize_t size) noexcept nogil
    @cython.locals(known=int, missing=int)
    cdef void _draw_missing_groups(self, Py_ssize_t size) noexcept nogil
    @cython.locals(count=int, group=cython.longlong)
    cdef int _list_groups(self, Py_ssize_t size) noexcept nogil
    @cython.locals(is_own=int, is_set=bint)
    cdef int share_missing_rows(self, int child) except -1 nogil
    cdef long long push(self, long long begin, long long end, long long top, double share) noexcept nogil
