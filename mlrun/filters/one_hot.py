"""Turning labels into 0/1 columns."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.encoding import Encoding
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.filters.cells import missing_cells
from mlrun.filters.column_filter import NOMINAL, RangeFilter
from mlrun.filters.filter import Transform, filters
from mlrun.filters.numbering import renumbered
from mlrun.filters.shared_output import fitted_once
from mlrun.spec.options import option
from mlrun.support.memory import require_memory_per_job
from mlrun.support.stored import stored
from mlrun.support.text import counted

MOST_DENSE_INDICATORS = 1_000
_BYTES_FOR_A_GAP = 64


@stored("indicators")
@dataclass(frozen=True, eq=False)
class Indicators(Transform):
    encoding: Encoding
    """The columns that stay as they are pass through it as numbers."""
    are_nominal: bool = False

    def apply(self, features: Table) -> Table:
        if (self.encoding.first_labels < 0).all():
            return features
        if self.encoding.is_sparse:
            gaps = int(np.diff(self.encoding.starts)[missing_cells(features)[1]].sum())
            require_memory_per_job(
                _BYTES_FOR_A_GAP * gaps,
                "marking each missing label in all the indicators of its column",
                "Put --filter impute before one-hot, or use target-encode instead.",
            )
        sources = zip(self._indicators, self.encoding.sources.tolist(), strict=True)
        attributes = [made or features.attributes[source] for made, source in sources]
        return Table(attributes, self.encoding.matrix(features))

    def describe(self) -> str:
        columns = counted(sum(each.is_nominal for each in self.encoding.attributes), "column")
        return f"Turned {columns} into {counted(sum(map(bool, self._indicators)), 'indicator')}."

    @cached_property
    def _indicators(self) -> list[Attribute | None]:
        are_made = self.encoding.first_labels[self.encoding.sources] >= 0
        numbers = [self.encoding.attributes[source].number for source in self.encoding.sources]
        columns = zip(self.encoding.names, numbers, are_made, strict=True)
        indicator = (
            partial(Attribute, type="nominal", labels=("f", "t")) if self.are_nominal else Attribute
        )
        return [indicator(name, number=number) if made else None for name, number, made in columns]


@filters.register("one-hot")
@dataclass(frozen=True, kw_only=True)
class OneHot(RangeFilter):
    """Replace each nominal column with a 0/1 column for each label.

    Weka calls this NominalToBinary.
    """

    merge_binary: bool = option(True, "Give two labels one column, which marks the second.")
    nominal: bool = option(False, "Give the columns the labels f and t. Two labels then stay.")

    def fit(self, train: Task, seed: int) -> tuple[Transform, Task]:
        sizes = {
            at: len(train.features.attributes[at].labels) for at in self.chosen(train, NOMINAL)
        }
        chosen = {at for at in sizes if sizes[at] > 2 or not (self.merge_binary and self.nominal)}
        attributes = tuple(
            attribute if at in chosen else Attribute(attribute.name)
            for at, attribute in enumerate(train.features.attributes)
        )
        is_wide = sum(len(each.labels) for each in attributes) > MOST_DENSE_INDICATORS
        zeros, is_sparse = np.zeros(len(attributes)), train.features.is_sparse or is_wide
        encoding = Encoding(
            attributes, zeros + np.nan, zeros, zeros + 1, is_sparse, self.merge_binary
        )
        transform, made = fitted_once(Indicators(encoding, self.nominal), train, (self, chosen))
        return transform, renumbered(train, made) if self.numbering == "weka" else made
