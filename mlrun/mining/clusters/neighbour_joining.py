"""Neighbour joining (Saitou and Nei, 1987)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from mlrun.data.table import Table
from mlrun.mining.clusters.agglomerative import cut_tree, every_distance
from mlrun.mining.clusters.clusterer import Clusterer, Partition, clusterers
from mlrun.mining.clusters.joining_kernel import closest_pair
from mlrun.mining.points.space import Points
from mlrun.spec.options import option
from mlrun.support.errors import MlrunError

MOST_ROWS = 5_000

Tree = list[dict[int, float]]
"""For each node, the length of the branch to each of its neighbours. The rows come first."""


@clusterers.register("neighbour-joining")
@dataclass(frozen=True, kw_only=True)
class NeighbourJoining(Clusterer):
    """Build a tree whose path lengths match the rows' distances, and cut it into k clusters."""

    builds_tree: ClassVar[bool] = True

    distance: Literal["euclidean", "squared", "given"] = option(
        "euclidean",
        "squared counts the labels that differ; with given, the data is a matrix of distances.",
    )

    def partitions(self, points: Points, counts: Sequence[int]) -> list[Partition]:
        self.refuse_weights(points, ", or use --learner kmeans")
        if len(points) > MOST_ROWS:
            raise MlrunError(
                f"the time of neighbour-joining grows with the cube of the rows, so it takes at "
                f"most {MOST_ROWS:,}, and there are {len(points):,}.",
                "Use --learner agglomerative or kmeans, or fewer rows.",
            )
        if len(points) == 1:
            return [Partition(np.zeros(1, np.int64))] * len(counts)
        tree = _joined(self._distances(points))
        merges, branches = _as_merges(tree, _add_midpoint(tree))
        return [Partition(cut_tree(merges, k), merges=merges, branches=branches) for k in counts]

    def _distances(self, points: Points) -> np.ndarray:
        if self.distance == "given":
            return _given_distances(points.source)
        from scipy.spatial.distance import squareform

        return squareform(every_distance(points) ** (2 if self.distance == "squared" else 1))


def _given_distances(table: Table) -> np.ndarray:
    advice = "Give one numeric column for each row, in the rows' order. Name the names with --id."
    if len(table.attributes) != len(table) or not all(a.is_numeric for a in table.attributes):
        raise MlrunError(f"the data is no {len(table):,} by {len(table):,} matrix.", advice)
    values = np.where(np.isnan(table.values), table.values.T, table.values)  # one triangle will do
    np.fill_diagonal(values, np.nan_to_num(values.diagonal()))
    is_wrong = ~np.isclose(values, values.T) | (values < 0) | np.diag(values.diagonal() != 0)
    for row, column in np.argwhere(is_wrong)[:1]:
        raise MlrunError(
            f"row {row + 1} of '{table.attributes[column].name}' is no distance.",
            "Distances are at least 0, the same both ways, and 0 from a row to itself.",
        )
    return np.ascontiguousarray(values / 2 + values.T / 2)


def _joined(distances: np.ndarray) -> Tree:
    """The unrooted tree. The nodes still to be joined are kept in the matrix's first rows."""
    nodes, totals = list(range(len(distances))), distances.sum(axis=1)
    tree: Tree = [{} for _ in nodes]
    for count in range(len(nodes), 2, -1):
        remoteness = totals[:count] / (count - 2)
        first, second = closest_pair(distances, remoteness)
        active, gap = distances[:count, :count], distances[first, second]
        # A branch that comes out negative gets 0, and its sibling the whole gap.
        length = min(max((gap + remoteness[first] - remoteness[second]) / 2, 0), max(gap, 0))
        nodes[first] = _add_node(tree, {nodes[first]: length, nodes[second]: max(gap - length, 0)})
        to_new = (active[first] + active[second] - gap) / 2
        to_new[[first, second]] = 0
        totals[:count] += to_new - active[first] - active[second]
        totals[first] = to_new.sum()
        active[first] = active[:, first] = to_new
        active[second] = active[-1]
        active[:, second] = active[:, -1]
        nodes[second], totals[second] = nodes[count - 1], totals[count - 1]
    tree[nodes[0]][nodes[1]] = tree[nodes[1]][nodes[0]] = max(distances[0, 1], 0)
    return tree


def _add_node(tree: Tree, branches: dict[int, float]) -> int:
    for neighbour, length in branches.items():
        tree[neighbour][len(tree)] = length
    tree.append(branches)
    return len(tree) - 1


def _rooted_at(tree: Tree, root: int) -> tuple[dict[int, int], dict[int, float]]:
    """Each node's parent and its distance from the root, parents first."""
    parents, depths, order = {root: root}, {root: 0.0}, [root]
    for node in order:
        for child in (each for each in tree[node] if each not in parents):
            parents[child], depths[child] = node, depths[node] + tree[node][child]
            order.append(child)
    return parents, depths


def _add_midpoint(tree: Tree) -> int:
    """A new node halfway along the longest path, to serve as the root."""
    end = 0
    for _ in range(2):
        parents, depths = _rooted_at(tree, end)
        end = max(depths.keys() - {end}, key=depths.__getitem__)
    half, lower = depths[end] / 2, end
    while depths[parents[lower]] > half:
        lower = parents[lower]
    upper = parents[lower]
    del tree[lower][upper], tree[upper][lower]
    return _add_node(tree, {upper: half - depths[upper], lower: depths[lower] - half})


def _as_merges(tree: Tree, root: int) -> tuple[np.ndarray, np.ndarray]:
    """A linkage matrix, in which a node is as high as its farthest row is from it, and the lengths
    of each merge's two branches."""
    rows, parents = len(tree) // 2 + 1, _rooted_at(tree, root)[0]
    children = {
        node: [each for each in tree[node] if each != parents[node]]
        for node in reversed(parents)
        if node >= rows
    }
    heights, sizes = np.zeros(len(tree)), np.ones(len(tree))
    for node, pair in children.items():
        heights[node] = max(heights[child] + tree[node][child] for child in pair)
        sizes[node] = sizes[pair].sum()
    order = sorted(children, key=heights.__getitem__)
    numbers = np.arange(len(tree))
    numbers[order] = np.arange(rows, len(tree))
    merges = [[*numbers[children[node]], heights[node], sizes[node]] for node in order]
    return np.array(merges), np.array([[tree[n][child] for child in children[n]] for n in order])
