# mypy: disable-error-code="valid-type"
# cython: infer_types=True
"""Deals rows out from nodes to their children, and weighs what each node gets."""

from typing import Any

import cython
import numpy as np

from mlrun.learners.trees import workspace
from mlrun.learners.trees.tree import Kind
from mlrun.learners.trees.workspace import zeros

LEAF = cython.declare(cython.int, Kind.LEAF)
AT_MOST = cython.declare(cython.int, Kind.AT_MOST)
EQUALS = cython.declare(cython.int, Kind.EQUALS)
EACH_VALUE = cython.declare(cython.int, Kind.EACH_VALUE)
SEARCH = cython.declare(cython.int, workspace.SEARCH)
STOP = cython.declare(cython.int, workspace.STOP)
EPSILON = cython.declare(cython.double, workspace.EPSILON)


@cython.final
@cython.cclass
class Dealer:
    """The only kernel that adds nodes. Its methods take a batch: the nodes `first` to `stop`."""

    codes: cython.const[cython.int][:, ::1]
    complete: cython.const[cython.uchar][::1]
    classes: cython.const[cython.int][::1]
    outcomes: cython.const[cython.double][::1]
    regress: cython.bint
    scatter: cython.bint
    missing_branch: cython.bint
    chances: cython.const[cython.double][::1]
    chance: cython.Py_ssize_t

    count = cython.declare(cython.int, visibility="readonly")  # of nodes
    top = cython.declare(cython.longlong, visibility="public")  # where the stack is free
    entries: cython.int
    on_trial: cython.bint  # only the leaves need weighing
    adding: cython.bint  # on trial, the patterns' own rows stay where they are, and are not sent

    space: Any
    kind: cython.schar[::1]
    column: cython.int[::1]
    value: cython.double[::1]
    first_child: cython.int[::1]
    child_count: cython.int[::1]
    branch: cython.int[::1]
    weight: cython.double[::1]
    gain: cython.double[::1]
    first_entry: cython.int[::1]
    entry_count: cython.int[::1]
    parent: cython.int[::1]
    depth: cython.int[::1]
    code: cython.int[::1]
    pattern: cython.int[::1]
    begin: cython.longlong[::1]
    end: cython.longlong[::1]
    reach: cython.longlong[::1]
    missing: cython.int[::1]
    known_weight: cython.double[::1]
    error: cython.double[::1]
    settled: cython.int[::1]
    fractional: cython.int[::1]
    rival: cython.int[::1]
    trial: cython.int[::1]
    added: cython.int[::1]
    label: cython.int[::1]
    amount: cython.double[::1]
    stack_row: cython.int[::1]
    stack_weight: cython.double[::1]
    stack_place: cython.int[::1]

    spare_row: cython.int[::1]
    spare_weight: cython.double[::1]
    class_weight: cython.double[::1]
    # A way is a branch plus 1, so that 0 stands for a missing value.
    way_of: cython.int[::1]
    ways: cython.int[::1]
    way_rows: cython.int[::1]

    def __init__(self, data: Any, rules: Any, space: Any, chances: Any) -> None:
        self.codes, self.complete = data.codes.data, data.complete.data
        self.classes, self.outcomes = data.classes.data, data.outcomes.data
        self.regress, self.chances, self.chance = not data.class_count, chances.data, 0
        self.scatter, self.missing_branch = rules.scatter, rules.missing_branch
        self.count = self.entries = self.top = 0
        self.on_trial = self.adding = False
        rows, ways = len(data.weights), max(data.most_labels, 2) + 1
        self.spare_row, self.spare_weight = zeros(rows, np.int32), zeros(rows, float)
        self.class_weight = zeros(data.class_count + 1, float)
        self.way_of, self.ways = zeros(rows, np.int32), zeros(max(rows, ways) + 1, np.int32)
        self.way_rows = zeros(ways, np.int32)
        self.space = space
        self._fetch()

    def _fetch(self) -> None:
        nodes, stack = self.space.nodes, self.space.stack
        self.kind, self.column, self.value = nodes.kind, nodes.column, nodes.value
        self.first_child, self.child_count = nodes.first_child, nodes.child_count
        self.branch, self.weight, self.gain = nodes.branch, nodes.weight, nodes.gain
        self.first_entry, self.entry_count = nodes.first_entry, nodes.entry_count
        self.parent, self.depth, self.code = nodes.parent, nodes.depth, nodes.code
        self.pattern, self.begin, self.end = nodes.pattern, nodes.begin, nodes.end
        self.missing, self.known_weight, self.error = nodes.missing, nodes.known_weight, nodes.error
        self.reach, self.settled, self.fractional = nodes.reach, nodes.settled, nodes.fractional
        self.rival, self.trial, self.added = nodes.rival, nodes.trial, nodes.added
        self.label, self.amount = self.space.entries.label, self.space.entries.amount
        self.stack_row, self.stack_weight = stack.row, stack.weight
        self.stack_place = stack.place

    def _enlarge(self, arrays: Any, needed: int) -> None:
        self.space.enlarge(arrays, 2 * needed)
        self._fetch()

    def plant(self, weights: cython.const[cython.double][:, ::1]) -> None:
        """A root for each line of weights, with the rows that have one."""
        with cython.nogil:
            for tree in range(weights.shape[0]):
                top: cython.longlong = self.top
                self._reserve(top + weights.shape[1])
                for row in range(weights.shape[1]):
                    self.stack_row[top], self.stack_weight[top] = row, weights[tree, row]
                    top += weights[tree, row] > 0
                self._add_root(self.top, top, SEARCH)
                self.top = top

    def open(self, first: cython.int, stop: cython.int, rows: cython.longlong) -> int:
        """Weigh nodes, and copy their patterns' tests, until they have so many rows. Gives the
        end of that batch."""
        with cython.nogil:
            while first < stop and rows > 0:
                self._take_share(first)
                self._open(first)
                rows -= self.end[first] - self.begin[first]
                first += 1
        return first

    def reopen(self, first: cython.int, stop: cython.int) -> None:
        with cython.nogil:
            for node in range(first, stop):
                if not self.settled[node]:
                    self._open(node)

    def split(self, first: cython.int, stop: cython.int) -> None:
        """Add the children of the nodes that have a test."""
        with cython.nogil:
            for node in range(first, stop):
                if self.kind[node] != LEAF and self.child_count[node] == 0:
                    self._split(node)

    def try_rivals(self, first: cython.int, stop: cython.int) -> int:
        """Send each node's rows down a copy of its rival's subtree. The copies last until nodes
        are next added. Gives their end."""
        count, entries, top = self.count, self.entries, self.top
        self.on_trial = True
        with cython.nogil:
            for node in range(first, stop):
                if self.rival[node] >= 0:
                    self._try_rival(node, top)
        trials_stop = self.count
        self.count, self.entries, self.top = count, entries, top
        self.on_trial = self.adding = False
        return trials_stop

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _try_rival(self, node: cython.int, top: cython.longlong) -> cython.bint:
        """Where no row is shared out, only the other children's rows need be sent, which keeps
        deep trees from taking cubic time."""
        begin, end, rival = self.begin[node], self.end[node], self.rival[node]
        self.trial[node], self.top = self.count, top
        self.adding = not (self.missing[node] or self.fractional[rival])
        if self.adding:
            self._reserve(top + end - begin)
            self._push(begin, self.begin[rival], 1.0)
            self._push(self.end[rival], end, 1.0)
            self.adding = self._send(self._add_root(top, self.top, rival))
        if not self.adding:
            self.count, self.top = self.trial[node], top
            self._send(self._add_root(begin, end, rival))
        self.added[node] = self.adding
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _send(self, root: cython.int) -> cython.bint:
        """Copy the root's pattern, depth first. False if a missing value was met while adding,
        since the shares of the pattern's own rows would have changed."""
        node = root
        while True:
            self._open(node)
            if self.kind[node] != LEAF:
                self._split(node)
            if self.adding and self.missing[node]:
                return False
            if self.kind[node] != LEAF:
                node = self.first_child[node]
            else:
                while node != root and self._is_last_child(node):
                    node = self.parent[node]
                if node == root:
                    return True
                node += 1
            self.top = self.reach[self.parent[node]]
            self._take_share(node)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _is_last_child(self, node: cython.int) -> cython.bint:
        parent = self.parent[node]
        return node + 1 == self.first_child[parent] + self.child_count[parent]

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _open(self, node: cython.int) -> cython.bint:
        pattern = self.pattern[node]
        copied: cython.bint = pattern >= 0 and self.kind[pattern] != LEAF
        self.kind[node] = LEAF
        self.first_child[node] = self.child_count[node] = self.missing[node] = 0
        self.reach[node] = self.top
        if copied:
            self.kind[node], self.column[node] = self.kind[pattern], self.column[pattern]
            self.code[node], self.value[node] = self.code[pattern], self.value[pattern]
            self.gain[node] = self.gain[pattern]
        if self.regress:
            return self._weigh_outcomes(node)
        return (copied and self.on_trial) or self._weigh_classes(node)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _weigh_classes(self, node: cython.int) -> cython.bint:
        """An entry for each class that the node has."""
        first = stop = self._begin_entries(node, len(self.class_weight))
        begin, parent, total, most = self.begin[node], self.parent[node], 0.0, 0.0
        size = self.end[node] - begin
        if self._has_the_rest(node):
            stop = self._count_entries(parent, 1.0, stop)
            self._count_entries(node - 1, -1.0, stop)
            size, total = 0, self.weight[parent] - self.weight[node - 1]
        # Sums are much faster if their places are known beforehand, hence the separate loops.
        for at in range(size):
            self.spare_row[at] = self.classes[self.stack_row[begin + at]]
        for at in range(size):
            stop = self._count_class(self.spare_row[at], self.stack_weight[begin + at], stop)
            total += self.stack_weight[begin + at]
        if self.adding and self.pattern[node] >= 0:
            stop = self._count_entries(self.pattern[node], 1.0, stop)
            total += self.weight[self.pattern[node]]
        kept: cython.int = first
        for entry in range(first, stop):
            label = self.label[kept] = self.label[entry]
            weight = self.amount[kept] = self.class_weight[label]
            self.class_weight[label], most = 0.0, max(most, weight)
            kept += weight > 0
        self.entries, self.entry_count[node] = kept, kept - first
        self.weight[node], self.error[node] = total, total - most
        return True

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _has_the_rest(self, node: cython.int) -> cython.bint:
        """Whether the node's classes are sooner found as its parent's less its one sibling's. That
        is exact only in a forest, whose weights are counts."""
        parent = self.parent[node]
        return (
            self.scatter
            and parent >= 0
            and self.end[node] - self.begin[node] > 4 * self.entry_count[parent]
            and self.child_count[parent] == 2
            and node > self.first_child[parent]
        )

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _count_entries(self, node: cython.int, sign: cython.double, stop: cython.int) -> cython.int:
        for entry in range(self.first_entry[node], self.first_entry[node] + self.entry_count[node]):
            stop = self._count_class(self.label[entry], sign * self.amount[entry], stop)
        return stop

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _count_class(
        self, label: cython.int, weight: cython.double, stop: cython.int
    ) -> cython.int:
        """Gives the new end of the node's entries."""
        before = self.class_weight[label]
        self.class_weight[label] = before + weight
        if before > 0:
            return stop
        self.label[stop] = label
        return stop + 1

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _weigh_outcomes(self, node: cython.int) -> cython.bint:
        """One entry: the mean."""
        total, summed = 0.0, 0.0
        least = most = self.outcomes[self.stack_row[self.begin[node]]]
        for at in range(self.begin[node], self.end[node]):
            weight, outcome = self.stack_weight[at], self.outcomes[self.stack_row[at]]
            total, summed = total + weight, summed + weight * outcome
            least, most = min(least, outcome), max(most, outcome)
        entry = self._begin_entries(node, 1)
        self.label[entry], self.amount[entry] = 0, min(max(summed / total, least), most)
        self.entries, self.entry_count[node] = entry + 1, 1
        self.weight[node], self.error[node] = total, most - least
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _split(self, node: cython.int) -> cython.bint:
        """Order the node's rows by branch, and add a child for each branch that has any."""
        self.first_child[node] = self.count
        if self.kind[node] != EACH_VALUE and self.complete[self.column[node]]:
            return self._split_in_two(node)
        begin = self.begin[node]
        size = self.end[node] - begin
        self._find_ways(node)
        if self.scatter and not self.complete[self.column[node]]:
            self._scatter_missing(size)
        ways = self._count_ways(size)
        start: cython.int = 0
        for at in range(ways):
            way = self.ways[at]
            stop = start + self.way_rows[way]
            if way or self.missing_branch:
                self._add_child(node, way - 1, begin + start, begin + stop)
            else:
                self.missing[node] = stop
            self.way_rows[way], start = start, stop
        for at in range(size):
            to = begin + self.way_rows[self.way_of[at]]
            self.way_rows[self.way_of[at]] += 1
            self.stack_row[to], self.stack_weight[to] = self.spare_row[at], self.spare_weight[at]
            self.stack_place[to] = at
        for at in range(ways):
            self.way_rows[self.ways[at]] = 0
        if self.child_count[node] == 0:  # a copied test, and no row has its value
            self.kind[node] = LEAF
            self._weigh_classes(node)
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _split_in_two(self, node: cython.int) -> cython.bint:
        """`_split` for two branches and no missing value, in one pass."""
        begin, end = self.begin[node], self.end[node]
        column, most = self.column[node], self.code[node]
        least = most if self.kind[node] == EQUALS else 0
        middle: cython.longlong = begin
        for at in range(begin, end):
            row, weight = self.stack_row[at], self.stack_weight[at]
            code = self.codes[column, row]
            self.stack_row[middle] = self.spare_row[at - middle] = row
            self.stack_weight[middle] = self.spare_weight[at - middle] = weight
            middle += (code >= least) & (code <= most)
        for at in range(middle, end):
            self.stack_row[at] = self.spare_row[at - middle]
            self.stack_weight[at] = self.spare_weight[at - middle]
        if middle > begin:
            self._add_child(node, 0, begin, middle)
        if end > middle:
            self._add_child(node, 1, middle, end)
        return True

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _find_ways(self, node: cython.int) -> cython.void:
        """Also sets the rows aside, and weighs those that have a value."""
        begin, kind = self.begin[node], self.kind[node]
        column, tested = self.column[node], self.code[node]
        known_weight = 0.0
        for at in range(self.end[node] - begin):
            row = self.spare_row[at] = self.stack_row[begin + at]
            weight = self.spare_weight[at] = self.stack_weight[begin + at]
            code: cython.int = self.codes[column, row]
            known: cython.int = code >= 0
            known_weight += weight * known
            if kind != EACH_VALUE:
                code = code > tested if kind == AT_MOST else code != tested
            self.way_of[at] = (code + 1) * known
        self.known_weight[node] = known_weight

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _scatter_missing(self, size: cython.longlong) -> cython.void:
        """Give each row without a value the way of a random row that has one."""
        known: cython.int = 0
        for at in range(size):
            self.ways[known] = self.way_of[at]
            known += self.way_of[at] > 0
        if known == size:
            return
        if self.chance + size > len(self.chances):
            self.chance = (self.chance + size) % (len(self.chances) - size + 1)
        for at in range(size):
            drawn = self.ways[cython.cast(cython.int, self.chances[self.chance + at] * known)]
            self.way_of[at] += drawn * (self.way_of[at] == 0)
        self.chance += size

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _count_ways(self, size: cython.longlong) -> cython.int:
        """Count each way's rows, list the ways that have any in rising order, and give their
        number. The time does not grow with the number of labels."""
        count: cython.int = 0
        highest: cython.int = 0
        for at in range(size):
            way = self.ways[count] = self.way_of[at]
            count += self.way_rows[way] == 0
            self.way_rows[way] += 1
            highest = max(highest, way)
        if highest < 16 * count:
            count = 0
            for way in range(highest + 1):
                self.ways[count] = way
                count += self.way_rows[way] > 0
            return count
        step = count
        while step > 1:  # Shell's sort
            step = (step + 1) // 3
            for at in range(step, count):
                way, to = self.ways[at], at
                while to >= step and self.ways[to - step] > way:
                    self.ways[to] = self.ways[to - step]
                    to -= step
                self.ways[to] = way
        return count

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _take_share(self, child: cython.int) -> cython.bint:
        """Give the child its share of the rows that lack the value which its parent tests. They
        come last under a threshold, and otherwise in their old places: sums then mostly round as
        Weka's do, which decides ties in ROC curves."""
        parent = self.parent[child]
        if parent < 0 or self.missing[parent] == 0:
            return False
        at, end = self.begin[child], self.end[child]
        share = 0.0
        for each in range(at, end):
            share += self.stack_weight[each]
        share /= self.known_weight[parent]
        shared = self.begin[parent]
        shared_end = shared + (self.missing[parent] if share > EPSILON else 0)
        self.begin[child] = top = self.top
        self._reserve(top + end - at + self.missing[parent])
        while self.kind[parent] != AT_MOST and at < end and shared < shared_end:
            own: cython.int = self.stack_place[at] < self.stack_place[shared]
            top = self._copy(shared + own * (at - shared), top, share * (1 - own) + own)
            at, shared = at + own, shared + 1 - own
        self.top = top
        self._push(at, end, 1.0)
        self._push(shared, shared_end, share)
        self.end[child] = self.top
        return True

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _push(
        self, begin: cython.longlong, end: cython.longlong, share: cython.double
    ) -> cython.void:
        top = self.top
        for at in range(begin, end):
            top = self._copy(at, top, share)
        self.top = top

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def _copy(
        self, at: cython.longlong, top: cython.longlong, share: cython.double
    ) -> cython.longlong:
        """Gives the new top. A share that rounds to nothing is dropped."""
        weight = self.stack_weight[at] * share
        self.stack_row[top], self.stack_weight[top] = self.stack_row[at], weight
        return top + (weight > 0)

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _add_root(
        self, begin: cython.longlong, end: cython.longlong, pattern: cython.int
    ) -> cython.int:
        if self.count == len(self.kind):
            with cython.gil:
                self._enlarge(self.space.nodes, self.count)
        node = self.count
        self.count += 1
        self.begin[node], self.end[node], self.pattern[node] = begin, end, pattern
        self.parent[node] = -1
        self.depth[node] = self.branch[node] = self.settled[node] = 0
        return node

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _add_child(
        self, node: cython.int, branch: cython.int, begin: cython.longlong, end: cython.longlong
    ) -> cython.int:
        pattern = self.pattern[node]
        like = SEARCH if pattern == SEARCH else self._child(pattern, branch)
        child = self._add_root(begin, end, like)
        self.parent[child], self.branch[child] = node, branch
        self.depth[child] = self.depth[node] + 1
        self.child_count[node] += 1
        return child

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def _child(self, node: cython.int, branch: cython.int) -> cython.int:
        low = self.first_child[node]
        high = low + self.child_count[node] - 1
        while low < high:
            middle = (low + high) // 2
            if self.branch[middle] < branch:
                low = middle + 1
            else:
                high = middle
        return low if self.branch[low] == branch else STOP

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _begin_entries(self, node: cython.int, most: cython.int) -> cython.int:
        if self.entries + most > len(self.label):
            with cython.gil:
                self._enlarge(self.space.entries, self.entries + most)
        self.first_entry[node] = self.entries
        return self.entries

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(-1)
    def _reserve(self, room: cython.longlong) -> cython.bint:
        if room > len(self.stack_row):
            with cython.gil:
                self._enlarge(self.space.stack, room)
        return True
