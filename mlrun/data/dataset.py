"""A data set as it was read: every column, with no class chosen yet."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    table: Table
    weights: np.ndarray
    origin: str = ""
    """The file as messages and reports name it."""
    types_guessed: bool = False
    """Whether the column types come from the values, as in a CSV, rather than from a header."""
    notes: tuple[str, ...] = ()
    """What the reader decided, for the report."""
    warnings: tuple[str, ...] = ()
    """What looks like a mistake in the data."""

    def __len__(self) -> int:
        return len(self.table)

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        return self.table.attributes

    def to_pandas(self) -> "pd.DataFrame":
        raise NotImplementedError
