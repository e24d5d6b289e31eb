"""A data set as it was read: every column, with no class chosen yet."""

from collections import UserDict
from collections.abc import Mapping
from dataclasses import field
from typing import TYPE_CHECKING, Any

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.columns import namesakes
from mlrun.data.reading.plan import Doubt, Plan
from mlrun.data.retyping import as_texts
from mlrun.data.table import Table
from mlrun.support.record import Record

if TYPE_CHECKING:
    import pandas as pd


class Dataset(Record):
    """A table with its row weights, and what the reader has to say about it."""

    name: str
    table: Table
    weights: np.ndarray
    origin: str = ""
    """The file as messages and reports name it."""
    notes: tuple[str, ...] = ()
    """What the reader decided, for the report."""
    warnings: tuple[str, ...] = ()
    """What looks like a mistake in the data."""
    plan: Plan = field(default_factory=lambda: Plan(is_guessed=False))
    """How it was read, but for the columns' roles."""
    pinned: Plan = field(default_factory=Plan)
    """The plan that --reading named, whose roles hold where no option gives another."""
    doubts: tuple[Doubt, ...] = ()
    """Until they are `settled`. A doubtful column of numbers or dates holds its texts as labels."""
    declared: frozenset[str] = frozenset()
    """Where types are guessed, the columns whose type was stated after all."""
    row_names: Mapping[str, np.ndarray] = field(default_factory=dict)
    """Identifiers that are not columns, such as the file that each text came from."""

    def __repr__(self) -> str:
        return f"<Dataset {self.name}: {len(self):,} rows, {len(self.attributes):,} attributes>"

    def __len__(self) -> int:
        return len(self.table)

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        return self.table.attributes

    @property
    def types_guessed(self) -> bool:
        """Whether the column types come from the values, as in a CSV, and not from a header."""
        return self.plan.is_guessed

    def is_guessed(self, column: int) -> bool:
        return self.types_guessed and self.attributes[column].name not in self.declared

    def position_of(self, name: str) -> int | None:
        """The column of that name, or failing that the one in another letter case or spacing."""
        return namesakes([name], [attribute.name for attribute in self.attributes])[0]

    def identifiers(self, columns: Mapping[str, int]) -> Mapping[str, np.ndarray]:
        """The `row_names`, and these columns as text."""
        cells = {name: (self.attributes[at], self.table.column(at)) for name, at in columns.items()}
        return _TextsOnDemand({**self.row_names, **cells})

    def to_pandas(self) -> "pd.DataFrame":
        """Labels become categoricals, in their order here. Row weights are left behind."""
        from mlrun.data.frames import to_frame

        return to_frame(self.table)


class _TextsOnDemand(UserDict[str, Any]):
    """Holds a column as its attribute and cells until it is asked for. Most runs show none."""

    def __getitem__(self, name: str) -> np.ndarray:
        if isinstance(self.data[name], tuple):
            self.data[name] = as_texts(*self.data[name])
        return self.data[name]
