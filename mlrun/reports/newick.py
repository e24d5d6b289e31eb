"""A tree of clusters in the Newick format, which tree viewers read."""

import re
from collections.abc import Sequence

import numpy as np

from mlrun.support.text import one_line


def newick(merges: np.ndarray, leaves: Sequence[str], branches: np.ndarray | None = None) -> str:
    """Of a scipy linkage matrix. Without `branches`, a branch spans the heights of its ends."""
    pairs = merges[:, :2].astype(np.int64)
    if branches is None:
        branches = merges[:, 2:3] - np.append(np.zeros(len(leaves)), merges[:, 2])[pairs]
    pieces: list[str] = []
    pending: list[int | str] = [";", 2 * len(merges)]  # a tree may be too deep for recursion
    while pending:
        node = pending.pop()
        if isinstance(node, str):
            pieces.append(node)
        elif node < len(leaves):
            pieces.append(_quoted(leaves[node]))
        else:
            left, right = pairs[node - len(leaves)].tolist()
            to_left, to_right = branches[node - len(leaves)]
            pending += [f":{to_right:.10g})", right, f":{to_left:.10g},", left, "("]
    return "".join(pieces)


def _quoted(name: str) -> str:
    """Outside quotes, an underscore would be read as a space."""
    if re.fullmatch(r"[A-Za-z0-9.-]+", name):
        return name
    return "'" + one_line(name).replace("'", "''") + "'"
