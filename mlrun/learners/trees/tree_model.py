"""The model of every learner that gives a single tree."""

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.learners.trees.tree import Kind, Trees, path_to, require_sound
from mlrun.learners.trees.wording import Wording
from mlrun.support.record import Record
from mlrun.support.stored import stored
from mlrun.validation.learner import Model

MOST_PATHS = 5
"""How many of a row's paths are explained, where missing values give it several."""


@stored("tree-model")
class TreeModel(Model, Record):
    title: str
    attributes: tuple[Attribute, ...]
    target: Attribute
    tree: Trees

    def __post_init__(self) -> None:
        require_sound(
            self.tree.fits(self.attributes, self.target)
            and self.tree.roots.tolist() == [0]
            and bool((self.tree.starts[1:] > self.tree.starts[:-1]).all())
        )

    def predict(self, features: Table) -> np.ndarray:
        return self.tree.predict(features.cells)

    def describe(self) -> str:
        wording = self.wording()
        lines = [self.title, "-" * 18, f": {wording.leaf(0)}" if wording.is_leaf(0) else ""]
        for parent, node, text in wording.lines():
            if node is None or wording.is_leaf(node):
                ending = f": {wording.leaf(node, parent)}"
            else:
                ending = self._before_subtree(wording, node)
            lines.append(text + ending)
        size, leaves = self._size_and_leaves()
        lines += ["", f"Number of Leaves  : \t{leaves}", "", f"Size of the tree : \t{size}"]
        return "\n".join(lines)

    def explain(self, row: Table) -> str:
        wording, parents, values = self.wording(), self.tree.parents(), row.values
        ends = sorted(next(self.tree.ends_of_row(values)), key=lambda end: (-end[1], end[0]))
        paths = [self._path(wording, parents, values[0], end) for end, _ in ends[:MOST_PATHS]]
        if len(ends) == 1:
            return "\n".join(paths[0])
        lines = [f"Missing values share the row among {len(ends):,} leaves."]
        for (_, share), path in zip(ends, paths, strict=False):
            lines += ["", f"{share:.1%} of it:", *(f"  {line}" for line in path)]
        if rest := ends[MOST_PATHS:]:
            lines += ["", f"{sum(share for _, share in rest):.1%} of it goes to the others."]
        return "\n".join(lines)

    def facts(self) -> dict[str, float | str]:
        size, leaves = self._size_and_leaves()
        return {"size": size, "leaves": leaves}

    def dot(self) -> str:
        return dot_text(self.wording())

    def wording(self) -> Wording:
        return Wording(self.tree, self.attributes, self.target)

    def _before_subtree(self, wording: Wording, node: int) -> str:
        """What ends the line of a branch that leads to another test."""
        return ""

    def _size_and_leaves(self) -> tuple[int, int]:
        """Both count the empty leaves, which the tree does not store."""
        tree = self.tree
        inner = int(np.count_nonzero(tree.kind))
        multiway = tree.column[tree.kind == Kind.EACH_VALUE].tolist()
        branches = 2 * inner + sum(len(self.attributes[column].labels) - 2 for column in multiway)
        size = 1 + branches + int(np.count_nonzero(tree.branch < 0))
        return size, size - inner

    def _path(self, wording: Wording, parents: np.ndarray, row: np.ndarray, end: int) -> list[str]:
        def value_at(node: int) -> str:
            column = self.tree.column[node]
            value = float(row[column])
            return (
                "missing" if np.isnan(value) else wording.value_text(self.attributes[column], value)
            )

        lines = []
        for parent, node in path_to(end, parents):
            condition, value = wording.condition(parent, self.tree.branch[node]), value_at(parent)
            evidence = "" if condition in (f"= {value}", f"is {value}") else f" (it is {value})"
            lines.append(f"{wording.name(parent)} {condition}{evidence}")
        if wording.is_leaf(end):
            return [*lines, f"Leaf: {wording.leaf(end)}"]
        unseen = f"No training row here has {wording.name(end)} = {value_at(end)}"
        return [*lines, f"{unseen}, so all of them answer: {wording.leaf(end)}"]


def dot_text(wording: Wording) -> str:
    """The tree in Graphviz's DOT language."""

    def shape(name: str, node: int | None, parent: int) -> str:
        if node is None or wording.is_leaf(node):
            return f"  {name} [label={_quoted(wording.leaf(node, parent))}, shape=box];"
        return f"  {name} [label={_quoted(wording.name(node))}];"

    lines = ["digraph tree {", "  ordering=out;", shape("n0", 0, 0)]
    for at, (_, parent, node, condition) in enumerate(wording.steps()):
        name = f"empty{at}" if node is None else f"n{node}"
        lines.append(shape(name, node, parent))
        lines.append(f"  n{parent} -> {name} [label={_quoted(condition)}];")
    return "\n".join([*lines, "}", ""])


def _quoted(text: str) -> str:
    """Graphviz reads backslash sequences and HTML entities in a label."""
    escaped = text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
    return f'"{escaped}"'
