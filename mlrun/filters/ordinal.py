"""Turning ordered labels into numbers."""

from dataclasses import dataclass

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.filters.cells import as_numbers, recoded
from mlrun.filters.column_filter import NOMINAL, ColumnFilter
from mlrun.filters.filter import Transform, filters, fitted
from mlrun.spec.options import option
from mlrun.support.errors import MlrunError, did_you_mean
from mlrun.support.stored import stored
from mlrun.support.text import aligned, listed


@stored("ordinal-codes")
@dataclass(frozen=True, eq=False)
class Positions(Transform):
    columns: np.ndarray
    attributes: tuple[Attribute, ...]
    order: tuple[str, ...]
    """Empty for each attribute's own."""

    def apply(self, features: Table) -> Table:
        positions = [self._positions(attribute) for attribute in self.attributes]
        return recoded(features, self.columns, positions, as_numbers(features, self.columns))

    def describe(self) -> str:
        rows = [(f"  {a.name}", " < ".join(self.order or a.labels)) for a in self.attributes]
        return f"Numbered from 0:\n{aligned(rows, '<')}" if rows else "No labels to number."

    def _positions(self, attribute: Attribute) -> list[int]:
        position_of = {label: at for at, label in enumerate(self.order or attribute.labels)}
        return [position_of[label] for label in attribute.labels]


@filters.register("ordinal")
@dataclass(frozen=True, kw_only=True)
class Ordinal(ColumnFilter):
    """Replace labels with their position in an order, counted from 0."""

    order: tuple[str, ...] = option(
        (), "The labels from lowest to highest. By default, as each column declares them."
    )

    def __post_init__(self) -> None:
        if len(set(self.order)) < len(self.order):
            twice = next(label for label in self.order if self.order.count(label) > 1)
            raise MlrunError(f"ordinal's order has '{twice}' twice.", "Give each label once.")

    def fit(self, train: Task, seed: int) -> tuple[Positions, Task]:
        columns, attributes = self.chosen(train, NOMINAL), train.features.attributes
        if self.order and not self.columns:
            columns = self._concerned(columns, attributes)
        for column in columns if self.order else ():
            self._check_covers(attributes[column])
        return fitted(Positions(columns, tuple(attributes[c] for c in columns), self.order), train)

    def _concerned(self, columns: np.ndarray, attributes: tuple[Attribute, ...]) -> np.ndarray:
        """The columns that the order covers, or else the one that it comes closest to covering."""
        order = set(self.order)
        labels = [set(attributes[column].labels) for column in columns]
        shared = [len(each & order) for each in labels]
        if not any(shared):
            raise MlrunError(
                f"no nominal column has any of the labels {listed(self.order)}.",
                "Check ordinal's order; letter case counts.",
            )
        covered = np.array([each <= order for each in labels])
        return columns[covered] if covered.any() else columns[[np.argmax(shared)]]

    def _check_covers(self, attribute: Attribute) -> None:
        order = set(self.order)
        if lacking := [label for label in attribute.labels if label not in order]:
            spare = order.difference(attribute.labels)
            mistyped = next((each for each in sorted(spare) if did_you_mean(each, lacking)), None)
            hint = f" It has '{mistyped}'.{did_you_mean(mistyped, lacking)}" if mistyped else ""
            raise MlrunError(
                f"ordinal's order lacks labels of '{attribute.name}': {listed(lacking)}.{hint}",
                "List every label, from lowest to highest.",
            )
