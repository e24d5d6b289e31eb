# mypy: disable-error-code="valid-type"
# cython: infer_types=True
"""C4.5's collapsing and pruning, for a batch of nodes whose children are settled."""

from typing import Any

import cython
from cython.cimports.libc.math import pow, sqrt

from mlrun.learners.trees import workspace
from mlrun.learners.trees.tree import Kind

LEAF = cython.declare(cython.int, Kind.LEAF)
SEARCH = cython.declare(cython.int, workspace.SEARCH)
EPSILON = cython.declare(cython.double, workspace.EPSILON)


@cython.final
@cython.cclass
class Pruner:
    """Reads no rows: between `nominate` and `decide`, the dealer tries the rivals out. Both are
    too brief to gain from releasing the GIL."""

    collapse: cython.bint
    prune: cython.bint
    raise_subtrees: cython.bint
    confidence: cython.double
    z: cython.double

    space: Any
    version: cython.int
    kind: cython.schar[::1]
    first_child: cython.int[::1]
    child_count: cython.int[::1]
    weight: cython.double[::1]
    pattern: cython.int[::1]
    missing: cython.int[::1]
    error: cython.double[::1]
    settled: cython.int[::1]
    fractional: cython.int[::1]
    grown_error: cython.double[::1]
    estimate: cython.double[::1]
    rival: cython.int[::1]
    trial: cython.int[::1]
    added: cython.int[::1]

    def __init__(self, rules: Any, space: Any) -> None:
        self.collapse, self.prune = rules.collapse, rules.prune
        self.raise_subtrees, self.confidence, self.z = (
            rules.raise_subtrees,
            rules.confidence,
            rules.z,
        )
        self.space, self.version = space, -1

    @cython.cfunc
    def _fetch(self) -> cython.void:
        if self.version == self.space.version:
            return
        nodes, self.version = self.space.nodes, self.space.version
        self.kind, self.weight, self.error = nodes.kind, nodes.weight, nodes.error
        self.first_child, self.child_count = nodes.first_child, nodes.child_count
        self.pattern, self.missing, self.settled = nodes.pattern, nodes.missing, nodes.settled
        self.fractional, self.grown_error = nodes.fractional, nodes.grown_error
        self.estimate, self.rival = nodes.estimate, nodes.rival
        self.trial, self.added = nodes.trial, nodes.added

    def nominate(self, first: cython.int, stop: cython.int) -> bool:
        """Collapse the nodes or name their rivals. True if any has a rival."""
        self._fetch()
        rivals: cython.bint = False
        for node in range(first, stop):
            self.rival[node] = -1
            if self.settled[node]:
                continue
            self._sum_children(node)
            if self.kind[node] == LEAF:
                continue
            grown: cython.bint = self.pattern[node] == SEARCH
            if self.collapse and grown and self.grown_error[node] >= self.error[node] - 1e-3:
                self._cut(node)
            elif self.prune and self.raise_subtrees:
                heaviest = self._heaviest_child(node)
                if self.kind[heaviest] != LEAF:
                    self.rival[node], rivals = heaviest, True
        return bool(rivals)

    def decide(self, first: cython.int, stop: cython.int, trials_stop: cython.int) -> bool:
        """Prune the nodes. True if any is left unsettled, to grow again with its rival as pattern.
        The nodes of the trials end at `trials_stop`."""
        self._fetch()
        allowance = 0.1 + EPSILON
        again: cython.bint = False
        for node in range(stop - 1, first - 1, -1):
            self.settled[node], was_settled = 1, self.settled[node]
            if was_settled or self.kind[node] == LEAF or not self.prune:
                continue
            as_tree = self.estimate[node]
            raised = as_tree + 1
            if self.rival[node] >= 0:
                raised, trials_stop = self._error_if_raised(node, trials_stop), self.trial[node]
            if self._pessimistic_error(node) < min(as_tree, raised) + allowance:
                self._cut(node)
            elif raised < as_tree + allowance:
                self.pattern[node], self.settled[node], again = self.rival[node], 0, True
        return bool(again)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _sum_children(self, node: cython.int) -> cython.void:
        leaf: cython.bint = self.kind[node] == LEAF
        estimate = self._pessimistic_error(node) if leaf else 0.0
        grown_error = self.error[node] if leaf else 0.0
        grown: cython.bint = self.pattern[node] == SEARCH
        self.fractional[node] = self.missing[node] > 0 and not leaf
        for child in range(self.first_child[node], self.first_child[node] + self.child_count[node]):
            estimate += self.estimate[child]
            grown_error += self.grown_error[child] if grown else 0.0
            self.fractional[node] |= self.fractional[child]
        self.estimate[node] = estimate
        if grown:
            self.grown_error[node] = grown_error

    @cython.cfunc
    @cython.exceptval(check=False)
    def _heaviest_child(self, node: cython.int) -> cython.int:
        heaviest = first = self.first_child[node]
        for child in range(first, first + self.child_count[node]):
            if self.weight[child] > self.weight[heaviest] - EPSILON:
                heaviest = child
        return heaviest

    @cython.cfunc
    @cython.exceptval(check=False)
    def _error_if_raised(self, node: cython.int, trial_stop: cython.int) -> cython.double:
        """Where rows were only added, the trial's leaves estimate the change."""
        root, added = self.trial[node], self.added[node]
        for copy in range(trial_stop - 1, root - 1, -1):
            self._sum_children(copy)
            if added and self.kind[copy] == LEAF and self.pattern[copy] >= 0:
                self.estimate[copy] -= self.estimate[self.pattern[copy]]
        return (self.estimate[self.rival[node]] if added else 0.0) + self.estimate[root]

    @cython.cfunc
    @cython.exceptval(check=False)
    def _cut(self, node: cython.int) -> cython.void:
        self.kind[node] = LEAF
        self.child_count[node] = self.fractional[node] = 0
        self.estimate[node] = self._pessimistic_error(node)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _pessimistic_error(self, node: cython.int) -> cython.double:
        weight, error = self.weight[node], self.error[node]
        if weight < EPSILON or not self.prune:
            return 0.0
        if error >= 1:
            return error + self._added_error(weight, error)
        flawless = weight * (1 - pow(self.confidence, 1 / weight))
        return error + flawless + error * (self._added_error(weight, 1.0) - flawless)

    @cython.cfunc
    @cython.exceptval(check=False)
    def _added_error(self, weight: cython.double, error: cython.double) -> cython.double:
        """How far the upper end of the normal confidence interval lies above the error."""
        if error + 0.5 >= weight:
            return max(weight - error, 0.0)
        rate, pull = (error + 0.5) / weight, self.z * self.z / weight
        reach = self.z * sqrt(rate * (1 - rate) / weight + pull / (4 * weight))
        return weight * (rate + pull / 2 + reach) / (1 + pull) - error
