"""Leaving columns out."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.filters.column_filter import ANY_TYPE, RangeFilter
from mlrun.filters.filter import Transform, filters, fitted
from mlrun.filters.numbering import column_numbers, in_order, renumbered
from mlrun.spec.options import REQUIRED, option
from mlrun.support.errors import MlrunError
from mlrun.support.stored import stored
from mlrun.support.text import counted, listed, one_line


@stored("kept-columns")
@dataclass(frozen=True, eq=False)
class KeptColumns(Transform):
    columns: np.ndarray
    description: str

    @classmethod
    def of(
        cls, features: Table, columns: np.ndarray, reason: str = "", reorder: bool = False
    ) -> "KeptColumns":
        """The columns are listed in the order given, but keep the table's unless `reorder`."""
        names = listed((one_line(features.attributes[column].name) for column in columns), 30)
        share = f"{len(columns):,} of {counted(len(features.attributes), 'column')}"
        return cls(
            columns if reorder else np.sort(columns),
            f"Kept {share}{reason}{': ' if names else ''}{names}.",
        )

    def apply(self, features: Table) -> Table:
        if np.array_equal(self.columns, np.arange(len(features.attributes))):
            return features
        return kept_columns(features, self.columns)

    def describe(self) -> str:
        return self.description


def kept_columns(features: Table, columns: np.ndarray) -> Table:
    """Columns before rows, so that a few of many cost little."""
    if len(features.source) > 2 * len(features):
        return features.select(columns.tolist())
    kept = features.source.select(columns.tolist())
    return kept if features.source is features else kept.take(features.rows)


@filters.register("remove")
@dataclass(frozen=True, kw_only=True)
class Remove(RangeFilter):
    """Leave out some columns, or all but some."""

    takes_class_as_column: ClassVar[bool] = True

    columns: tuple[str, ...] = option(
        REQUIRED, "The columns to leave out: names, or the file's numbers or ranges (2-5)."
    )
    invert: bool = option(False, "Keep these columns, and leave out the others.")

    def __post_init__(self) -> None:
        if not self.columns and self.numbering == "file":
            raise MlrunError("remove was given no columns.", "Name them with --columns.")

    def fit(self, train: Task, seed: int) -> tuple[KeptColumns, Task]:
        if self.numbering == "weka":
            return self._fit_by_position(train)
        kept = np.delete(np.arange(len(train.features.attributes)), self.chosen(train, ANY_TYPE))
        return fitted(KeptColumns.of(train.features, kept), train)

    def _fit_by_position(self, train: Task) -> tuple[KeptColumns, Task]:
        """Inverted, it keeps the columns in the order in which they are listed."""
        *numbers, class_number = column_numbers(train)
        turns = {number: turn for turn, number in enumerate(self.weka_numbers(train), 1)}
        if class_number in turns and not self.invert:
            raise MlrunError(
                f"the range {','.join(self.columns)} holds the class, '{train.target.name}'.",
                "Remove only predictors, or choose another class.",
            )
        kept = [at for at, number in enumerate(numbers) if (number in turns) == self.invert]
        if self.invert:
            kept.sort(key=lambda at: turns[numbers[at]])
        transform = KeptColumns.of(train.features, np.array(kept, np.int64), reorder=True)
        rest = fitted(transform, train)[1]
        keys = [turns.get(number, np.inf) for number in column_numbers(rest)]
        return transform, in_order(rest, keys) if self.invert else renumbered(train, rest)
