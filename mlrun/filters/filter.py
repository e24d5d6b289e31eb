"""What a filter is, and how several are fitted in a row."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Self, TypeVar

import numpy as np

from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.spec.component import Component
from mlrun.spec.registry import Registry
from mlrun.support.errors import MlrunError
from mlrun.support.stored import stored
from mlrun.support.text import listed
from mlrun.validation.learner import FILTERS_FOR, Learner

_AMERICAN = {"discretize": "discretise", "normalize": "normalise", "standardize": "standardise"}

filters: Registry["Filter"] = Registry("filter", "mlrun.filters", "filters", _AMERICAN)

Fitted = TypeVar("Fitted", bound="Transform")


class Transform:
    """A fitted filter: a frozen dataclass that is stored as a `Model` is. It maps any rows one to
    one, each whatever the others are."""

    def apply(self, features: Table) -> Table:
        raise NotImplementedError

    def describe(self) -> str:
        """What it does, in a line or a few."""
        raise NotImplementedError


class Filter(Component):
    """Settings only: a frozen dataclass of options, registered with `filters.register`."""

    registry = filters
    takes_class_as_column: ClassVar[bool] = False
    """Whether it treats the class like any column where a whole file is filtered, as Weka does."""
    fills_cache: ClassVar[bool] = False
    """Whether fitting it once spares other processes the work."""

    def fit(self, train: Task, seed: int) -> tuple[Transform, Task]:
        """The transform for other rows, and the training rows as the next step should get them.
        Only these may be dropped, repeated or reweighted. Some may lack a class."""
        raise NotImplementedError

    def ahead_of(self, learner: Learner) -> Self:
        """The filter to use when `learner` gets its output; only a wrapper cares."""
        return self


@stored("unchanged-columns")
@dataclass(frozen=True, eq=False)
class Unchanged(Transform):
    """The transform of a filter that acts on training rows only."""

    description: str

    def apply(self, features: Table) -> Table:
        return features

    def describe(self) -> str:
        return self.description


@stored("filter-chain")
@dataclass(frozen=True, eq=False)
class Chain(Transform):
    steps: tuple[Transform, ...]

    def apply(self, features: Table) -> Table:
        for step in self.steps:
            features = step.apply(features)
        return features

    def describe(self) -> str:
        return "\n".join(step.describe() for step in self.steps)


def fit_filters(steps: Sequence[Filter], train: Task, seed: int) -> tuple[Chain, Task]:
    transforms = []
    for step in steps:
        transform, train = step.fit(train, seed)
        transforms.append(transform)
    return Chain(tuple(transforms)), train


def fitted(transform: Fitted, train: Task) -> tuple[Fitted, Task]:
    """What `Filter.fit` gives where training rows are treated like any others."""
    return transform, train.with_features(transform.apply(train.features))


def kept_rows(train: Task, rows: np.ndarray, summary: str = "") -> tuple[Unchanged, Task]:
    """What `Filter.fit` gives where it only drops, repeats or reorders training rows."""
    if train.groups is None and np.bincount(rows).max(initial=0) > 1:
        # The copies of a row form a group, so that inner validation cannot test on one of them.
        train = replace(train, groups=np.arange(len(train)))
    summary = summary or f"Took {len(rows):,} training rows from {len(train):,}."
    return Unchanged(summary), train.take(rows)


class NoClassError(MlrunError):
    """A filter that learns from the class was given none."""


def require_class(train: Task, user: str, advice_for_numbers: str = "") -> None:
    """Stop unless some row has a class. With advice for a numeric one, it must be nominal."""
    if not train.is_counted.any():
        raise NoClassError(f"{user} needs a class, and no row has one.", "Name one with --class.")
    if advice_for_numbers and train.kind == "regression":
        raise MlrunError(
            f"{user} needs a nominal class, and '{train.target.name}' is {train.target.type}.",
            advice_for_numbers,
        )


def refuse_unstructured(features: Table, refusal: str) -> None:
    """Stop at texts or pictures, with a message that begins with `refusal`."""
    for kind, remedy in FILTERS_FOR.items():
        if names := [f"'{each.name}'" for each in features.attributes if each.type == kind]:
            raise MlrunError(
                f"{refusal} {kind} attributes: {listed(names)}.",
                f"Add --filter {remedy} first, or leave them out with --ignore.",
            )
