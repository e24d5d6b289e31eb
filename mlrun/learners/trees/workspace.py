"""The arrays that the kernels of growth pass to each other."""

from typing import Annotated, Any, get_args

import numpy as np

# A node's pattern, where it has no node to copy its test from.
SEARCH = -1
STOP = -2

EPSILON = 1e-6
"""C4.5's allowance in every comparison."""

Bytes = Annotated[Any, np.int8]
Ints = Annotated[Any, np.int32]
Longs = Annotated[Any, np.int64]
Bits = Annotated[Any, np.uint64]
Floats = Annotated[Any, np.float64]


def zeros(size: int, dtype: type) -> Any:
    """A memoryview, so that an uncompiled kernel computes with Python's numbers, not numpy's."""
    return np.zeros(size, dtype).data


class _Arrays:
    """One memoryview for each annotation, all of one length."""

    _dtypes: dict[str, type]

    def __init_subclass__(cls) -> None:
        cls._dtypes = {name: get_args(hint)[1] for name, hint in cls.__annotations__.items()}

    def __init__(self, room: int) -> None:
        vars(self).update(
            {name: np.empty(room, dtype).data for name, dtype in self._dtypes.items()}
        )

    def enlarge(self, room: int) -> None:
        for name, dtype in self._dtypes.items():
            old, new = getattr(self, name), np.empty(room, dtype).data
            new[: len(old)] = old
            setattr(self, name, new)


class Nodes(_Arrays):
    # As in `tree.Trees`.
    kind: Bytes
    column: Ints
    value: Floats
    first_child: Ints
    child_count: Ints
    branch: Ints
    weight: Floats
    gain: Floats
    first_entry: Ints
    entry_count: Ints

    parent: Ints
    depth: Ints
    code: Ints  # the test's value as a code
    high: Ints  # the code just above a cut
    constant: Bits  # which of the first 64 columns are known to have one value under its test
    line: Ints  # its line in the screen's findings, or -1
    pattern: Ints  # the node whose test is to be copied, or SEARCH, or STOP
    begin: Longs  # its rows on the stack, first those that lack the tested value
    end: Longs
    reach: Longs  # the top of the stack when it was opened
    missing: Ints  # how many of its rows are shared out
    known_weight: Floats
    error: Floats  # the weight outside the largest class, or the range of the outcomes

    # Only for pruning.
    settled: Ints  # whether pruning is done with it
    fractional: Ints  # whether a row is shared out at the node or under it
    grown_error: Floats  # summed over the leaves that were grown under it
    estimate: Floats  # the pessimistic error of its present leaves
    rival: Ints  # the child that might be raised in its place, or -1
    trial: Ints  # the root of a copy of the rival's subtree, grown on this node's rows
    added: Ints  # whether that copy was sent only the rows that the rival lacks


class Entries(_Arrays):
    label: Ints
    amount: Floats


class Stack(_Arrays):
    """The rows of the nodes in progress. A row that is shared out is there several times."""

    row: Ints
    weight: Floats
    place: Ints  # where it was before its node was split


class Workspace:
    def __init__(self, nodes: int, rows: int) -> None:
        self.nodes, self.entries, self.stack = Nodes(nodes), Entries(2 * nodes), Stack(rows)
        self.version = 0
        """Changes when arrays move, so that each kernel knows to fetch them again."""

    def enlarge(self, arrays: _Arrays, room: int) -> None:
        arrays.enlarge(room)
        self.version += 1
