"""Stacked generalisation (Wolpert, 1992)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np

from mlrun.data.attribute import Attribute
from mlrun.data.table import Table
from mlrun.data.task import Task
from mlrun.learners.meta.committee import fit_members, total_size
from mlrun.spec.options import REQUIRED, option
from mlrun.support.errors import MlrunError
from mlrun.support.stored import stored
from mlrun.validation.answers import Answers
from mlrun.validation.learner import (
    BOTH_TASKS,
    Data,
    Learner,
    MetaModel,
    Model,
    fit_model,
    learners,
)
from mlrun.validation.own_seed import own_seed_option, seed_of
from mlrun.validation.splits import out_of_fold


@stored("stacked-model")
@dataclass(frozen=True, eq=False)
class StackedModel(MetaModel):
    members: tuple[Model, ...]
    answers: tuple[Attribute, ...]
    combiner: Model

    def answer(self, features: Table) -> Answers:
        return self.combiner.answer(self._answers_for(features))

    def describe(self) -> str:
        members = (
            f"Member {at + 1}:\n\n{member.describe().strip()}"
            for at, member in enumerate(self.members)
        )
        return "\n\n".join(["Stacking, combined by:", self.combiner.describe().strip(), *members])

    def explain(self, row: Table) -> str | None:
        return self.combiner.explain(self._answers_for(row))

    def facts(self) -> dict[str, float | str]:
        return {"size": total_size([*self.members, self.combiner])}

    def _answers_for(self, features: Table) -> Table:
        return _table(self.answers, [member.predict(features) for member in self.members])


@learners.register("stacking")
@dataclass(frozen=True, kw_only=True)
class Stacking(Learner):
    """Learn how to combine several learners from their out-of-fold predictions.

    The combiner gets the members' probabilities, and it alone decides.
    """

    accepts: ClassVar[Data] = Data.ANY
    tasks: ClassVar[tuple[str, ...]] = BOTH_TASKS

    members: tuple[Learner, ...] = option(REQUIRED, "The learners whose answers are combined.")
    combiner: Learner | None = option(None, "What combines them; by default logistic, or linear.")
    inner_folds: int = option(5, "How many folds give the combiner its rows.", at_least=2)
    own_seed: int | None = own_seed_option()
    method: Literal["weighted", "weka"] = option(
        "weighted",
        "weka ignores row weights in the combiner, and refits the members on the joined folds.",
    )

    @property
    def weka_takes_weights(self) -> bool:
        return self.method != "weka"

    def __post_init__(self) -> None:
        if not self.members:
            raise MlrunError("stacking has no members.", "List at least one.")

    def fit(self, train: Task, seed: int) -> StackedModel:
        linear = "logistic" if train.kind == "classification" else "linear"
        as_weka = self.method == "weka"
        train = train.labelled() if as_weka else train
        held_out = out_of_fold(self.members, train, self.inner_folds, seed_of(self, seed))
        answers = tuple(
            Attribute(f"{_weka_name(member) if as_weka else member.name}-{at + 1}{suffix}")
            for at, member in enumerate(self.members)
            for suffix in [f":{label}" for label in train.target.labels] or [""]
        )
        table = _table(answers, [each.predicted for each in held_out])
        rows = train.take(held_out[0].rows).with_features(table)
        if as_weka:
            # Going forward in time, the folds leave out the earliest rows.
            train = train.take(held_out[0].rows) if len(rows) == len(train) else train
            rows = rows.with_weights(np.ones(len(rows)))
        combiner = fit_model(self.combiner or learners.build(linear), rows, seed)
        return StackedModel(fit_members(self.members, train, seed), answers, combiner)


def _weka_name(member: Learner) -> str:
    preset = learners.preset_of(member)
    return preset.weka_class if preset else member.name


def _table(attributes: Sequence[Attribute], predicted: Sequence[np.ndarray]) -> Table:
    return Table(attributes, np.asfortranarray(np.column_stack(predicted)))
