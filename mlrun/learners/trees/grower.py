"""Takes nodes through the phases of growth, each of which is a kernel.

A kernel can reach another only through Python, so they take nodes in batches: neighbours on one
level of the trees. Batches go depth first, which bounds the memory that shared-out rows take, and
leaves a node's rows on the stack until it is pruned.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from mlrun.learners.trees.dealing_kernel import Dealer
from mlrun.learners.trees.packing_kernel import packed
from mlrun.learners.trees.pruning_kernel import Pruner
from mlrun.learners.trees.screening_kernel import Screen
from mlrun.learners.trees.search_kernel import Search
from mlrun.learners.trees.thresholds_kernel import Thresholds
from mlrun.learners.trees.workspace import Workspace

if TYPE_CHECKING:
    from mlrun.learners.trees.growth import Rules, Training

_BATCH_ROWS = 65_536
"""A batch ends with the node that brings it to so many rows."""

Step = Callable[["Grower", int, int], None]
"""What is to be done with a range of nodes. It waits with the top that the stack then has."""


class Grower:
    def __init__(
        self, data: "Training", rules: "Rules", weights: np.ndarray, chances: np.ndarray
    ) -> None:
        """Grows a tree for each line of `weights`, whose roots are the first nodes. `chances` are
        random fractions, at least one for each row, which the kernels go round and round."""
        self._space = space = Workspace(weights.size + 8, 2 * weights.size)
        self._dealer = Dealer(data, rules, space, chances)
        self._search = Search(data, rules, space, chances)
        self._thresholds = Thresholds(data, rules, space)
        self._pruner = Pruner(rules, space)
        screened = rules.mdl and not data.complete.all() and data.sparse_rows is None
        self._screen = Screen(data, rules, space) if screened else None
        self._c45, self._trees = rules.c45, len(weights)
        self._dealer.plant(weights.data)
        self._walk()

    def arrays(self, lean: bool) -> dict[str, Any]:
        """Those of `Trees`; if `lean`, only as much as prediction needs."""
        space = self._space
        return packed(space.nodes, space.entries, self._dealer.count, self._trees, lean)

    def root_gains(self) -> np.ndarray:
        return self._search.root_gains()

    def _walk(self) -> None:
        self._pending: list[tuple[Step, int, int, int]] = [
            (Grower._open, 0, self._dealer.count, self._dealer.top)
        ]
        while self._pending:
            step, first, stop, self._dealer.top = self._pending.pop()
            step(self, first, stop)
        if not self._c45:
            self._thresholds.place(0, self._dealer.count)

    def _later(self, step: Step, first: int, stop: int, top: int) -> None:
        if first < stop:
            self._pending.append((step, first, stop, top))

    def _open(self, first: int, last: int) -> None:
        top = self._dealer.top
        stop = self._dealer.open(first, last, _BATCH_ROWS)
        self._later(Grower._open, stop, last, top)
        if self._screen and (hopeless := self._screen.hopeless(first, stop)) is not None:
            self._search.rule_out(hopeless)
        self._search.choose_tests(first, stop)
        if self._c45:  # raising a subtree sends other rows through its tests
            self._thresholds.place(first, stop)
        self._split(first, stop)

    def _split(self, first: int, stop: int) -> None:
        dealer, children = self._dealer, self._dealer.count
        dealer.split(first, stop)
        if self._c45:
            self._later(Grower._prune, first, stop, dealer.top)
        self._later(Grower._open, children, dealer.count, dealer.top)

    def _prune(self, first: int, stop: int) -> None:
        """Raising a subtree is growing again, with its tests as patterns."""
        has_rivals = self._pruner.nominate(first, stop)
        trials_stop = self._dealer.try_rivals(first, stop) if has_rivals else 0
        if self._pruner.decide(first, stop, trials_stop):
            self._dealer.reopen(first, stop)
            self._split(first, stop)
