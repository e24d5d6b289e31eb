"""What a filter is, and how several are fitted in a row."""

from collections.abc import Sequence
from dataclasses import dataclass

from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.spec.component import Component
from mlrun.spec.registry import Registry

filters: Registry["Filter"] = Registry("filter", "mlrun.filters", "filters")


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

    def fit(self, train: Task, seed: int) -> tuple[Transform, Task]:
        """The transform for other rows, and the training rows as the next step should get them.
        Only these may be dropped, repeated or reweighted. Some may lack a class."""
        raise NotImplementedError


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
