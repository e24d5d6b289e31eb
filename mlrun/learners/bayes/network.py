"""A Bayesian network in which each attribute depends on the class and at most one other."""

from dataclasses import dataclass

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.filters.discretise import Intervals
from mlrun.learners.bayes import network_kernel
from mlrun.learners.bayes.scores import largest_terms
from mlrun.learners.columns import check_table, label_counts
from mlrun.support.memory import require_memory
from mlrun.support.stored import stored
from mlrun.support.text import listed, one_line
from mlrun.validation.learner import Model
from mlrun.validation.predictions import softmax

_DEEPEST_INDENT = 30
_CELLS_AT_ONCE = 2**22


@stored("bayes-net-model")
@dataclass(frozen=True, eq=False)
class NetworkModel(Model):
    target: Attribute
    attributes: tuple[Attribute, ...]
    intervals: Intervals
    prior: np.ndarray
    columns: np.ndarray
    """Each node's attribute. Nodes are in depth-first order."""
    parents: np.ndarray
    """An earlier node, or -1 where the class is the only parent."""
    tables: np.ndarray
    """For each class, the nodes' tables [parent's value, own value] one after another."""

    def __post_init__(self) -> None:
        nodes, classes = np.arange(len(self.columns)), len(self.target.labels)
        numeric = np.flatnonzero(label_counts(self.attributes) < 0)
        if not np.array_equal(self.intervals.columns, numeric):
            raise ValueError("the intervals do not match the numeric attributes")
        if not ((self.columns >= 0) & (self.columns < len(self.attributes))).all():
            raise ValueError("a node's attribute does not exist")
        follows = self.parents.shape == nodes.shape and (self.parents < nodes).all()
        if not follows or (self.parents < -1).any():
            raise ValueError("a node does not follow its parent")
        sizes = self._sizes()
        if (sizes < 2).any():
            raise ValueError("a node has no values to tell apart")
        cells = table_starts(sizes, self.parents)[-1]
        if self.prior.shape != (classes,) or self.tables.shape != (classes, cells):
            raise ValueError("the tables do not match the nodes and classes")

    def predict(self, features: Table) -> np.ndarray:
        return softmax(self._scores(self._codes(features)))

    def describe(self) -> str:
        discrete, depths = self._discrete(), {-1: 0}
        lines = [f"{one_line(self.target.name)} ({len(self.prior)})"]
        for node, (column, parent) in enumerate(zip(self.columns, self.parents, strict=True)):
            depths[node] = depth = depths[parent] + 1
            indent = "|   " * min(depth, _DEEPEST_INDENT)
            line = f"{indent}{one_line(discrete[column].name)} ({len(discrete[column].labels)})"
            if depth > _DEEPEST_INDENT:
                line += f" below {one_line(discrete[self.columns[parent]].name)}"
            if self.attributes[column].is_numeric:
                line += f": {listed(discrete[column].labels)}"
            lines.append(line)
        unused = [one_line(each.name) for each in discrete if len(each.labels) < 2]
        if unused:
            lines += ["", f"Unused, with a single value or interval: {listed(unused, 30)}"]
        heading = "Tree-augmented naive Bayes"
        legend = (
            "Each attribute depends on the class and on the attribute that it stands under.\n"
            "The number of values is in brackets."
        )
        return "\n".join([heading, "", legend, "", *lines])

    def explain(self, row: Table) -> str:
        codes = self._codes(row)
        scores = self._scores(codes)[0]
        terms = np.zeros((len(self.attributes), len(self.prior)))
        step = _CELLS_AT_ONCE // (len(codes) + 1) + 1
        for start in range(0, len(codes), step):
            hidden = np.arange(len(codes))[start : start + step]
            without = np.repeat(codes, len(hidden), axis=1)
            without[hidden, hidden - start] = -1
            terms[self.columns[hidden]] = scores - self._scores(without)
        text = largest_terms(self.target, self.prior, terms, scores, row)
        return f"{text}\nA term is what the log odds lose without that value; terms overlap."

    def facts(self) -> dict[str, float | str]:
        return {"size": len(self.columns), "links": int((self.parents >= 0).sum())}

    def _discrete(self) -> list[Attribute]:
        binned = dict(zip(self.intervals.columns.tolist(), self.intervals.attributes, strict=True))
        return [binned.get(column, each) for column, each in enumerate(self.attributes)]

    def _sizes(self) -> np.ndarray:
        return label_counts(self._discrete())[self.columns]

    def _codes(self, features: Table) -> np.ndarray:
        check_table(features, self.attributes)
        return node_codes(self.intervals.apply(features), self.columns)

    def _scores(self, codes: np.ndarray) -> np.ndarray:
        scores, sizes = np.tile(np.log(self.prior), (codes.shape[1], 1)), self._sizes()
        starts, tables = table_starts(sizes, self.parents), np.ascontiguousarray(self.tables)
        network_kernel.add_log_likelihoods(codes, self.parents, sizes, starts, tables, scores)
        return scores


def table_starts(sizes: np.ndarray, parents: np.ndarray) -> np.ndarray:
    cells = sizes * np.where(parents < 0, 1, sizes[parents])
    return np.concatenate([[0], cells.cumsum()], dtype=np.int64)


def node_codes(discrete: Table, columns: np.ndarray) -> np.ndarray:
    """[node, row], with -1 for a missing cell."""
    require_memory(8 * len(columns) * len(discrete), f"bayes-net on {len(columns):,} attributes")
    codes = np.empty((len(columns), len(discrete)), np.int32)
    for node, column in enumerate(columns.tolist()):
        codes[node] = np.fmax(discrete.column(column), -1)
    return codes
