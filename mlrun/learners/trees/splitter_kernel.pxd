cimport cython

from mlrun.learners.trees.criterion_kernel cimport Criterion
from mlrun.learners.trees.nodes_kernel cimport Nodes
from mlrun.learners.trees.random_kernel cimport RandomNumbers
from mlrun.learners.trees.samples_kernel cimport NodeSamples


cdef class Splitter:
    cdef Nodes nodes
    cdef NodeSamples samples
    cdef Criterion criterion
    cdef RandomNumbers random
    cdef const double[::1] levels
    cdef const long long[::1] level_starts
    cdef const unsigned char[::1] nominal
    cdef bint binary, ties_by_column
    cdef Py_ssize_t max_features
    cdef unsigned long long constant  # as in `Nodes`, for the node that is being split

    # For each column, its best split in that node: the gain, and the criterion's codes.
    cdef double[::1] gains
    cdef int[::1] low, high
    cdef readonly double[::1] root_gains

    cdef void start_tree(self, Py_ssize_t tree) noexcept nogil
    cdef void node_split(self, int node) noexcept nogil
    @cython.locals(best=int, wins_tie=bint)
    cdef int _best_column(self) noexcept nogil
    cdef int _next_column(self, Py_ssize_t tried) noexcept nogil
    @cython.locals(is_constant=bint)
    cdef double _score(self, Py_ssize_t column) noexcept nogil
    cdef double _best_split(self, Py_ssize_t column) noexcept nogil
    cdef void _set_threshold(self, int node) noexcept nogil
    @cython.final
    cdef inline double _best_sorted_split(self, Py_ssize_t column) noexcept nogil
    cdef inline void _mark_constant(self, Py_ssize_t column) noexcept nogil
    cdef int _last_code_up_to(self, Py_ssize_t column, double value) noexcept nogil


cdef class RandomSplitter(Splitter):
    cdef double[::1] thresholds

    @cython.locals(lowest=int, highest=int)
    cdef double _best_split(self, Py_ssize_t column) noexcept nogil
    cdef void _set_threshold(self, int node) noexcept nogil


cdef class StumpSplitter(Splitter):
    cdef double _best_split(self, Py_ssize_t column) noexcept nogil
