"""From a task to grown trees: the rules of growth, and the arrays that the kernels read."""

import math
from typing import NamedTuple

import numpy as np

from mlrun.data.ranks import codes_of_rows, source_ranks
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.learners.trees.grower import Grower
from mlrun.learners.trees.sampling_kernel import Sampler
from mlrun.learners.trees.sparse_rows_kernel import cells_by_row
from mlrun.learners.trees.tree import Trees

_MANY_VALUES = 0.3
"""C4.5 leaves out of the mean gain an attribute with this many values for each row."""
_MOST_FILLED = 0.3
"""With fewer cells off their column's lowest value, a node reads just those cells."""
_LEAST_SHARE_IN_FOREST = 0.25
"""Without it, a row with many missing values would visit most leaves of every tree."""
_SPARE_CHANCES = 4099
"""So that the random numbers of a small forest do not soon repeat."""


class Rules(NamedTuple):
    min_leaf: float = 0.0
    max_depth: int | None = None
    attributes: int | None = None
    """How many random attributes a node tries; None for all."""
    floor: float = 0.0
    """A weight under which a branch counts as empty."""
    scatter: bool = False
    """A row that lacks the tested value takes one random branch, not a share of each. Only for
    bootstrap samples: the kernels take it that weights are counts."""
    binary: bool = False
    missing_branch: bool = False
    """A stump's ways: a branch for missing values, and a test even where it gains nothing."""
    c45: bool = False
    """Choose by gain ratio, and apply the rules below."""
    mdl: bool = False
    min_gap: float = 0.0
    count_rows: bool = False
    """A cut needs as many rows as it needs weight, as in Weka."""
    collapse: bool = False
    prune: bool = False
    raise_subtrees: bool = False
    confidence: float = 0.5
    z: float = 0.0
    """The normal quantile that leaves `confidence` above it."""


class Training:
    """A task as the kernels read it. Columns are ranked once, for all the source's folds."""

    def __init__(self, task: Task) -> None:
        features = task.features
        _, self.levels, self.starts = source_ranks(features)
        self._features, self.codes = features, features.derived(_own_codes)
        self.nominal, self.complete, self.n_log_n = features.source.derived(_of_source)
        self.class_count = task.class_count
        self.weights = np.where(task.has_class, task.weights, 0.0)
        declared = (self.starts[1:] - self.starts[:-1]) * self.nominal
        self.most_labels = int(declared.max(initial=0))
        few_values = declared <= _MANY_VALUES * len(task) - 1e-6
        self.averaged = (few_values if few_values.any() else ~few_values).view(np.uint8)
        if self.class_count:
            self.classes, self.outcomes = task.classes, task.outcomes
        else:
            self.classes = np.zeros(1, np.int32)
            # A power of two keeps every digit, and keeps sums of squares from overflowing.
            self.exponent = math.frexp(np.abs(task.outcomes).max())[1]
            self.outcomes = np.ldexp(task.outcomes, -self.exponent)
            shares = self.weights / self.weights.sum()
            self.variance = shares @ (self.outcomes - shares @ self.outcomes) ** 2

    @property
    def sparse_rows(self) -> tuple[np.ndarray, np.ndarray] | None:
        return self._features.derived(_sparse_rows)

    def columns_spaced_by(self, gap: float) -> np.ndarray:
        """The numeric columns whose values are all further apart than this."""
        spaced = self._features.source.derived(_spacing) > gap if gap else True
        return np.flatnonzero(spaced & (self.nominal == 0))

    def grow(self, rules: Rules) -> tuple[Trees, np.ndarray]:
        """A tree on all the rows, and each attribute's gain at its root."""
        # Where all rows are heavy, shares of those with missing values could be split without end.
        floor = self.weights[self.weights > 0].min() / 2
        grower = Grower(self, rules._replace(floor=floor), self.weights[None], np.zeros(0))
        return self._trees(grower, bagged=False), grower.root_gains()

    def grow_bagged(self, rules: Rules, trees: int, seed: int) -> tuple[Trees, np.ndarray]:
        """Trees on bootstrap samples, and how often each drew each row."""
        even = (self.weights == self.weights[0]).all()
        running_weight = np.zeros(0) if even else self.weights.cumsum()
        draws = np.zeros((trees, len(self.weights)), np.int32)
        sampler, chances = Sampler(seed), np.empty(draws.size + _SPARE_CHANCES)
        sampler.bootstrap(running_weight.data, draws.data)
        sampler.fill(chances.data)
        grower = Grower(self, rules, draws.astype(float), chances)
        return self._trees(grower, bagged=True), draws

    def _trees(self, grower: Grower, bagged: bool) -> Trees:
        arrays = grower.arrays(lean=bagged)
        if not self.class_count:
            arrays["amount"] = np.ldexp(arrays["amount"], self.exponent)
            arrays["gain"] /= self.variance or 1.0
        least_share = _LEAST_SHARE_IN_FOREST if bagged else 0.0
        return Trees(len(self.nominal), self.class_count, least_share=least_share, **arrays)


def least_leaf_weight(rows: float, task: Task) -> float:
    """The weight of so many rows. Weights count as frequencies, but a mean weight under 1, as when
    they are made to sum to 1, must not stop a tree from growing."""
    return rows * min(1.0, float(task.weights.mean()))


def _own_codes(table: Table) -> np.ndarray:
    """A copy in the table's own order, which the kernels then read from front to back."""
    codes = source_ranks(table).codes
    return codes if table is table.source else codes_of_rows(codes, table.rows)


def _sparse_rows(table: Table) -> tuple[np.ndarray, np.ndarray] | None:
    codes = table.derived(_own_codes)
    filled = int(np.count_nonzero(codes))
    if filled >= _MOST_FILLED * codes.size:
        return None
    return cells_by_row(codes.data, filled)


def _spacing(source: Table) -> np.ndarray:
    """The least difference between two levels of each column."""
    _, levels, starts = source_ranks(source)
    with np.errstate(over="ignore"):
        steps = np.diff(levels, prepend=-np.inf, append=np.inf)
    steps[starts] = np.inf
    return np.minimum.reduceat(steps, starts[:-1]) if len(starts) > 1 else steps[:0]


def _of_source(source: Table) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    nominal = np.array([attribute.is_nominal for attribute in source.attributes], np.uint8)
    complete = (source_ranks(source).codes.min(axis=1) >= 0).view(np.uint8)
    counts = np.arange(2.0 * len(source) + 2)
    return nominal, complete, counts * np.log2(np.maximum(counts, 1))
