"""Measurements whose error stands in another column, and values drawn within those errors."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from mlrun.data.columns import pick_column, positions_of
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.filters.cells import replace_columns
from mlrun.filters.remove import KeptColumns
from mlrun.support.errors import MlrunError, located
from mlrun.support.text import listed, one_line

ErrorShape = Literal["normal", "uniform"]

_LARGEST = np.finfo(np.float64).max


@dataclass(frozen=True, eq=False)
class Measurements:
    train: Task
    """Without the columns of errors."""
    without_errors: KeptColumns
    errors: dict[int, np.ndarray]
    """By the position of the measured column, where the class follows the predictors."""
    shape: ErrorShape

    @classmethod
    def of(cls, train: Task, names: Mapping[str, Any], shape: ErrorShape) -> "Measurements":
        features, attributes = train.features, (*train.features.attributes, train.target)
        with located("bagging's errors"):
            pairs = {_named(train, value): _named(train, error) for value, error in names.items()}
            for at in {*pairs, len(attributes) - 1}.intersection(pairs.values()):
                raise MlrunError(
                    f"'{attributes[at].name}' is the class or a measurement, so it is no error.",
                    "Write each measurement before its error: {mass: mass_error}.",
                )
            errors = {value: _errors_in(features, error) for value, error in pairs.items()}
        kept = [at for at in range(len(attributes)) if at not in pairs.values()]
        drawn = (f"{attributes[a].name} ± {attributes[b].name}" for a, b in pairs.items())
        summary = f"Each model drew its own values from {one_line(listed(drawn))} ({shape})."
        removal = KeptColumns(np.array(kept[:-1], np.int64), summary)
        placed = {kept.index(value): sizes for value, sizes in errors.items()}
        return cls(train.with_features(removal.apply(features)), removal, placed, shape)

    def drawn(self, random: np.random.Generator) -> Task:
        """The rows as they might have come out, had they been measured again."""
        features, outcomes, columns = self.train.features, self.train.outcomes, {}
        for at, errors in self.errors.items():
            is_class, count = at == len(features.attributes), len(errors)
            is_normal = self.shape == "normal"
            steps = random.standard_normal(count) if is_normal else random.uniform(-1, 1, count)
            with np.errstate(over="ignore"):
                values = (outcomes if is_class else features.column(at)) + steps * errors
            values = values.clip(-_LARGEST, _LARGEST)
            if is_class:
                outcomes = values
            else:
                columns[at] = Table([features.attributes[at]], values[:, None])
        return replace(self.train, features=replace_columns(features, columns), outcomes=outcomes)


def _named(train: Task, name: object) -> int:
    """By name only: the columns here are not numbered as the file's are."""
    attributes = (*train.features.attributes, train.target)
    at = pick_column(attributes, str(name))
    if not positions_of(str(name), [attributes[at].name]):
        raise MlrunError(f"there is no column '{name}'.", "Give names, and not numbers.")
    if attributes[at].type != "numeric":
        raise MlrunError(f"'{name}' is {attributes[at].type}.", "Name numeric columns.")
    return at


def _errors_in(features: Table, column: int) -> np.ndarray:
    """A measurement without an error is taken as exact."""
    errors = np.nan_to_num(features.column(column))
    if errors.min() < 0:
        raise MlrunError(
            f"'{features.attributes[column].name}' holds {errors.min():g}, which is no error.",
            "Write each measurement before its error: {mass: mass_error}.",
        )
    return errors
