"""Preparing a learner on some classes, so that it can learn others from a few rows."""

from collections.abc import Callable
from dataclasses import dataclass
from threading import Lock
from time import perf_counter
from typing import Any, ClassVar

from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.spec.component import components_in
from mlrun.support.errors import MlrunError
from mlrun.validation.learner import BOTH_TASKS, Data, Learner, Model, training_rows


@dataclass(frozen=True, eq=False)
class Prepared(Learner):
    """What `Learner.prepared` gives where something was learned. It passes for its original."""

    name: ClassVar[str] = "prepared"
    accepts: ClassVar[Data] = Data.TABLE | Data.TEXT | Data.PICTURES
    tasks: ClassVar[tuple[str, ...]] = BOTH_TASKS

    original: Learner
    fit_rows: Callable[[Task, int], Model]

    def fit(self, train: Task, seed: int) -> Model:
        return self.fit_rows(train, seed)

    def spec(self) -> dict[str, Any]:
        return self.original.spec()

    def __str__(self) -> str:
        return str(self.original)


def prepare(learner: Learner, base: Task, seed: int) -> Learner:
    prepared = learner.prepared(training_rows(learner, base), seed)
    if prepared is learner:
        for inner in (each for each in held_by(learner) if each.needs_preparation):
            raise MlrunError(
                f"{inner.name} cannot be prepared for new classes inside {learner.name}.",
                f"Use {inner.name} by itself, or set several side by side with mlrun compare.",
            )
    return prepared


def prepared_once(learner: Learner, base: Task | None, seed: int) -> tuple[Learner, float]:
    """For all the splits that share `base`, on whichever threads they run. With the seconds that
    the one preparation took."""
    if base is None:
        return learner, 0
    lock, kept = base.features.derived(_preparations)
    with lock:
        if (learner, seed) not in kept:
            started = perf_counter()
            kept[learner, seed] = prepare(learner, base, seed), perf_counter() - started
        return kept[learner, seed]


def _preparations(features: Table) -> tuple[Lock, dict[tuple[Learner, int], tuple[Learner, float]]]:
    return Lock(), {}


def held_by(learner: Learner) -> list[Learner]:
    return [each for each in components_in(learner) if isinstance(each, Learner)][1:]
