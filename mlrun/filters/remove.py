"""Leaving columns out."""

from dataclasses import dataclass

import numpy as np

from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.filters.column_filter import ANY_TYPE, ColumnFilter
from mlrun.filters.filter import Transform, filters, fitted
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
    def of(cls, features: Table, columns: np.ndarray, reason: str = "") -> "KeptColumns":
        """The columns are listed in the order given, and keep the table's."""
        names = listed((one_line(features.attributes[column].name) for column in columns), 30)
        share = f"{len(columns):,} of {counted(len(features.attributes), 'column')}"
        return cls(np.sort(columns), f"Kept {share}{reason}{': ' if names else ''}{names}.")

    def apply(self, features: Table) -> Table:
        if len(self.columns) == len(features.attributes):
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
class Remove(ColumnFilter):
    """Leave out some columns, or all but some."""

    columns: tuple[str, ...] = option(
        REQUIRED, "The columns to leave out: names, or the file's numbers or ranges (2-5)."
    )
    invert: bool = option(False, "Keep these columns, and leave out the others.")

    def __post_init__(self) -> None:
        if not self.columns:
            raise MlrunError("remove was given no columns.", "Name them with --columns.")

    def fit(self, train: Task, seed: int) -> tuple[KeptColumns, Task]:
        named = self.chosen(train, ANY_TYPE)
        others = np.delete(np.arange(len(train.features.attributes)), named)
        return fitted(KeptColumns.of(train.features, named if self.invert else others), train)
