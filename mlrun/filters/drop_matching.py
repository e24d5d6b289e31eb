"""Leaving out the training rows that have certain values."""

from dataclasses import dataclass, replace
from itertools import compress
from typing import ClassVar

import numpy as np

from mlrun.data.columns import pick_column
from mlrun.data.task import Task
from mlrun.filters.column_filter import label_codes
from mlrun.filters.filter import Chain, Filter, Transform, filters, fitted, kept_rows
from mlrun.filters.numbering import column_numbers
from mlrun.filters.to_nominal import Labelling
from mlrun.spec.options import REQUIRED, option
from mlrun.support.errors import MlrunError
from mlrun.support.text import listed


@filters.register("drop-matching")
@dataclass(frozen=True, kw_only=True)
class DropMatching(Filter):
    """Leave out the training rows that have a low number or certain labels in one column.

    Weka calls this RemoveWithValues.
    """

    takes_class_as_column: ClassVar[bool] = True

    column: str = option(REQUIRED, "A name or the file's number. It may be the class.")
    below: float = option(0.0, "Numbers below this match.")
    labels: tuple[str, ...] = option(
        ("first-last",),
        "The labels that match, by name, position from 1, or range. By default all.",
    )
    missing: bool = option(False, "Leave out the rows that lack the value too.")
    invert: bool = option(False, "Keep the rows that match, and leave out the others.")
    drop_labels: bool = option(False, "A predictor also loses the labels that no row can have.")

    def fit(self, train: Task, seed: int) -> tuple[Transform, Task]:
        at, features = self._position(train), train.features
        is_class = at == len(features.attributes)
        attribute = train.target if is_class else features.attributes[at]
        values = train.outcomes if is_class else features.column(at)
        if attribute.is_unstructured:
            held = "text" if attribute.type == "string" else "pictures"
            raise MlrunError(f"{self.name}: '{attribute.name}' is {held}, not numbers or labels.")
        codes = label_codes(attribute, self.labels, self.name) if attribute.is_nominal else []
        matches = np.isin(values, codes) if attribute.is_nominal else values < self.below
        is_kept = np.where(np.isnan(values), not self.missing, matches == self.invert)
        summary, train = kept_rows(train, np.flatnonzero(is_kept))
        if is_class or not (self.drop_labels and attribute.is_nominal):
            return summary, train
        left = compress(
            attribute.labels, np.isin(range(len(attribute.labels)), codes) == self.invert
        )
        labelling = Labelling((at,), (replace(attribute, labels=tuple(left)),), (np.empty(0),))
        return fitted(Chain((summary, labelling)), train)

    def _position(self, train: Task) -> int:
        """Among the predictors and then the class."""
        attributes, numbers = (*train.features.attributes, train.target), column_numbers(train)
        is_name = any(each.name == self.column for each in attributes)
        if is_name or not (self.column.isdecimal() or self.column in ("first", "last")):
            return pick_column(attributes, self.column)
        number = int({"first": 1, "last": max(numbers)}.get(self.column, self.column))
        if not number or number not in numbers:
            offered = (f"{each.number} {each.name}" for each in attributes if each.number)
            raise MlrunError(
                f"{self.name}: column {self.column} is neither a predictor nor the class.",
                f"The columns are: {listed(offered)}.",
            )
        return numbers.index(number)
