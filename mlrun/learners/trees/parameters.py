"""The settings of tree growth, and the constants that its kernels share."""

from typing import Literal, NamedTuple

import numpy as np

from mlrun.learners.trees.random_kernel import RandomNumbers

EPSILON = 1e-6
"""C4.5's tolerance in every comparison."""

NO_SPLIT = -1e300
"""The gain of a column that has no admissible split; below every real gain."""

# The template of a node that has no other node to copy its test from.
SEARCH = -1
"""The splitter searches for a test."""
STOP = -2
"""The node stays a leaf."""


class C45Parameters(NamedTuple):
    """The options of the `c45` learner that have the same names."""

    mdl: bool
    min_gap: float
    collapse: bool
    prune: bool
    raise_subtrees: bool
    confidence: float
    z: float
    """The normal quantile that leaves `confidence` above it."""
    count_rows: bool
    """A cut needs as many rows as it needs weight, as in Weka."""
    is_partial: bool = False
    """Build only as much of the tree as PART needs for a rule."""


class WekaParameters(NamedTuple):
    """For the criteria and splitters of REPTree, RandomTree and M5."""

    min_variance: float = 0.0
    """A node whose variance is a smaller part of the root's is a leaf."""
    in_units: bool = True
    """Tolerances hold in the data's own units, as in Weka, and not as parts of its variance."""
    ties_by_column: bool = False
    """Of tests that gain exactly as much, that of the first column wins, not the first tried."""
    is_exact: bool = False
    """No sum is rounded, so the order of the rows does not matter."""
    random_states: np.ndarray | None = None
    """For each tree, the state of the Java generator that draws its columns."""


class TreeParameters(NamedTuple):
    method: Literal["best", "random", "stump", "c45", "random-tree", "rep-tree", "m5"] = "best"
    """Which splitter and criterion grow the tree."""
    min_leaf: float = 0.0
    max_depth: int | None = None
    max_features: int | None = None
    """How many random columns a node tries; None for all."""
    binary: bool = False
    """Split a nominal column into one label and the rest, not into every label."""
    missing: Literal["share", "draw", "branch"] = "share"
    """A row that lacks the tested value is shared among all branches, takes one random branch, or
    takes a branch of its own."""
    bootstrap: bool = False
    """The weights are counts of draws, and the trees are never printed."""
    empty_weight: float = 0.0
    """A branch that weighs less than this counts as empty."""
    random: RandomNumbers | None = None
    c45: C45Parameters | None = None
    weka: WekaParameters = WekaParameters()
