"""Attributes with many labels as scikit-learn's categories, where indicators would be too many."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from mlrun.data.encoding import label_weights
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.support.memory import require_memory_per_job
from mlrun.support.stored import stored

_MOST_CATEGORIES = 255
"""In one column: scikit-learn's limit."""

_MOST_INDICATORS = 32


@stored("category-codes")
@dataclass(frozen=True, eq=False)
class Categories:
    positions: tuple[int, ...] = ()
    """The attribute of each column."""
    codes: tuple[np.ndarray, ...] = ()
    """For each column, each label's category or NaN, and last a NaN for a missing label."""

    @classmethod
    def of(cls, train: Task) -> Self:
        """Training has every category from 0 up, so scikit-learn's own numbering is the same."""
        codes: list[np.ndarray] = []
        positions, step = [], _MOST_CATEGORIES - 1
        for position, attribute in enumerate(train.features.attributes):
            if len(attribute.labels) <= _MOST_INDICATORS:
                continue
            weights = label_weights(train.features, position, train.weights)
            seen = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
            require_memory_per_job(
                16 * (len(codes) + len(seen) // step) * (len(train) + len(weights)),
                f"boosting with the {len(seen):,} labels of '{attribute.name}'",
                "Leave it out with --ignore.",
            )
            for start in range(0, len(seen), step):
                own, categories = seen[start : start + step], np.full(len(weights) + 1, np.nan)
                categories[seen] = len(own)
                categories[own] = np.arange(len(own))
                positions.append(position)
                codes.append(categories)
        return cls(tuple(positions), tuple(codes))

    def __post_init__(self) -> None:
        if any(((codes < 0) | (codes >= _MOST_CATEGORIES)).any() for codes in self.codes):
            raise ValueError("a category is out of range")

    def others(self, table: Table) -> Table:
        """The attributes that these columns do not stand for."""
        return table.select(sorted(set(range(len(table.attributes))) - set(self.positions)))

    def before(self, matrix: np.ndarray, table: Table) -> np.ndarray:
        """The columns, then the matrix of the others: scikit-learn moves categories first."""
        columns = [
            codes[np.fmax(table.column(position), -1).astype(np.intp)]
            for position, codes in zip(self.positions, self.codes, strict=True)
        ]
        return np.ascontiguousarray(np.column_stack([*columns, matrix])) if columns else matrix
