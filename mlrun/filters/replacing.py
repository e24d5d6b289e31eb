"""Filters that put several new columns in the place of each chosen one."""

from collections.abc import Iterable
from dataclasses import dataclass

from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.filters.cells import replace_columns
from mlrun.filters.filter import Transform
from mlrun.filters.shared_output import fitted_once
from mlrun.support.stored import stored


@dataclass(frozen=True)
class Replacement:
    """What becomes of one column. Replacements that compare equal make the same columns."""

    column: int
    name: str

    def table(self, features: Table) -> Table:
        raise NotImplementedError

    def describe(self) -> str:
        raise NotImplementedError


@stored("replaced-columns")
@dataclass(frozen=True, eq=False)
class ReplacedColumns(Transform):
    replacements: tuple[Replacement, ...]

    def apply(self, features: Table) -> Table:
        tables = {each.column: each.table(features) for each in self.replacements}
        return replace_columns(features, tables)

    def describe(self) -> str:
        return "\n".join(each.describe() for each in self.replacements)


def replaced(replacements: Iterable[Replacement], train: Task) -> tuple[Transform, Task]:
    """What `Filter.fit` gives for these replacements."""
    transform = ReplacedColumns(tuple(replacements))
    return fitted_once(transform, train, transform.replacements)
