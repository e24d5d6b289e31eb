"""Trees as flat arrays: the one structure that every tree learner fills."""

from collections.abc import Iterator
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.learners.trees.descent_kernel import Descent
from mlrun.learners.trees.links_kernel import is_well_linked
from mlrun.support.errors import MlrunError
from mlrun.support.record import Record
from mlrun.support.stored import stored


class Kind(IntEnum):
    LEAF = 0
    AT_MOST = 1
    """Branch 0 takes numbers up to the node's value, and branch 1 the larger ones."""
    EQUALS = 2
    """Branch 0 takes the label whose code is the node's value, and branch 1 the others."""
    EACH_VALUE = 3
    """A branch is a label's code."""


MISSING_BRANCH = -1

OF_NODES = {
    "kind": np.int8,
    "column": np.int32,
    "value": np.float64,
    "first_child": np.int32,
    "child_count": np.int32,
    "branch": np.int32,
    "weight": np.float64,
    "gain": np.float64,
}
_OTHERS = {"roots": np.int32, "starts": np.int32, "label": np.int32, "amount": np.float64}


class Visits(NamedTuple):
    """Row by row, the nodes that some rows reach, and the weight that a row has there."""

    rows: np.ndarray
    nodes: np.ndarray
    weights: np.ndarray


@stored("trees")
class Trees(Record):
    """One or more trees. A node's children lie together, after it, in the order of their branches.
    A branch that no training row took has no node, so an attribute's many values cost nothing.
    The rows to predict are given as a table's `cells`, dense or sparse."""

    width: int
    """How many attributes a row has."""
    class_count: int
    """0 in regression."""
    roots: np.ndarray
    kind: np.ndarray
    column: np.ndarray
    value: np.ndarray
    first_child: np.ndarray
    child_count: np.ndarray
    branch: np.ndarray
    """Which of its parent's branches leads to the node."""
    weight: np.ndarray
    gain: np.ndarray
    """What the node's test gains per unit of weight: bits, or a part of the class's variance."""
    starts: np.ndarray
    """A node has the entries `starts[node]:starts[node + 1]` of `label` and `amount`."""
    label: np.ndarray
    amount: np.ndarray
    """The weight of the class `label`. In regression a node has one entry: its mean."""
    least_share: float
    """A part of a row that is smaller than this is not shared out further, but takes one branch."""
    share: np.ndarray | None = None
    """The part that a node gets of a row without its parent's tested value; by default its part
    of the parent's weight. With these, the leaves' answers are combined level by level."""

    def __post_init__(self) -> None:
        require_sound(self._is_well_formed() and is_well_linked(self))

    def fits(self, attributes: tuple[Attribute, ...], target: Attribute) -> bool:
        return (self.width, self.class_count) == (len(attributes), len(target.labels))

    def byte_count(self) -> int:
        return sum(getattr(self, name).nbytes for name in self._dtypes())

    def add_predictions(
        self,
        predictions: np.ndarray,
        values: Any,
        *,
        part: float = 1.0,
        laplace: bool = False,
        skipped: np.ndarray | None = None,
    ) -> None:
        """Add `part` of each tree's prediction for each row, except where `skipped[tree, row]`."""
        if skipped is None:
            shape = len(self.roots), values.shape[0]
            skipped = np.ndarray(shape, np.int32, bytes(4), strides=(0, 0))
        require_sound(predictions.shape == (values.shape[0], self.class_count or 1))
        self._descent(values).add_predictions(skipped.data, part, laplace, predictions.data)

    def predict(self, values: Any, laplace: bool = False) -> np.ndarray:
        predictions = np.zeros((values.shape[0], self.class_count or 1))
        self.add_predictions(predictions, values, part=1 / len(self.roots), laplace=laplace)
        return predictions if self.class_count else predictions[:, 0]

    def ends(self, values: Any) -> Iterator[Visits]:
        """Where the rows end in the first tree, and with what shares, some rows at a time."""
        return self._visits(self._descent(values), 0, np.ones(values.shape[0]), only_ends=True)

    def visits(self, values: Any, weights: np.ndarray) -> Iterator[Visits]:
        """Every node of the first tree that the rows reach, some rows at a time."""
        return self._visits(self._descent(values), 0, weights, only_ends=False)

    def ends_of_row(self, values: Any) -> Iterator[list[tuple[int, float]]]:
        """For each tree, the nodes where the first row ends, each with its share of the row."""
        descent = self._descent(values[[0]])
        for root in self.roots.tolist():
            (ends,) = self._visits(descent, root, np.ones(1), only_ends=True)
            yield list(zip(ends.nodes.tolist(), ends.weights.tolist(), strict=True))

    def class_weights(self) -> np.ndarray:
        """[node, class]"""
        weights = np.zeros((len(self.kind), self.class_count))
        weights[self.entry_nodes(), self.label] = self.amount
        return weights

    def leading_entries(self, tolerance: float = 0.0) -> tuple[np.ndarray, np.ndarray]:
        """Each node's commonest class, the first of those that tie, and its weight or the mean."""
        firsts = self.starts[:-1]
        most = np.maximum.reduceat(self.amount, firsts)
        tied = self.amount >= (most - tolerance * np.minimum(self.weight, 1))[self.entry_nodes()]
        return np.minimum.reduceat(np.where(tied, self.label, self.class_count), firsts), most

    def entry_nodes(self) -> np.ndarray:
        """The node that each entry belongs to."""
        return np.arange(len(self.kind)).repeat(np.diff(self.starts))

    def parents(self) -> np.ndarray:
        """Each node's parent; -1 for a root."""
        inner = np.flatnonzero(self.child_count)
        inner = inner[self.first_child[inner].argsort()]
        parents = np.full(len(self.kind), -1)
        children = np.ones(len(self.kind), bool)
        children[self.roots] = False
        parents[children] = inner.repeat(self.child_count[inner])
        return parents

    def _visits(
        self, descent: Descent, root: int, weights: np.ndarray, only_ends: bool
    ) -> Iterator[Visits]:
        """A row with missing values may reach every node, so all rows at once could fill memory."""
        room, row = len(self.kind) + len(weights), 0
        while row < len(weights):
            found = np.empty(room, np.int64), np.empty(room, np.int64), np.empty(room)
            arrays = (array.data for array in found)
            row, count = descent.list_visits(root, row, weights.data, only_ends, *arrays)
            yield Visits(*(array[:count] for array in found))

    def _descent(self, values: Any) -> Descent:
        if values.shape[1] != self.width:
            raise MlrunError(
                f"the tree was grown on {self.width:,} attributes, not {values.shape[1]:,}.",
                "Give it rows with the attributes that it was trained on.",
            )
        return Descent(self, values)

    def _dtypes(self) -> dict[str, Any]:
        return OF_NODES | _OTHERS | ({} if self.share is None else {"share": np.float64})

    def _is_well_formed(self) -> bool:
        for name, dtype in self._dtypes().items():
            array = getattr(self, name)
            if not isinstance(array, np.ndarray) or (array.dtype, array.ndim) != (dtype, 1):
                return False
            if not array.flags.c_contiguous or (
                name not in _OTHERS and len(array) != len(self.kind)
            ):
                return False
        return (
            type(self.width) is type(self.class_count) is int
            and type(self.least_share) is float
            and len(self.starts) == len(self.kind) + 1
            and len(self.label) == len(self.amount)
        )


def path_to(node: int, parents: np.ndarray) -> list[tuple[int, int]]:
    """From the root down to the node: each test, and its child on the way."""
    path = []
    while (parent := int(parents[node])) >= 0:
        path.append((parent, node))
        node = parent
    return path[::-1]


def require_sound(sound: bool) -> None:
    if not sound:
        raise MlrunError("the model's tree is damaged.", "Train the model again.")
