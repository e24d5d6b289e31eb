cimport cython

from mlrun.data.codes_kernel cimport CodeReader
from mlrun.learners.trees.nodes_kernel cimport Nodes, RowStack


@cython.final
cdef class NodeSamples:
    cdef Nodes nodes
    cdef RowStack stack
    cdef CodeReader reader
    cdef const long long[::1] level_starts
    cdef const unsigned char[::1] nominal, complete
    cdef bint has_targets

    # The node's rows. The criterion fills the fields from `is_whole` on.
    cdef Py_ssize_t size
    cdef double total_weight
    cdef int[::1] row
    cdef int[::1] codes  # in the column that was last read
    cdef double[::1] weight
    cdef bint is_whole  # whether the weights are whole numbers, which `copies` then holds too
    cdef int[::1] copies
    cdef Py_ssize_t slots  # one for each class that the node has; one in regression
    cdef int[::1] slot
    cdef double[::1] target  # in regression, the weight times the standardised outcome
    cdef double[::1] totals  # each slot's weight, or in regression the sum of the targets

    # The columns that may vary in the node.
    cdef int[::1] columns
    cdef Py_ssize_t column_count

    # The column that was last sorted. `known` is `totals` for the rows that have a value.
    cdef long long[::1] items
    cdef Py_ssize_t item_count
    cdef double[::1] known
    cdef double known_weight

    # For mostly empty tables: `training_data.FilledCells`, and the node's cells by column.
    cdef bint by_cells
    cdef const long long[::1] row_starts, row_cells
    cdef const int[::1] default_codes
    cdef long long[::1] column_starts, column_cells
    cdef int[::1] place_of  # each row's place in `row`, valid only if it is found there
    # The range of `column_cells` that `list_cells` gave; both are -1 if all rows must be read.
    cdef Py_ssize_t first_cell, stop_cell

    # Scratch space.
    cdef long long[::1] spare
    cdef int[::1] counters, bin_copies
    cdef double[::1] bin_weight, bin_target

    cdef void load(self, int node) noexcept nogil
    cdef void read(self, Py_ssize_t column) noexcept nogil
    @cython.locals(code=cython.longlong)
    cdef Py_ssize_t list_cells(self, Py_ssize_t column) noexcept nogil
    cdef bint sort(self, Py_ssize_t column) noexcept nogil
    @cython.locals(code=cython.longlong, item=Py_ssize_t, is_whole=bint, has_targets=bint)
    cdef void count(self, Py_ssize_t bins) noexcept nogil
    cdef inline double _take_bin(self, Py_ssize_t cell, bint is_whole) noexcept nogil
    cdef bint has_known_rows(self, Py_ssize_t column, double needed) noexcept nogil
    @cython.locals(listed=Py_ssize_t)
    cdef void _transpose_cells(self) noexcept nogil
    @cython.locals(code=cython.longlong, item=cython.longlong, count=Py_ssize_t, missing=Py_ssize_t)
    cdef void _sort_rows(self, Py_ssize_t column) noexcept nogil
    @cython.locals(item=cython.longlong, lower=Py_ssize_t)
    cdef void _insert_default_rows(self, long long default_code) noexcept nogil
    @cython.locals(rank=int)
    cdef void _sort_items(self) noexcept nogil
    @cython.locals(before=int)
    cdef void _sort_by_digit(self, long long least, int shift, int mask) noexcept nogil
    cdef inline double _amount(self, Py_ssize_t index) noexcept nogil
