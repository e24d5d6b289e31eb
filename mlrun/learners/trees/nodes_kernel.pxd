cimport cython


@cython.final
cdef class Nodes:
    cdef public int count, entry_total

    # As in `tree.Trees`. An entry is a class with its weight, or in regression the mean.
    cdef public signed char[::1] kind
    cdef public int[::1] column, first_child, child_count, branch, first_entry, entry_count
    cdef public double[::1] value, weight, gain
    cdef public double[::1] share  # 0 unless the criterion has set it
    cdef public int[::1] label
    cdef public double[::1] amount

    cdef public int[::1] parent, depth
    cdef public int[::1] code  # the test's value as a code
    cdef public int[::1] template  # the node whose test is to be copied, or SEARCH, or STOP
    cdef public double[::1] error  # the weight outside the largest class, or the outcomes' range
    # A bit for each of the first 64 columns that is known to be constant in the node's children.
    cdef public unsigned long long[::1] constant

    # The node's rows are `begin:end` of the row stack, which is free from `stack_top` on.
    cdef public long long[::1] begin, end, stack_top
    cdef public int[::1] missing  # how many of its rows are shared among its children
    cdef public double[::1] known_weight  # the weight of the others

    # For pruning.
    cdef public signed char[::1] fractional  # whether a row is shared at the node or under it
    cdef public double[::1] grown_error  # the training error of its subtree before any pruning
    cdef public double[::1] estimate  # the estimated error of its present subtree

    cdef int add_root(self, long long begin, long long end, int template) except -1 nogil
    cdef int add_child(self, int node, int branch, long long begin, long long end) except -1 nogil
    cdef int begin_entries(self, int node, int most) except -1 nogil
    cdef void copy_test(self, int node) noexcept nogil
    cdef bint is_last_child(self, int node) noexcept nogil
    cdef int _child(self, int node, int branch) noexcept nogil


@cython.final
cdef class RowStack:
    cdef public int[::1] row
    cdef public double[::1] weight
    cdef public int[::1] place  # where the row was in its node before that was partitioned

    cdef int reserve(self, long long room) except -1 nogil
