"""Baskets of items, however the file had them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np

from mlrun.data.columns import positions_of
from mlrun.data.dataset import Dataset
from mlrun.data.table import Table
from mlrun.data.texts import natural_order
from mlrun.mining.grouping import grouped, run_starts, starts_of
from mlrun.support.errors import MlrunError, did_you_mean
from mlrun.support.text import listed


@dataclass(frozen=True, eq=False)
class Baskets:
    items: tuple[str, ...]
    """In the order that breaks ties between rules."""
    starts: np.ndarray
    members: np.ndarray
    """Basket b holds the items `members[starts[b]:starts[b + 1]]`, each once."""
    weights: np.ndarray
    columns: tuple[str, ...] = ()
    """The column of each item, where they come from a table."""

    @staticmethod
    def of_pairs(
        items: Sequence[str], owners: np.ndarray, members: np.ndarray, weights: np.ndarray
    ) -> "Baskets":
        """Basket `owners[i]` holds item `members[i]`. Pairs may repeat, and come in any order."""
        width = max(len(items), 1)
        keys = np.sort(owners.astype(np.int64) * width + members.astype(np.int64))
        owners, members = np.divmod(keys[run_starts(keys)], width)
        starts = starts_of(owners, len(weights))
        return Baskets(tuple(items), starts, members.astype(np.int32), weights)

    @staticmethod
    def of_names(
        names: Sequence[str], owners: np.ndarray, members: np.ndarray, weights: np.ndarray
    ) -> "Baskets":
        """As `of_pairs`, with the items in alphabetical order, so that the order of the rows
        decides nothing. Equal names are one item."""
        used = np.flatnonzero(np.bincount(members, minlength=len(names))).tolist()
        items = list({names[at] for at in used})
        items = [items[at] for at in natural_order(items)]
        codes = {name: code for code, name in enumerate(items)}
        recoded = np.array([codes.get(name, -1) for name in names], np.int32)
        return Baskets.of_pairs(items, owners, recoded[members], weights)

    def without(self, dropped: np.ndarray) -> "Baskets":
        """Without the items in this mask."""
        kept = ~dropped[self.members]
        starts = np.append(0, kept.cumsum())[self.starts]
        members = ((~dropped).cumsum() - 1).astype(np.int32)[self.members[kept]]
        items, columns = (tuple(compress(each, ~dropped)) for each in (self.items, self.columns))
        return Baskets(items, starts, members, self.weights, columns)

    def as_dataset(self, name: str) -> Dataset:
        """For a report on baskets that came from no table: a row for each, and no columns."""
        return Dataset(name, Table((), np.empty((len(self), 0))), self.weights)

    def __len__(self) -> int:
        return len(self.weights)

    @cached_property
    def total(self) -> float:
        return float(self.weights.sum())

    @cached_property
    def is_weighted(self) -> bool:
        return bool((self.weights != 1).any())

    @cached_property
    def has_whole_counts(self) -> bool:
        return not (self.weights % 1).any()

    @cached_property
    def counts(self) -> np.ndarray:
        """The weight of the baskets that hold each item."""
        weights = np.repeat(self.weights, np.diff(self.starts)) if self.is_weighted else None
        return np.bincount(self.members, weights, len(self.items)).astype(np.float64)

    @property
    def owners(self) -> np.ndarray:
        """The basket of each of the `members`."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.starts))

    @cached_property
    def holders(self) -> list[np.ndarray]:
        """The baskets that hold each item."""
        order, starts = grouped(self.members, len(self.items))
        return np.split(self.owners[order], starts[1:-1])

    def named(self, names: Iterable[str]) -> np.ndarray:
        """Whether each item has one of these names, or belongs to a column that has."""
        chosen = np.zeros(len(self.items), dtype=bool)
        for name in names:
            found = positions_of(name, self.items)
            if not found and (columns := positions_of(name, self.columns)):
                found = [at for at, c in enumerate(self.columns) if c == self.columns[columns[0]]]
            if not found:
                suggestion = did_you_mean(name, (*self.items, *self.columns))
                raise MlrunError(
                    f"there is no item or column '{name}'.{suggestion}",
                    f"The items are: {listed(self.items)}.",
                )
            chosen[found] = True
        return chosen
