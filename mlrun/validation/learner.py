"""What a learner and a model are, and the one way to get from the first to the second."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import Flag, auto
from typing import ClassVar, Self, TypeVar

import numpy as np

from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.spec.component import Component
from mlrun.spec.registry import Registry
from mlrun.support.errors import MlrunError
from mlrun.support.text import listed
from mlrun.validation.answers import Answers
from mlrun.validation.learner_registry import LearnerRegistry
from mlrun.validation.shorthands import WRAPPERS

learners: Registry["Learner"] = LearnerRegistry(
    "learner", "mlrun.learners", "learners", {"c4.5": "c45", "decision-tree": "c45"}
)

Key = TypeVar("Key")

CLASSIFICATION = ("classification",)
REGRESSION = ("regression",)
BOTH_TASKS = CLASSIFICATION + REGRESSION


class Data(Flag):
    """What a learner can be given. Every learner takes missing values and row weights."""

    NUMERIC = auto()
    NOMINAL = auto()
    TEXT = auto()
    PICTURES = auto()
    UNLABELLED = auto()
    """Its `fit` is also given the rows without a class."""
    TABLE = NUMERIC | NOMINAL
    ANY = TABLE | TEXT | PICTURES | UNLABELLED


FILTERS_FOR = {"string": "bag-of-words", "picture": "embed or --filter pixels"}
"""What turns each unstructured type into numbers, as an error advises it."""

_NEEDED_FOR = {
    "numeric": (Data.NUMERIC, "discretise"),
    "date": (Data.NUMERIC, "discretise"),
    "nominal": (Data.NOMINAL, "one-hot"),
    "string": (Data.TEXT, FILTERS_FOR["string"]),
    "picture": (Data.PICTURES, FILTERS_FOR["picture"]),
}


class Model:
    """What fitting gives: a frozen dataclass that sees features and never a test row's class.

    Its fields are what a model file stores, so they are numbers, text, arrays, tables, attributes,
    learners, and tuples, mappings and dataclasses of those. Whatever a kernel uses as an index is
    checked in `__post_init__`, because a file may be damaged.
    """

    def predict(self, features: Table) -> np.ndarray:
        """For each row a probability for every declared class, or in regression one number."""
        raise NotImplementedError

    def answer(self, features: Table) -> Answers:
        """What `predict` gives, with the decision for each row. Whatever scores, writes or passes
        on a model's decisions asks this, since they need not be the most probable classes."""
        return Answers(self.predict(features))

    def describe(self) -> str:
        """The model as a person would read it."""
        raise NotImplementedError

    def explain(self, row: Table) -> str | None:
        """Why the one row in `row` gets its prediction; None where the model cannot say."""
        return None

    def facts(self) -> dict[str, float | str]:
        """Cheap figures that are reported for each fold: `size` (nodes, rules, terms or rows
        kept), and whatever the fit chose."""
        return {}


OutOfFoldFit = tuple[Model, np.ndarray, np.ndarray]
"""A model, the positions of some of its training rows, and predictions for those rows that were
made without them."""


class MetaModel(Model):
    """A model that holds others. It defines `answer`, so that their decisions pass through it."""

    def answer(self, features: Table) -> Answers:
        raise NotImplementedError

    def predict(self, features: Table) -> np.ndarray:
        return self.answer(features).predicted


class Learner(Component):
    """Settings only: a frozen dataclass of options, registered with `learners.register`."""

    registry = learners
    accepts: ClassVar[Data] = Data.TABLE
    tasks: ClassVar[tuple[str, ...]] = CLASSIFICATION
    needs_preparation: ClassVar[bool] = False
    """Whether it is of little use on a few rows unless it was `prepared`."""

    def fit(self, train: Task, seed: int) -> Model:
        """Called through `fit_model`, so there is at least one row with a class and a weight."""
        raise NotImplementedError

    def prepared(self, base: Task, seed: int) -> "Learner":
        """A learner for new classes, which keeps whatever carries over from those of `base`."""
        return self

    def for_scoring(self) -> Self:
        """The same predictions, without the work that only a printed model needs."""
        return self

    @property
    def error_columns(self) -> tuple[str, ...]:
        """The columns that it takes for the errors of measurements, and never as predictors."""
        return ()

    @property
    def prefers_tf_idf(self) -> bool:
        """Whether it learns better from weighted words and word pairs than from word counts."""
        return False

    def fit_out_of_fold(self, train: Task, seed: int) -> OutOfFoldFit | None:
        """The model that `fit` gives, from a learner that holds rows out anyway, so that a wrapper
        need not fit it again on folds. Otherwise None, before any work."""
        return None

    def update(self, model: Model, new: Task, earlier_weight: float, seed: int) -> Model:
        """Its model after more rows, each with a class and a weight. `earlier_weight` is that of
        all rows so far."""
        raise MlrunError(
            f"a model of {self.name} cannot be updated.",
            f"Train on all rows, or use one of: {_updatable()}.",
        )

    def leave_one_out(self, task: Task, seed: int) -> np.ndarray | None:
        """What a fit on all other rows would predict for each row, where one pass can tell.
        Every row has a class and a weight."""
        return None

    def predict_then_learn(self, task: Task, seed: int) -> np.ndarray:
        """What an updatable learner predicts for each row from the rows before it. With nothing
        learned, that is equal probabilities or NaN. Every row has a class and a weight."""
        raise MlrunError(f"{self.name} cannot learn row by row.", f"These can: {_updatable()}.")

    @classmethod
    def is_updatable(cls) -> bool:
        return cls.predict_then_learn is not Learner.predict_then_learn

    @classmethod
    def predict_variants(
        cls, variants: Sequence[Self], train: Task, features: Table, seed: int
    ) -> Iterator[Answers]:
        """Each variant's predictions. A learner overrides this where variants can share work."""
        for variant in variants:
            yield variant.for_scoring().fit(train, seed).answer(features)


def _updatable() -> str:
    return listed(each.name for each in learners.everything() if each.is_updatable())


def fit_model(learner: Learner, task: Task, seed: int) -> Model:
    return learner.fit(training_rows(learner, task), seed)


def predict_variants(
    variants: Sequence[Learner], task: Task, features: Table, seed: int
) -> list[Answers]:
    """What each learner, fitted on `task`, predicts; those of one type may share their work."""

    def predict(declared: type[Learner], alike: list[Learner]) -> Iterator[Answers]:
        return declared.predict_variants(alike, training_rows(alike[0], task), features, seed)

    return list(predict_in_groups(((type(each), each) for each in variants), predict))


def predict_in_groups(
    keyed: Iterable[tuple[Key, Learner]], predict: Callable[[Key, list[Learner]], Iterable[Answers]]
) -> Iterator[Answers]:
    """Each learner's answers in order, from one call for all the learners of each key."""
    groups: dict[Key, dict[int, Learner]] = {}
    for at, (key, learner) in enumerate(keyed):
        groups.setdefault(key, {})[at] = learner
    answers: dict[int, Answers] = {}
    for key, group in groups.items():
        answers.update(zip(group, predict(key, list(group.values())), strict=True))
    return (answers[at] for at in range(len(answers)))


def training_rows(learner: Learner, task: Task) -> Task:
    """The rows that the learner can learn from, once it is known to take such data."""
    check_abilities(learner, task)
    weighted = task.weights > 0
    usable = weighted & task.has_class
    if not usable.any():
        raise MlrunError(
            "no training row has a class and a weight above 0.",
            "Label more rows, or choose a validation that trains on more of them.",
        )
    kept = weighted if Data.UNLABELLED in learner.accepts else usable
    return task if kept.all() else task.take(kept)


def check_abilities(learner: Learner, task: Task) -> None:
    if task.kind not in learner.tasks:
        for flag in (f"--{key}" for key, (name, _) in WRAPPERS.items() if name == learner.name):
            raise MlrunError(
                f"{flag} is for {learner.tasks[0]}, and the class '{task.target.name}' is "
                f"{task.target.type}.",
                "Leave it out, or choose another --class or --task.",
            )
        able = [each.name for each in learners.everything() if task.kind in each.tasks]
        raise MlrunError(
            f"{learner.name} cannot do {task.kind}, and the class '{task.target.name}' is "
            f"{task.target.type}.",
            f"Choose another --class or --task, or one of: {listed(able, 30)}.",
        )
    for kind in sorted({attribute.type for attribute in task.features.attributes}):
        needed, remedy = _NEEDED_FOR[kind]
        if needed not in learner.accepts:
            names = listed(f"'{a.name}'" for a in task.features.attributes if a.type == kind)
            raise MlrunError(
                f"{learner.name} cannot use {kind} attributes: {names}.",
                f"Add --filter {remedy}, or leave them out with --ignore.",
            )
