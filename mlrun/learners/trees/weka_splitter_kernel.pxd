cimport cython

from mlrun.learners.trees.splitter_kernel cimport Splitter
from mlrun.learners.trees.weka_criterion_kernel cimport WekaCriterion
from mlrun.support.random_kernel cimport draw_below
from mlrun.support.weka_sort_kernel cimport quicksort


cdef class WekaSplitter(Splitter):
    cdef WekaCriterion table
    cdef long long[::1] items
    cdef bint is_exact, is_strict
    cdef int[::1] order  # the places of the node's rows in `samples`
    cdef int[::1] stops  # scratch space for the quicksort
    cdef long long missing_code  # above the codes of the column that was last read

    cdef int _best_column(self) noexcept nogil
    cdef double _best_split(self, Py_ssize_t column) noexcept nogil
    cdef void _list_items(self) noexcept nogil
    @cython.final
    cdef inline long long _item(self, Py_ssize_t place) noexcept nogil
    cdef void _sort_numbers(self, Py_ssize_t column) noexcept nogil
    cdef void node_split(self, int node) noexcept nogil
    cdef void _set_threshold(self, int node) noexcept nogil


cdef class RandomTreeSplitter(WekaSplitter):
    cdef const unsigned long long[::1] states
    cdef unsigned long long[::1] state

    cdef void start_tree(self, Py_ssize_t tree) noexcept nogil
    cdef int _next_column(self, Py_ssize_t tried) noexcept nogil


cdef class RepTreeSplitter(WekaSplitter):
    cdef bint is_root, keeps_order
    cdef int[:, ::1] places  # of each row in each column's order

    cdef void start_tree(self, Py_ssize_t tree) noexcept nogil
    cdef int _best_column(self) noexcept nogil
    cdef double _best_split(self, Py_ssize_t column) noexcept nogil
    @cython.locals(place=cython.longlong)
    cdef void _sort_numbers(self, Py_ssize_t column) noexcept nogil
