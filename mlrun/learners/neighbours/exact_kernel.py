# mypy: disable-error-code="valid-type"
# cython: infer_types=True, cpow=True
"""Exact distances, and the nearest rows by them. Every search ends here; the faster ones only
skip rows, by lower bounds. A `total` is a sum of differences to a power, before its root: what
scikit-learn calls the reduced distance."""

import cython
import numpy as np
from cython.cimports.libc.math import fabs

SCALED = cython.declare(cython.int, 0)
NOMINAL = cython.declare(cython.int, 2)
LARGEST = cython.declare(cython.double, 1e308)


@cython.final
@cython.cclass
class ExactDistances:
    """Distances from queries to rows. Each side is `(values, columns, starts, positions)`: rows
    stored end to end, and which of them are meant; `columns` is empty where they are dense."""

    values: cython.const[cython.double][::1]
    columns: cython.const[cython.int][::1]
    starts: cython.const[cython.longlong][::1]
    positions: cython.const[cython.longlong][::1]
    query_values: cython.const[cython.double][::1]
    query_columns: cython.const[cython.int][::1]
    query_starts: cython.const[cython.longlong][::1]
    query_positions: cython.const[cython.longlong][::1]
    kinds: cython.const[cython.uchar][::1]
    low: cython.const[cython.double][:, ::1]
    high: cython.const[cython.double][:, ::1]
    states: cython.const[cython.longlong][::1]
    power: cython.double
    sparse: cython.bint

    def __init__(
        self, rows: tuple, queries: tuple, ranges: tuple, kinds: object, power: float, sparse: bool
    ) -> None:
        """`ranges` is `(low, high, states)`: query q is measured by row `states[q]` of both."""
        self.values, self.columns, self.starts, self.positions = rows
        self.query_values, self.query_columns, self.query_starts, self.query_positions = queries
        self.low, self.high, self.states = ranges
        self.kinds, self.power, self.sparse = kinds, power, sparse

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def term(
        self,
        state: cython.Py_ssize_t,
        column: cython.Py_ssize_t,
        a: cython.double,
        b: cython.double,
    ) -> cython.double:
        if self.kinds[column] == NOMINAL:
            return 1.0 * (a != b)
        low: cython.double = self.low[state, column]
        high: cython.double = self.high[state, column]
        if self.kinds[column] == SCALED:
            if high > low:
                a, b = (a - low) / (high - low), (b - low) / (high - low)
            else:
                a, b = a * 0.0, b * 0.0  # a missing value stays missing
            low, high = 0.0, 1.0
        gap: cython.double = fabs(a - b)
        if gap != gap:
            a = a if a == a else b
            gap = max(a - low, high - a, 0.0) if a == a else max(high - low, 0.0)
        if self.power == 2:
            return gap * gap
        return gap if self.power == 1 else gap**self.power

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def total(
        self, query: cython.Py_ssize_t, row: cython.Py_ssize_t, limit: cython.double
    ) -> cython.double:
        """Added in column order, as Weka does, and given up once it is past `limit`."""
        state: cython.Py_ssize_t = self.states[query]
        i: cython.Py_ssize_t = self.query_starts[self.query_positions[query]]
        j: cython.Py_ssize_t = self.starts[self.positions[row]]
        i_end: cython.Py_ssize_t = self.query_starts[self.query_positions[query] + 1]
        j_end: cython.Py_ssize_t = self.starts[self.positions[row] + 1]
        column: cython.Py_ssize_t
        total: cython.double = 0.0
        a: cython.double
        b: cython.double
        if not self.sparse:
            for column in range(i_end - i):
                a, b = self.query_values[i + column], self.values[j + column]
                total += self.term(state, column, a, b)
                if total > limit:
                    break
            return min(total, LARGEST)
        while (i < i_end or j < j_end) and total <= limit:
            column = self.query_columns[i] if i < i_end else self.kinds.shape[0]
            a, b = 0.0, 0.0
            if j < j_end and self.columns[j] <= column:
                column, b = self.columns[j], self.values[j]
                j += 1
            if i < i_end and self.query_columns[i] == column:
                a = self.query_values[i]
                i += 1
            total += self.term(state, column, a, b)
        return min(total, LARGEST)

    def totals(
        self, query: cython.Py_ssize_t, rows: cython.const[cython.longlong][::1]
    ) -> np.ndarray:
        found = np.empty(rows.shape[0])
        out: cython.double[::1] = found
        with cython.nogil:
            for at in range(rows.shape[0]):
                out[at] = self.total(query, rows[at], LARGEST)
        return found

    def totals_from_zero(
        self, rows: cython.const[cython.longlong][::1], out: cython.double[::1]
    ) -> None:
        """For these sparse rows, the total from a row of zeros."""
        position: cython.Py_ssize_t
        total: cython.double
        with cython.nogil:
            for at in range(rows.shape[0]):
                position, total = self.positions[rows[at]], 0.0
                for j in range(self.starts[position], self.starts[position + 1]):
                    total += self.term(0, self.columns[j], 0.0, self.values[j])
                out[rows[at]] = total

    def sparse_bounds(
        self,
        query: cython.Py_ssize_t,
        by_column: tuple,
        from_zero: cython.const[cython.double][::1],
        shared: cython.double[::1],
        out: cython.float[:, ::1],
    ) -> None:
        """Just under each row's total: both sides' totals from zero, put right for the columns
        that they share. `shared` is working space, all zeros before and after."""
        values: cython.const[cython.double][::1] = by_column[0]
        rows: cython.const[cython.int][::1] = by_column[1]
        starts: cython.const[cython.longlong][::1] = by_column[2]
        position: cython.Py_ssize_t = self.query_positions[query]
        own: cython.double = 0.0
        with cython.nogil:
            for i in range(self.query_starts[position], self.query_starts[position + 1]):
                column: cython.Py_ssize_t = self.query_columns[i]
                a: cython.double = self.query_values[i]
                alone: cython.double = self.term(0, column, a, 0.0)
                own += alone
                squares: cython.bint = self.power == 2 and self.kinds[column] != NOMINAL and a == a
                slope: cython.double = -2 * alone / a if squares and a != 0 else 0.0
                squares = squares and alone > 1e-20  # else rounding has spoilt the slope
                first: cython.Py_ssize_t = starts[column]
                if squares and starts[column + 1] - first == shared.shape[0]:
                    # Every row has this column, so the loop vectorises. A gap makes a bound 0.
                    for j in range(shared.shape[0]):
                        shared[j] += slope * values[first + j]
                    continue
                for j in range(first, starts[column + 1]):
                    b: cython.double = values[j]
                    if squares and b == b:
                        shared[rows[j]] += slope * b
                    else:
                        both: cython.double = self.term(0, column, a, b)
                        shared[rows[j]] += both - alone - self.term(0, column, 0.0, b)
            for j in range(shared.shape[0]):
                bound: cython.double = (own + from_zero[j]) * (1 - 1e-5) + shared[j]
                out[0, j] = bound if bound < 1e38 else 0.0
                shared[j] = 0.0


@cython.final
@cython.cclass
class Collector:
    """A heap of neighbours for each query: every row as near as the k-th nearest so far."""

    exact: ExactDistances
    queries: cython.const[cython.longlong][::1]
    excluded: cython.const[cython.longlong][:, ::1]
    heaps: cython.double[:, ::1]
    slack: cython.const[cython.double][::1]
    stretch: cython.double
    exponent: cython.double
    slots: cython.int[::1]
    rows: cython.int[::1]
    totals: cython.double[::1]
    count: cython.Py_ssize_t
    reach = cython.declare(cython.float[::1], visibility="readonly")
    overflowed = cython.declare(cython.bint, visibility="readonly")

    def __init__(
        self,
        exact: ExactDistances,
        queries: np.ndarray,
        excluded: object,
        k: int,
        capacity: int,
        limits: np.ndarray | None,
    ) -> None:
        """A query may not have the rows from `excluded[q, 0]` up to `excluded[q, 1]`. A `k` of 0
        keeps every row up to the query's total in `limits`, if given. A query's `slot` is its
        place in `queries`."""
        self.exact, self.queries, self.excluded = exact, queries, excluded
        # A spare heap for `least`, and a spare cell so that `push` may look past the end.
        self.heaps = np.full((len(queries) + 1, k + 1), LARGEST)
        if limits is not None:
            np.asarray(self.heaps)[: len(queries), 0] = limits[queries]
        self.reach = np.full(len(queries), np.inf, np.float32)
        self.slots, self.rows = np.empty((2, capacity), np.int32)
        self.totals = np.empty(capacity)
        self.count, self.overflowed = 0, False
        self.allow_for(1.0, 1.0, np.zeros(len(queries)))

    def allow_for(self, stretch: float, exponent: float, slack: object) -> None:
        """A row whose total is t has a bound of at most `stretch * t**exponent + slack[slot]`."""
        self.stretch, self.exponent, self.slack = stretch, exponent, slack
        for slot in range(self.queries.shape[0]):
            if self.heaps[slot, 0] < LARGEST:
                self.set_reach(slot)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def set_reach(self, slot: cython.Py_ssize_t) -> cython.void:
        limit: cython.double = self.heaps[slot, 0]
        if self.exponent != 1:
            limit = (limit + 1e-290) ** self.exponent  # high powers underflow
        self.reach[slot] = self.stretch * limit + self.slack[slot]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def push(self, slot: cython.Py_ssize_t, value: cython.double) -> cython.void:
        """Replace the greatest of the k least values, which stands first."""
        k: cython.Py_ssize_t = self.heaps.shape[1] - 1
        at: cython.Py_ssize_t = 0
        child: cython.Py_ssize_t = 1
        while child < k:
            child += (child + 1 < k) & (self.heaps[slot, child + 1] > self.heaps[slot, child])
            if self.heaps[slot, child] <= value:
                break
            self.heaps[slot, at] = self.heaps[slot, child]
            at, child = child, 2 * child + 1
        self.heaps[slot, at] = value

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def consider(self, slot: cython.Py_ssize_t, row: cython.Py_ssize_t) -> cython.void:
        query: cython.Py_ssize_t = self.queries[slot]
        if self.overflowed or self.excluded[query, 0] <= row < self.excluded[query, 1]:
            return
        limit: cython.double = self.heaps[slot, 0]
        total: cython.double = self.exact.total(query, row, limit)
        if total > limit:
            return
        if total < limit and self.heaps.shape[1] > 1:
            self.push(slot, total)
            self.set_reach(slot)
        self.slots[self.count], self.rows[self.count] = slot, row
        self.totals[self.count] = total
        self.count += 1
        if self.count == self.totals.shape[0]:
            self.drop_beaten()
            self.overflowed = 2 * self.count > self.totals.shape[0]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def drop_beaten(self) -> cython.void:
        kept: cython.Py_ssize_t = 0
        for at in range(self.count):
            self.slots[kept], self.rows[kept] = self.slots[at], self.rows[at]
            self.totals[kept] = self.totals[at]
            kept += self.totals[at] <= self.heaps[self.slots[at], 0]
        self.count = kept

    def scan_all(self) -> None:
        with cython.nogil:
            for slot in range(self.queries.shape[0]):
                for row in range(self.exact.positions.shape[0]):
                    self.consider(slot, row)

    def scan(
        self,
        bounds: cython.const[cython.float][:, ::1],
        slots: cython.const[cython.longlong][::1],
        rows: cython.const[cython.longlong][::1],
    ) -> None:
        """Measure the pairs of `slots` and `rows` that their lower `bounds` do not rule out."""
        k: cython.Py_ssize_t = self.heaps.shape[1] - 1
        width: cython.Py_ssize_t = rows.shape[0]
        with cython.nogil:
            for i in range(slots.shape[0]):
                slot: cython.Py_ssize_t = slots[i]
                done: cython.double = -LARGEST
                if self.heaps[slot, 0] == LARGEST and k < width:
                    # Taking the k least bounds first spares most of the exact work.
                    done = self.least(slot, bounds, i)
                    for j in range(width):
                        if bounds[i, j] <= done:
                            self.consider(slot, rows[j])
                reach: cython.float = self.reach[slot]
                # Most runs of 32 hold nothing, which a vectorised count shows.
                for chunk in range((width + 31) // 32):
                    start: cython.Py_ssize_t = chunk * 32
                    if start + 32 <= width:
                        within: cython.int = 0
                        for j in range(32):
                            within += 1 if bounds[i, start + j] <= reach else 0
                        if within == 0:
                            continue
                    for j in range(start, min(start + 32, width)):
                        if (
                            bounds[i, j] <= reach
                            and cython.cast(cython.double, bounds[i, j]) > done
                        ):
                            self.consider(slot, rows[j])
                            reach = self.reach[slot]

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def least(
        self,
        slot: cython.Py_ssize_t,
        bounds: cython.const[cython.float][:, ::1],
        i: cython.Py_ssize_t,
    ) -> cython.double:
        """The k-th least of `bounds[i]`."""
        spare: cython.Py_ssize_t = self.heaps.shape[0] - 1
        for j in range(self.heaps.shape[1]):
            self.heaps[spare, j] = LARGEST
        for j in range(bounds.shape[1]):
            if cython.cast(cython.double, bounds[i, j]) < self.heaps[spare, 0]:
                self.push(spare, bounds[i, j])
        return self.heaps[spare, 0]

    def found(self) -> tuple:
        """The neighbours' rows and totals, slot by slot, and where each slot's begin."""
        self.drop_beaten()
        counts = np.bincount(self.slots[: self.count], minlength=self.queries.shape[0])
        starts = np.append(0, counts.cumsum())
        ends: cython.longlong[::1] = starts.copy()
        rows: cython.longlong[::1] = np.empty(self.count, np.int64)
        totals: cython.double[::1] = np.empty(self.count)
        with cython.nogil:
            for at in range(self.count):
                to = ends[self.slots[at]]
                rows[to], totals[to] = self.rows[at], self.totals[at]
                ends[self.slots[at]] = to + 1
        return starts, np.asarray(rows), np.asarray(totals)
