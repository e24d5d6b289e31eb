"""Taking numbers and texts as labels."""

from dataclasses import dataclass, replace
from typing import ClassVar, Literal

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.retyping import as_texts, distinct, looked_up, with_columns
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.filters.column_filter import NUMERIC, RangeFilter
from mlrun.filters.filter import Transform, filters, fitted
from mlrun.spec.options import option
from mlrun.support.stored import stored
from mlrun.support.text import counted, decimals


@stored("labelling")
@dataclass(frozen=True, eq=False)
class Labelling(Transform):
    """Gives columns new labels. A value that has none among them becomes missing."""

    columns: tuple[int, ...]
    attributes: tuple[Attribute, ...]
    levels: tuple[np.ndarray, ...]
    """The number that each label stands for, rising. Texts and labels go by their spelling."""

    def apply(self, features: Table) -> Table:
        attributes, codes = list(features.attributes), {}
        for at, new, levels in zip(self.columns, self.attributes, self.levels, strict=True):
            values = features.column(at)
            if attributes[at].is_numeric:
                places = levels.searchsorted(values)
                codes[at] = np.where(np.append(levels, np.nan)[places] == values, places, np.nan)
            else:
                code_of = {label: float(code) for code, label in enumerate(new.labels)}
                recoded = [code_of.get(label, np.nan) for label in attributes[at].labels]
                codes[at] = looked_up(values, recoded)
            attributes[at] = new
        return with_columns(features, attributes, codes) if codes else features

    def describe(self) -> str:
        return f"Gave new labels to {counted(len(self.columns), 'column')}."


@filters.register("to-nominal")
@dataclass(frozen=True, kw_only=True)
class ToNominal(RangeFilter):
    """Take numbers or texts as labels. A value that no training row has becomes missing.

    Weka calls this NumericToNominal and StringToNominal.
    """

    takes_class_as_column: ClassVar[bool] = True

    of: Literal["numbers", "texts"] = option("numbers", "Which type of column it acts on.")

    def fit(self, train: Task, seed: int) -> tuple[Labelling, Task]:
        columns = self.chosen(train, NUMERIC if self.of == "numbers" else ("string",)).tolist()
        made = [
            _nominal(train.features.attributes[at], train.features.column(at)) for at in columns
        ]
        attributes, levels = zip(*made, strict=True) if made else ((), ())
        return fitted(Labelling(tuple(columns), attributes, levels), train)


def _nominal(attribute: Attribute, values: np.ndarray) -> tuple[Attribute, np.ndarray]:
    """Numbers rise, and texts come as they appear."""
    if attribute.is_numeric:
        levels = distinct(values)
        labels = [decimals(level, 6) for level in levels.tolist()]
        if attribute.type == "date" or len(set(labels)) < len(labels):
            labels = as_texts(attribute, levels).tolist()
    else:
        levels, codes = np.empty(0), values[~np.isnan(values)].astype(int).tolist()
        labels = list(dict.fromkeys(attribute.labels[code] for code in codes))
    return replace(attribute, type="nominal", labels=tuple(labels), date_format=""), levels
