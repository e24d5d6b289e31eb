"""Taking numbers and texts as labels."""

from dataclasses import dataclass, replace
from typing import ClassVar, Literal

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.retyping import as_texts, distinct, looked_up
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.filters.bins_kernel import find_bins
from mlrun.filters.cells import map_cells, recoded
from mlrun.filters.column_filter import NUMERIC, RangeFilter
from mlrun.filters.filter import Transform, filters, fitted
from mlrun.filters.sorted_cells import column_scanner
from mlrun.spec.options import option
from mlrun.support.stored import stored
from mlrun.support.text import counted, decimals


@stored("labelling")
@dataclass(frozen=True, eq=False)
class Labelling(Transform):
    """Gives new labels to numeric columns, or to others. A value without one becomes missing."""

    columns: tuple[int, ...]
    attributes: tuple[Attribute, ...]
    levels: tuple[np.ndarray, ...]
    """The number that each label stands for, rising. Texts and labels go by their spelling."""

    def apply(self, features: Table) -> Table:
        columns = np.array(self.columns, np.int64)
        before = [features.attributes[at] for at in self.columns]
        if all(each.is_numeric for each in before):
            return map_cells(features, columns, self._level_codes, self.attributes)
        codes = list(map(_label_codes, before, self.attributes))
        return recoded(features, columns, codes, self.attributes)

    def describe(self) -> str:
        return f"Gave new labels to {counted(len(self.columns), 'column')}."

    def _level_codes(self, values: np.ndarray, places: np.ndarray) -> np.ndarray:
        starts, levels = np.cumsum([0, *map(len, self.levels)]), np.concatenate(self.levels)
        codes = find_bins(values, places, levels, starts)
        nearest = np.minimum(codes + starts[places], starts[places + 1] - 1)
        is_level = (np.diff(starts)[places] > 0) & (looked_up(nearest, levels) == values)
        return np.where(is_level, codes, np.nan)


def _label_codes(old: Attribute, new: Attribute) -> list[float]:
    code_of = {label: code for code, label in enumerate(new.labels)}
    return [code_of.get(label, np.nan) for label in old.labels]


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
        cells = (train.features.column(at) for at in columns)
        if train.features.is_sparse and self.of == "numbers":  # without making each one dense
            scanner = column_scanner(train.with_weights(np.ones(len(train))), by_class=False)
            cells = (scanner.entries(at)[0] for at in columns)
        made = list(map(_nominal, (train.features.attributes[at] for at in columns), cells))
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
