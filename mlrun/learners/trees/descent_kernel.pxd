cimport cython


@cython.final
cdef class Descent:
    # As in `tree.Trees`.
    cdef const signed char[::1] kind
    cdef const int[::1] roots, column, first_child, child_count, branch, starts, label
    cdef const double[::1] value, weight, amount, share
    cdef double least_share
    cdef bint regress, has_shares

    # The rows: dense `values`, or compressed rows with their columns in rising order.
    cdef bint is_sparse
    cdef const double[:, :] values
    cdef const long long[::1] row_starts
    cdef const int[::1] cell_columns
    cdef const double[::1] cell_values

    # The nodes that one row has yet to visit and those that it has, each with its share there.
    cdef int[::1] pending, visited
    cdef double[::1] pending_share, visited_share
    cdef unsigned char[::1] is_fork

    # A block of rows, the node that each has reached, and which of them are still moving.
    cdef long long[::1] block
    cdef int[::1] reached, moving, next

    @cython.locals(at=Py_ssize_t, count=int)
    cpdef add_predictions(self, const int[:, :] skipped, double part, bint laplace, double[:, ::1] predictions)
    @cython.locals(count=Py_ssize_t)
    cpdef list_visits(self, int root, long long row, const double[::1] weights, bint only_ends, long long[::1] rows, long long[::1] nodes, double[::1] shares)
    @cython.locals(is_other=bint, still=int)
    cdef void _pass_two_way_tests(self, int root, int count) noexcept nogil
    @cython.locals(waiting=int, count=int, child=int, first=int, is_fork=bint, is_missing=bint)
    cdef inline int _follow(self, int node, long long row, double share, int listed) noexcept nogil
    @cython.locals(top=int)
    cdef double _combined(self, int visits, Py_ssize_t label) noexcept nogil
    cdef inline double _value(self, long long row, int column) noexcept nogil
    cdef inline int _any_child(self, int node) noexcept nogil
    cdef inline int _child(self, int node, double value) noexcept nogil
