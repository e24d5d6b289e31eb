"""A column for each level of an is-a hierarchy of labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.retyping import distinct, looked_up
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.data.unseen_labels import with_unseen_restored
from mlrun.filters.column_filter import NOMINAL, ColumnFilter
from mlrun.filters.filter import Transform, filters
from mlrun.filters.replacing import Replacement, replaced
from mlrun.spec.options import option
from mlrun.support.errors import MlrunError
from mlrun.support.stored import stored
from mlrun.support.text import counted, one_line

MOST_LEVELS = 50
_UNSEEN = "(unseen)"
"""Not a missing value, which many learners would replace with the commonest label."""


@stored("taxonomy")
@dataclass(frozen=True)
class Taxonomy:
    separator: str
    parents: Mapping[str, str]

    def lineage(self, label: str) -> list[str]:
        """From the most general ancestor down to the label itself."""
        if label not in self._lineages:
            self._lineages[label] = self._traced(label)
        return self._lineages[label]

    @cached_property
    def _lineages(self) -> dict[str, list[str]]:
        return {}

    def _traced(self, label: str) -> list[str]:
        below: list[str] = []
        while label in self.parents and len(below) <= MOST_LEVELS:
            below.insert(0, label)
            label = self.parents[label]
        parts = [part.strip() for part in label.split(self.separator) if part.strip()] or [label]
        if len(parts) + len(below) > MOST_LEVELS:
            raise MlrunError(
                f"'{one_line(label[:80])}' is its own ancestor, or in a hierarchy of more than "
                f"{MOST_LEVELS} levels.",
                "Check hierarchy's --parents and --separator.",
            )
        return [self.separator.join(parts[: at + 1]) for at in range(len(parts))] + below

    def covers(self, labels: Sequence[str]) -> bool:
        """One N/A or km/h among plain labels does not make a hierarchy."""
        if self.parents:
            return any(label in self.parents for label in labels)
        return 2 * sum(self.separator in label for label in labels) >= max(len(labels), 3)


@stored("hierarchy-levels")
@dataclass(frozen=True)
class HierarchyLevels(Replacement):
    taxonomy: Taxonomy
    levels: tuple[Attribute, ...]

    def table(self, features: Table) -> Table:
        lineages, places = _lineages(self.taxonomy, features, self.column)
        cells = np.empty((len(features), len(self.levels)), order="F")
        for depth, level in enumerate(self.levels):
            code_of = {label: code for code, label in enumerate(level.labels)}
            codes = [code_of.get(node, code_of[_UNSEEN]) for node in _at(depth, lineages)]
            cells[:, depth] = looked_up(places, codes)
        return Table(self.levels, cells)

    def describe(self) -> str:
        return "\n".join(
            f"{one_line(level.name)} has {counted(len(level.labels) - 1, 'label')}."
            for level in self.levels
        )


@filters.register("hierarchy")
@dataclass(frozen=True, kw_only=True)
class Hierarchy(ColumnFilter):
    """Split labels such as closed/polygon/square into a column for each level."""

    separator: str = option("/", "What stands between the levels of a label.")
    parents: Mapping[str, Any] = option(
        {}, "The parent of each label that is no path: '{square: polygon, polygon: closed}'."
    )

    def __post_init__(self) -> None:
        if not self.separator:
            raise MlrunError("hierarchy's separator is empty.", "Leave it out for /.")
        for child, parent in self.parents.items():
            if not isinstance(parent, str | int | float):
                raise MlrunError(
                    f"hierarchy needs one parent for '{child}'.",
                    "Write each child before its parent: {square: polygon, triangle: polygon}.",
                )

    @cached_property
    def _taxonomy(self) -> Taxonomy:
        """One for all folds, which then trace each label once."""
        return Taxonomy(self.separator, {str(k): str(v) for k, v in self.parents.items()})

    def fit(self, train: Task, seed: int) -> tuple[Transform, Task]:
        taxonomy, features = self._taxonomy, train.features
        columns = self.chosen(train, (*NOMINAL, "string") if self.columns else NOMINAL).tolist()
        if not self.columns:
            columns = [at for at in columns if taxonomy.covers(features.attributes[at].labels)]
        if not columns:
            raise MlrunError(
                f"hierarchy found no column of labels like a{self.separator}b, or in --parents.",
                "Give the --separator, the --parents or the --columns.",
            )
        return replaced((_levels(taxonomy, features, column) for column in columns), train)


def _levels(taxonomy: Taxonomy, features: Table, column: int) -> HierarchyLevels:
    lineages, source = _lineages(taxonomy, features, column)[0], features.attributes[column]
    levels = tuple(
        Attribute(
            f"{source.name}:level{depth + 1}",
            "nominal",
            tuple(dict.fromkeys([*_at(depth, lineages), _UNSEEN])),
            number=source.number,
        )
        for depth in range(max(map(len, lineages), default=1))
    )
    return HierarchyLevels(column, source.name, taxonomy, levels)


def _lineages(
    taxonomy: Taxonomy, features: Table, column: int
) -> tuple[list[list[str]], np.ndarray]:
    """Those of the labels that the rows have, and each row's place among them."""
    labels, codes = with_unseen_restored(features.attributes[column], features.column(column))
    present = distinct(codes)
    places = looked_up(codes, present.searchsorted(np.arange(len(labels))))
    return [taxonomy.lineage(labels[code]) for code in present.astype(int).tolist()], places


def _at(depth: int, lineages: list[list[str]]) -> list[str]:
    """A label that ends higher up stands for itself on the levels below."""
    return [lineage[depth if depth < len(lineage) else -1] for lineage in lineages]
