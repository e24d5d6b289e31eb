"""Filters that can be told which columns to act on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.columns import pick_column, pick_columns, positions_of
from mlrun.data.task import Task
from mlrun.filters.filter import Filter
from mlrun.filters.numbering import as_ranges, column_numbers
from mlrun.spec.options import option
from mlrun.support.errors import MlrunError, located
from mlrun.support.text import listed

NUMERIC = ("numeric", "date")
NOMINAL = ("nominal",)
ANY_TYPE = (*NUMERIC, *NOMINAL, "string", "picture")

_WIDEST_FILE = 10**6


@dataclass(frozen=True, kw_only=True)
class ColumnFilter(Filter):
    columns: tuple[str, ...] = option(
        (), "Names, or the file's numbers or ranges (2-5). By default all that it can act on."
    )

    def chosen(self, train: Task, types: Sequence[str]) -> np.ndarray:
        """The positions, rising, of the wanted columns of these types. A range may hold others."""
        attributes = train.features.attributes
        chosen = np.array([each.type in types for each in attributes], bool)
        if not self.columns:
            return np.flatnonzero(chosen)
        named = np.zeros_like(chosen)
        with located(f"filter {self.name}"):
            for choice in self.columns:
                positions = _positions(train, choice)
                if not chosen[positions].any():
                    found = (
                        f"'{attributes[at].name}' is {attributes[at].type}" for at in positions
                    )
                    raise MlrunError(f"{listed(found)}.", f"Name columns that are {types[0]}.")
                named[positions] = True
        return np.flatnonzero(chosen & named)


@dataclass(frozen=True, kw_only=True)
class RangeFilter(ColumnFilter):
    """A filter whose counterpart in Weka takes a range of columns."""

    invert: bool = option(False, "Act on the columns that are not named.")
    numbering: Literal["file", "weka"] = option(
        "file",
        "With weka, numbers shift as filters add or drop columns, and last can be the class.",
    )

    def chosen(self, train: Task, types: Sequence[str]) -> np.ndarray:
        attributes = train.features.attributes
        suitable = np.array([each.type in types for each in attributes], bool)
        if self.numbering == "weka" and self.columns:
            numbers = [each.number for each in attributes]
            named = np.flatnonzero(np.isin(numbers, self.weka_numbers(train)))
        else:
            named = super().chosen(train, types)
        return np.flatnonzero(suitable & (np.isin(range(len(attributes)), named) != self.invert))

    def weka_numbers(self, train: Task) -> list[int]:
        """The numbers of the named columns, in the order given."""
        names = {each.number: each.name for each in (*train.features.attributes, train.target)}
        width = max(column_numbers(train))
        layout = [Attribute(names.get(number, "")) for number in range(1, width + 1)]
        with located(f"filter {self.name}"):
            return [at + 1 for at in pick_columns(layout, as_ranges(self.columns))]


def label_codes(attribute: Attribute, choices: Sequence[str], user: str) -> list[int]:
    """Labels are chosen as columns are: by name, by position from 1, or by range."""
    try:
        return pick_columns(list(map(Attribute, attribute.labels)), choices)
    except MlrunError:
        offered = (f"{at} {label}" for at, label in enumerate(attribute.labels, 1))
        raise MlrunError(
            f"{user}: '{listed(choices)}' is no label of '{attribute.name}'.",
            f"Give their names or positions: {listed(offered)}.",
        ) from None


def _positions(train: Task, choice: str) -> list[int]:
    attributes = train.features.attributes
    if not positions_of(choice, [each.name for each in attributes]):
        if positions_of(choice, [train.target.name]):
            raise MlrunError(
                f"'{choice}' is the class, which filters leave alone.", "Name only predictors."
            )
        if re.fullmatch(r"(?i)(\d+|first|last|[ -])+", choice):
            return _by_number(attributes, choice)
    return [pick_column(attributes, choice)]


def _by_number(attributes: Sequence[Attribute], choice: str) -> list[int]:
    """Numbers are the file's, as with --ignore, whatever has been set aside or made since."""
    if choice.strip().lower() == "last":
        raise MlrunError(
            "'last' could be the file's last column or the last predictor.",
            "Give the column's name or number.",
        )
    # The file may go on past the last predictor, so a range may too.
    typed = (min(int(digits), _WIDEST_FILE) for digits in re.findall(r"\d{1,9}", choice))
    width = max([1, *typed, *(each.number for each in attributes)])
    numbers = {at + 1 for at in pick_columns([Attribute("")] * width, [choice])}
    if positions := [at for at, each in enumerate(attributes) if each.number in numbers]:
        return positions
    offered = (f"{a.number} {a.name}" if a.number else a.name for a in attributes)
    raise MlrunError(
        f"no predictor comes from column {choice} of the file.",
        f"The predictors are: {listed(offered)}.",
    )
